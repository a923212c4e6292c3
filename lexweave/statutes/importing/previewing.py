"""Showing what an upload holds before any of it is stored."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext, gettext_noop

from lexweave.accounts.models import User
from lexweave.errors import InvalidInput, NotFound
from lexweave.formats.codes.corrections import Action
from lexweave.formats.codes.corrections import Outcome as CorrectionOutcome
from lexweave.jobs.files import UPLOADS, Folder, sources_of, stored_file
from lexweave.jobs.kinds import Outcome
from lexweave.jobs.launching import JobSpec, launch, upload_order
from lexweave.jobs.models import Job
from lexweave.jobs.monitor import JobMonitor, committing
from lexweave.statutes.importing import running
from lexweave.statutes.importing.describing import describe
from lexweave.statutes.importing.kept_corrections import (
    APPLIED,
    PENDING,
    Authored,
    corrections_in_effect,
    keep,
    nothing_pending,
)
from lexweave.statutes.importing.preparing import prepare
from lexweave.statutes.importing.preview_tree import TREE, packed_tree
from lexweave.statutes.importing.previewed import PREVIEWED, OutdatedPreview, changed_since, revisions_in
from lexweave.statutes.models import Preview

KIND = "preview-code"
KEPT_FOR = timedelta(days=7)
# Parameters of a job that corrects a preview: its primary key, and whether the last correction is a new one.
CORRECTS, MUST_APPLY = "corrects", "must_apply"


def preview_order(file: Sequence[File], **options: Any) -> JobSpec:
    for stale in Preview.objects.filter(created_at__lt=timezone.now() - KEPT_FOR):
        with suppress(UsedPreview):
            discard(stale)
    return upload_order(KIND, "Read", file, **options)


def run_job(job: Job, monitor: JobMonitor) -> Outcome:
    preview = waiting_preview(job.params["preview"]) if "preview" in job.params else _read(job, monitor)
    summary = gettext_noop("The files are read. Nothing is stored until you have looked at the result.")
    return Outcome({"preview": preview.pk, **preview.found}, summary, preview.get_absolute_url())


def _read(job: Job, monitor: JobMonitor) -> Preview:
    """A preview that is being corrected keeps its files until the end, so a job that fails loses nothing."""
    corrected = waiting_preview(job.params[CORRECTS]) if CORRECTS in job.params else None
    params = {name: (corrected or job).params[name] for name in (UPLOADS, "options")}
    pending = job.params.get(PENDING) or nothing_pending()
    corrections = corrections_in_effect(pending, params["options"].get("ignore_corrections", False))
    prepared = prepare(sources_of(params[UPLOADS]), monitor=monitor, corrections=corrections, **params["options"])
    prepared.corrections.note_shapes(pending["added"])
    used = prepared.corrections.used()
    if job.params.get(MUST_APPLY) and (pending["added"][-1], CorrectionOutcome.APPLIED) not in used:
        raise InvalidInput(_refusal_of(pending["added"][-1]))
    params |= {PREVIEWED: revisions_in(prepared.plans), PENDING: pending, APPLIED: [made for made, _ in used]}
    found = describe(prepared)
    with stored_file(Folder.UPLOADS, packed_tree(prepared)) as tree, committing(monitor):
        if corrected:
            _take(corrected)
        preview = Preview.objects.create(title=job.title.partition(": ")[2], params=params | {TREE: tree}, found=found)
        # The uploads are now the preview's, and must outlive this job.
        replaced = corrected.pk if corrected else job.params.get("from_preview")
        monitor.write(params={"preview": preview.pk, "from_preview": replaced})
    return preview


def _refusal_of(made: Authored) -> str:
    if made["content"]["action"] == Action.MARK:
        return gettext("Nothing in the file sets this line apart from ordinary text. Split there instead.")
    return gettext("This correction cannot be made there. The preview is as it was.")


class UsedPreview(NotFound):
    """It was imported, read again or discarded. `job` is what took its files, if one did."""

    def __init__(self, pk: int) -> None:
        self.job = Job.objects.filter(kind__in=[running.KIND, KIND], params__from_preview=pk).first()
        if self.job is None:
            message = gettext("This upload was discarded, or waited too long. Nothing was imported from it.")
        elif self.job.kind == KIND:
            message = gettext("These files were read again, by job {number}.").format(number=self.job.pk)
        else:
            message = gettext("The import of this upload was started already, as job {number}.").format(
                number=self.job.pk
            )
        super().__init__(message)


def waiting_preview(pk: int) -> Preview:
    if preview := Preview.objects.filter(pk=pk).first():
        return preview
    raise UsedPreview(pk)


def outdated_jurisdictions(preview: Preview) -> list[str]:
    """Those that have changed since the files were compared with them.

    All are named for a preview of an earlier release, whose readers may have found other law in the same files.
    """
    if PREVIEWED not in preview.params or TREE not in preview.params:
        return [found["jurisdiction"] for found in preview.found.get("jurisdictions", [])]
    return changed_since(preview.params[PREVIEWED])


def commit(preview: Preview, user: User, *, as_previewed: bool = True) -> Job:
    """Without `as_previewed`, the files are imported into their jurisdictions as those are by then."""
    params = {name: value for name, value in preview.params.items() if as_previewed or name != PREVIEWED}
    with transaction.atomic():
        _take(preview)
        if as_previewed and (outdated := outdated_jurisdictions(preview)):
            raise OutdatedPreview(outdated)
        keep(preview.params.get(PENDING) or nothing_pending())
        return launch(JobSpec(running.KIND, f"Import code: {preview}", params | {"from_preview": preview.pk}), user)


@transaction.atomic
def read_again(preview: Preview, user: User) -> Job:
    _take(preview)
    return launch(JobSpec(KIND, f"Read: {preview}", preview.params | {"from_preview": preview.pk}), user)


@transaction.atomic
def discard(preview: Preview) -> None:
    _take(preview)
    for upload in preview.params[UPLOADS]:
        transaction.on_commit(partial(default_storage.delete, upload["stored"]))


def _take(preview: Preview) -> None:
    """Of two requests at once, only one deletes the row."""
    if not Preview.objects.filter(pk=preview.pk).delete()[0]:
        raise UsedPreview(preview.pk)
    if TREE in preview.params:
        transaction.on_commit(partial(default_storage.delete, preview.params[TREE]))
