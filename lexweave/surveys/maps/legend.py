"""The key to a map, which is also a bar chart of its answers."""

from collections.abc import Sequence

from django.utils.translation import gettext

from lexweave.surveys.maps.canvas import INK, MARGIN, MUTED, WIDTH, add, shortened, text, wrapped
from lexweave.surveys.maps.data import Answer
from lexweave.surveys.maps.marks import Look, Marks, state_labels
from lexweave.surveys.maps.palettes import ink_on
from lexweave.surveys.maps.scales import letter

LABEL_LEFT, BAR_LEFT, LINE = MARGIN + 30, 470, 16
BAR_WIDTH = WIDTH - MARGIN - BAR_LEFT - 30


def draw_legend(marks: Marks, with_names: bool) -> None:
    data = marks.data
    for index, (label, colour) in enumerate(marks.scale.categories):
        members = [answer for answer in data.answers if marks.category_of(answer) == index]
        symbol = letter(index) if marks.uses_letters else ""
        _row(marks, label, Look({"fill": colour}, ink_on(colour)), symbol, members, with_names)
    for state, label in state_labels().items():
        if members := [answer for answer in data.answers if answer.state == state]:
            _row(marks, label, marks.look_of_state(state), "", members, with_names)
    if data.kind == "multi" and not data.option:
        marks.canvas.y += 10
        marks.canvas.write(gettext("Where each option applies"), 12.5, weight="bold")
        marks.canvas.y += 3
        confirmed = [answer for answer in data.answers if answer.state == "confirmed"]
        for index, option in enumerate(data.options):
            members = [answer for answer in confirmed if option in answer.values]
            _row(marks, option, Look({"fill": MUTED}, "#fff"), letter(index), members, with_names)


def _row(marks: Marks, label: str, look: Look, symbol: str, members: Sequence[Answer], with_names: bool) -> None:
    canvas, top = marks.canvas, marks.canvas.y + 4
    add(canvas.root, "rect", "", x=MARGIN, y=top, width=22, height=15, rx=2, **look.paint)
    if symbol:
        text(canvas.root, symbol, MARGIN + 11, top + 11.5, 11, look.ink, text_anchor="middle", font_weight="bold")
    width = BAR_WIDTH * len(members) / max(len(marks.data.answers), 1)
    if members:
        add(canvas.root, "rect", "", x=BAR_LEFT, y=top + 1, width=width, height=13, **look.paint)
    text(canvas.root, str(len(members)), BAR_LEFT + width + 5, top + 12, 12.5, INK, font_weight="bold")
    canvas.y = top
    for line in wrapped(label, BAR_LEFT - LABEL_LEFT - 8, 12.5) or [""]:
        text(canvas.root, line, LABEL_LEFT, canvas.y + 12, 12.5, INK)
        canvas.y += LINE
    if with_names and members:
        canvas.y += 1
        canvas.write(", ".join(_named(marks, answer, label) for answer in members), 11, MUTED, LABEL_LEFT)


def _named(marks: Marks, answer: Answer, label: str) -> str:
    """With its answer, where the row's label does not give that."""
    name = answer.name + ("*" if answer.is_undated and marks.data.as_of else "")
    is_given = marks.data.kind == "multi" or marks.said(answer) == label
    if answer.values and (answer.state == "proposed" or not is_given):
        return f"{name} ({shortened('; '.join(answer.values), 300, 11)})"
    return name
