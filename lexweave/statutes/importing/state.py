"""A jurisdiction in memory, in the state that an import is bringing it to."""

from dataclasses import dataclass
from typing import NamedTuple

from lexweave.ml.text.spacing import visible
from lexweave.statutes.importing.layout import TOP, Place
from lexweave.statutes.models import Change, Code, Edition, Jurisdiction, Provision


class Words(NamedTuple):
    level: str
    number: str
    heading: str
    text: str

    @property
    def as_seen(self) -> "Words":
        """Without spacing and invisible characters, which differ between editions that are the same law."""
        return Words(self.level, self.number, visible(self.heading), visible(self.text))


@dataclass(slots=True, eq=False)
class Planned:
    """A model instance would take several times the time and memory."""

    key: str
    words: Words
    code: Code
    since: Edition
    edition: Edition
    parent: "Planned | None" = None
    place: Place | None = None
    repealed: bool = False
    # None until it is stored.
    pk: int | None = None

    @property
    def parent_key(self) -> str:
        return self.parent.key if self.parent else TOP


@dataclass(slots=True, eq=False)
class Superseded:
    provision: Planned
    words: Words
    since: Edition


class Amended(NamedTuple):
    edition: Edition
    provision: Planned
    change: Change
    before: Superseded | None = None
    former_key: str = ""


class State:
    def __init__(self, key: str) -> None:
        # Read first: if an import slips in after it, this plan is refused when it is written.
        self.jurisdiction = Jurisdiction.objects.filter(key=key).first() or Jurisdiction(key=key)
        codes = Code.objects.filter(jurisdiction__key=key).in_bulk()
        self.codes = {code.name: code for code in codes.values()}
        self.editions = Edition.objects.filter(code__in=list(codes)).in_bulk()
        columns = ("pk", "key", "parent", "code", "since", "edition", "repealed", "position", "last", "depth")
        stored = Provision.objects.filter(jurisdiction__key=key).order_by("position")
        by_pk: dict[int, Planned] = {}
        for pk, own_key, parent, code, since, edition, repealed, *rest in stored.values_list(
            *columns, *Words._fields
        ).iterator():
            about = (codes[code], self.editions[since], self.editions[edition])
            by_pk[pk] = Planned(own_key, Words(*rest[3:]), *about, by_pk.get(parent), Place(*rest[:3]), repealed, pk)
        # In document order.
        self.provisions = {provision.key: provision for provision in by_pk.values()}
        self.stored_keys = {provision: key for key, provision in self.provisions.items()}
        self.stored_places = {provision: provision.place for provision in by_pk.values()}
        self.new_editions: dict[tuple[str, str, str], Edition] = {}
        self.superseded: list[Superseded] = []
        self.amendments: list[Amended] = []
        # Provisions whose words are to be written, and those of which only the rest is.
        self.reworded: set[Planned] = set()
        self.touched: set[Planned] = set()
        # Of the first, those whose words only have other spacing.
        self.respaced: set[Planned] = set()
        # Those of which nothing but the edition or the place is new, as for most of a code's next edition.
        self.carried: set[Planned] = set()
        # New provisions that are added after the import's transaction.
        self.put_off: set[Planned] = set()
        # Where the provisions of a new jurisdiction have been written already.
        self.staged: Jurisdiction | None = None
