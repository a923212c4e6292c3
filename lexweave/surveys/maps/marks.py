"""How one jurisdiction looks on a map: its paint, and the words that say the same without colour."""

from typing import NamedTuple
from xml.etree.ElementTree import Element

from django.utils.translation import gettext

from lexweave.surveys.maps.canvas import INK, MUTED, Canvas, add, printable, shortened, text, width_of, wrapped
from lexweave.surveys.maps.data import Answer, MapData
from lexweave.surveys.maps.palettes import ink_on
from lexweave.surveys.maps.scales import letter, scale_of

SILENT, OUTSIDE = "#bcc0c7", "#f1f1ee"
TILE_TEXT = 10.5


class Look(NamedTuple):
    paint: dict[str, object]
    ink: str


def state_labels() -> dict[str, str]:
    return {
        "silent": gettext("The code is silent"),
        "not-applicable": gettext("Not applicable"),
        "proposed": gettext("Proposed, not checked (?)"),
        "unanswered": gettext("Unanswered"),
    }


class Marks:
    """An answer's words get `lines` lines of the width `room`."""

    def __init__(self, canvas: Canvas, data: MapData, room: float, lines: int) -> None:
        self.canvas = canvas
        self.data = data
        self.scale = scale_of(data)
        self.room, self.lines = room, lines
        # Words that are cut short could pass for another option, so then all options go by their letters.
        labels = [category.label for category in self.scale.categories]
        self.uses_letters = self.scale.has_letters and not all(map(self._fits, labels))

    def category_of(self, answer: Answer) -> int | None:
        """Only what a person confirmed is counted, and coloured."""
        return self.scale.index_of(answer.values) if answer.state == "confirmed" and answer.values else None

    def look_of(self, answer: Answer) -> Look:
        if (index := self.category_of(answer)) is None:
            return self.look_of_state(answer.state)
        colour = self.scale.categories[index].colour
        return Look({"fill": colour}, ink_on(colour))

    def look_of_state(self, state: str) -> Look:
        looks = {
            "silent": Look({"fill": SILENT}, INK),
            "not-applicable": Look({"fill": self.canvas.hatching, "stroke": "#c4c7cc"}, INK),
            "proposed": Look({"fill": "#fff", "stroke": INK, "stroke_dasharray": "5 3"}, INK),
        }
        return looks.get(state, Look({"fill": "#fff", "stroke": "#8b8f96", "stroke_dasharray": "1 2"}, MUTED))

    def lines_of(self, answer: Answer) -> list[str]:
        lines = self._answer_lines(answer)
        if answer.state == "proposed":
            lines[-1] += "?"
        if answer.is_undated and self.data.as_of:
            lines[-1] += "*"
        if answer.warning:
            lines[-1] += " !"
        return lines

    def said(self, answer: Answer) -> str:
        if answer.state == "confirmed":
            return f"{'; '.join(answer.values)} {self.data.unit}".strip()
        if answer.state == "proposed":
            return gettext("Proposed: {answer}").format(answer="; ".join(answer.values) or gettext("no such law"))
        return state_labels()[answer.state]

    def group(self, parent: Element, answer: Answer) -> Element:
        """What is drawn for a jurisdiction, with its tooltip and its link."""
        group = add(parent, "a", href=answer.link) if answer.link else add(parent, "g")
        add(group, "title", f"{answer.name}: {self.said(answer)}")
        return group

    def label(self, parent: Element, code: str, answer: Answer, x: float, y: float, size: float) -> None:
        """The jurisdiction's code above its answer, centred on the point."""
        ink, lines = self.look_of(answer).ink, self.lines_of(answer)
        y += size * 0.35 - len(lines) * 6
        text(parent, code, x, y, size, ink, font_weight="bold", text_anchor="middle")
        for number, line in enumerate(lines, 1):
            text(parent, line, x, y + 1 + number * 11.5, TILE_TEXT, ink, text_anchor="middle")

    def _answer_lines(self, answer: Answer) -> list[str]:
        if not answer.values:
            by_state = {"silent": gettext("silent"), "proposed": gettext("silent"), "not-applicable": gettext("n/a")}
            return [by_state.get(answer.state, "–")]
        if self.uses_letters and (index := self.scale.index_of(answer.values)) is not None:
            return [letter(index)]
        words = printable(self.scale.words_for(answer.values)) or "–"
        if self._fits(words):
            return wrapped(words, self.room, TILE_TEXT)
        if self.data.kind == "multi" and not self.data.option:
            return [f"{len(answer.values)}/{len(self.data.options)}"]
        # A number that is cut short would be another number.
        return [words] if self.data.kind == "number" else [shortened(words, self.room, TILE_TEXT)]

    def _fits(self, words: str) -> bool:
        breaks_a_word = any(word.isascii() and width_of(word, TILE_TEXT) > self.room for word in words.split())
        return not breaks_a_word and len(wrapped(words, self.room, TILE_TEXT)) <= self.lines
