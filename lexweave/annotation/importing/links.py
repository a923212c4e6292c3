"""Loading links."""

from collections.abc import Sequence
from datetime import datetime
from functools import cache
from typing import NamedTuple

from django.db.models import Q
from django.utils import timezone

from lexweave.accounts.models import name_key
from lexweave.annotation.importing.destination import Destination, log_rows
from lexweave.annotation.links import StillLinked, live_links, require_two_jurisdictions, store_link
from lexweave.annotation.models import Project
from lexweave.errors import InvalidInput, LexweaveError
from lexweave.formats.counts import Counts
from lexweave.formats.provisions import Reference
from lexweave.formats.reading import require_rows
from lexweave.formats.record import clean_name, optional_name
from lexweave.formats.sources import Source
from lexweave.formats.tags import LinkRow, read_links
from lexweave.jobs.batches import write_in_batches
from lexweave.ml.monitor import SILENT, Monitor
from lexweave.statutes.lookup import find_jurisdiction, find_provisions
from lexweave.statutes.models import Jurisdiction, Provision

# A user's key, a provision, and the jurisdiction in which they looked for its counterparts.
_Search = tuple[str, int, int]
# A user's key, a provision, the other jurisdiction and the counterpart there, if there is one.
_Finding = tuple[str, int, int, int | None]
_COLUMNS = ("annotator__key", "provision", "other", "counterpart", "provision__jurisdiction")


class _Entry(NamedTuple):
    where: str
    user: str
    provision: Provision
    other: Jurisdiction
    counterpart: Provision | None

    @property
    def findings(self) -> list[_Finding]:
        counterpart_id = self.counterpart.pk if self.counterpart else None
        ends = (self.provision.pk, self.other.pk, counterpart_id, self.provision.jurisdiction_id)
        return _both_ways(name_key(self.user), *ends)

    @property
    def searches(self) -> list[_Search]:
        return [finding[:3] for finding in self.findings]


def import_links(
    source: Source, project: str, user: str = "", monitor: Monitor = SILENT, launched: datetime | None = None
) -> Counts:
    """Adds to each user's links."""
    since = launched or timezone.now()
    destination = Destination(project)
    entries = _entries(require_rows(list(read_links(source, optional_name(user, "user name")))))
    _require_no_denial_of_a_link(entries, destination.project, since)
    destination.will_cover(end for entry in entries for end in (entry.provision, entry.counterpart) if end)
    denied_in_file = {entry.searches[0] for entry in entries if not entry.counterpart}
    counts = Counts()
    left_alone = []

    def write(batch: Sequence[_Entry]) -> None:
        with destination.batch(entry.user for entry in batch) as target:
            withdrawn, denied = _changed_since(target, batch, since)
            denied -= denied_in_file
            for entry in batch:
                if entry.findings[0] in withdrawn or not denied.isdisjoint(entry.searches):
                    left_alone.append(entry.where)
                    continue
                try:
                    _, is_new = store_link(
                        target, destination.user(entry.user), entry.provision, entry.counterpart or entry.other
                    )
                except StillLinked:
                    left_alone.append(entry.where)
                else:
                    counts.added += is_new
                    counts.unchanged += not is_new

    write_in_batches(entries, write, monitor)
    log_rows(monitor, "Rows skipped, since their annotator has found otherwise since", left_alone)
    counts.skipped = len(left_alone)
    return counts


def _entries(rows: Sequence[LinkRow]) -> list[_Entry]:
    provisions = find_provisions(rows)
    counterparts = iter(find_provisions([Reference(r.where, r.other, r.counterpart) for r in rows if r.counterpart]))
    jurisdiction_named = cache(find_jurisdiction)
    entries = []
    for row, provision in zip(rows, provisions, strict=True):
        try:
            other = jurisdiction_named(row.other)
            require_two_jurisdictions(provision, other)
            user = clean_name(row.user, "user name")
        except LexweaveError as error:
            raise InvalidInput(f"{row.where}: {error}") from error
        entries.append(_Entry(row.where, user, provision, other, next(counterparts) if row.counterpart else None))
    return entries


def _require_no_denial_of_a_link(entries: Sequence[_Entry], project: Project | None, launched: datetime) -> None:
    """Links made since the launch refuse nothing: they may be this import's own, from before an interruption."""
    linked: set[_Search] = set()
    if project:
        for row in live_links(project).filter(made_at__lte=launched).exclude(counterpart=None).values_list(*_COLUMNS):
            linked.update(finding[:3] for finding in _both_ways(*row))
    for entry in entries:
        if entry.counterpart:
            linked.update(entry.searches)
        elif entry.searches[0] in linked:
            raise InvalidInput(f"{entry.where}: {StillLinked(entry.provision, entry.other)}")


def _changed_since(project: Project, batch: Sequence[_Entry], launched: datetime) -> tuple[set[_Finding], set[_Search]]:
    """Around these rows: what has been withdrawn, and where someone has found that there is no counterpart."""
    ends = {end.pk for entry in batch for end in (entry.provision, entry.counterpart) if end}
    recent = Q(withdrawn_at__gt=launched) | Q(withdrawn_at=None, counterpart=None, made_at__gt=launched)
    withdrawn: set[_Finding] = set()
    denied: set[_Search] = set()
    for withdrawn_at, *row in project.links.filter(recent, provision__in=ends).values_list("withdrawn_at", *_COLUMNS):
        if withdrawn_at:
            withdrawn.update(_both_ways(*row))
        else:
            denied.add(_both_ways(*row)[0][:3])
    return withdrawn, denied


def _both_ways(user: str, provision: int, other: int, counterpart: int | None, home: int) -> list[_Finding]:
    forward = (user, provision, other, counterpart)
    return [forward, (user, counterpart, home, provision)] if counterpart else [forward]
