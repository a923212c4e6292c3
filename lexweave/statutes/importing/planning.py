"""What an import does to a jurisdiction: the next edition is applied, and an older one rebuilds the history."""

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from django.utils import timezone

from lexweave.formats.provisions import MAX_DEPTH, ProvisionRow
from lexweave.statutes.importing.applying import Step, words_of
from lexweave.statutes.importing.completing import completed_on_their_days
from lexweave.statutes.importing.dating import counted_starts, date_stated, year_in
from lexweave.statutes.importing.parts import part_of
from lexweave.statutes.importing.pasted import taken_over
from lexweave.statutes.importing.rebuilding import Rebuilt
from lexweave.statutes.importing.state import CodeCounts, Planned
from lexweave.statutes.importing.statements import Held, said
from lexweave.statutes.importing.stored import StoredLaw
from lexweave.statutes.models import Code, Dating, Edition, Replacing

# By the id of a row.
Editions = Mapping[str, Edition]


class Noted(NamedTuple):
    provision: Planned
    edition: Edition
    text: str


class Paged(NamedTuple):
    provision: Planned
    edition: Edition
    row: ProvisionRow


class Plan(StoredLaw):
    def __init__(self, key: str, counts: CodeCounts) -> None:
        super().__init__(key, counts)
        # Provisions that only an older edition has, and that a later one which is loaded has dropped.
        self.since_repealed: list[Planned] = []
        # Sections in force that a later edition of their title lacks, although it replaces nothing.
        self.left_in_force: list[Planned] = []
        # Codes whose law in force an older edition has replaced.
        self.set_back: list[str] = []
        self.history_notes: list[Noted] = []
        self.pages: list[Paged] = []

    def take(
        self,
        rows: Sequence[ProvisionRow],
        replacing: Replacing,
        effective: date | None = None,
        codes_to_come: Container[str] = (),
    ) -> None:
        """The rows hold each id once. Replacing whole codes with no `effective` goes back to an older edition.

        It does not for `codes_to_come`, of which the same files hold a later edition too.
        """
        by_code = self._by_code(rows)
        for name, code_rows in by_code.items():
            for row in code_rows:
                self.successions.note(name, row.id)
        codes = {row.id: name for name, code_rows in by_code.items() for row in code_rows}
        pasted = taken_over(self.provisions, rows, codes)
        for key, provision in pasted.items():
            self.successions.note(provision.code.name, key)
        editions: dict[str, Edition] = {}
        older = []
        for name, code_rows in by_code.items():
            editions |= self._editions(self.codes[name], code_rows, replacing, effective)
            if not self._can_follow(code_rows, editions, replacing, pasted):
                older.append(name)
        if latest := [row for row in rows if editions[row.id].code.name not in older]:
            self._take_latest(latest, editions, replacing)
        for name in older:
            code_rows = by_code[name]
            may_go_back = replacing == Replacing.CODES and not effective and code_rows[0].code not in codes_to_come
            if may_go_back and self._is_superseded(code_rows, editions):
                self._go_back_to(code_rows, editions)
            else:
                self._take_older(code_rows, editions, replacing)

    def _by_code(self, rows: Sequence[ProvisionRow]) -> dict[str, list[ProvisionRow]]:
        """A row that names no code keeps the one it had, or else joins its parent's."""
        by_id, by_code = {row.id: row for row in rows}, defaultdict[str, list[ProvisionRow]](list)
        for row in rows:
            above = row
            for _ in range(MAX_DEPTH):
                if above.code or above.id in self.provisions or above.parent not in by_id:
                    break
                above = by_id[above.parent]
            relative = self.provisions.get(above.id) or self.provisions.get(above.parent)
            by_code[above.code or (relative.code.name if relative else "")].append(row)
        for name in by_code.keys() - self.codes.keys():
            self.codes[name] = Code(name=name)
        return by_code

    def _editions(
        self, code: Code, rows: Sequence[ProvisionRow], replacing: Replacing, effective: date | None
    ) -> Editions:
        known = self.editions_of(code)
        # The same file again must not undo a date that an admin has given it.
        dated = {(edition.label, edition.source): edition for edition in known if edition.label and edition.is_dated}
        amends = replacing != Replacing.NOTHING or any(row.text and row.id in self.provisions for row in rows)
        new: dict[tuple[str, str, str], Edition] = {}
        for identity, row in {(row.edition, row.effective, row.source): row for row in rows}.items():
            if effective:
                dating, starts = Dating.DAY, effective
            elif (earlier := dated.get((row.edition, row.source))) and not row.effective:
                dating, starts = Dating(earlier.dating), earlier.starts
            else:
                dating, starts = date_stated(row) or (Dating.IMPORT if amends else Dating.UNKNOWN, date.min)
            edition = Edition(code=code, label=row.edition, source=row.source, dating=dating, starts=starts)
            edition.year = year_in(row.edition) or (starts.year if edition.is_dated else None)
            edition.imported_at = timezone.now()
            new[identity] = edition
        for edition, starts in zip(new.values(), counted_starts([*known, *new.values()])[len(known) :], strict=True):
            edition.starts = starts
        return {row.id: new[row.edition, row.effective, row.source] for row in rows}

    def _can_follow(
        self, rows: Sequence[ProvisionRow], editions: Editions, replacing: Replacing, pasted: Collection[str]
    ) -> bool:
        """Whether applying them to the law as it is gives what applying everything in order of date would."""
        new = _distinct([editions[row.id] for row in rows])
        known = self.editions_of(new[0].code)
        starts = counted_starts([*known, *new])
        if max(starts[: len(known)], default=date.min) <= min(starts[len(known) :]):
            return True
        # A further title has no bearing on the others, unless one of the imports stands for the whole code.
        ids = {row.id for row in rows}
        is_apart = all(row.parent in ids or not (row.parent or row.text) for row in rows)
        if replacing == Replacing.CODES or not is_apart or not ids.isdisjoint([*self.provisions, *pasted]):
            return False
        names = self.successions.of(new[0].code.name)
        statements = [statement for name in names for statement in self.statements_of(self.codes[name])]
        is_named_before = any(row.id in ids for statement in statements for row in statement.rows)
        return not is_named_before and all(statement.replacing != Replacing.CODES for statement in statements)

    def _is_superseded(self, rows: Sequence[ProvisionRow], editions: Editions) -> bool:
        pairs = ((editions[row.id], self.provisions[row.id].edition) for row in rows if row.id in self.provisions)
        return any(new.is_dated and stored.is_dated and new.starts < stored.starts for new, stored in pairs)

    def _take_latest(self, rows: Sequence[ProvisionRow], editions: Editions, replacing: Replacing) -> None:
        self.apply(Step(rows, editions, replacing))
        provisions = [self.provisions[row.id] for row in rows]
        # An edition that has changed nothing is not recorded.
        causes = [event.edition for event in self.events.values()] + [provision.edition for provision in provisions]
        used = {id(edition) for edition in causes}
        if not self.events and self._is_reordered(provisions):
            used |= {id(edition) for edition in editions.values()}
            for provision in provisions:
                self.carried.setdefault(provision, provision.edition)
                provision.edition = editions[provision.key]
        self.end_step()
        by_code = defaultdict[str, list[Held]](list)
        for provision in provisions:
            held = Held(provision.key, provision.parent_key, provision.words, editions[provision.key])
            by_code[provision.code.name].append(held)
        for name, held_rows in by_code.items():
            if recorded := [
                edition for edition in _distinct([row.edition for row in held_rows]) if id(edition) in used
            ]:
                self.statements.append(said(held_rows, recorded, replacing, self.provisions))
                self.settle_dates(self.editions_of(self.codes[name]))
        for row, provision in zip(rows, provisions, strict=True):
            if row.history:
                self.history_notes.append(Noted(provision, provision.edition, row.history))
            if row.page:
                self.pages.append(Paged(provision, provision.edition, row))
        if replacing == Replacing.NOTHING:
            self._note_left_in_force(provisions)

    def _is_reordered(self, provisions: Sequence[Planned]) -> bool:
        last_rank: dict[Planned | str, int] = {}
        for provision in provisions:
            family, rank = provision.parent or provision.code.name, provision.spans[-1].rank
            if rank < last_rank.get(family, 0):
                return True
            last_rank[family] = rank
        return False

    def _note_left_in_force(self, held: Sequence[Planned]) -> None:
        """Where the rows restate at least half of a title, its other sections have probably been repealed."""
        restated = [provision for provision in held if provision.pk and provision.words.text]
        if not any(provision.edition.pk is None and provision.edition.is_dated for provision in restated):
            return
        sizes, lacking = Counter(map(part_of, restated)), defaultdict(list)
        for provision in set(self.stored_keys).difference(held, self.displaced):
            if provision.words.text and not provision.repealed:
                lacking[part_of(provision)].append(provision)
        for part, provisions in lacking.items():
            if len(provisions) <= sizes[part]:
                self.left_in_force += provisions

    def _take_older(self, rows: Sequence[ProvisionRow], editions: Editions, replacing: Replacing) -> None:
        new = _distinct([editions[row.id] for row in rows])
        code, known = new[0].code, self.editions_of(new[0].code)
        self.settle_dates([*known, *new])
        rows = completed_on_their_days(rows, editions, self)
        # This refuses unknown parents and cycles, and says where they are.
        self.order_with({row.id: row for row in rows}, editions)
        held = [Held(row.id, row.parent, words_of(row), editions[row.id]) for row in rows]
        statement = said(held, new, replacing, self.provisions)
        rebuilt = Rebuilt(self, code, statement, rows)
        standing_for = {row.id: rebuilt.replay.held[id(editions[row.id])][row.id] for row in rows}
        repeated = next((stored for stored in self.statements_of(code) if stored.is_repeated_by(statement)), None)
        if repeated and rebuilt.is_all_stored and not rebuilt.has_effect(new):
            self.counts.unchanged += len(rows)
            self.settle_dates(known)
            stored_editions = dict(zip(map(id, new), repeated.editions, strict=True))
            editions = {row.id: stored_editions[id(editions[row.id])] for row in rows}
        else:
            added = [replayed for replayed in standing_for.values() if replayed not in rebuilt.provisions]
            self._count_older(rows, [rebuilt.provisions.get(standing_for[row.id]) for row in rows])
            self.statements.append(statement)
            rebuilt.adopt()
            self.since_repealed += (rebuilt.provisions[replayed] for replayed in added if replayed.repealed)
        for row in rows:
            provision = rebuilt.provisions.get(standing_for[row.id])
            if provision and row.history:
                self.history_notes.append(Noted(provision, editions[row.id], row.history))
            if provision and row.page:
                self.pages.append(Paged(provision, editions[row.id], row))

    def _count_older(self, rows: Sequence[ProvisionRow], provisions: Sequence[Planned | None]) -> None:
        """A row counts as changed if it adds a wording to its provision's history."""
        for row, provision in zip(rows, provisions, strict=True):
            if provision is None:
                self.counts.added += 1
                continue
            known = [provision.words, *(earlier.words for earlier in provision.earlier)]
            if words_of(row) in known or words_of(row).as_seen in (words.as_seen for words in known):
                self.counts.unchanged += 1
            else:
                self.counts.changed += 1

    def _go_back_to(self, rows: Sequence[ProvisionRow], editions: Editions) -> None:
        """The edition takes its place in the history, and is also the law again from today."""
        counts, since_repealed = self.counts, len(self.since_repealed)
        self.counts = CodeCounts()
        self._take_older(rows, editions, Replacing.CODES)
        added, self.counts = self.counts.added, counts
        del self.since_repealed[since_repealed:]
        again = {}
        for edition in _distinct([editions[row.id] for row in rows]):
            about = {name: getattr(edition, name) for name in ("code", "label", "year", "source", "imported_at")}
            again[id(edition)] = Edition(dating=Dating.IMPORT, **about)
        code = editions[rows[0].id].code
        self.settle_dates([*self.editions_of(code), *again.values()])
        changed_before = counts.changed
        self._take_latest(rows, {row.id: again[id(editions[row.id])] for row in rows}, Replacing.CODES)
        # What only this edition has was first added as repealed, and then restored.
        restored = min(added, counts.changed - changed_before)
        counts.added += restored
        counts.changed -= restored
        self.set_back.append(code.name)


def _distinct(editions: Sequence[Edition]) -> list[Edition]:
    """Django cannot hash an instance that is not stored yet."""
    return list({id(edition): edition for edition in editions}.values())
