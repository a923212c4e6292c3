"""How far a screening has come in each jurisdiction, counting only the readings that the estimate may rest on."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from itertools import accumulate

from django.db.models import Max

from lexweave.annotation.gold.results import TagsByProvision
from lexweave.annotation.judging.rereading import amended_since
from lexweave.annotation.team.assignments import assignments_of
from lexweave.ml.screening import stopping
from lexweave.screening.models import Pool, Sample, Screening
from lexweave.screening.outcomes import outcomes_of
from lexweave.screening.pools import pools_of, to_screen
from lexweave.statutes.models import Edition


class Verdict(StrEnum):
    NOT_BEGUN = "not-begun"
    READ_ON = "read-on"
    # The figures would allow stopping, but some provisions were passed over or amended.
    LOOSE_ENDS = "loose-ends"
    MAY_STOP = "may-stop"
    ALL_READ = "all-read"


@dataclass(frozen=True)
class SampleResult:
    sample: Sample
    size: int
    read: int
    found: int
    # None until all of it is read, or if provisions have come in since that could not have been drawn.
    estimate: stopping.SampleEstimate | None


@dataclass(frozen=True)
class Progress:
    pool: Pool
    total: int
    unread: list[int]
    found: int
    # Whether each served provision was relevant, in the order of reading.
    served: list[bool]
    # Those of them that were read before some unread provision came in, and so say nothing about it.
    too_early: int
    # Finished without being served: imported, looked up, or tagged in the order of the code.
    otherwise: int
    # Finished, but by nobody in their present words.
    amended: int
    passed_over: int
    # One for each stretch that has its own annotators.
    estimates: list[stopping.Estimate]
    sample: SampleResult | None

    @property
    def read(self) -> int:
        return self.total - len(self.unread)

    @property
    def counted(self) -> int:
        return sum(estimate.read for estimate in self.estimates)

    @property
    def curve(self) -> list[int]:
        return list(accumulate(map(int, self.served)))

    @property
    def sample_estimate(self) -> stopping.SampleEstimate | None:
        """It gives way to the order of reading if it fell short of the target, and the reading has gone on."""
        if not (self.sample and self.sample.estimate):
            return None
        has_gone_on = len(self.unread) < self.sample.sample.unread - self.sample.size
        falls_short = self.sample.estimate.recall_at_least < self.pool.screening.target_recall
        return None if has_gone_on and falls_short else self.sample.estimate

    @property
    def missed_at_most(self) -> int:
        """A finished sample decides alone. The lower of two bounds would not have the confidence of either."""
        if self.sample_estimate:
            return min(self.sample_estimate.missed_at_most, len(self.unread))
        return sum(estimate.missed_at_most for estimate in self.estimates)

    @property
    def likely_missed(self) -> int | None:
        if self.sample_estimate:
            return min(self.sample_estimate.likely_missed, self.missed_at_most)
        guesses = [estimate.likely_missed for estimate in self.estimates]
        return None if None in guesses else sum(filter(None, guesses))

    @property
    def recall_at_least(self) -> float:
        return self.found / (self.found + self.missed_at_most) if self.missed_at_most else 1.0

    @property
    def more_to_read(self) -> int:
        """About how many, if none of them is relevant."""
        return sum(estimate.more_to_read for estimate in self.estimates)

    @property
    def verdict(self) -> Verdict:
        if self.unread and not (self.counted or self.sample_estimate):
            return Verdict.READ_ON if self.served else Verdict.NOT_BEGUN
        if self.recall_at_least < self.pool.screening.target_recall:
            return Verdict.READ_ON
        if self.amended or self.passed_over:
            return Verdict.LOOSE_ENDS
        return Verdict.MAY_STOP if self.unread else Verdict.ALL_READ


def progress_of(screening: Screening) -> list[Progress]:
    outcomes = outcomes_of(screening.project)
    return [pool_progress(pool, outcomes) for pool in pools_of(screening)]


def pool_progress(pool: Pool, outcomes: TagsByProvision) -> Progress:
    project = pool.screening.project
    provisions = to_screen(project.selection.within(pool.jurisdiction.key))
    rows = list(provisions.order_by("position").values_list("pk", "position", "since"))
    covered = {pk for pk, _, _ in rows}
    finished = covered & set(project.judgments.filter(finished=True).values_list("provision", flat=True))
    unread = [pk for pk, _, _ in rows if pk not in finished]
    complete_at = _complete_at(pool, {since for pk, _, since in rows if pk not in finished})
    readings = {pk: read_at for pk, read_at in _first_readings(pool).items() if pk in finished}
    counted = [pk for pk, read_at in readings.items() if complete_at is None or read_at > complete_at]
    stretches = _stretches(pool, {pk: position for pk, position, _ in rows})
    # Each stretch takes its share of the chance of error, so that the bounds may be added.
    confidence = 1 - (1 - stopping.CONFIDENCE) / max(len(stretches), 1)
    estimates = []
    for stretch in stretches:
        finds = [bool(outcomes.get(pk)) for pk in counted if pk in stretch]
        total = len(finds) + len(stretch - finished)
        estimates.append(stopping.estimate(finds, total, pool.screening.target_recall, confidence))
    found = sum(bool(outcomes.get(pk)) for pk in finished)
    on_present_words = project.judgments.filter(~amended_since(), finished=True).values_list("provision", flat=True)
    passed_over = pool.servings.filter(passed_over=True).values_list("provision", flat=True)
    return Progress(
        pool=pool,
        total=len(rows),
        unread=unread,
        found=found,
        served=[bool(outcomes.get(pk)) for pk in readings],
        too_early=len(readings) - len(counted),
        otherwise=len(finished) - len(readings),
        amended=len(finished - set(on_present_words)),
        passed_over=len((covered - finished) & set(passed_over)),
        estimates=estimates,
        sample=_sample_result(pool, outcomes, covered, finished, found, complete_at),
    )


def sample_confidence(number: int) -> float:
    """Each further sample of a pool is held to a stricter level, so that drawing again gains little by luck."""
    return float(1 - (1 - stopping.CONFIDENCE) / 2 ** min(number - 1, 20))


def _first_readings(pool: Pool) -> dict[int, datetime]:
    """In the order of reading."""
    readings: dict[int, datetime] = {}
    for provision, read_at in pool.servings.order_by("read_at", "pk").values_list("provision", "read_at"):
        if read_at:
            readings.setdefault(provision, read_at)
    return readings


def _complete_at(pool: Pool, unread_editions: set[int]) -> datetime | None:
    """Since when all the unread provisions have been in the pool, in their present words."""
    imported = Edition.objects.filter(pk__in=unread_editions).aggregate(latest=Max("imported_at"))["latest"]
    return max(imported, pool.widened_at) if imported and pool.widened_at else imported


def _stretches(pool: Pool, positions: dict[int, int]) -> list[set[int]]:
    """The provisions, grouped by their annotators. What is read in one share says nothing of another."""
    assignments = assignments_of(pool.screening.project).filter(jurisdiction=pool.jurisdiction)
    spans = [(assignment.annotator_id, *assignment.part.span) for assignment in assignments]
    groups = defaultdict(set)
    for pk, position in positions.items():
        groups[frozenset(annotator for annotator, first, last in spans if first <= position <= last)].add(pk)
    return list(groups.values())


def _sample_result(
    pool: Pool,
    outcomes: TagsByProvision,
    covered: set[int],
    finished: set[int],
    found: int,
    complete_at: datetime | None,
) -> SampleResult | None:
    sample = pool.samples.last()
    if sample is None:
        return None
    # One that has been repealed since is simply not a find.
    finds = [pk in finished and bool(outcomes.get(pk)) for pk in sample.provisions]
    read = sum(pk in finished or pk not in covered for pk in sample.provisions)
    estimate = None
    if read == len(finds) and (complete_at is None or complete_at < sample.drawn_at):
        confidence = sample_confidence(pool.samples.count())
        estimate = stopping.estimate_from_sample(finds, found - sum(finds), sample.unread, confidence)
    return SampleResult(sample, len(finds), read, sum(finds), estimate)
