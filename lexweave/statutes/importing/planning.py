"""Bringing a jurisdiction's state into line with the rows of an import. Nothing is written here."""

import dataclasses
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto
from itertools import count

from lexweave.formats.counts import Counts
from lexweave.formats.provisions import MAX_DEPTH, ProvisionRow
from lexweave.formats.record import MAX_ID_LENGTH
from lexweave.ml.text.spacing import reads_alike
from lexweave.statutes.importing.following import followed
from lexweave.statutes.importing.layout import lay_out
from lexweave.statutes.importing.parts import Part, part_of, parts_held
from lexweave.statutes.importing.state import Amended, Planned, State, Superseded, Words
from lexweave.statutes.models import Change, Code, EarlierWording, Edition

_YEAR = re.compile(r"(?<!\d)(1[6-9]|20)\d\d(?!\d)")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")

Rows = dict[str, ProvisionRow]


def year_in(edition: str) -> int | None:
    return int(year[0]) if (year := _YEAR.search(edition)) else None


def _is_before(edition: str, other: str) -> bool:
    if (date := _DATE.search(edition)) and (other_date := _DATE.search(other)):
        return date[0] < other_date[0]
    return 0 < (year_in(edition) or 0) < (year_in(other) or 0)


def _words_of(row: ProvisionRow) -> Words:
    return Words(row.level, row.number, row.heading, row.text)


class Replacing(Enum):
    """What the files are the whole of, so that a provision which they lack there is repealed."""

    NOTHING = auto()
    PARTS = auto()
    CODES = auto()


@dataclasses.dataclass
class CodeCounts(Counts):
    repealed: int = 0


class Plan(State):
    def __init__(self, key: str, counts: CodeCounts) -> None:
        super().__init__(key)
        self.counts = counts
        # Provisions that lost their id to a renumbered one, and that no row stands for.
        self.displaced: list[Planned] = []
        # Titles or books of which nothing is left in force.
        self.parts_repealed: list[Part] = []
        # Provisions that only an older edition has, and that a later one which is loaded has dropped.
        self.since_repealed: list[Planned] = []
        # Codes whose law in force an older edition has replaced.
        self.set_back: list[str] = []

    def apply(self, rows: Sequence[ProvisionRow], replacing: Replacing) -> None:
        """Replacing whole codes is also how an admin goes back to an older edition."""
        by_code, stored = self._by_code(rows), defaultdict[str, dict[str, Planned]](dict)
        for key, provision in self.provisions.items():
            stored[provision.code.name][key] = provision
        taken: Rows = {}
        moved: dict[str, Planned] = {}
        # By code, the stored provisions that the rows restate. Of an older edition, they are those of a later one.
        restated: dict[str, list[Planned]] = {}
        older = {name for name, code_rows in by_code.items() if any(map(self._is_older, code_rows.values()))}
        if replacing == Replacing.CODES:
            self.set_back += sorted(older)
            older = set()
        for name, code_rows in by_code.items():
            renamed = followed(stored[name], code_rows, self._replaced(stored[name], code_rows, replacing))
            restated[name] = [known for key in code_rows if (known := renamed.get(key) or stored[name].get(key))]
            if name in older:
                taken |= self._keep_as_earlier(code_rows, renamed, self.codes[name])
            else:
                taken |= code_rows
                moved |= renamed
        former_keys = self._rename(moved, taken)
        ordered = [self._completed(row) for row in rows if row.id in taken]
        places = lay_out({key: provision.parent_key for key, provision in self.provisions.items()}, ordered)
        completed, codes = {row.id: row for row in ordered}, {key: name for name in by_code for key in by_code[name]}
        new_keys = completed.keys() - self.provisions.keys()
        for key, place in places.items():
            if key in completed:
                self._take(completed[key], self._code(codes[key]), former_keys.get(key, ""))
            if self.provisions[key].place != place:
                self.provisions[key].place = place
                self.carried.add(self.provisions[key])
        self.provisions = {key: self.provisions[key] for key in places}
        for name, code_rows in by_code.items():
            new = [self.provisions[key] for key in code_rows if key in new_keys]
            if name in older:
                self._repeal_since(new, restated[name])
            elif stored[name]:
                self._record_additions(new, restated[name], is_whole=replacing == Replacing.CODES)
        if replacing != Replacing.NOTHING:
            self._repeal_all_but({key: row for key, row in taken.items() if codes[key] not in older}, replacing)

    def _replaced(self, stored: Mapping[str, Planned], rows: Rows, replacing: Replacing) -> set[Planned]:
        """The provisions of one code that the rows stand in for, as far as their ids tell."""
        if replacing != Replacing.PARTS:
            return set(stored.values()) if replacing == Replacing.CODES else set()
        named = {provision for key, provision in stored.items() if key in rows}
        parts = parts_held(list(named))
        return {provision for provision in stored.values() if part_of(provision) in parts}

    def _record_additions(self, new: Sequence[Planned], restated: Sequence[Planned], is_whole: bool) -> None:
        """The first import of a further title loads more of the law, and amends none of it."""
        arrived = set(new)
        is_new_edition = is_whole or any(provision.words.text and part_of(provision) for provision in restated)
        for provision in new:
            part = part_of(provision)
            if is_new_edition or (part and part.top not in arrived):
                self.amendments.append(Amended(provision.since, provision, Change.ADDED))

    def _repeal_since(self, new: Sequence[Planned], restated: Sequence[Planned]) -> None:
        """What only an older edition has is no longer law, wherever the later one is loaded whole.

        That is taken to be so where the later one has at least half of the older one's sections. A file of a few
        amendments says nothing of the rest.
        """
        known = [provision for provision in restated if provision.words.text and part_of(provision)]
        later = {part_of(provision): provision.edition for provision in known}
        balance = Counter(map(part_of, known))
        balance.subtract(part_of(provision) for provision in new if provision.words.text)
        gone = {}
        for provision in new:
            part = part_of(provision)
            if part in later and balance[part] >= 0:
                gone[provision] = later[part]
            elif part and part not in later and not part.is_volume and known and balance.total() >= 0:
                gone[provision] = known[0].edition
        kept = _with_ancestors(provision for provision in new if provision not in gone)
        for provision, edition in gone.items():
            if provision not in kept and _is_before(provision.since.label, edition.label):
                provision.repealed = True
                self.amendments.append(Amended(edition, provision, Change.REPEALED))
                self.since_repealed.append(provision)

    def _by_code(self, rows: Sequence[ProvisionRow]) -> dict[str, Rows]:
        """A row that names no code keeps the one it had, or else joins its parent's."""
        by_id, by_code = {row.id: row for row in rows}, defaultdict[str, Rows](dict)
        for row in rows:
            above = row
            for _ in range(MAX_DEPTH):
                if above.code or above.id in self.provisions or above.parent not in by_id:
                    break
                above = by_id[above.parent]
            relative = self.provisions.get(above.id) or self.provisions.get(above.parent)
            by_code[above.code or (relative.code.name if relative else "")][row.id] = row
        return by_code

    def _completed(self, row: ProvisionRow) -> ProvisionRow:
        """A field that the row lacks keeps its stored value."""
        if not row.absent or (stored := self.provisions.get(row.id)) is None:
            return row
        values = {**stored.words._asdict(), "parent": stored.parent_key}
        return dataclasses.replace(row, **{field: values[field] for field in row.absent})

    def _is_older(self, row: ProvisionRow) -> bool:
        return row.id in self.provisions and _is_before(row.edition, self.provisions[row.id].edition.label)

    def _keep_as_earlier(self, rows: Rows, renamed: Mapping[str, Planned], code: Code) -> Rows:
        """An older edition adds to the history, and leaves the law in force as it is. Returns the rows that are new."""
        history = EarlierWording.objects.filter(provision__code=code.pk).values_list("since", *Words._fields)
        since: dict[Words, int] = {}
        wordings = [(self.editions[edition], Words(*words)) for edition, *words in history]
        for edition, words in [*wordings, *((own.since, own.words) for own in self.superseded)]:
            since[words.as_seen] = min(edition.year or 0, since.get(words.as_seen, 9999))
        since |= {own.words.as_seen: 0 for own in self.provisions.values() if own.code is code}
        new: Rows = {}
        for key, row in rows.items():
            provision, words = renamed.get(key) or self.provisions.get(key), _words_of(self._completed(row))
            if since.get(words.as_seen, 9999) <= (year_in(row.edition) or 0):
                self.counts.unchanged += 1
            elif provision is None:
                new[key] = row
            else:
                self.superseded.append(Superseded(provision, words, self._edition(row, code)))
                self.counts.changed += 1
        # What a new row hangs from must be there.
        for row in list(new.values()):
            while row.parent in rows and row.parent not in self.provisions and row.parent not in new:
                row = new[row.parent] = rows[row.parent]
        return new

    def _rename(self, moved: Mapping[str, Planned], rows: Rows) -> dict[str, str]:
        """Returns each new id's former one."""
        former_keys, movers = {key: provision.key for key, provision in moved.items()}, set(moved.values())
        for key in moved:
            if (holder := self.provisions.get(key)) and holder not in movers:
                spare = (f"{key[: MAX_ID_LENGTH - 20]}~former{number}" for number in count(1))
                holder.key = next(own for own in spare if own not in self.provisions and own not in rows)
                self.displaced.append(holder)
                self.touched.add(holder)
        for key, provision in moved.items():
            provision.key = key
        self.provisions = {provision.key: provision for provision in self.provisions.values()}
        return former_keys

    def _take(self, row: ProvisionRow, code: Code, former_key: str) -> None:
        provision, words, parent = self.provisions.get(row.id), _words_of(row), self.provisions.get(row.parent)
        if provision and provision.words != words and provision.words.as_seen == words.as_seen:
            # The text is stored as the latest import spaces it, but it is still the wording that people have read.
            provision.words = words
            self.respaced.add(provision)
            self.reworded.add(provision)
            self.touched.add(provision)
        if (
            provision
            and not (former_key or provision.repealed)
            and (provision.words, provision.parent) == (words, parent)
            and provision.code is code
        ):
            self.counts.unchanged += 1
            if row.edition not in ("", provision.edition.label):
                provision.edition = self._edition(row, code)
                self.carried.add(provision)
            return
        edition, before = self._edition(row, code), None
        change = Change.RENUMBERED if former_key else None
        if provision is None:
            provision = self.provisions[row.id] = Planned(row.id, words, code, edition, edition)
            self.counts.added += 1
        else:
            change = Change.ADDED if provision.repealed else change
            self.counts.changed += 1
        if provision.words != words:
            self.superseded.append(before := Superseded(provision, provision.words, provision.since))
            is_reworded = not (
                reads_alike(words.heading, before.words.heading) and reads_alike(words.text, before.words.text)
            )
            change = Change.CHANGED if is_reworded else change or Change.RENUMBERED
            provision.words, provision.since = words, edition
        if before or provision.code is not code:
            self.reworded.add(provision)
        provision.code, provision.edition, provision.parent, provision.repealed = code, edition, parent, False
        self.touched.add(provision)
        if change:
            self.amendments.append(Amended(edition, provision, change, before, former_key))

    def _code(self, name: str) -> Code:
        if name not in self.codes:
            self.codes[name] = Code(name=name)
        return self.codes[name]

    def _edition(self, row: ProvisionRow, code: Code) -> Edition:
        identity = (code.name, row.edition, row.source)
        if identity not in self.new_editions:
            self.new_editions[identity] = Edition(
                code=code, label=row.edition, source=row.source, year=year_in(row.edition)
            )
        return self.new_editions[identity]

    def _repeal_all_but(self, rows: Rows, replacing: Replacing) -> None:
        """Within the codes or parts that the import holds. What lies above a kept provision stays in force with it."""
        held = [self.provisions[key] for key in rows]
        row_of_code = {provision.code.name: rows[provision.key] for provision in held}
        row_of_part = {part_of(provision): rows[provision.key] for provision in held}
        parts, kept = parts_held(held), _with_ancestors(held)
        for provision in self.provisions.values():
            if provision in kept or provision.repealed or provision.code.name not in row_of_code:
                continue
            part = part_of(provision)
            if replacing == Replacing.PARTS and part not in parts:
                continue
            provision.repealed = True
            self.touched.add(provision)
            edition = self._edition(row_of_part.get(part) or row_of_code[provision.code.name], provision.code)
            self.amendments.append(Amended(edition, provision, Change.REPEALED))
            self.counts.repealed += 1
            if part and part.is_volume and part not in row_of_part and part not in self.parts_repealed:
                self.parts_repealed.append(part)


def _with_ancestors(provisions: Iterable[Planned]) -> set[Planned]:
    found: set[Planned] = set()
    for provision in provisions:
        above: Planned | None = provision
        while above and above not in found:
            found.add(above)
            above = above.parent
    return found
