"""An import, as a call and as a job. Every row of every file is checked before any is stored."""

from collections.abc import Sequence
from typing import Any

from django.core.files import File
from django.urls import reverse

from lexweave.formats.reading import Columns
from lexweave.formats.sources import Source
from lexweave.jobs.files import uploaded_sources
from lexweave.jobs.kinds import Outcome
from lexweave.jobs.launching import JobSpec, upload_order
from lexweave.jobs.models import Job
from lexweave.jobs.monitor import AfterCommit, JobMonitor, committing
from lexweave.ml.monitor import SILENT, Monitor, Stage
from lexweave.pages.locks import Lock, lock
from lexweave.statutes.importing import assessing
from lexweave.statutes.importing.adding import add_the_rest, put_off_additions
from lexweave.statutes.importing.history import write_history_notes
from lexweave.statutes.importing.kept_corrections import APPLIED
from lexweave.statutes.importing.preparing import Prepared, prepare
from lexweave.statutes.importing.previewed import PREVIEWED, Revisions, note_progress, require_as_previewed
from lexweave.statutes.importing.source_pages import write_source_pages
from lexweave.statutes.importing.staging import staged
from lexweave.statutes.importing.state import CodeCounts
from lexweave.statutes.importing.writing import carry_over, write
from lexweave.statutes.indexing import index_pending

KIND = "import-code"
SKIPS_LOGGED = 300


def import_code(
    sources: Sequence[Source],
    jurisdiction: str = "",
    code: str = "",
    edition: str = "",
    replace: bool = False,
    monitor: Monitor = SILENT,
    columns: Columns | None = None,
    replace_parts: bool = False,
    effective: str = "",
    ignore_corrections: bool = False,
) -> CodeCounts:
    """With `replace`, provisions that the files leave out of their codes are marked as repealed.

    With `replace_parts`, only those are that lie in a title or book which the files hold. `effective` is the
    day from which the text is law.
    """
    names = {"jurisdiction": jurisdiction, "code": code, "edition": edition, "effective": effective}
    choices = {"replace": replace, "replace_parts": replace_parts, "ignore_corrections": ignore_corrections}
    return _import(sources, monitor, None, columns=columns, **choices, **names)[0]


def code_import_order(file: Sequence[File], **options: Any) -> JobSpec:
    """The options are those of `import_code`."""
    return upload_order(KIND, "Import code", file, **options)


def run_job(job: Job, monitor: JobMonitor) -> Outcome:
    options = job.params["options"] | {"corrections": job.params.get(APPLIED)}
    counts, url = _import(uploaded_sources(job), monitor, job.params.get(PREVIEWED), **options)
    return Outcome(counts.as_row(), f"Provisions: {counts}.", url)


def _import(
    sources: Sequence[Source], monitor: Monitor, previewed: Revisions | None = None, **options: Any
) -> tuple[CodeCounts, str]:
    prepared = prepare(sources, monitor=Stage(monitor, 0, 0.2), **options)
    if previewed is not None:
        require_as_previewed(prepared.plans, previewed)
    _tell(prepared, monitor)
    counts, url = store(prepared, monitor)
    del prepared
    index_pending(AfterCommit(monitor, 0.5, 1))
    return counts, url


def store(prepared: Prepared, monitor: Monitor) -> tuple[CodeCounts, str]:
    """Returns the counts and the page that shows the result. The search index is still to be brought up to date."""
    for plan in prepared.plans:
        put_off_additions(plan)
    with staged(prepared.plans, Stage(monitor, 0.2, 0.35)), committing(monitor, progress=0.35):
        # Two imports of the same new jurisdiction meet at its unique key, and the plans are in the order of those.
        if loaded := [plan.jurisdiction.pk for plan in prepared.plans if plan.jurisdiction.pk]:
            lock(Lock.JURISDICTION, *loaded)
        for plan in prepared.plans:
            write(plan)
        for plan in prepared.plans:
            note_progress(monitor, plan.jurisdiction)
    for plan in prepared.plans:
        add_the_rest(plan, AfterCommit(monitor, 0.35, 0.5))
        carry_over(plan)
        write_history_notes(plan)
        write_source_pages(plan, prepared.reading.paged_files)
    return prepared.counts, _where_to_look(prepared)


def _tell(prepared: Prepared, monitor: Monitor) -> None:
    findings = prepared.reading.findings
    for cause in findings.skipped[:SKIPS_LOGGED]:
        monitor.log(f"Skipped: {cause}.")
    if findings.skipped[SKIPS_LOGGED:]:
        monitor.log(f"Skipped: {len(findings.skipped) - SKIPS_LOGGED:,} more.")
    if left_out := ", ".join(f"{kind} ({count:,})" for kind, count in findings.left_out.most_common()):
        monitor.log(f"Left out as the publisher's and not the law: {left_out}.")
    if findings.history_notes:
        monitor.log(f"History notes kept apart from the text: {findings.history_notes:,}.")
    for words in findings.quoted[:SKIPS_LOGGED]:
        monitor.log(f"Left out as notes: {words}")
    for line in [*prepared.corrections.log_lines(), *assessing.log_lines(prepared.reading), *prepared.notes]:
        monitor.log(line)


def _where_to_look(prepared: Prepared) -> str:
    amended = (amendment.edition for plan in prepared.plans for amendment in plan.amendments)
    amending = {edition.restates_id or edition.pk for edition in amended}
    if len(amending) == 1:
        return reverse("edition", args=list(amending))
    return prepared.plans[0].jurisdiction.get_absolute_url() if len(prepared.plans) == 1 else reverse("jurisdictions")
