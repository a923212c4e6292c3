"""Ordering and running the training of a version."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from django.utils.translation import gettext

from lexweave.errors import InvalidInput
from lexweave.formats.record import clean_name
from lexweave.jobs.files import Folder, stored_file
from lexweave.jobs.kinds import Outcome
from lexweave.jobs.launching import JobSpec
from lexweave.jobs.models import Job, Queue
from lexweave.jobs.monitor import JobMonitor, committing
from lexweave.ml.monitor import Monitor, Stage
from lexweave.ml.predictors.base import Example, Predictor, TrainingData
from lexweave.ml.predictors.labels import LabelSpace
from lexweave.ml.predictors.registry import DEFAULT_PREDICTOR, PREDICTORS
from lexweave.ml.predictors.trained import TrainedModel
from lexweave.pages.locks import Lock, lock
from lexweave.prediction.datasets import fresh_dataset
from lexweave.prediction.law import law_for_training
from lexweave.prediction.law_changes import known_wordings
from lexweave.prediction.models import Dataset, Split, Version
from lexweave.prediction.versions import add_version, version_outcome
from lexweave.prediction.watching import Watch, without_withdrawn_cases
from lexweave.prediction.writing import require_whole
from lexweave.statutes.labels import Labels
from lexweave.statutes.lookup import find_jurisdiction
from lexweave.statutes.models import Jurisdiction

Splits = Mapping[str, Sequence[Example]]

KIND = "train"
MIN_CASES = 2


def training_order(
    dataset: Dataset | None,
    name: str,
    model: str = DEFAULT_PREDICTOR,
    preset: str = "",
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
    promote: bool = False,
    jurisdictions: Iterable[Jurisdiction] = (),
) -> JobSpec:
    """`auto` searches the law of `jurisdictions`, and then needs no cases, or else that which the cases cite."""
    PREDICTORS.entry(model, preset)
    name = clean_name(name, "model name")
    keys = sorted({jurisdiction.key for jurisdiction in jurisdictions})
    if keys and model != DEFAULT_PREDICTOR:
        raise InvalidInput(gettext("Only the method auto searches the law, so choose it or no jurisdiction."))
    _require_something_to_learn(dataset, keys)
    params = {
        "dataset": dataset.pk if dataset else None,
        "jurisdictions": keys,
        "name": name,
        "method": model,
        "preset": preset,
        "settings": dict(settings or {}),
        "seed": seed,
        "promote": promote,
    }
    queue = queue_for(model, settings)
    source = dataset or ", ".join(map(str, Jurisdiction.objects.filter(key__in=keys)))
    return JobSpec(KIND, f"Train {name} on {source}, by the method {PREDICTORS.entry(model).title}", params, queue)


def choices_of(version: Version) -> dict[str, Any]:
    """What to train another like it with. Its own settings also hold those that were scaled to its data."""
    ordered = version.job.params if version.job and version.job.kind == KIND else {}
    return {
        "dataset": version.dataset_id,
        "jurisdictions": ordered.get("jurisdictions", []),
        "model": version.method,
        "seed": version.seed,
        "preset": ordered.get("preset", ""),
        "settings": ordered.get("settings", {}),
    }


def require_cases(dataset: Dataset, split: Split) -> None:
    require_whole(dataset)
    if (count := dataset.cases.filter(split=split).count()) < MIN_CASES:
        raise InvalidInput(
            gettext("{dataset} has {count} cases in its {split} split; this needs at least {min_cases}.").format(
                dataset=dataset, count=count, split=split, min_cases=MIN_CASES
            )
        )


def _require_something_to_learn(dataset: Dataset | None, jurisdictions: Sequence[str]) -> None:
    if dataset:
        require_whole(dataset)
    if dataset and dataset.cases.exclude(split=Split.TEST).exists():
        require_cases(dataset, Split.TRAIN)
    elif not jurisdictions:
        raise InvalidInput(
            gettext(
                "There are no cases to train on. Choose a data set with at least {min_cases} in its train split, "
                "or a jurisdiction whose law the model is to search."
            ).format(min_cases=MIN_CASES)
        )


def queue_for(method: str, settings: Mapping[str, Any] | None = None) -> Queue:
    """The member that may join `auto` is neural too."""
    return Queue.GPU if PREDICTORS.entry(method).neural or (settings or {}).get("member") else Queue.TRAIN


def run_job(job: Job, monitor: JobMonitor) -> Outcome:
    if version := Version.objects.filter(job=job).first():
        return version_outcome(version)
    if job.params["dataset"] is None:
        return version_outcome(_train(job, monitor, None))
    return version_outcome(without_withdrawn_cases(job, monitor, partial(_train, job, monitor)))


def _train(job: Job, monitor: JobMonitor, watch: Watch | None) -> Version:
    params = job.params
    splits: Splits = watch.splits if watch else {split: [] for split in Split.values}
    watched = watch or monitor
    jurisdictions = [find_jurisdiction(key).key for key in params.get("jurisdictions", [])]
    predictor = PREDICTORS.create(params["method"], params["seed"], params["preset"], params["settings"])
    model = train_model(params["method"], predictor, splits, watched, jurisdictions)
    held_out = [Split.TEST] if predictor.learns_from_validation else [Split.VALID, Split.TEST]
    scores = {split: model.evaluate(splits[split], Stage(watched, 1, 1))[0] for split in held_out if splits[split]}
    data = {"dataset": watch.dataset.name if watch else "", **describe(splits)}
    if wanted := model.predictor.law_wanted:
        data["jurisdictions"] = ", ".join(wanted.jurisdictions)
    model.provenance = {"data": data, "scores": scores}
    with stored_file(Folder.MODELS, model.dump()) as file, committing(monitor):
        lock(Lock.MODEL)
        if watch:
            watch.require_none_withdrawn()
        dataset = fresh_dataset(watch.dataset.pk) if watch else None
        return add_version(params["name"], model, file, params["promote"], job=job, dataset=dataset)


def train_model(
    method: str, predictor: Predictor, splits: Splits, monitor: Monitor, jurisdictions: Sequence[str] = ()
) -> TrainedModel:
    """The method is given the loaded law and the text of each cited statute, and nothing of the test split."""
    train, valid = splits[Split.TRAIN], splits[Split.VALID]
    monitor.log(f"{len(train):,} train, {len(valid):,} valid, {len(splits[Split.TEST]):,} test cases.")
    labels = LabelSpace.learn(case.statutes for case in (*train, *valid)).names
    loaded = Labels(labels)
    cited = {label: found for label in loaded.periods if (found := loaded.cited(label))}
    texts = {label: f"{found.wording.heading}\n{found.wording.text}" for label, found in cited.items()}
    law = law_for_training(labels, cited, jurisdictions, Stage(monitor, 0.7, 0.7))
    model = TrainedModel.train(method, predictor, TrainingData(train, valid, texts, law), monitor)
    model.wordings = known_wordings(loaded)
    return model


def describe(splits: Splits) -> dict[str, Any]:
    """Two runs with the same digest saw the same cases."""
    digest = hashlib.sha256()
    for split, cases in splits.items():
        for case in cases:
            digest.update(repr((split, case.fact, case.statutes, case.charges)).encode())
    return {**{split: len(cases) for split, cases in splits.items()}, "digest": digest.hexdigest()[:16]}
