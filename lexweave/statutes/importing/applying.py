"""Bringing provisions in memory into line with what one import says. Nothing is read or written here."""

import dataclasses
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from lexweave.formats.provisions import ProvisionRow
from lexweave.formats.record import MAX_ID_LENGTH
from lexweave.statutes.importing.layout import Numbering, lay_out
from lexweave.statutes.importing.parts import Part, part_of, parts_held
from lexweave.statutes.importing.pasted import taken_over
from lexweave.statutes.importing.periods import Event, record_periods
from lexweave.statutes.importing.renumbering import followed
from lexweave.statutes.importing.state import Amended, CodeCounts, Planned, Superseded, Words
from lexweave.statutes.models import Change, Edition, Replacing


class Step(NamedTuple):
    rows: Sequence[ProvisionRow]
    # By the row's id. A row belongs to its edition's code.
    editions: Mapping[str, Edition]
    replacing: Replacing
    # The ids that replacing leaves alone although no row has them.
    spared: Container[str] = ()


def words_of(row: ProvisionRow) -> Words:
    return Words(row.level, row.number, row.heading, row.text)


class Tree:
    """Provisions by id, in document order, with a record of all that is done to them."""

    def __init__(self, counts: CodeCounts) -> None:
        self.counts = counts
        self.provisions: dict[str, Planned] = {}
        self.amendments: list[Amended] = []
        # Provisions whose row is to be written, and of those the ones whose words are.
        self.touched: set[Planned] = set()
        self.reworded: set[Planned] = set()
        # Of the last, those whose words only have other spacing.
        self.respaced: set[Planned] = set()
        # Those of which nothing but the edition is new, as for most of a code's next edition, with the one they had.
        self.carried: dict[Planned, Edition] = {}
        # Those whose periods are to be written.
        self.redated: set[Planned] = set()
        # Those that lost their id to a renumbered one, and that no row stands for.
        self.displaced: list[Planned] = []
        # Titles or books of which nothing is left in force.
        self.parts_repealed: list[Part] = []
        # What has happened since periods were last recorded.
        self.events: dict[Planned, Event] = {}

    def apply(self, step: Step) -> None:
        by_code = defaultdict[str, dict[str, ProvisionRow]](dict)
        for row in step.rows:
            by_code[step.editions[row.id].code.name][row.id] = row
        stored = defaultdict[str, dict[str, Planned]](dict)
        for key, provision in self.provisions.items():
            stored[provision.code.name][key] = provision
        moved: dict[str, Planned] = {}
        for name, rows in by_code.items():
            moved |= followed(stored[name], rows, _replaced(stored[name], rows, step.replacing))
        pasted = taken_over(self.provisions, step.rows, {row.id: step.editions[row.id].code.name for row in step.rows})
        moved = {key: provision for key, provision in moved.items() if provision not in pasted.values()} | pasted
        former_keys = {key: provision.key for key, provision in moved.items()}
        for key, holder in self.rename(moved, step.editions).items():
            self.events[holder] = Event(step.editions[key])
        completed = {row.id: self.completed(row) for row in step.rows}
        new_keys = completed.keys() - self.provisions.keys()
        order = self.order_with(completed, step.editions)
        for key in order:
            if key in completed:
                self._take(completed[key], step.editions[key], former_keys.get(key, ""))
        self.provisions = {key: self.provisions[key] for key in order}
        self._restore_ancestors(step)
        for name, rows in by_code.items():
            if stored[name]:
                new = [self.provisions[key] for key in rows if key in new_keys]
                restated = [self.provisions[key] for key in rows if key not in new_keys and key not in pasted]
                self._record_additions(new, restated, pasted.values(), is_whole=step.replacing == Replacing.CODES)
        if step.replacing != Replacing.NOTHING:
            self._repeal_the_rest(step)

    def end_step(self) -> None:
        self.redated |= record_periods(self.provisions.values(), self.events)
        self.events = {}

    def order_with(self, rows: Mapping[str, ProvisionRow], editions: Mapping[str, Edition]) -> list[str]:
        def numbering_of(key: str) -> Numbering:
            if row := rows.get(key):
                return Numbering(editions[key].code.name, row.level, row.number)
            provision = self.provisions[key]
            return Numbering(provision.code.name, provision.words.level, provision.words.number)

        parents = {key: provision.parent_key for key, provision in self.provisions.items()}
        return lay_out(parents, list(rows.values()), numbering_of)

    def completed(self, row: ProvisionRow) -> ProvisionRow:
        """A field that the row lacks keeps its stored value."""
        if not row.absent or (stored := self.provisions.get(row.id)) is None:
            return row
        values = {**stored.words._asdict(), "parent": stored.parent_key}
        return dataclasses.replace(row, **{field: values[field] for field in row.absent})

    def rename(self, moved: Mapping[str, Planned], taken: Container[str]) -> dict[str, Planned]:
        """Gives these provisions their new ids. Returns those that had to give one up, by that id."""
        movers = set(moved.values())
        holders = {key: holder for key in moved if (holder := self.provisions.get(key)) and holder not in movers}
        for holder in holders.values():
            holder.key = self.spare_key(holder.key, taken)
            self.displaced.append(holder)
            self.touched.add(holder)
        for key, provision in moved.items():
            provision.key = key
        self.provisions = {provision.key: provision for provision in self.provisions.values()}
        return holders

    def spare_key(self, key: str, taken: Container[str]) -> str:
        spares = (f"{key[: MAX_ID_LENGTH - 20]}~former{number}" for number in count(1))
        return next(spare for spare in spares if spare not in self.provisions and spare not in taken)

    def reword(self, provision: Planned, words: Words, edition: Edition, former_key: str, is_restored: bool) -> str:
        """Records the amendment that this is, if it is one, and returns its kind."""
        change = Change.ADDED if is_restored else Change.RENUMBERED if former_key else None
        before = None
        if (old := provision.words) != words:
            provision.earlier.append(Superseded(old, provision.since))
            provision.words = words
            self.reworded.add(provision)
            if old.as_seen == words.as_seen:
                # It is still the wording that people have read.
                self.respaced.add(provision)
            else:
                before, provision.since = provision.earlier[-1], edition
                is_alike = old.as_seen._replace(level=words.level, number=words.number) == words.as_seen
                change = (change or Change.RENUMBERED) if is_alike else Change.CHANGED
        self.touched.add(provision)
        if change:
            self.amendments.append(Amended(edition, provision, change, before, former_key))
        return change or ""

    def repeal(self, provision: Planned, edition: Edition) -> None:
        provision.repealed = True
        self.touched.add(provision)
        self.amendments.append(Amended(edition, provision, Change.REPEALED))
        self.events[provision] = Event(edition)
        self.counts.repealed += 1

    def _take(self, row: ProvisionRow, edition: Edition, former_key: str) -> None:
        words = words_of(row)
        parent = self.provisions.get(row.parent)
        code = edition.code
        if (provision := self.provisions.get(row.id)) is None:
            provision = self.provisions[row.id] = Planned(row.id, words, code, edition, edition, parent)
            self.touched.add(provision)
            self.events[provision] = Event(edition)
            self.counts.added += 1
            return
        if edition.pasted_by_id:
            # It may have been pasted under another name of its law.
            code = provision.code
        stays = not (former_key or provision.repealed) and provision.parent is parent and provision.code is code
        if stays and (provision.words == words or provision.words.as_seen == words.as_seen):
            self.counts.unchanged += 1
            if provision.words != words:
                self.events[provision] = Event(edition, self.reword(provision, words, edition, "", is_restored=False))
                provision.edition = edition
            elif _is_another(edition, provision.edition):
                self.carried.setdefault(provision, provision.edition)
                provision.edition = edition
            return
        self.counts.changed += 1
        self.events[provision] = Event(edition, self.reword(provision, words, edition, former_key, provision.repealed))
        if provision.code is not code:
            self.reworded.add(provision)
        provision.code, provision.edition = code, edition
        provision.parent, provision.repealed = parent, False

    def _restore_ancestors(self, step: Step) -> None:
        """A section cannot be in force in a chapter that is not."""
        for row in step.rows:
            above, edition = self.provisions[row.id].parent, step.editions[row.id]
            while above and above.repealed:
                self.events[above] = Event(edition, self.reword(above, above.words, edition, "", is_restored=True))
                above.repealed = False
                above = above.parent

    def _record_additions(
        self, new: Sequence[Planned], restated: Sequence[Planned], pasted: Iterable[Planned], is_whole: bool
    ) -> None:
        """The first import of a further title loads more of the law, and amends none of it."""
        arrived = {*new, *pasted}
        is_new_edition = is_whole or any(provision.words.text and part_of(provision) for provision in restated)
        for provision in new:
            part = part_of(provision)
            if is_new_edition or (part and part.top not in arrived):
                self.amendments.append(Amended(provision.since, provision, Change.ADDED))
                self.events[provision] = Event(provision.since, Change.ADDED)

    def _repeal_the_rest(self, step: Step) -> None:
        """Within the codes or parts that the rows hold. What lies above a kept provision stays in force with it."""
        held = [self.provisions[row.id] for row in step.rows]
        held.sort(key=lambda provision: step.editions[provision.key].starts)
        latest_of_code = {provision.code.name: step.editions[provision.key] for provision in held}
        latest_of_part = {part_of(provision): step.editions[provision.key] for provision in held}
        spared = (provision for key, provision in self.provisions.items() if key in step.spared)
        parts, kept = parts_held(held), with_ancestors([*held, *spared])
        for provision in self.provisions.values():
            if provision in kept or provision.repealed or provision.code.name not in latest_of_code:
                continue
            part = part_of(provision)
            if step.replacing == Replacing.PARTS and part not in parts:
                continue
            self.repeal(provision, (part and latest_of_part.get(part)) or latest_of_code[provision.code.name])
            if part and part.is_volume and part not in latest_of_part and part not in self.parts_repealed:
                self.parts_repealed.append(part)


def _is_another(edition: Edition, stored: Edition) -> bool:
    """Whether it says anything new of a provision that it leaves as it is."""
    if edition.is_dated and (edition.dating, edition.starts) != (stored.dating, stored.starts):
        return True
    return edition.label not in ("", stored.label)


def _replaced(stored: Mapping[str, Planned], rows: Container[str], replacing: Replacing) -> set[Planned]:
    """The provisions of one code that the rows stand in for, as far as their ids tell."""
    if replacing != Replacing.PARTS:
        return set(stored.values()) if replacing == Replacing.CODES else set()
    parts = parts_held([provision for key, provision in stored.items() if key in rows])
    return {provision for provision in stored.values() if part_of(provision) in parts}


def with_ancestors(provisions: Iterable[Planned]) -> set[Planned]:
    found: set[Planned] = set()
    for provision in provisions:
        above: Planned | None = provision
        while above and above not in found:
            found.add(above)
            above = above.parent
    return found
