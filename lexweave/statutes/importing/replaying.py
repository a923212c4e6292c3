"""Applying statements from the start in order of their dates, so that the order of the imports does not matter."""

import dataclasses
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from lexweave.formats.provisions import ProvisionRow
from lexweave.statutes.importing.applying import Step, Tree, with_ancestors
from lexweave.statutes.importing.parts import part_of
from lexweave.statutes.importing.pasted import counterparts, is_pasted, of_provision, of_rows
from lexweave.statutes.importing.state import CodeCounts, Planned, Words
from lexweave.statutes.importing.statements import Said, Stated
from lexweave.statutes.models import Edition, Replacing


class _Applied(NamedTuple):
    import_order: int
    edition: Edition
    held: set[Planned]


class Replay(Tree):
    """`statements` are in the order of their import, and `words` are by digest."""

    def __init__(self, statements: Sequence[Said], words: Mapping[str, Words]) -> None:
        super().__init__(CodeCounts())
        self._words = words
        self._applied: list[_Applied] = []
        # The earliest import that has held each provision so far.
        self._first_imported: dict[Planned, int] = {}
        # By the identity of an edition, the provision that each of its ids stood for.
        self.held: dict[int, dict[str, Planned]] = {}
        dated = sorted(
            (edition.starts, import_order, index)
            for import_order, statement in enumerate(statements)
            for index, edition in enumerate(statement.editions)
        )
        last = {import_order: index for _, import_order, index in dated}
        # The titles of one import may have dates of their own. They are parted only where another import lies between.
        for import_order, group in groupby(dated, key=lambda entry: entry[1]):
            indexes = [index for _, _, index in group]
            self._replay(statements[import_order], import_order, indexes, is_last=last[import_order] in indexes)

    def _replay(self, statement: Said, import_order: int, indexes: Sequence[int], is_last: bool) -> None:
        rows = list(self._rows(statement, set(indexes)))
        editions = {
            row.id: statement.editions[row.edition if row.edition in indexes else indexes[0]]  # type: ignore[index]
            for row in rows
        }
        replacing = statement.replacing
        if replacing == Replacing.CODES and not is_last:
            replacing = Replacing.PARTS
        whole_rows = [self._provision_row(row, editions[row.id]) for row in rows]
        published = self._published(whole_rows, editions)
        if published:
            whole_rows = [_as_amendment(row, published) for row in whole_rows if row.text or row.id not in published]
            for pasted_key, key in published.items():
                self.held.setdefault(id(editions[pasted_key]), {})[pasted_key] = self.provisions[key]
            by_new_id = {published.get(key, key): edition for key, edition in editions.items()}
            editions = {row.id: by_new_id[row.id] for row in whole_rows}
        self.apply(Step(whole_rows, editions, replacing, spared={row.id for row in statement.rows}))
        for row in statement.rows:
            provision = self.provisions.get(row.id)
            if not row.digest and provision and not provision.repealed:
                self.repeal(provision, statement.editions[row.edition or 0])
        for key, edition in editions.items():
            self.held.setdefault(id(edition), {})[key] = self.provisions[key]
            first = self._first_imported.get(self.provisions[key], import_order)
            self._first_imported[self.provisions[key]] = min(first, import_order)
        step = _Applied(import_order, statement.editions[indexes[-1]], {self.provisions[key] for key in editions})
        for older in self._applied:
            if not published and older.import_order > import_order and older.edition.starts < step.edition.starts:
                self._repeal_dropped(older, step)
        self._applied.append(step)
        self.end_step()

    def _published(self, rows: Sequence[ProvisionRow], editions: Mapping[str, Edition]) -> dict[str, str]:
        """The ids that pasted rows have in a publisher's older edition, which was imported after them."""
        if not any(is_pasted(row.id) and row.id not in self.provisions for row in rows):
            return {}
        arriving = of_rows(rows, {key: edition.code.name for key, edition in editions.items()}, self.provisions)
        return counterparts(
            (row for row in arriving if is_pasted(row.key) and row.key not in self.provisions),
            (of_provision(provision) for key, provision in self.provisions.items() if not is_pasted(key)),
        )

    def _rows(self, statement: Said, indexes: set[int]) -> Iterator[Stated]:
        """Those of these editions, and whatever they hang from that is not there yet."""
        # An import that was stopped half way names words that never arrived.
        known = {row.id: row for row in statement.rows if row.digest in self._words}
        wanted: set[str] = set()
        for row in known.values():
            if row.edition in indexes:
                path = [row]
                while (parent := path[-1].parent) in known and parent not in wanted and parent not in self.provisions:
                    path.append(known[parent])
                if not parent or parent in wanted or parent in self.provisions:
                    wanted.update(above.id for above in path)
        return (row for key, row in known.items() if key in wanted)

    def _provision_row(self, row: Stated, edition: Edition) -> ProvisionRow:
        where = f"{edition.source}, {row.id}"
        about = ("", edition.code.name, edition.label)
        return ProvisionRow(where, edition.source, *about, row.id, row.parent, *self._words[row.digest])

    def _repeal_dropped(self, older: _Applied, later: _Applied) -> None:
        """An older edition that is imported afterwards puts nothing into force that the later one has dropped.

        The later one is taken to be whole wherever it has at least half of the older one's sections. A file of a few
        amendments says nothing of the rest.
        """
        common = [provision for provision in older.held & later.held if provision.words.text and part_of(provision)]
        if not common:
            return
        lacking = [
            provision
            for provision in self.provisions.values()
            if provision in older.held
            and not provision.repealed
            and self._first_imported[provision] > later.import_order
        ]
        balance = Counter(map(part_of, common))
        parts_in_common = set(balance)
        balance.subtract(part_of(provision) for provision in lacking if provision.words.text)

        def is_dropped(provision: Planned) -> bool:
            if (part := part_of(provision)) in parts_in_common:
                return balance[part] >= 0
            return part is not None and not part.is_volume and balance.total() >= 0

        dropped = set(filter(is_dropped, lacking))
        in_force = (provision for provision in self.provisions.values() if not provision.repealed)
        kept = with_ancestors(provision for provision in in_force if provision not in dropped)
        for provision in lacking:
            if provision not in kept:
                self.repeal(provision, later.edition)


def _as_amendment(row: ProvisionRow, published: Mapping[str, str]) -> ProvisionRow:
    """A pasted text rewords the publisher's provision, and leaves it where it stands."""
    if row.id not in published:
        return dataclasses.replace(row, parent=published.get(row.parent, row.parent))
    absent = {"parent", "level", "number"} if row.heading else {"parent", "level", "number", "heading"}
    return dataclasses.replace(row, id=published[row.id], absent=frozenset(absent))
