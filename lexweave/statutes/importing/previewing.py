"""Showing what an upload holds before any of it is stored."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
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
from lexweave.errors import NotFound
from lexweave.jobs.files import UPLOADS, uploaded_sources
from lexweave.jobs.kinds import Outcome
from lexweave.jobs.launching import Order, launch, upload_order
from lexweave.jobs.models import Job
from lexweave.jobs.monitor import JobMonitor, committing
from lexweave.statutes.importing import running
from lexweave.statutes.importing.planning import Plan
from lexweave.statutes.importing.preparing import Prepared, prepare
from lexweave.statutes.importing.previewed import PREVIEWED, OutdatedPreview, changed_since, revisions_in
from lexweave.statutes.importing.state import Planned
from lexweave.statutes.models import Preview, Provision

KIND = "preview-code"
KEPT_FOR = timedelta(days=7)
MOST_NODES, MOST_SKIPS, OPENING = 1500, 1000, 140
# A large tree shows only the first children of each node: as many of these as fit.
WIDTHS = (200, 60, 20, 8, 3, 1)

Children = Mapping[Planned | None, list[Planned]]


def preview_order(file: Sequence[File], **options: Any) -> Order:
    for stale in Preview.objects.filter(created_at__lt=timezone.now() - KEPT_FOR):
        with suppress(UsedPreview):
            discard(stale)
    return upload_order(KIND, "Read", file, **options)


def run_job(job: Job, monitor: JobMonitor) -> Outcome:
    if "preview" not in job.params:
        prepared = prepare(uploaded_sources(job), monitor=monitor, **job.params["options"])
        found = describe(prepared)
        params = {name: job.params[name] for name in (UPLOADS, "options")} | {PREVIEWED: revisions_in(prepared.plans)}
        with committing(monitor):
            preview = Preview.objects.create(title=job.title.partition(": ")[2], params=params, found=found)
            # The uploads are now the preview's, and must outlive this job.
            monitor.write(params={"preview": preview.pk, "from_preview": job.params.get("from_preview")})
    else:
        preview = waiting_preview(job.params["preview"])
    summary = gettext_noop("The files are read. Nothing is stored until you have looked at the result.")
    return Outcome({"preview": preview.pk, **preview.found}, summary, preview.get_absolute_url())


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
    """Those that have changed since the files were compared with them. If it does not say what it saw, all may have."""
    if PREVIEWED not in preview.params:
        return [found["jurisdiction"] for found in preview.found.get("jurisdictions", [])]
    return changed_since(preview.params[PREVIEWED])


def commit(preview: Preview, user: User, *, as_previewed: bool = True) -> Job:
    """Without `as_previewed`, the files are imported into their jurisdictions as those are by then."""
    params = {name: value for name, value in preview.params.items() if as_previewed or name != PREVIEWED}
    with transaction.atomic():
        _take(preview)
        if as_previewed and (outdated := outdated_jurisdictions(preview)):
            raise OutdatedPreview(outdated)
        return launch(Order(running.KIND, f"Import code: {preview}", params | {"from_preview": preview.pk}), user)


@transaction.atomic
def read_again(preview: Preview, user: User) -> Job:
    _take(preview)
    return launch(Order(KIND, f"Read: {preview}", preview.params | {"from_preview": preview.pk}), user)


@transaction.atomic
def discard(preview: Preview) -> None:
    _take(preview)
    for upload in preview.params[UPLOADS]:
        transaction.on_commit(partial(default_storage.delete, upload["stored"]))


def _take(preview: Preview) -> None:
    """Of two requests at once, only one deletes the row."""
    if not Preview.objects.filter(pk=preview.pk).delete()[0]:
        raise UsedPreview(preview.pk)


def describe(prepared: Prepared) -> dict[str, Any]:
    findings, room = prepared.findings, max(MOST_NODES // len(prepared.plans), 20)
    return {
        **prepared.counts.as_row(),
        "formats": dict(findings.formats),
        "skips": findings.skipped[:MOST_SKIPS],
        "left_out": dict(findings.left_out.most_common()),
        "left_out_words": findings.quoted[:MOST_SKIPS],
        "history_notes": findings.history_notes,
        "notes": prepared.notes,
        "jurisdictions": [_of_plan(plan, prepared.ids[plan.jurisdiction.key], room) for plan in prepared.plans],
    }


def _of_plan(plan: Plan, ids: set[str], room: int) -> dict[str, Any]:
    changes = {amendment.provision: amendment.change.value for amendment in plan.amendments}
    shown = {provision: None for key, provision in plan.provisions.items() if key in ids or provision in changes}
    children = defaultdict(list)
    for provision in shown:
        children[provision.parent if provision.parent in shown else None].append(provision)
    width = next((width for width in WIDTHS if _size(children, None, width) <= room), 1)
    return {
        "jurisdiction": plan.jurisdiction.key,
        "is_new": plan.jurisdiction.pk is None,
        "editions": [
            {"code": code, "edition": label, "since": since}
            for code, label, since in dict.fromkeys(
                (edition.code.name, edition.label, edition.since if edition.is_dated else "")
                for edition in plan.new_editions
            )
        ],
        "levels": dict(Counter(provision.words.level for provision in shown if not provision.repealed)),
        "tree": list(_nodes(children, None, width, changes)),
    }


def _first(children: Children, parent: Planned | None, width: int) -> list[Planned]:
    return children.get(parent, [])[: width if parent else WIDTHS[0]]


def _size(children: Children, parent: Planned | None, width: int) -> int:
    return sum(1 + _size(children, child, width) for child in _first(children, parent, width))


def _nodes(
    children: Children, parent: Planned | None, width: int, changes: Mapping[Planned, str]
) -> Iterator[dict[str, Any]]:
    for child in (first := _first(children, parent, width)):
        yield {
            "title": Provision(**child.words._asdict()).title[:OPENING],
            "opening": child.words.text[:OPENING],
            "change": changes.get(child, ""),
            "children": list(_nodes(children, child, width, changes)),
        }
    if more := len(children.get(parent, [])) - len(first):
        yield {"more": more}
