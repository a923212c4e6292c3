"""Predictions for every case of an uploaded file."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils.translation import gettext

from lexweave.accounts.access import Access
from lexweave.accounts.models import User
from lexweave.errors import Conflict
from lexweave.formats.cases import read_facts
from lexweave.formats.json_rows import json_line
from lexweave.formats.reading import Columns, require_rows
from lexweave.jobs.files import Folder, stored_file, uploaded_sources
from lexweave.jobs.kinds import Outcome
from lexweave.jobs.launching import cancel_all, launch, upload_order
from lexweave.jobs.models import Job, Queue
from lexweave.jobs.monitor import JobMonitor, Stopped, committing
from lexweave.pages.locks import Lock, lock
from lexweave.prediction.in_force import marked_answers
from lexweave.prediction.models import Batch, Version
from lexweave.prediction.outdated import changed_statutes, mark_changed_statutes
from lexweave.prediction.serving import load_model, prediction_rows
from lexweave.statutes.proper_citations import citations_of_labels

KIND = "predict-batch"


def start_batch(version: Version, file: File, columns: Columns, owner: User) -> Batch:
    order = upload_order(KIND, "", [file], model=version.file, columns=columns)
    with transaction.atomic():
        lock(Lock.MODEL)
        # Admins see the list of jobs, and the name of a file can give away a client.
        job = launch(replace(order, title=f"Predict a batch with {version}", queue=Queue.BATCH), owner)
        return Batch.objects.create(
            owner=owner, name=file.name or "", version=Version.objects.filter(pk=version.pk).first(), job=job
        )


def run_job(job: Job, monitor: JobMonitor) -> Outcome:
    options = job.params["options"]
    _require_owners_access(job)
    cases = require_rows(list(read_facts(replace(uploaded_sources(job)[0], name="The file"), options["columns"])))
    rows = list(prediction_rows(load_model(options["model"]), cases, monitor=monitor))
    earlier = list(Batch.objects.filter(job=job).exclude(file="").values_list("file", flat=True))
    with stored_file(Folder.BATCHES, "".join(map(json_line, rows)).encode()) as file, committing(monitor):
        _require_owners_access(job)
        if not Batch.objects.filter(job=job).update(file=file):
            raise Stopped
    for name in earlier:
        default_storage.delete(name)
    doubtful = sum(not row["confident"] for row in rows)
    return Outcome({"cases": len(rows), "doubtful": doubtful}, f"Cases: {len(rows):,}. Doubtful answers: {doubtful:,}.")


def _require_owners_access(job: Job) -> None:
    if not User.objects.filter(pk=job.created_by_id or 0, is_active=True, role__in=Access.RESULTS.value).exists():
        raise Conflict(gettext("Whoever started this batch may no longer predict, so it has no answers."))


def batch_rows(batch: Batch) -> list[dict[str, Any]]:
    """A statute that was changed since has a `changed` field."""
    if not batch.file:
        raise Conflict(gettext("This batch has no answers; its page says why."))
    with default_storage.open(batch.file) as stored:
        rows = [json.loads(line) for line in stored.read().split(b"\n") if line]
    mark_changed_statutes(rows, batch.job.started_at or batch.job.created_at)
    return list(marked_answers(rows))


def as_table(rows: Sequence[dict[str, Any]]) -> Iterator[list[object]]:
    """Of the columns that `_notes` names, it has those that some row fills."""
    notes = [_notes(row) for row in rows]
    before, after = (
        [column for column in columns if any(note[column] for note in notes)]
        for columns in (("changed since", "date", "not in force"), ("none applies", "found in the code", "issues"))
    )
    citations = citations_of_labels([statute["label"] for row in rows for statute in row["statutes"]])
    yield ["id", "statutes", "scores", "charges", "near misses", "warnings", *before, "citations", *after]
    for row, note in zip(rows, notes, strict=True):
        statutes, charges, near = (
            "|".join(s["label"] for s in row[key]) for key in ("statutes", "charges", "near_misses")
        )
        scores = "|".join(f"{statute['score']:.2f}" for statute in row["statutes"])
        cited = "|".join(citations[statute["label"]] for statute in row["statutes"])
        said = [row["id"], statutes, scores, charges, near, " ".join(row["warnings"])]
        yield [*said, *map(note.get, before), cited, *map(note.get, after)]


def _notes(row: dict[str, Any]) -> dict[str, str]:
    named = [*row["statutes"], *row["near_misses"]]
    # One that was changed since says so already, unless the row is of another day.
    lapsed = [statute for statute in named if "not_in_force" in statute and ("date" in row or "changed" not in statute)]
    return {
        "changed since": "|".join(f"{label} {fate}" for label, fate in changed_statutes([row]).items()),
        "date": row.get("date", ""),
        "not in force": "|".join(f"{statute['label']} {statute['not_in_force']}" for statute in lapsed),
        "none applies": "yes" if row.get("none_applies") else "",
        "found in the code": "|".join(statute["label"] for statute in named if statute.get("unseen")),
        "issues": "\n".join(
            f"{issue['start']}-{issue['end']}: {'|'.join(issue['statutes'])}" for issue in row.get("issues", [])
        ),
    }


@transaction.atomic
def delete_batch(batch: Batch) -> None:
    """Stops its job if that is still going."""
    cancel_all([batch.job])
    # Read again, as the job may have stored its answers just now.
    row = Batch.objects.filter(pk=batch.pk)
    for file in row.exclude(file="").values_list("file", flat=True):
        transaction.on_commit(partial(default_storage.delete, file))
    row.delete()
