"""Which editions have changed the law that an answer rests on, and from which day each of them counts."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from django.db.models import Q
from django.utils import timezone

from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Dating, Edition, Provision
from lexweave.statutes.models import Period as WordingPeriod
from lexweave.statutes.selection import Selection
from lexweave.surveys.models import Action, Decision, Support


class LawChange(NamedTuple):
    edition: Edition
    reason: str


def first_day_of(edition: Edition) -> tuple[date, str]:
    """With its `Dating`. An edition without a date still needs a day, to keep a cell's periods in order."""
    if edition.is_dated or (edition.dating == Dating.IMPORT and edition.starts > date.min):
        return edition.starts, edition.dating
    return max(edition.starts, timezone.localdate(edition.imported_at)), Dating.IMPORT


def rests_on_scope(decision: Decision) -> bool:
    return decision.action == Action.SILENT or decision.searched is not None


def scope_reason(decision: Decision) -> str:
    if decision.action == Action.SILENT:
        return "The code was amended, and may no longer be silent."
    return "The code was amended, and may now have such a law."


def provision_reason(provision: Provision, is_repealed: bool) -> str:
    return f"{provision.title} was {'repealed' if is_repealed else 'amended'}."


class LawChanges:
    """Of one jurisdiction. They are read from the provisions' histories, so the order of imports does not matter."""

    def __init__(self, jurisdiction_pk: int, decisions: Iterable[Decision], cited: Iterable[Support] = ()) -> None:
        """`cited` is evidence that is not stored with `decisions`, such as that of codings."""
        self.editions = Edition.objects.filter(code__jurisdiction=jurisdiction_pk).order_by("pk").in_bulk()
        self.supports: dict[int, list[Support]] = defaultdict(list)
        for support in cited:
            self.supports[support.decision_id].append(support)
        for chunk in chunks({decision.pk for decision in decisions}):
            for support in Support.objects.filter(decision__in=chunk).select_related("provision"):
                self.supports[support.decision_id].append(support)
        # By provision: an edition that changed it, and whether by a repeal.
        self._events: dict[int, list[tuple[Edition, bool]]] = defaultdict(list)
        columns = ("provision", "begun_by", "change", "ended_by", "ends_in_repeal")
        for chunk in chunks({support.provision_id for supports in self.supports.values() for support in supports}):
            periods = WordingPeriod.objects.filter(provision__in=chunk).values_list(*columns)
            for provision, begun_by, change, ended_by, ends_in_repeal in periods:
                if change:
                    self._events[provision].append((self.editions[begun_by], False))
                if ends_in_repeal:
                    self._events[provision].append((self.editions[ended_by], True))
        self._adds_law: dict[tuple[int, Selection | None], bool] = {}

    def since(self, decision: Decision, scope: Selection | None) -> list[LawChange]:
        """Those after the law that its reviewer read, the earliest first. A `scope` of None is the jurisdiction."""
        changes = [
            LawChange(edition, provision_reason(support.provision, is_repealed))
            for support in self.supports[decision.pk]
            for edition, is_repealed in self._events[support.provision_id]
            if _rank(edition) > _rank(self.editions[support.edition_id])
        ]
        if rests_on_scope(decision):
            unread = self._unread(decision)
            changes += [LawChange(edition, scope_reason(decision)) for edition in unread if self._adds(edition, scope)]
        return sorted(changes, key=lambda change: first_day_of(change.edition)[0])

    def _unread(self, decision: Decision) -> list[Edition]:
        """Imported since, and not older than an edition of the same code that was there to be read."""
        imported = [edition for edition in self.editions.values() if not edition.restates_id]
        read: dict[int, date] = {}
        for edition in imported:
            if edition.imported_at <= decision.made_at and edition.starts <= (decision.until or date.max):
                read[edition.code_id] = max(edition.starts, read.get(edition.code_id, date.min))
        later = (edition for edition in imported if edition.imported_at > decision.made_at)
        return [edition for edition in later if edition.starts >= read.get(edition.code_id, date.min)]

    def _adds(self, edition: Edition, scope: Selection | None) -> bool:
        """Whether it brought new words into the scope. A repeal cannot end a silence."""
        if (edition.pk, scope) not in self._adds_law:
            first = min((other for other in self.editions.values() if other.code_id == edition.code_id), key=_rank)
            begun = WordingPeriod.objects.filter(Q() if edition == first else ~Q(change=""), begun_by=edition)
            if scope is not None:
                begun = begun.filter(provision__in=scope.provisions())
            self._adds_law[edition.pk, scope] = begun.exists()
        return self._adds_law[edition.pk, scope]


def _rank(edition: Edition) -> tuple[date, int]:
    return edition.starts, edition.pk
