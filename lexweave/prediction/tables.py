"""A comparison's trials as the tables of Feng et al."""

import statistics
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext

from lexweave.errors import Conflict
from lexweave.ml.metrics.breakdowns import Bucket, Outcome, breakdowns
from lexweave.prediction.comparing import BASELINE, jobs_of
from lexweave.prediction.models import Comparison, Trial
from lexweave.prediction.variants import Variant

MEASURES = (
    "precision_case",
    "recall_case",
    "f1_case",
    "precision_micro",
    "recall_micro",
    "f1_micro",
    "f1_macro",
    "charge_accuracy",
)
# The method that the paper's Table 3 measures improvement against.
REFERENCE = "tpp"


def finished_trials(comparison: Comparison) -> list[Trial]:
    return list(comparison.trials.filter(scores__isnull=False).defer("details"))


def summary(comparison: Comparison) -> dict[str, Any]:
    # The jobs are counted first, so that "none unfinished" never comes with a table that lacks the last of them.
    unfinished = jobs_of(comparison).unfinished().count()
    trials = finished_trials(comparison)
    return {
        "unfinished": unfinished,
        "failures": [f"{job}: {job.error}" for job in jobs_of(comparison).exclude(error="")],
        "data_changed": len({_data(trial)["digest"] for trial in trials}) > 1,
        "models": method_rows(trials),
        "subsets": subset_rows(trials),
    }


def method_rows(trials: Sequence[Trial]) -> list[dict[str, Any]]:
    """Table 2: each measure's mean and sample standard deviation over the seeds."""
    by_method = defaultdict(list)
    for trial in trials:
        if trial.share == 1:
            by_method[trial.method].append(trial)
    return [
        {
            **_names(runs[0]),
            "seeds": len(runs),
            "cases": _scores(runs[0])["cases"],
            "trial": runs[0].pk,
            "seconds": statistics.fmean(_data(trial)["seconds"] for trial in runs),
            **{measure: _spread([_scores(trial).get(measure) for trial in runs]) for measure in MEASURES},
        }
        for runs in by_method.values()
    ]


def subset_rows(trials: Sequence[Trial]) -> list[dict[str, Any]]:
    """Table 3. As there, an improvement is relative: 0.05 means 5% more than the reference scores."""
    first_seed = sorted((trial for trial in trials if trial.seed == 0), key=lambda trial: trial.share)
    if all(trial.share == 1 for trial in first_seed):
        return []
    methods = [trial.method for trial in trials if trial.method != BASELINE] or [BASELINE]
    reference = REFERENCE if REFERENCE in methods else methods[0]
    theirs = {trial.share: _scores(trial) for trial in first_seed if trial.method == reference}
    rows = []
    for trial in first_seed:
        data, row = _data(trial), {**_names(trial), "reference": reference, "share": trial.share}
        row |= {
            "cases": data["train"] + data["valid"] + data["test"],
            "test_cases": data["test"],
            "statutes": data["statutes"],
        }
        for measure in ("f1_case", "f1_micro"):
            score, other = _scores(trial)[measure], theirs.get(trial.share, {}).get(measure)
            row |= {
                measure: score,
                f"{measure}_improvement": score / other - 1 if other and trial.method != reference else None,
            }
        rows.append(row)
    return rows


def error_breakdowns(trial: Trial) -> dict[str, list[Bucket]]:
    """Figure 4."""
    if trial.details is None:
        raise Conflict(gettext("This trial has not finished."))
    return breakdowns([Outcome(*row) for row in trial.details["outcomes"]], trial.details["train_counts"])


def cases_withdrawn(trial: Trial) -> int:
    """The test cases that count in its scores, and are no longer in its charts."""
    return int(_scores(trial)["cases"]) - len(trial.details["outcomes"]) if trial.details else 0


def _names(trial: Trial) -> dict[str, str]:
    variant = Variant.named(trial.method)
    return {"model": variant.method, "preset": variant.preset}


def _scores(trial: Trial) -> dict[str, Any]:
    return trial.scores or {}


def _data(trial: Trial) -> dict[str, Any]:
    return trial.data or {}


def _spread(values: Sequence[float | None]) -> dict[str, float | None]:
    known = [value for value in values if value is not None]
    return {
        "mean": statistics.fmean(known) if known else None,
        "spread": statistics.stdev(known) if known[1:] else None,
    }
