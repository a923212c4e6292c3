"""Predictions from warm models. The web process only asks; a worker or the command line answers."""

from collections.abc import Collection, Iterator, Sequence
from datetime import date
from itertools import islice
from typing import Any

from django.core.files.storage import default_storage
from django.db import transaction
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.errors import NotFound
from lexweave.formats.cases import FactRow
from lexweave.jobs.kinds import Outcome
from lexweave.jobs.launching import JobSpec, ask
from lexweave.jobs.models import Job, Queue
from lexweave.jobs.monitor import JobMonitor
from lexweave.ml.monitor import SILENT, Monitor, Stage
from lexweave.ml.predictors.base import Scored
from lexweave.ml.predictors.trained import BATCH, TrainedModel
from lexweave.pages.locks import Lock, lock
from lexweave.prediction.law import provide_law
from lexweave.prediction.law_changes import mark_unknown_wordings
from lexweave.prediction.lineage import withdrawn_keys
from lexweave.prediction.models import Query, Version

KIND = "predict"
WARM_MODELS = 4


# By file, since a version's file never changes. The one that answered last is the last.
_warm: dict[str, TrainedModel] = {}


def load_model(file: str) -> TrainedModel:
    if not Version.objects.filter(file=file).exists():
        raise NotFound(gettext("That version of the model was deleted."))
    with default_storage.open(file) as stored:
        return TrainedModel.load(stored.read())


def warm_model(file: str) -> TrainedModel:
    """Each call also forgets the versions that were deleted, which may have learnt from withdrawn facts."""
    stored = set(Version.objects.filter(file__in=[*_warm]).values_list("file", flat=True))
    for deleted in _warm.keys() - stored:
        del _warm[deleted]
    _warm[file] = _warm.pop(file) if file in _warm else load_model(file)
    if len(_warm) > WARM_MODELS:
        del _warm[next(iter(_warm))]
    return _warm[file]


def prediction_rows(
    model: TrainedModel,
    cases: Sequence[FactRow],
    explain: bool = False,
    monitor: Monitor = SILENT,
    may_wait: bool = True,
) -> Iterator[dict[str, Any]]:
    """`explain` adds the words that drove each statute, and the most similar decided cases.

    Without `may_wait`, a large code that has no index yet is left out, and the row says so.
    """
    provide_law(model.predictor, may_wait, Stage(monitor, 0, 0))
    rows = _rows(model, cases, explain, monitor)
    while some := list(islice(rows, BATCH)):
        mark_unknown_wordings(some, model.wordings)
        yield from some


def _rows(model: TrainedModel, cases: Sequence[FactRow], explain: bool, monitor: Monitor) -> Iterator[dict[str, Any]]:
    for case, answer in zip(cases, model.answer([case.fact for case in cases], monitor), strict=True):
        prediction = answer.prediction
        row: dict[str, Any] = {
            "id": case.id,
            "statutes": _scored(prediction.statutes, prediction.unseen),
            "charges": _scored(prediction.charges),
            "near_misses": _scored(prediction.near_misses, prediction.unseen),
            "confident": answer.confident,
            "warnings": answer.warnings,
        }
        if answer.none_applies:
            row["none_applies"] = True
        if prediction.issues:
            row["issues"] = [issue._asdict() for issue in prediction.issues]
        if case.date:
            row["date"] = case.date
        if explain:
            _explain(model, case.fact, row)
        yield row


def ask_worker(version: Version, case: FactRow, explain: bool, user: User) -> dict[str, Any]:
    params = {"file": version.file, "id": case.id, "fact": case.fact, "date": case.date, "explain": explain}
    row = ask(JobSpec(KIND, "Predict", params, Queue.SERVE), user)
    return without_cases(row, withdrawn_keys(version) if explain else ())


def store_query(
    owner: User, version: Version, fact: str, year: int | None, answer: dict[str, Any], day: date | None = None
) -> Query:
    """The version may have been deleted, or a similar case withdrawn, while the worker answered."""
    with transaction.atomic():
        lock(Lock.MODEL, shared=True)
        return owner.queries.create(
            version=Version.objects.filter(pk=version.pk).first(),
            fact=fact,
            year=day.year if day else year,
            date=day,
            answer=without_cases(answer, withdrawn_keys(version)),
        )


def without_cases(row: dict[str, Any], withdrawn: Collection[str]) -> dict[str, Any]:
    """A withdrawn case's likeness to facts of one's choosing would give its own away."""
    if "similar_cases" in row:
        row["similar_cases"] = [similar for similar in row["similar_cases"] if similar["id"] not in withdrawn]
    return row


def run_job(job: Job, monitor: JobMonitor) -> Outcome:
    params = job.params
    case = FactRow(params["id"], params["fact"], params.get("date", ""))
    return Outcome(next(prediction_rows(warm_model(params["file"]), [case], params["explain"], may_wait=False)))


def _scored(labels: Sequence[Scored], unseen: Collection[str] = ()) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = [{"label": label, "score": round(score, 4)} for label, score in labels]
    return [row | {"unseen": True} if row["label"] in unseen else row for row in rows]


def _explain(model: TrainedModel, fact: str, row: dict[str, Any]) -> None:
    row["similar_cases"] = []
    if labels := [statute["label"] for statute in row["statutes"]]:
        drivers = model.predictor.explain(fact, labels)
        for statute in row["statutes"]:
            statute["words"] = [
                {"text": fact[start:end], "start": start, "end": end, "weight": round(weight, 3)}
                for start, end, weight in drivers[statute["label"]]
            ]
    # That no statute applies is an answer too, and the closest cases are the only means of checking it.
    if labels or row.get("none_applies"):
        row["similar_cases"] = [
            {"id": key, "score": round(cosine, 4)} for key, cosine in model.library.similar([fact])[0]
        ]
