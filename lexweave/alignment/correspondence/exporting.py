"""A correspondence table as rows, a workbook or a Word document."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.http import StreamingHttpResponse
from django.utils import timezone
from django.utils.translation import gettext

from lexweave.alignment.correspondence.cells import Cell, Sheet
from lexweave.alignment.models import CorrespondenceTable, TableColumn
from lexweave.errors import Conflict, InvalidInput
from lexweave.formats.spreadsheets import Table, xlsx_bytes
from lexweave.formats.word_writing import Added, Piece, Removed, WordDocument
from lexweave.ml.text.redline import redline
from lexweave.pages.downloads import download, json_lines_download
from lexweave.statutes.models import Provision
from lexweave.statutes.proper_citations import ProperCitation, citations_of

FORMATS = ("xlsx", "docx", "jsonl")
# A redline of two long sections takes up to a second, and the file is made while its user waits.
MOST_REDLINED_CHARACTERS = 1_500_000
Citations = Mapping[int, ProperCitation]


def table_download(
    table: CorrespondenceTable, format: str = "xlsx", column: TableColumn | None = None
) -> StreamingHttpResponse:
    if format not in FORMATS:
        raise InvalidInput(gettext("The format must be one of {formats}.").format(formats=", ".join(FORMATS)))
    sheet = Sheet(table, [column] if column else None)
    if any(each.law_as_of is None for each in sheet.columns):
        raise Conflict(gettext("This table has not been matched yet."))
    citations = citations_of(list(sheet.provisions.values()))
    if format == "jsonl":
        return json_lines_download(list(cell_rows(sheet, citations)), table.name)
    content = _workbook(sheet, citations) if format == "xlsx" else _document(sheet, citations)
    return download([content], table.name, format)


def cell_rows(sheet: Sheet, citations: Citations) -> Iterator[dict[str, Any]]:
    def named(provision: Provision) -> dict[str, Any]:
        return {"pk": provision.pk, "id": provision.key, "citation": str(citations[provision.pk])}

    for section, cells in sheet.rows():
        for cell in cells:
            counterparts = [
                {**named(provision), "likeness": likeness, "changed": fate}
                for provision, likeness, fate in cell.counterparts
            ]
            yield {
                "jurisdiction": section.jurisdiction.key,
                **named(section),
                "changed": cell.fate,
                "column": cell.column.pk,
                "other": cell.column.jurisdiction.key,
                "counterparts": None if cell.is_open else counterparts,
                "checked_by": str(cell.correction.made_by) if cell.correction else None,
                "note": cell.correction.note if cell.correction else "",
            }


def _title(provision: Provision, citations: Citations) -> str:
    return f"{citations[provision.pk]} {provision.heading if provision.number else ''}".strip()


def _in_words(cell: Cell, citations: Citations) -> str:
    if cell.is_open:
        return gettext("not matched yet")
    titles = [
        _title(found.provision, citations) + (f" [{found.fate.label}]" if found.fate else "")
        for found in cell.counterparts
    ]
    return "\n".join(titles) or gettext("none")


def _remarks(cell: Cell) -> str:
    changed = cell.fate and gettext("this section: {fate}").format(fate=cell.fate.label)
    return "; ".join(filter(None, [cell.source, changed, cell.correction.note if cell.correction else ""]))


def _workbook(sheet: Sheet, citations: Citations) -> bytes:
    overview: list[list[object]] = [[sheet.table.part_name, *map(str, sheet.columns)]]
    pairs: list[list[object]] = [
        ["citation", "heading", "column", "counterpart", "its heading", "likeness", "changed since", "remarks"]
    ]
    for section, cells in sheet.rows():
        overview.append([_title(section, citations), *(_in_words(cell, citations) for cell in cells)])
        for cell in cells:
            named = [str(citations[section.pk]), section.heading, str(cell.column)]
            found: list[list[object]] = [
                [str(citations[provision.pk]), provision.heading, likeness, str(fate or "")]
                for provision, likeness, fate in cell.counterparts
            ]
            pairs += [[*named, *each, _remarks(cell)] for each in found or [[_in_words(cell, citations), "", None, ""]]]
    unmatched: list[list[object]] = [["column", "citation", "heading"]]
    for column in sheet.columns:
        unmatched += [[str(column), str(citations[each.pk]), each.heading] for each in sheet.unmatched(column)]
    sheets: dict[str, Table] = {
        "Table": overview,
        "Pairs": pairs,
        "Only in a column": unmatched,
        "Sources": _sources(sheet),
    }
    return xlsx_bytes(sheets, wrapped=["Table", "Only in a column", "Sources"])


def _sources(sheet: Sheet) -> list[list[str]]:
    editions = {
        (str(provision.jurisdiction), str(provision.edition))
        for provision in sheet.provisions.values()
        if not provision.repealed
    }
    return [[gettext("Jurisdiction"), gettext("Edition")], *map(list, sorted(editions))]


def _document(sheet: Sheet, citations: Citations) -> bytes:
    document = WordDocument(sheet.table.name, "Lexweave", sheet.table.name)
    document.note(
        gettext(
            "Correspondence table of {day}. Likeness runs from 0 to 1. Where no person is named, nobody has checked "
            "the row, and “none” does not prove that a code is silent."
        ).format(day=timezone.localdate().isoformat())
    )
    for jurisdiction, edition in _sources(sheet)[1:]:
        document.note(f"{jurisdiction}: {edition}")
    for column in sheet.columns:
        document.heading(str(column))
        rows = [
            [
                _title(cell.section, citations),
                _in_words(cell, citations),
                "\n".join("–" if found.likeness is None else f"{found.likeness:.2f}" for found in cell.counterparts),
                _remarks(cell),
            ]
            for cell in sheet.cells[column].values()
        ]
        header = [sheet.table.part_name, gettext("Counterparts"), gettext("Likeness"), gettext("Remarks")]
        document.table(header, rows, widths=(5, 5, 2, 3))
        if unmatched := sheet.unmatched(column):
            document.heading(gettext("Only in {part}").format(part=column), level=2)
            for section in unmatched:
                document.bullet(_title(section, citations))
    _add_redlines(document, sheet, citations)
    return document.content()


def _add_redlines(document: WordDocument, sheet: Sheet, citations: Citations) -> None:
    cells = [cell for _, cells in sheet.rows() for cell in cells]
    pairs = [
        (cell.section, found.provision) for cell in cells for found in cell.counterparts if not found.provision.repealed
    ]
    full = Provision.objects.only("text").in_bulk({provision.pk for pair in pairs for provision in pair})
    document.heading(gettext("Redlines"))
    if sum(len(full[provision.pk].text) for pair in pairs for provision in pair) > MOST_REDLINED_CHARACTERS:
        document.warning(
            gettext(
                "These sections are too long to redline in one file. Export one column at a time, "
                "or read them on the site."
            )
        )
        return
    document.note(gettext("Struck words are only in the first section, and underlined ones only in the second."))
    for section, counterpart in pairs:
        document.heading(f"{citations[section.pk]} → {citations[counterpart.pk]}", level=3)
        edits = redline(full[section.pk].text, full[counterpart.pk].text)
        pieces: list[Piece] = [
            Removed(text) if kind == "removed" else Added(text) if kind == "added" else text for kind, text in edits
        ]
        document.paragraph(*pieces)
