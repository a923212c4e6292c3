"""A jurisdiction's stored law in memory, with all that has to be written to bring it to a new state."""

from django.utils.translation import gettext

from lexweave.errors import Conflict
from lexweave.statutes.importing.applying import Tree
from lexweave.statutes.importing.dating import counted_starts
from lexweave.statutes.importing.layout import Place
from lexweave.statutes.importing.spreading import spread
from lexweave.statutes.importing.state import CodeCounts, Planned, Span, Superseded, Words
from lexweave.statutes.importing.statements import Said, stored_statements
from lexweave.statutes.importing.successions import Successions
from lexweave.statutes.models import Code, EarlierWording, Edition, Jurisdiction, Period, Provision


class Overtaken(Conflict):
    def __init__(self, jurisdiction: Jurisdiction) -> None:
        message = gettext("{planned} was changed by another import meanwhile, so nothing was stored. Import again.")
        super().__init__(message.format(planned=jurisdiction))


class StoredLaw(Tree):
    def __init__(self, key: str, counts: CodeCounts) -> None:
        super().__init__(counts)
        # Read first: if an import slips in after it, this plan is refused when it is written.
        self.jurisdiction = Jurisdiction.objects.filter(key=key).first() or Jurisdiction(key=key)
        self.codes: dict[str, Code] = {}
        self.editions: dict[int, Edition] = {}
        self.successions = Successions()
        try:
            if self.jurisdiction.pk:
                self._load()
        except KeyError as error:
            raise Overtaken(self.jurisdiction) from error
        self.stored_keys = {provision: key for key, provision in self.provisions.items()}
        self.stored_as_repealed = {provision for provision in self.provisions.values() if provision.repealed}
        self.statements: list[Said] = []
        # See `Edition.restates`. They are by the identity of the original.
        self.copies: dict[int, Edition] = {}
        # Stored editions that count from another day now.
        self.redated_editions: set[Edition] = set()
        # Stored provisions that have another place.
        self.shifted: set[Planned] = set()
        # New provisions that are added after the import's transaction.
        self.put_off: set[Planned] = set()
        # Where the provisions of a new jurisdiction have been written already.
        self.staged: Jurisdiction | None = None
        self._stored_statements: dict[str, list[Said]] = {}

    @property
    def new_editions(self) -> list[Edition]:
        return [edition for statement in self.statements for edition in statement.editions]

    @property
    def is_empty(self) -> bool:
        return not (self.statements or self.redated_editions or self.touched or self.shifted)

    def editions_of(self, code: Code) -> list[Edition]:
        """With those of the codes that share its history, in the order of their import."""
        editions, names = [*self.editions.values(), *self.new_editions], self.successions.of(code.name)
        return [edition for edition in editions if edition.code.name in names and not edition.restates_id]

    def statements_of(self, code: Code) -> list[Said]:
        if code.name not in self._stored_statements:
            self._stored_statements[code.name] = stored_statements(code, self.editions.values())
        new = [statement for statement in self.statements if statement.code is code]
        return [*self._stored_statements[code.name], *new]

    def settle_dates(self, editions: list[Edition]) -> None:
        """Where an edition without a date stands depends on the others of its code, which these are."""
        for edition, start in zip(editions, counted_starts(editions), strict=True):
            if edition.pk and edition.starts != start:
                self.redated_editions.add(edition)
            edition.starts = start

    def settle_places(self) -> None:
        provisions = list(self.provisions.values())
        positions = spread([provision.place and provision.place.position for provision in provisions])
        depths: dict[Planned | None, int] = {None: -1}
        for provision in provisions:
            depths[provision] = depths[provision.parent] + 1
        below: dict[Planned | None, int] = dict.fromkeys(depths, 0)
        for index in reversed(range(len(provisions))):
            provision = provisions[index]
            below[provision.parent] += below[provision] + 1
            place = Place(positions[index], positions[index + below[provision]], depths[provision], below[provision])
            if provision.pk and provision.place != place:
                self.shifted.add(provision)
            provision.place = place

    def _load(self) -> None:
        codes = self.jurisdiction.codes.in_bulk()
        self.codes = {code.name: code for code in codes.values()}
        self.editions = editions = Edition.objects.filter(code__in=list(codes)).order_by("pk").in_bulk()
        for edition in editions.values():
            edition.code = codes[edition.code_id]
        by_pk: dict[int | None, Planned] = {}
        stored = Provision.objects.filter(jurisdiction=self.jurisdiction).order_by("position")
        columns = ("pk", "key", "parent", "code", "since", "edition", "repealed", *Place._fields, *Words._fields)
        for pk, key, parent, code, since, edition, repealed, *rest in stored.values_list(*columns).iterator():
            about = (codes[code], editions[since], editions[edition])
            by_pk[pk] = Planned(key, Words(*rest[4:]), *about, by_pk.get(parent), Place(*rest[:4]), repealed, pk)
        self.provisions = {provision.key: provision for provision in by_pk.values()}
        self._load_history(by_pk)

    def _load_history(self, by_pk: dict[int | None, Planned]) -> None:
        editions, wordings = self.editions, dict[int, Words]()
        earlier = EarlierWording.objects.filter(since__code__jurisdiction=self.jurisdiction).order_by("pk")
        for pk, provision_pk, since, *words in earlier.values_list("pk", "provision", "since", *Words._fields):
            wordings[pk] = Words(*words)
            by_pk[provision_pk].earlier.append(Superseded(wordings[pk], editions[since], pk))
        periods = Period.objects.filter(begun_by__code__jurisdiction=self.jurisdiction).order_by("pk")
        columns = ("provision", "begun_by", "key", "parent_pk", "rank", "wording", "change", "ended_by")
        rows = periods.values_list(*columns, "ends_in_repeal").iterator()
        for pk, begun_by, key, parent, rank, wording, change, ended_by, ends_in_repeal in rows:
            provision = by_pk[pk]
            worded = wordings[wording] if wording else provision.words
            ending = (editions.get(ended_by), ends_in_repeal)
            provision.spans.append(Span(editions[begun_by], key, by_pk.get(parent), rank, worded, change, *ending))
            self.successions.note(editions[begun_by].code.name, key)
