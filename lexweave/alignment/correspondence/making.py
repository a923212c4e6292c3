"""Making a table, having its sections matched, and deleting it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.alignment.embeddings import StoredVectors
from lexweave.alignment.models import CorrespondenceTable, TableColumn, TableCorrection, TableMatch
from lexweave.alignment.units import queue_for, read_units
from lexweave.errors import Conflict, InvalidInput, NotFound
from lexweave.formats.record import MAX_NAME_LENGTH, optional_name
from lexweave.jobs.kinds import Outcome
from lexweave.jobs.launching import JobSpec, cancel_all
from lexweave.jobs.models import Job
from lexweave.jobs.monitor import JobMonitor, Stopped, committing
from lexweave.ml.aligners.base import Member
from lexweave.pages.locks import Lock, lock
from lexweave.statutes.changes import law_as_of
from lexweave.statutes.models import ProvisionQuerySet
from lexweave.statutes.selection import Part, Selection

KIND = "correspondence"
MOST_COLUMNS = 60
MOST_SECTIONS, MOST_IN_ALL = 1000, 15_000
# A further match is a counterpart too if it has this share of the best one's likeness.
FURTHER_COUNTERPART, MOST_FOUND = 0.93, 3
BASE = "base"


def sections_in(part: Part) -> ProvisionQuerySet:
    return Selection([part]).provisions().in_force().exclude(text="").order_by("position")


def make_table(
    base: Selection,
    others: Selection,
    user: User | None,
    start: Callable[[JobSpec], object],
    name: str = "",
    settings: Mapping[str, Any] | None = None,
) -> CorrespondenceTable:
    """Each part of `others` becomes a column. `start` launches the job or runs it."""
    if len(base.parts) != 1:
        raise InvalidInput(gettext("Choose exactly one chapter or act for the rows."))
    (part,) = base.parts
    if len(others.parts) > MOST_COLUMNS:
        raise InvalidInput(gettext("A table has at most {most} columns.").format(most=MOST_COLUMNS))
    if others.holds(part) or any(base.holds(other) for other in others.parts):
        raise InvalidInput(gettext("A chapter cannot be compared with itself, or with a part of itself."))
    table = CorrespondenceTable(jurisdiction=part.jurisdiction, root=part.root, created_by=user)
    columns = [TableColumn(table=table, jurisdiction=other.jurisdiction, root=other.root) for other in others.parts]
    table.name = optional_name(name, "name") or table.part_name[:MAX_NAME_LENGTH]
    _checked_sections(table, columns)
    with transaction.atomic():
        table.save()
        TableColumn.objects.bulk_create(columns)
    return match_again(table, start, settings)


def match_again(
    table: CorrespondenceTable, start: Callable[[JobSpec], object], settings: Mapping[str, Any] | None = None
) -> CorrespondenceTable:
    """On the law as it now is. People's corrections stay."""
    if table.job and not table.job.finished:
        raise Conflict(gettext("This table is being matched already."))
    sections = [pk for pks in _checked_sections(table, list(table.columns.all())) for pk in pks]
    params = {"table": table.pk, "settings": dict(settings or {})}
    launched = start(JobSpec(KIND, f"Make the correspondence table {table}", params, queue_for(sections)))
    if isinstance(launched, Job):
        _take_over(table.pk, launched)
    table.refresh_from_db()
    return table


def delete_table(table: CorrespondenceTable, user: User) -> None:
    with transaction.atomic():
        lock(Lock.MODEL)
        if not user.is_admin and table.created_by != user:
            raise PermissionDenied(gettext("Only whoever made this, or an admin, can delete it."))
        if not user.is_admin and TableCorrection.objects.filter(column__table=table).exclude(made_by=user).exists():
            raise Conflict(gettext("Others have corrected this table, so only an admin can delete it."))
        cancel_all([table.job] if table.job else [])
        table.delete()


def run_job(job: Job, monitor: JobMonitor) -> Outcome:
    from lexweave.ml.aligners.counterparts import AutoMatcher

    _take_over(job.params["table"], job)
    if (table := CorrespondenceTable.objects.filter(pk=job.params["table"]).first()) is None:
        raise NotFound(gettext("This table was deleted."))
    monitor.progress(0, "Reading the provisions")
    read_as_of, columns = law_as_of(), {str(column.pk): column for column in table.columns.all()}
    parts = dict(zip([BASE, *columns], _checked_sections(table, list(columns.values())), strict=True))
    pks = [pk for sections in parts.values() for pk in sections]
    # Two chapters may be of one code, so each part stands for a jurisdiction.
    names = [name for name, sections in parts.items() for _ in sections]
    units = [replace(unit, jurisdiction=name) for unit, name in zip(read_units(pks, seed=0), names, strict=True)]
    matcher = AutoMatcher(0, **job.params["settings"])
    matcher.cache = StoredVectors()
    matches: dict[str, list[TableMatch]] = {name: [] for name in columns}
    for unit, other, nearest, found in matcher.match(units, monitor, only_of=BASE):
        match = TableMatch(column=columns[other], provision_id=pks[unit], found=_counterparts(nearest) if found else 0)
        match.nearest = [[pks[member], score] for member, score in nearest]
        matches[other].append(match)
    for name, column in columns.items():
        with committing(monitor):
            lock(Lock.MODEL)
            if not CorrespondenceTable.objects.filter(pk=table.pk, job=job).update(encoder=matcher.encoder):
                raise Stopped
            column.matches.all().delete()
            TableMatch.objects.bulk_create(matches[name])
            table.columns.filter(pk=column.pk).update(law_as_of=read_as_of)
    return Outcome({"table": table.pk}, f"Matched {len(parts[BASE]):,} sections.", table.get_absolute_url())


def _take_over(table: int, job: Job) -> None:
    """Of two jobs that were launched at once, the later one writes."""
    CorrespondenceTable.objects.filter(pk=table).exclude(job__gt=job.pk).update(job=job)


def _counterparts(nearest: Sequence[Member]) -> int:
    return sum(score >= FURTHER_COUNTERPART * nearest[0].score for _, score in nearest[:MOST_FOUND])


def _checked_sections(table: CorrespondenceTable, columns: Sequence[TableColumn]) -> list[list[int]]:
    """Those of the rows, and then of each column."""
    if not columns:
        raise InvalidInput(gettext("Choose at least one chapter to compare it with."))
    parts = []
    chosen: list[CorrespondenceTable | TableColumn] = [table, *columns]
    for each in chosen:
        sections = list(sections_in(each.part).values_list("pk", flat=True)[: MOST_SECTIONS + 1])
        if not sections:
            raise InvalidInput(gettext("{bare} has no provision with text.").format(bare=each.part_name))
        if len(sections) > MOST_SECTIONS:
            raise InvalidInput(
                gettext("{part} has over {most:,} sections. Choose one of its titles or chapters.").format(
                    part=each.part_name, most=MOST_SECTIONS
                )
            )
        parts.append(sections)
    if sum(map(len, parts)) > MOST_IN_ALL:
        raise InvalidInput(gettext("A table reads at most {most:,} sections in all.").format(most=MOST_IN_ALL))
    return parts
