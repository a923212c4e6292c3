"""Loading decided cases. Every row of every file is checked before any is written."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from django.core.files import File
from django.db.models import Max, QuerySet
from django.utils.translation import gettext

from lexweave.errors import Conflict, InvalidInput
from lexweave.formats.case_details import DETAILS
from lexweave.formats.cases import CaseRow, read_cases
from lexweave.formats.counts import Counts
from lexweave.formats.reading import Columns, without_repeats
from lexweave.formats.record import clean_name
from lexweave.formats.sources import Source
from lexweave.jobs.files import uploaded_sources
from lexweave.jobs.kinds import Outcome
from lexweave.jobs.launching import JobSpec, upload_order
from lexweave.jobs.models import Job
from lexweave.jobs.monitor import AfterCommit, JobMonitor, committing
from lexweave.ml.monitor import SILENT, Monitor
from lexweave.pages.locks import Lock, lock
from lexweave.prediction.cases import stored_labels
from lexweave.prediction.import_notes import report_doubts
from lexweave.prediction.indexing import index_cases
from lexweave.prediction.lineage import latest_withdrawal, withdrawals_among
from lexweave.prediction.models import SHARED_KEY, Case, Dataset, Split
from lexweave.prediction.writing import Writer, wait_for_writer
from lexweave.statutes.lookup import chunks

KIND = "import-cases"
CONTENT = ("fact", "statutes", "charges", "year", "date", "split")
FEW_CORRECTIONS = 3


def import_cases(
    sources: Sequence[Source],
    dataset: str,
    split: str = "",
    columns: Columns | None = None,
    monitor: Monitor = SILENT,
    keep_uncited: bool = False,
) -> Counts:
    """Where neither `split` nor the row names one, a new case is dealt 80/10/10 and a known one stays where it is."""
    name = clean_name(dataset, "data set name")
    stored = stored_labels(Case.objects.filter(dataset__name=name))
    rows, repeats = without_repeats(
        (row for source in monitor.each(sources, "Reading") for row in read_cases(source, columns, stored)),
        lambda row: row.id,
        "id",
    )
    usable = [row for row in rows if row.statutes or keep_uncited]
    if not usable:
        raise InvalidInput(
            gettext('{where}: "statutes" is empty, here and in every other row.').format(where=rows[0].where)
            + " "
            + gettext("If no statute applies to these cases, keep them with --keep-uncited.")
        )
    if uncited := [row for row in rows if not row.statutes]:
        counted = f"{len(uncited):,} cases that cite no statute, the first at {uncited[0].where}."
        hint = "To keep them, use --keep-uncited, or tick that box on the page."
        monitor.log(f"Kept {counted}" if keep_uncited else f"Skipped {counted} {hint}")
    if (
        not split
        and not any(row.split for row in rows)
        and any(re.search("train|valid|test", source.name) for source in sources)
    ):
        monitor.log("The files' names were not taken for splits. To keep those, import each file again with its split.")
    counts = _store(usable, name, split, ", ".join(source.name for source in sources), monitor)
    counts.skipped += repeats + len(rows) - len(usable)
    report_doubts(usable, monitor)
    return counts


@dataclass
class _Plan:
    counts: Counts = field(default_factory=Counts)
    # The new and the changed ones, each with its split.
    rows: list[CaseRow] = field(default_factory=list)
    changed: set[str] = field(default_factory=set)
    # What those of them that analysts shared held when they were checked.
    shared: dict[str, dict[str, object]] = field(default_factory=dict)


def _store(rows: Sequence[CaseRow], name: str, split: str, files: str, monitor: Monitor) -> Counts:
    """Checks the rows against the stored cases, again if those change meanwhile, and then writes them in batches."""
    digest = hashlib.sha256(repr(sorted(row.id for row in rows)).encode()).hexdigest()
    while True:
        dataset = Dataset.objects.filter(name=name).first()
        interrupted = wait_for_writer(dataset, monitor) if dataset else None
        if interrupted and interrupted.digest != digest:
            raise Conflict(str(interrupted))
        withdrawn_before = latest_withdrawal()
        stored = Case.objects.filter(dataset=dataset)
        last_case = interrupted.last_case if interrupted else stored.aggregate(last=Max("pk", default=0))["last"]
        plan = _check(_without_withdrawn(rows, name, monitor), stored, split, last_case)
        plan.counts.skipped = len(rows) - len(plan.rows) - plan.counts.unchanged
        if not (plan.rows or interrupted):
            return plan.counts
        with committing(monitor, progress=0):
            if target := _lock_if_unchanged(dataset, name):
                writer = Writer(target, files=files, digest=digest, last_case=last_case)
                break
    # It is too late to cancel, as that would leave the data set half written.
    writer.write(plan.rows, partial(_write, target, plan, withdrawn_before, monitor), AfterCommit(monitor, 0, 1))
    with writer.finishing():
        return plan.counts


def deal(ids: Iterable[str]) -> dict[str, str]:
    """A seeded 80/10/10. The shuffle is by a hash of the id, so the order of the rows makes no difference."""
    shuffled = sorted(ids, key=lambda key: hashlib.sha256(key.encode()).digest())
    tenth = round(len(shuffled) / 10)
    splits = [Split.VALID] * tenth + [Split.TEST] * tenth + [Split.TRAIN] * (len(shuffled) - 2 * tenth)
    return dict(zip(shuffled, splits, strict=True))


def _lock_if_unchanged(checked: Dataset | None, name: str) -> Dataset | None:
    """None if the data set is no longer as it was checked. Where there was none, it is made."""
    if checked is None:
        made, is_new = Dataset.objects.get_or_create(name=name)
        return made if is_new else None
    lock(Lock.DATASET, checked.pk)
    return Dataset.objects.filter(pk=checked.pk, revision=checked.revision).first()


def _content(case: Case | CaseRow) -> dict[str, object]:
    details = case.details if isinstance(case, CaseRow) else {name: getattr(case, name) for name in DETAILS}
    return {**{name: getattr(case, name) for name in CONTENT}, **details}


def _completed(row: CaseRow, before: Case | None) -> CaseRow:
    """A stored case keeps whatever the row has no column for."""
    year, day = row.time
    if before and not row.time_columns:
        year, day = before.year, before.date
    elif before and "date" not in row.time_columns and before.date and year in (None, before.year, before.date.year):
        year, day = year or before.date.year, before.date
    kept = {name: getattr(before, name, "") for name in DETAILS}
    return replace(row, year=year, date=day, details={**kept, **row.details})


def _without_withdrawn(rows: Sequence[CaseRow], dataset: str, monitor: Monitor) -> list[CaseRow]:
    """An earlier export does not bring back what an analyst shared. Any other id may return with corrected facts."""
    withdrawn = {withdrawal.key for withdrawal in withdrawals_among({row.id for row in rows}, dataset)}
    shared = set(filter(SHARED_KEY.fullmatch, withdrawn))
    if shared:
        monitor.log(f"Skipped {len(shared):,} shared cases that were withdrawn, such as {min(shared)}.")
    if others := withdrawn - shared:
        monitor.log(f"The files bring back {len(others):,} ids that were withdrawn earlier, such as {min(others)}.")
    return [row for row in rows if row.id not in shared]


def _check(rows: Sequence[CaseRow], stored: QuerySet[Case], split: str, last_case: int) -> _Plan:
    """The cases after `last_case` are those of an interrupted attempt. Counting them as new deals the same splits."""
    known = set(stored.filter(pk__lte=last_case).values_list("key", flat=True))
    dealt = {} if split else deal(row.id for row in rows if row.id not in known and not row.split)
    plan = _Plan()
    for chunk in chunks(rows):
        cases = {case.key: case for case in stored.filter(key__in=[row.id for row in chunk])}
        _refuse_renumbered(chunk, cases)
        for row in chunk:
            before = cases.get(row.id)
            placed = replace(
                _completed(row, before), split=split or row.split or (before.split if before else dealt[row.id])
            )
            if before is None:
                plan.rows.append(placed)
            elif before.split != placed.split and before.fact != row.fact:
                raise InvalidInput(
                    gettext("{where}: the id {id!r} belongs to another case, in the {split} split.").format(
                        where=row.where, id=row.id, split=before.split
                    )
                )
            elif _content(before) == _content(placed):
                plan.counts.unchanged += 1
            else:
                plan.rows.append(placed)
                plan.changed.add(row.id)
                if before.added_by_id:
                    plan.shared[row.id] = _content(before)
    return plan


def _write(dataset: Dataset, plan: _Plan, withdrawn_before: int, monitor: Monitor, rows: Sequence[CaseRow]) -> None:
    keys = {row.id for row in rows}
    touched = {withdrawal.key for withdrawal in withdrawals_among(keys, dataset.name, after=withdrawn_before)}
    shared = {case.key: _content(case) for case in dataset.cases.filter(key__in=keys).exclude(added_by=None)}
    touched.update(key for key in keys if shared.get(key) != plan.shared.get(key))
    for key in sorted(touched):
        monitor.log(f"Skipped {key}, which someone withdrew, moved or corrected meanwhile.")
    cases = [Case(dataset=dataset, key=row.id, **_content(row)) for row in rows if row.id not in touched]
    Case.objects.bulk_create(
        cases, update_conflicts=True, unique_fields=["dataset", "key"], update_fields=[*CONTENT, *DETAILS]
    )
    index_cases(cases)
    changed = sum(case.key in plan.changed for case in cases)
    plan.counts += Counts(added=len(cases) - changed, changed=changed, skipped=len(rows) - len(cases))


def _refuse_renumbered(rows: Sequence[CaseRow], stored: Mapping[str, Case]) -> None:
    """Files that each number their cases from 1 would overwrite one another. A few rewritten cases are corrections."""
    pairs = [(row, stored[row.id]) for row in rows if row.id in stored]
    # That two cases both cite nothing does not show them to be one.
    pairs = [(row, case) for row, case in pairs if row.statutes or case.statutes or row.fact == case.fact]
    others = [row for row, case in pairs if row.fact != case.fact and set(row.statutes) != set(case.statutes)]
    if len(others) > max(len(pairs) / 2, FEW_CORRECTIONS):
        cause = f"the id {others[0].id!r}, like most in this file, belongs to another case; give these ids of their own"
        raise InvalidInput(f"{others[0].where}: {cause}.")


def case_import_order(
    file: Sequence[File], dataset: str, split: str, columns: Columns, keep_uncited: bool = False
) -> JobSpec:
    return upload_order(
        KIND, "Import cases", file, dataset=dataset, split=split, columns=columns, keep_uncited=keep_uncited
    )


def run_job(job: Job, monitor: JobMonitor) -> Outcome:
    options = job.params["options"]
    counts = import_cases(uploaded_sources(job), **options, monitor=monitor)
    dataset = Dataset.objects.filter(name=clean_name(options["dataset"], "data set name")).first()
    return Outcome(counts.as_row(), f"Cases: {counts}.", dataset.get_absolute_url() if dataset else "")
