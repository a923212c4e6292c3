"""Where annotators overlap, and which of those provisions wait for adjudication."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.db.models import Exists, OuterRef

from lexweave.annotation.gold.results import Finished
from lexweave.annotation.judging.rereading import on_amended_words, on_repealed
from lexweave.annotation.models import Project, Vocabulary
from lexweave.ml.metrics.reliability import Ratings, in_one_vocabulary
from lexweave.pages.revisions import revision_of


@dataclass(frozen=True, slots=True)
class Overlap:
    """A provision that at least two annotators finished."""

    provision: int
    # The mean MASI similarity of their sets of tags.
    agreement: float
    tags: Mapping[str, list[str]]
    flagged: bool
    gold: list[str] | None
    # An annotator has changed their judgment since it was adjudicated.
    outdated: bool
    # A judgment or the gold was made on words that have been amended since.
    amended: bool = False
    repealed: bool = False

    @property
    def revision(self) -> str:
        """It stands for the provision and what each annotator gave it."""
        return revision_of({"overlap": [self.provision, sorted(self.tags.items())]})

    @property
    def agreed_tags(self) -> list[str]:
        """Of one that is unanimous."""
        return next(iter(self.tags.values()))

    @property
    def unanimous(self) -> bool:
        return len(set(map(frozenset, self.tags.values()))) == 1

    @property
    def state(self) -> str:
        if self.gold is not None and not self.outdated:
            return "settled"
        return "unanimous" if self.gold is None and not self.flagged and self.unanimous else "open"


def overlaps(project: Project) -> list[Overlap]:
    """Those that the project still covers. The worst disagreement is first; among equals, more annotators are."""
    covered = set(project.selection.provisions().values_list("pk", flat=True))
    finished = Finished(project)
    is_free = project.vocabulary == Vocabulary.FREE
    ratings = Ratings.of(in_one_vocabulary(finished.tags)) if is_free else Ratings(finished.given)
    flagged = set(project.judgments.filter(flagged=True).values_list("provision", flat=True))
    newer = project.judgments.filter(provision=OuterRef("provision"), judged_at__gt=OuterRef("judged_at"))
    outdated = set(project.judgments.adjudicated().filter(Exists(newer)).values_list("provision", flat=True))
    amended = set(on_amended_words(project).values_list("provision", flat=True))
    repealed = set(on_repealed(project).values_list("provision", flat=True))
    found = [
        Overlap(
            provision,
            round(agreement, 6),
            {annotator: tags[provision] for annotator, tags in finished.tags.items() if provision in tags},
            provision in flagged,
            finished.adjudicated.get(provision),
            provision in outdated,
            provision in amended,
            provision in repealed,
        )
        for provision, agreement in zip(ratings.units, ratings.unit_agreement().tolist(), strict=True)
        if provision in covered
    ]
    return sorted(found, key=lambda overlap: (overlap.agreement, -len(overlap.tags), overlap.provision))


def next_open(project: Project, after: int | None = None) -> int | None:
    """The one that follows `after` in the order of `overlaps`, or else the first."""
    ordered = overlaps(project)
    start = next((index + 1 for index, overlap in enumerate(ordered) if overlap.provision == after), 0)
    waiting = (overlap.provision for overlap in ordered[start:] + ordered[:start] if overlap.state == "open")
    return next((provision for provision in waiting if provision != after), None)
