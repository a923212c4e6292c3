"""The figures of a survey as it is now."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from enum import StrEnum
from itertools import groupby

from django.utils import timezone
from django.utils.translation import gettext

from lexweave.errors import NotFound
from lexweave.surveys.cells.grid import Entry, Grid
from lexweave.surveys.dates.dated import DatedRow, rows_of
from lexweave.surveys.maps.adoption import Adoption
from lexweave.surveys.maps.data import Answer, Colours, MapData, Style, without_overlaps
from lexweave.surveys.maps.drawing import draw
from lexweave.surveys.maps.png import png_of
from lexweave.surveys.models import Question

# With more jurisdictions than this, the editions are named without them.
MOST_NAMED = 12


class FileType(StrEnum):
    SVG = "svg"
    PNG = "png"


class Chart(StrEnum):
    MAP = "map"
    ADOPTION = "adoption"


def figure_file(
    question: Question,
    chart: Chart = Chart.MAP,
    file_type: FileType = FileType.SVG,
    style: Style = Style.TILES,
    as_of: date | None = None,
    option: str = "",
    colours: Colours = Colours.AUTOMATIC,
) -> bytes:
    data = question_data(Grid(question.survey, [question], as_of=as_of, all_periods=True), option, colours)
    svg = draw(data, style) if chart == Chart.MAP else Adoption(data, timezone.localdate()).chart()
    if not svg:
        raise NotFound(gettext("This question has no confirmed answers with dates, so it has no chart of adoption."))
    return png_of(svg) if file_type == FileType.PNG else svg.encode()


def question_data(grid: Grid, option: str, colours: Colours, links: bool = False) -> MapData:
    """Of a grid with one question and `all_periods`."""
    history = []
    for _, rows in groupby(rows_of(grid), lambda row: row.jurisdiction):
        history += without_overlaps([_period(row) for row in rows])
    return replace(map_data(grid, grid.questions[0], links), option=option, colours=colours, history=history)


def map_data(grid: Grid, question: Question, links: bool = False) -> MapData:
    entries = grid.column(question)
    source = gettext("{survey}, as it stood on {day}").format(survey=grid.survey, day=timezone.localdate())
    return MapData(
        question=question.text,
        kind=question.kind,
        options=question.options,
        answers=[_answer(entry, links) for entry in entries],
        source=source,
        unit=question.unit,
        exclusive=[option for id, option in question.options_by_id.items() if id in question.exclusive_ids],
        as_of=grid.as_of,
        notes=_notes(entries),
    )


def _answer(entry: Entry, links: bool = False) -> Answer:
    cell, jurisdiction = entry.cell, entry.cell.jurisdiction
    return Answer(
        key=jurisdiction.key,
        name=str(jurisdiction),
        place=jurisdiction.place,
        state=entry.state,
        values=entry.answer,
        link=cell.get_absolute_url() if links else "",
        warning=entry.outdated,
    ).during(cell)


def _period(row: DatedRow) -> Answer:
    """A parent's dates may cut an undated answer into dated rows, which does not date it."""
    answer = _answer(row.entries[0])
    return answer if answer.is_undated else answer.during(row)


def _notes(entries: Sequence[Entry]) -> list[str]:
    names_by_edition: dict[str, list[str]] = {}
    for entry in entries:
        if entry.edition:
            names_by_edition.setdefault(entry.edition, []).append(str(entry.cell.jurisdiction))
    notes = []
    if len(entries) <= MOST_NAMED:
        for edition, names in names_by_edition.items():
            notes.append(gettext("Edition {edition}: {keys}.").format(edition=edition, keys=", ".join(names)))
    elif names_by_edition:
        notes.append(gettext("Editions: {editions}.").format(editions="; ".join(sorted(names_by_edition))))
    if editors := dict.fromkeys(str(step.made_by) for entry in entries for step in entry.mappings):
        mapped = gettext("Some answers were given to an earlier wording of the question, and mapped by {editors}.")
        notes.append(mapped.format(editors=", ".join(editors)))
    return notes
