"""Two chapters side by side in their own orders, with a ribbon from each section to each of its counterparts."""

from typing import NamedTuple

from lexweave.alignment.correspondence.cells import Sheet
from lexweave.alignment.models import TableColumn
from lexweave.statutes.models import Provision

LINE = 22
# Where the ribbons begin and end.
LEFT, RIGHT = 400, 700
THINNEST, THICKEST = 2, 14


class Label(NamedTuple):
    provision: Provision
    y: int
    is_joined: bool


class Ribbon(NamedTuple):
    section: Provision
    counterpart: Provision
    path: str
    width: int
    is_checked: bool


class Drawing(NamedTuple):
    height: int
    left: list[Label]
    right: list[Label]
    ribbons: list[Ribbon]


def drawing_of(sheet: Sheet, column: TableColumn) -> Drawing:
    """Each side is spread over the whole height, so that codes in the same order give level ribbons."""
    others = sheet.sections_of(column)
    height = LINE * max(len(sheet.sections), len(others), 1)
    left, right = _spread(sheet.sections, height), _spread(others, height)
    middle = (LEFT + RIGHT) // 2
    ribbons = []
    for section in sheet.sections:
        cell = sheet.cells[column][section.pk]
        for counterpart, likeness, _ in cell.counterparts:
            if counterpart in right:
                start, end = left[section], right[counterpart]
                path = f"M{LEFT} {start}C{middle} {start} {middle} {end} {RIGHT} {end}"
                width = round(THINNEST + (THICKEST - THINNEST) * (likeness or 0) ** 2)
                ribbons.append(Ribbon(section, counterpart, path, width, cell.correction is not None))
    joined = {provision for ribbon in ribbons for provision in (ribbon.section, ribbon.counterpart)}
    left_labels, right_labels = (
        [Label(provision, y, provision in joined) for provision, y in side.items()] for side in (left, right)
    )
    return Drawing(height, left_labels, right_labels, ribbons)


def _spread(sections: list[Provision], height: int) -> dict[Provision, int]:
    return {section: round((index + 0.5) * height / len(sections)) for index, section in enumerate(sections)}
