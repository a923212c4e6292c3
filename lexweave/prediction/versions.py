"""Storing versions, and choosing the one that serves."""

from functools import partial
from typing import Any

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import F, Max, QuerySet
from django.utils.translation import gettext

from lexweave.errors import NotFound
from lexweave.formats.record import clean_name
from lexweave.jobs.kinds import Outcome
from lexweave.ml.predictors.trained import TrainedModel
from lexweave.pages.locks import Lock, lock
from lexweave.pages.revisions import Shown, require_unchanged
from lexweave.prediction.models import CasesLearnt, NamedModel, Version


def find_model(name: str) -> NamedModel:
    if model := NamedModel.objects.select_related("serving").filter(name=clean_name(name, "model name")).first():
        return model
    raise NotFound(gettext("There is no model {name!r}.").format(name=name))


def serving_version(name: str) -> Version:
    if version := find_model(name).serving:
        return version
    raise NotFound(gettext("No version of {name!r} is serving.").format(name=name))


def find_version(name: str, number: int) -> Version:
    if version := find_model(name).versions.filter(number=number).first():
        return version
    raise NotFound(gettext("{name!r} has no version {number}.").format(name=name, number=number))


def add_version(name: str, trained: TrainedModel, file: str, promoted: bool, **links: Any) -> Version:
    """A name's first version serves at once, a later one only if promoted. Runs inside a transaction."""
    lock(Lock.MODEL)
    model = NamedModel.objects.get_or_create(name=name)[0]
    latest = model.versions.aggregate(latest=Max("number", default=0))["latest"]
    version = Version.objects.create(
        model=model,
        number=max(latest, model.last_deleted_number) + 1,
        method=trained.method,
        settings=trained.predictor.settings.model_dump(),
        seed=trained.predictor.seed,
        data=trained.provenance["data"],
        scores=trained.provenance["scores"],
        file=file,
        **links,
    )
    CasesLearnt.objects.create(version=version, keys=trained.library.ids)
    if promoted or model.serving_id is None:
        _serve(version)
    return version


def shown_of_model(model: NamedModel) -> Shown:
    numbers = model.versions.order_by("number").values_list("number", flat=True)
    return {
        gettext("Serving"): model.serving and model.serving.number,
        gettext("Versions"): [str(number) for number in numbers],
    }


def promote(version: Version, seen: str | None = None) -> Version:
    """Promoting an earlier version is how a model is rolled back."""
    with transaction.atomic():
        version = _locked(version, seen)
        _serve(version)
        return version


def delete_version(version: Version, seen: str | None = None) -> Version | None:
    """Returns the version that serves afterwards, if the name has any left."""
    with transaction.atomic():
        version = _locked(version, seen)
        delete_versions(Version.objects.filter(pk=version.pk))
        return Version.objects.filter(model=version.model_id, model__serving=F("pk")).first()


def delete_model(model: NamedModel, seen: str | None = None) -> None:
    with transaction.atomic():
        lock(Lock.MODEL)
        if fresh := NamedModel.objects.filter(pk=model.pk).first():
            require_unchanged(seen, shown_of_model(fresh))
            delete_versions(fresh.versions.all())


@transaction.atomic
def delete_versions(versions: QuerySet[Version]) -> None:
    """A name goes with its last version. One that loses its serving version is served by the `successor`."""
    lock(Lock.MODEL)
    for model, number, file in versions.values_list("model", "number", "file"):
        NamedModel.objects.filter(pk=model, last_deleted_number__lt=number).update(last_deleted_number=number)
        transaction.on_commit(partial(default_storage.delete, file))
    versions.delete()
    NamedModel.objects.filter(versions=None).delete()
    for unserved in NamedModel.objects.filter(serving=None):
        if version := successor(unserved):
            _serve(version)


def successor(model: NamedModel) -> Version | None:
    """Of the versions that do not serve, the latest that learnt from no withdrawn case, or else the latest."""
    others = model.versions.exclude(pk=model.serving_id or 0)
    return others.filter(withdrawals=None).first() or others.first()


def _locked(version: Version, seen: str | None) -> Version:
    lock(Lock.MODEL)
    fresh = Version.objects.select_related("model").filter(pk=version.pk).first()
    if fresh is None:
        raise NotFound(gettext("That version of the model was deleted."))
    require_unchanged(seen, shown_of_model(fresh.model))
    return fresh


def _serve(version: Version) -> None:
    version.model.serving = version
    version.model.save(update_fields=["serving"])


def version_name(version: Version) -> dict[str, Any]:
    return {"name": version.model.name, "version": version.number, "serving": version.is_serving}


def version_row(version: Version) -> dict[str, Any]:
    return {
        "name": version.model.name,
        "version": version.number,
        "model": version.method,
        "serving": version.is_serving,
        "test": version.scores.get("test"),
        "valid": version.scores.get("valid"),
        "trained_on": version.data,
        "seed": version.seed,
        "settings": version.settings,
        "withdrawn_cases": version.withdrawals.count(),
    }


def version_outcome(version: Version) -> Outcome:
    if version.is_serving:
        summary = f"Stored {version.model}, version {version.number}, which now serves."
    else:
        summary = f"Stored {version.model}, version {version.number}, which serves once it is promoted."
    if test := version.scores.get("test"):
        summary += f" Test micro-F1 {test['f1_micro']:.3f} on {test['cases']:,} cases."
        if test.get("citations_unseen") and {"f1_seen", "f1_unseen"} <= test.keys():
            summary += f" It is {test['f1_seen']:.3f} on seen statutes and {test['f1_unseen']:.3f} on unseen ones."
    if version.withdrawals.exists():
        summary += " It learnt from cases that were withdrawn on this site."
    return Outcome(version_row(version), summary, version.model.get_absolute_url())
