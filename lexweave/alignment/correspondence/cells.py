"""What a table says of each section: a person's word where there is one, and else the method's."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.utils.translation import gettext

from lexweave.alignment.correspondence.making import sections_in
from lexweave.alignment.models import CorrespondenceTable, TableColumn, TableCorrection, TableMatch
from lexweave.statutes.changes import Fate, changes_since
from lexweave.statutes.models import Provision
from lexweave.statutes.selection import Selection


class Counterpart(NamedTuple):
    provision: Provision
    # None for one that a person chose, and that the method did not have among its nearest.
    likeness: float | None
    # Since it was found or chosen.
    fate: Fate | None


@dataclass(frozen=True)
class Cell:
    column: TableColumn
    section: Provision
    counterparts: list[Counterpart]
    match: TableMatch | None
    correction: TableCorrection | None
    # Of the section, since it was matched or corrected.
    fate: Fate | None

    @property
    def is_open(self) -> bool:
        """Neither the method nor a person has looked at it, so it is not known to have none."""
        return self.match is None and self.correction is None

    @property
    def source(self) -> str:
        if self.correction:
            return gettext("checked by {user}").format(user=self.correction.made_by)
        return "" if self.is_open else gettext("found by a model")


class Sheet:
    """A table's sections, with their cells in some of its columns."""

    def __init__(self, table: CorrespondenceTable, columns: Iterable[TableColumn] | None = None) -> None:
        self.table = table
        self.columns = list(table.columns.select_related("jurisdiction", "root") if columns is None else columns)
        self.sections = list(sections_in(table.part).select_related("jurisdiction", "edition").outline())
        self._parts = Selection([table.part, *(column.part for column in self.columns)])
        self._fates: dict[datetime, dict[int, Fate]] = {}
        # With the repealed ones, which a match or a correction may still name.
        provisions = self._parts.provisions().select_related("jurisdiction", "edition").outline()
        self.provisions = {provision.pk: provision for provision in provisions}
        self.cells = {column: self._cells(column) for column in self.columns}

    def rows(self) -> list[tuple[Provision, list[Cell]]]:
        return [(section, [self.cells[column][section.pk] for column in self.columns]) for section in self.sections]

    def tabs(self) -> list[tuple[TableColumn, str]]:
        """All the table's columns, each with a name that is as short as tells it from the others."""
        columns = list(self.table.columns.select_related("jurisdiction", "root"))
        counts = Counter(column.jurisdiction for column in columns)
        return [(each, str(each if counts[each.jurisdiction] > 1 else each.jurisdiction)) for each in columns]

    def sections_of(self, column: TableColumn) -> list[Provision]:
        return [self.provisions[pk] for pk in sections_in(column.part).values_list("pk", flat=True)]

    def unmatched(self, column: TableColumn) -> list[Provision]:
        """The column's sections that are no row's counterpart."""
        named = {found.provision.pk for cell in self.cells[column].values() for found in cell.counterparts}
        return [section for section in self.sections_of(column) if section.pk not in named]

    @property
    def is_outdated(self) -> bool:
        return any(column.law_as_of and self._fates_since(column.law_as_of) for column in self.columns)

    def _cells(self, column: TableColumn) -> dict[int, Cell]:
        matches = {match.provision_id: match for match in column.matches.all()}
        corrections = {made.provision_id: made for made in column.corrections.select_related("made_by")}
        cells = {}
        for section in self.sections:
            match, correction = matches.get(section.pk), corrections.get(section.pk)
            likeness = dict(match.nearest) if match else {}
            chosen = correction.counterparts if correction else list(likeness)[: match.found if match else 0]
            moment = correction.law_as_of if correction else column.law_as_of
            fates = self._fates_since(moment) if moment else {}
            self._fetch(chosen)
            counterparts = [Counterpart(self.provisions[pk], likeness.get(pk), fates.get(pk)) for pk in chosen]
            cells[section.pk] = Cell(column, section, counterparts, match, correction, fates.get(section.pk))
        return cells

    def _fetch(self, pks: Iterable[int]) -> None:
        """An import may have moved a counterpart out of its column's chapter."""
        if moved := [pk for pk in pks if pk not in self.provisions]:
            self.provisions |= Provision.objects.select_related("jurisdiction", "edition").outline().in_bulk(moved)

    def _fates_since(self, moment: datetime) -> dict[int, Fate]:
        if moment not in self._fates:
            changes = changes_since(moment, self._parts.provisions())
            self._fates[moment] = {pk: changed.fate for pk, changed in changes.items()}
        return self._fates[moment]
