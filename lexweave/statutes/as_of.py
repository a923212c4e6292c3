"""The law of a day. It gives the usual provisions, with the words, id and parent that they had then."""

from collections.abc import Collection, Iterable, Sequence
from datetime import date
from typing import Any

from django.db.models import Q
from django.utils import timezone

from lexweave.statutes.day_tree import DayTree, tree_on
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Dating, EarlierWording, Edition, Jurisdiction, Period, Provision, ProvisionQuerySet

WORDS = ("level", "number", "heading", "text")
# As much as any list of provisions shows.
OPENING_CHARACTERS = 320


class LawOnDay:
    """It remembers what it has read, so make one for each request."""

    def __init__(self, day: date, last_edition_pk: int | None = None) -> None:
        """`last_edition_pk` makes `reword` leave out the editions of that very day which were imported after it."""
        self.day = day
        self._last_edition_pk = last_edition_pk
        # For each provision that has been reworded, its earlier wording, or None if it had its latest words.
        self.wording_pks: dict[int, int | None] = {}
        self._trees: dict[int, DayTree] = {}
        self._editions: dict[int, Edition] = {}

    def tree(self, jurisdiction_pk: int) -> DayTree:
        if jurisdiction_pk not in self._trees:
            self._trees[jurisdiction_pk] = tree_on(jurisdiction_pk, self.day)
        return self._trees[jurisdiction_pk]

    def reword(self, provisions: Collection[Provision]) -> list[Provision]:
        """Changes them in place, and returns those that were law then or had been, which are marked as repealed."""
        columns = ("provision", "begun_by", "wording", "key", "parent_pk", "ends_in_repeal", "ended_by__starts")
        periods: dict[int, tuple[Any, ...]] = {}
        for chunk in chunks({provision.pk for provision in provisions}):
            begun = Period.objects.filter(provision__in=chunk, begun_by__starts__lte=self.day).order_by("pk")
            if self._last_edition_pk:
                begun = begun.exclude(begun_by__starts=self.day, begun_by__gt=self._last_edition_pk)
            periods |= {row[0]: row[1:] for row in begun.values_list(*columns)}
        wordings = _wordings({period[1] for period in periods.values()} - {None})
        self._editions |= Edition.objects.in_bulk({period[0] for period in periods.values()} - self._editions.keys())
        for provision in provisions:
            provision.past = self
            if tree := self._trees.get(provision.jurisdiction_id):
                provision.below = tree.below.get(provision.pk, 0)
                provision.depth = len(tree.ancestors(provision.pk))
            if provision.pk not in periods:
                provision.repealed = False
                continue
            begun_by, wording, provision.key, provision.parent_id, ends_in_repeal, ends = periods[provision.pk]
            provision.repealed = ends_in_repeal and ends <= self.day
            provision.edition = self._editions[begun_by]
            self.wording_pks[provision.pk] = wording
            if wording:
                provision.level, provision.number, provision.heading, provision.text = wordings[wording]
                provision.opening, provision.caption = provision.text[:OPENING_CHARACTERS], None
        return [provision for provision in provisions if provision.pk in periods]

    def fetch(self, pks: Sequence[int], among: ProvisionQuerySet) -> list[Provision]:
        """In the order given. `among` says what is loaded of them."""
        found = among.in_bulk(pks)
        self.reword(found.values())
        return [found[pk] for pk in pks if pk in found]

    def ancestors(self, provision: Provision) -> list[Provision]:
        return self.fetch(self.tree(provision.jurisdiction_id).ancestors(provision.pk), Provision.objects.all())

    def numbered(self, numbers: Collection[str], among: ProvisionQuerySet, limit: int) -> list[Provision]:
        """Those that had one of these numbers, in force or repealed."""
        earlier = EarlierWording.objects.filter(number__in=numbers).values("provision")
        found = {*among.filter(number__in=numbers)[:limit], *among.filter(pk__in=earlier)[:limit]}
        in_order = sorted(found, key=lambda provision: (provision.jurisdiction_id, provision.position))
        return [provision for provision in self.reword(in_order) if provision.number in numbers]

    def with_id(self, jurisdiction: Jurisdiction, key: str) -> Provision | None:
        periods = Period.objects.filter(begun_by__code__jurisdiction=jurisdiction, key=key)
        self.tree(jurisdiction.pk)
        once = self.reword(list(Provision.objects.filter(pk__in=periods.values("provision"))))
        named = [provision for provision in once if provision.key == key]
        return min(named, key=lambda provision: provision.repealed, default=None)


class Fetched:
    """A sequence of provisions for a paginator, which reads only the slice that it is asked for."""

    def __init__(self, law: LawOnDay, pks: Sequence[int], among: ProvisionQuerySet) -> None:
        self._law = law
        self._pks = pks
        self._among = among

    def __len__(self) -> int:
        return len(self._pks)

    def __getitem__(self, part: slice) -> list[Provision]:
        return self._law.fetch(self._pks[part], self._among)


def law_on(day: date | None) -> LawOnDay | None:
    return LawOnDay(day) if day else None


def day_in_force(asked: date | None, jurisdictions: Iterable[Jurisdiction] = ()) -> date | None:
    """None stands for the latest law. That is not today's while an edition waits for its day."""
    if asked:
        return asked
    today, within = timezone.localdate(), [jurisdiction.pk for jurisdiction in jurisdictions]
    waiting = Edition.objects.filter(Q(code__jurisdiction__in=within) if within else Q(), dating=Dating.DAY)
    return today if waiting.filter(starts__gt=today).exists() else None


def _wordings(pks: Collection[int]) -> dict[int, tuple[Any, ...]]:
    rows = (EarlierWording.objects.filter(pk__in=chunk).values_list("pk", *WORDS) for chunk in chunks(pks))
    return {row[0]: row[1:] for chunk in rows for row in chunk}
