"""Moving a model between sites. The exported file is the stored one."""

import pydantic
from django.core.files import File
from django.core.files.storage import default_storage
from django.http import FileResponse
from django.utils.translation import gettext

from lexweave.errors import Conflict, InvalidInput
from lexweave.formats.record import clean_name
from lexweave.jobs.files import Folder, stored_file, uploaded_sources
from lexweave.jobs.kinds import Outcome
from lexweave.jobs.launching import JobSpec, upload_order
from lexweave.jobs.models import Job
from lexweave.jobs.monitor import JobMonitor, committing
from lexweave.ml.predictors.trained import TrainedModel
from lexweave.pages.downloads import file_name
from lexweave.pages.locks import Lock, lock
from lexweave.prediction.law import provide_law
from lexweave.prediction.lineage import withdrawals_among
from lexweave.prediction.models import Dataset, Version
from lexweave.prediction.versions import add_version, version_outcome

KIND = "import-model"
MAX_MODEL_BYTES = 4 * 2**30


class _Scores(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(extra="allow", strict=True, allow_inf_nan=False)
    __pydantic_extra__: dict[str, float]
    cases: int
    precision_micro: float
    recall_micro: float
    f1_micro: float


class _Provenance(pydantic.BaseModel):
    """What pages rely on, in a file that anyone may have written."""

    data: dict[str, str | int]
    scores: dict[str, _Scores]


def open_for_export(version: Version) -> File:
    """The file has the weightiest words and phrases of each case, under its id."""
    if version.withdrawals.exists():
        told = gettext("{version} learnt from a withdrawn case, so it cannot be exported. Train a new version.")
        raise Conflict(told.format(version=version))
    return default_storage.open(version.file)


def download(version: Version) -> FileResponse:
    name = file_name(f"{version.model}-{version.number}", "lexweave-model")
    return FileResponse(open_for_export(version), as_attachment=True, filename=name)


def model_import_order(file: File, name: str, promote: bool = False) -> JobSpec:
    name = clean_name(name, "model name")
    if file.size > MAX_MODEL_BYTES:
        raise InvalidInput(
            gettext("A model file may have at most {max_model_bytes} GB.").format(
                max_model_bytes=MAX_MODEL_BYTES // 2**30
            )
        )
    return upload_order(KIND, "Import model", [file], name=name, promote=promote)


def run_job(job: Job, monitor: JobMonitor) -> Outcome:
    version = Version.objects.filter(job=job).first()
    if version is None:
        with uploaded_sources(job)[0].open() as upload:
            content = upload.read()
        model, options = _tried_out(content), job.params["options"]
        trained_on, keys = model.provenance["data"].get("dataset"), set(model.library.ids)
        with stored_file(Folder.MODELS, content) as file, committing(monitor):
            lock(Lock.MODEL)
            # Similar cases can be opened if this site has the data set too.
            dataset = Dataset.objects.filter(name=trained_on).first()
            version = add_version(options["name"], model, file, options["promote"], job=job, dataset=dataset)
            version.withdrawals.set(withdrawals_among(keys, trained_on))
    return version_outcome(version)


def _tried_out(content: bytes) -> TrainedModel:
    """A model that cannot answer must not become a version."""
    try:
        model = TrainedModel.load(content)
        _Provenance(**model.provenance)
        pydantic.TypeAdapter(list[str]).validate_python(model.library.ids, strict=True)
        pydantic.TypeAdapter(dict[str, list[str]]).validate_python(model.wordings, strict=True)
        fact = "A trial 试验"
        if wanted := model.predictor.law_wanted:
            pydantic.TypeAdapter(tuple[list[str], bool, list[str]]).validate_python(tuple(wanted), strict=True)
            provide_law(model.predictor)
        model.predictor.explain(fact, [label for label, _ in model.predictor.predict([fact])[0].statutes])
        model.library.similar([fact])
    except (ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError, ValueError) as error:
        raise InvalidInput(
            gettext("This is not a usable model file ({cause}).").format(cause=type(error).__name__)
        ) from error
    return model
