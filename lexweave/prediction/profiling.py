"""A data set's statistics (Feng et al., Table 1), and the flaws that would inflate a model's scores."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from django.db import transaction

from lexweave.accounts.models import User
from lexweave.formats.citations import labels_cited
from lexweave.jobs.kinds import Outcome
from lexweave.jobs.launching import JobSpec, launch
from lexweave.jobs.models import Job, Queue, Status
from lexweave.jobs.monitor import JobMonitor
from lexweave.ml.monitor import Monitor, Stage
from lexweave.ml.predictors.base import Example
from lexweave.ml.text.tokens import tokenize
from lexweave.prediction.datasets import read_whole
from lexweave.prediction.models import Dataset, Split
from lexweave.prediction.writing import unfinished_write

KIND = "profile"
NEAR_DUPLICATE = 0.9
EXAMPLES_KEPT = 20
# Segmenting more than this takes long enough to hold up the imports on the `work` queue.
QUICK_CASES = 10_000
_NUMBERED = re.compile(
    r"(?:\b(?:article|section)s?|§+)\s*(\d[\w.-]*(?:(?:\s*,\s*|\s+and\s+)\d[\w.-]*)*)", re.IGNORECASE
)


def profile_order(dataset: Dataset) -> JobSpec:
    queue = Queue.WORK if dataset.cases.count() <= QUICK_CASES else Queue.TRAIN
    return JobSpec(KIND, f"Describe {dataset}", {"dataset": dataset.pk, "revision": dataset.revision}, queue)


def pending_profile(dataset: Dataset, user: User) -> Job | None:
    """Unless the profile is current, the job that describes the cases as they now are, launched if there is none."""
    if dataset.current_profile or unfinished_write(dataset):
        return None
    jobs = Job.objects.filter(kind=KIND, params__dataset=dataset.pk, params__revision=dataset.revision)
    return jobs.exclude(status__in=[Status.CANCELLED, Status.DONE]).first() or launch(profile_order(dataset), user)


def run_job(job: Job, monitor: JobMonitor) -> Outcome:
    dataset, splits = read_whole(job, monitor)
    cases = [case for examples in splits.values() for case in examples]
    profile: dict[str, Any] = {
        "revision": dataset.revision,
        **_statistics(cases, Stage(monitor, 0, 0.8)),
        "duplicates": _found(list(_duplicates(splits, Stage(monitor, 0.8, 1)))),
        "quoting": _found(
            [{"id": case.id, "quotes": quoted} for case in cases if (quoted := _own_labels_quoted(case))]
        ),
    }
    if uncited := sum(not case.statutes for case in cases):
        profile["uncited"] = uncited
    if not Dataset.objects.filter(pk=dataset.pk, revision=dataset.revision).update(profile=profile):
        # The cases have changed, and one that is named here may have been withdrawn.
        for findings in ("duplicates", "quoting"):
            profile[findings]["examples"] = []
    return Outcome(profile, f"Described {len(cases):,} cases.", dataset.get_absolute_url())


def forget_profiles(dataset: Dataset) -> None:
    """They name cases, and say which statutes their facts quote."""
    jobs = list(Job.objects.filter(kind=KIND, params__dataset=dataset.pk).values_list("pk", flat=True))
    with transaction.atomic():
        Dataset.objects.filter(pk=dataset.pk).update(profile={})
        Job.objects.filter(pk__in=jobs).update(result=None)


def _found(findings: Sequence[dict[str, Any]]) -> dict[str, Any]:
    return {"count": len(findings), "examples": findings[:EXAMPLES_KEPT]}


def _statistics(cases: Sequence[Example], monitor: Monitor) -> dict[str, Any]:
    vocabulary: set[str] = set()
    length = 0
    for done, case in enumerate(cases):
        monitor.progress(done / len(cases), "Counting words")
        words = tokenize(case.fact)
        vocabulary.update(words)
        length += len(words)
    return {
        "cases": len(cases),
        "vocabulary": len(vocabulary),
        "charges": len({charge for case in cases for charge in case.charges}),
        "statutes": len({statute for case in cases for statute in case.statutes}),
        "words_per_case": length / max(len(cases), 1),
        "statutes_per_case": sum(len(case.statutes) for case in cases) / max(len(cases), 1),
    }


def _duplicates(splits: dict[str, list[Example]], monitor: Monitor) -> Iterator[dict[str, Any]]:
    """Cases whose facts are nearly those of a case in an earlier split."""
    from lexweave.ml.predictors.library import Library

    earlier = splits[Split.TRAIN]
    for split in (Split.VALID, Split.TEST):
        if earlier and splits[split]:
            # The library learns the words of both sides, or words known to one alone would hide their differences.
            library = Library.learn(earlier, monitor, also_words_of=splits[split])
            for start in range(0, len(splits[split]), 256):
                batch = splits[split][start : start + 256]
                for case, similar in zip(batch, library.similar([case.fact for case in batch]), strict=True):
                    if similar and similar[0][1] >= NEAR_DUPLICATE:
                        yield {"id": case.id, "split": split, "twin": similar[0][0]}
        earlier = [*earlier, *splits[split]]


def _own_labels_quoted(case: Example) -> list[str]:
    cited = labels_cited(case.fact)
    numbers = {
        number.rstrip(".") for listed in _NUMBERED.findall(case.fact) for number in re.findall(r"\d[\w.-]*", listed)
    }
    return [
        *(label for label in case.statutes if label in cited or label.partition(":")[2] in numbers),
        *(charge for charge in case.charges if f"{charge.removesuffix('罪')}罪" in case.fact),
    ]
