"""The key to a map, which is also a bar chart of its answers."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.utils.translation import gettext

from lexweave.surveys.maps.canvas import INK, MARGIN, MUTED, SLACK, WIDTH, add, shortened, text, width_of, wrapped
from lexweave.surveys.maps.data import Answer
from lexweave.surveys.maps.marks import Look, Marks, state_labels
from lexweave.surveys.maps.palettes import ink_on
from lexweave.surveys.maps.scales import letter

LABEL_LEFT, BARS_RIGHT = MARGIN + 30, WIDTH - MARGIN - 30
WIDEST_LABEL = 400
SIZE = 12.5
LINE = 16


class Row(NamedTuple):
    label: str
    look: Look
    symbol: str
    members: Sequence[Answer]


def draw_legend(marks: Marks, with_names: bool) -> None:
    answers, options = list(_answer_rows(marks)), list(_option_rows(marks))
    widest = max((width_of(row.label, SIZE) for row in answers + options), default=0)
    label_room = min(widest + 1, WIDEST_LABEL)
    for row in answers:
        _draw_row(marks, row, label_room, with_names)
    if options:
        marks.canvas.y += 10
        marks.canvas.write(gettext("Where each option applies"), SIZE, weight="bold")
    for row in options:
        _draw_row(marks, row, label_room, with_names)


def _answer_rows(marks: Marks) -> Iterator[Row]:
    for index, (label, colour) in enumerate(marks.scale.categories):
        members = [answer for answer in marks.data.answers if marks.category_of(answer) == index]
        yield Row(label, Look({"fill": colour}, ink_on(colour)), letter(index) if marks.uses_letters else "", members)
    for state, label in state_labels().items():
        if members := [answer for answer in marks.data.answers if answer.state == state]:
            yield Row(label, marks.look_of_state(state), "", members)


def _option_rows(marks: Marks) -> Iterator[Row]:
    if marks.data.kind != "multi" or marks.data.option:
        return
    confirmed = [answer for answer in marks.data.answers if answer.state == "confirmed"]
    for index, option in enumerate(marks.data.options):
        members = [answer for answer in confirmed if option in answer.values]
        yield Row(option, Look({"fill": MUTED}, "#fff"), letter(index), members)


def _draw_row(marks: Marks, row: Row, label_room: float, with_names: bool) -> None:
    canvas, top = marks.canvas, marks.canvas.y + 4
    add(canvas.root, "rect", "", x=MARGIN, y=top, width=22, height=15, rx=2, **row.look.paint)
    if row.symbol:
        centred = {"text_anchor": "middle", "font_weight": "bold"}
        text(canvas.root, row.symbol, MARGIN + 11, top + 11.5, 11, row.look.ink, **centred)
    left = LABEL_LEFT + label_room * SLACK + 12
    width = (BARS_RIGHT - left) * len(row.members) / max(len(marks.data.answers), 1)
    if row.members:
        add(canvas.root, "rect", "", x=left, y=top + 1, width=width, height=13, **row.look.paint)
    text(canvas.root, str(len(row.members)), left + width + 5, top + 12, SIZE, INK, font_weight="bold")
    canvas.y = top
    for line in wrapped(row.label, label_room, SIZE) or [""]:
        text(canvas.root, line, LABEL_LEFT, canvas.y + 12, SIZE, INK)
        canvas.y += LINE
    if with_names and row.members:
        canvas.y += 1
        canvas.write(", ".join(_named(marks, answer, row.label) for answer in row.members), 11, MUTED, LABEL_LEFT)


def _named(marks: Marks, answer: Answer, label: str) -> str:
    """With its answer, where the row's label does not give that."""
    name = answer.name + ("*" if answer.is_undated and marks.data.as_of else "")
    is_given = marks.data.kind == "multi" or marks.said(answer) == label
    if answer.values and (answer.state == "proposed" or not is_given):
        return f"{name} ({shortened('; '.join(answer.values), 300, 11)})"
    return name
