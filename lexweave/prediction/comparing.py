"""Running a comparison of methods."""

import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from django.db import transaction
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.errors import InvalidInput, NotFound
from lexweave.jobs.kinds import Outcome
from lexweave.jobs.launching import JobSpec, cancel_all, launch
from lexweave.jobs.models import Job, JobQuerySet
from lexweave.jobs.monitor import JobMonitor, committing
from lexweave.ml.monitor import Stage
from lexweave.ml.predictors.registry import PREDICTORS
from lexweave.ml.text.tokens import UNIT
from lexweave.pages.locks import Lock, lock
from lexweave.prediction.datasets import fresh_dataset
from lexweave.prediction.models import Comparison, Dataset, Split, Trial
from lexweave.prediction.training import describe, queue_for, require_cases, train_model
from lexweave.prediction.variants import Variant, chosen_variants
from lexweave.prediction.watching import Watch, without_withdrawn_cases

KIND = "trial"
BASELINE = "most-frequent"
DEFAULT_SEEDS, MAX_SEEDS = 3, 10
SUBSET_SHARES = (0.25, 0.5, 0.75)


def start_comparison(
    start: Callable[[JobSpec], object],
    dataset: Dataset,
    models: Sequence[str],
    seeds: int = DEFAULT_SEEDS,
    subsets: bool = False,
    settings: Mapping[str, Mapping[str, Any]] | None = None,
    preset: str = "",
) -> Comparison:
    """`start` launches a job or runs it. Subsets are run with the first seed.

    `models` and the keys of `settings` name variants, such as `jgm` and `jgm:paper`, and so does a trial's `method`.
    """
    queues = {
        str(variant): queue_for(variant.method, (settings or {}).get(str(variant)))
        for variant in chosen_variants([BASELINE, *models], preset)
    }
    methods = list(queues)
    if stray := set(settings or {}) - set(methods):
        raise InvalidInput(
            gettext("There are settings for {stray!r}, which is not among the models compared.").format(
                stray=min(stray)
            )
        )
    if not 1 <= seeds <= MAX_SEEDS:
        raise InvalidInput(gettext("Choose between 1 and {max_seeds} seeds.").format(max_seeds=MAX_SEEDS))
    require_cases(dataset, Split.TRAIN)
    require_cases(dataset, Split.TEST)
    # Seed by seed, so that the table has a figure for every method as early as it can.
    plan = [(method, seed, 1.0) for seed in range(seeds) for method in methods if method != BASELINE or seed == 0]
    plan += [(method, 0, share) for share in SUBSET_SHARES if subsets for method in methods]
    comparison = Comparison.objects.create(dataset=dataset)
    for trial in Trial.objects.bulk_create(Trial(comparison=comparison, method=m, seed=s, share=p) for m, s, p in plan):
        params = {
            "comparison": comparison.pk,
            "trial": trial.pk,
            "dataset": dataset.pk,
            "settings": (settings or {}).get(trial.method),
        }
        part = "" if trial.share == 1 else f"{trial.share:.0%} of "
        method, _, preset = trial.method.partition(":")
        title = PREDICTORS.entry(method).title
        if preset:
            title = f"{title}, with the paper's settings"
        start(JobSpec(KIND, f"Compare on {part}{dataset}, seed {trial.seed} ({title})", params, queues[trial.method]))
    return comparison


def launch_comparison(user: User, dataset: Dataset, **plan: Any) -> Comparison:
    with transaction.atomic():
        lock(Lock.DATASET, dataset.pk)
        return start_comparison(lambda order: launch(order, user), fresh_dataset(dataset.pk), **plan)


def jobs_of(comparison: Comparison) -> JobQuerySet:
    return Job.objects.filter(kind=KIND, params__comparison=comparison.pk)


def cancel_comparison(comparison: Comparison) -> None:
    cancel_all(jobs_of(comparison).unfinished())


def forget_outcome(trial_pk: int, key: str) -> None:
    """Takes a case out of a finished trial's lists of errors. The scores stay."""
    trial = Trial.objects.filter(pk=trial_pk)
    while details := trial.values_list("details", flat=True).first():
        kept = [outcome for outcome in details["outcomes"] if outcome[0] != key]
        if len(kept) == len(details["outcomes"]):
            return
        with transaction.atomic():
            lock(Lock.MODEL)
            if trial.values_list("details", flat=True).first() == details:
                trial.update(details={**details, "outcomes": kept})


def run_job(job: Job, monitor: JobMonitor) -> Outcome:
    return without_withdrawn_cases(job, monitor, partial(_run_trial, job, monitor))


def _run_trial(job: Job, monitor: JobMonitor, watch: Watch) -> Outcome:
    from lexweave.ml.predictors.subsets import citing_only, commonest_statutes

    if (trial := Trial.objects.filter(pk=job.params["trial"]).first()) is None:
        raise NotFound(gettext("The data set was removed."))
    method, preset = Variant.named(trial.method)
    predictor = PREDICTORS.create(method, trial.seed, preset, job.params["settings"])
    splits = watch.splits
    digest = describe(splits)["digest"]
    if trial.share < 1:
        statutes = commonest_statutes(splits[Split.TRAIN], trial.share)
        splits = {split: citing_only(cases, statutes) for split, cases in splits.items()}
    if not (test := splits[Split.TEST]):
        raise InvalidInput(gettext("No test case cites only the statutes of this subset."))
    started = time.monotonic()
    model = train_model(method, predictor, splits, watch)
    seconds = time.monotonic() - started
    trial.scores, predictions = model.evaluate(test, Stage(watch, 1, 1))
    counts = Counter(label for case in splits[Split.TRAIN] for label in case.statutes)
    trial.data = {**describe(splits), "digest": digest, "statutes": len(counts), "seconds": seconds}
    trial.details = {
        "train_counts": counts,
        "outcomes": [
            [case.id, len(UNIT.findall(case.fact)), case.statutes, [label for label, _ in prediction.statutes]]
            for case, prediction in zip(test, predictions, strict=True)
        ],
    }
    with committing(monitor):
        lock(Lock.MODEL)
        watch.require_none_withdrawn()
        Trial.objects.filter(pk=trial.pk).update(scores=trial.scores, data=trial.data, details=trial.details)
    return Outcome(trial.scores, f"Test micro-F1 {trial.scores['f1_micro']:.3f}.", trial.comparison.get_absolute_url())
