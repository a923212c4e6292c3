"""One question's answers as an SVG that stands alone: a map of the US states, and a chart of all jurisdictions."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Sequence
from string import ascii_uppercase
from xml.etree.ElementTree import Element, SubElement, tostring

from django.utils.translation import gettext

from lexweave.errors import InvalidInput
from lexweave.surveys.grid import Entry, counts_of
from lexweave.surveys.models import Question
from lexweave.surveys.states import TILES, states_of

WIDTH, MARGIN, TILE, LINE = 720, 18, 62, 17
INK, MUTED, FAINT, SILENT, SEVERAL = "#1e2228", "#5c626c", "#f7f6f2", "#c3c6cc", "#34455a"
WARNING = "#a12a1f"
# White text is readable on each. A letter stands beside the colour everywhere.
COLOURS = ("#1f5f9e", "#a8500a", "#1b7350", "#a52f5b", "#6a45a0", "#6d6200", "#0c6f7c", "#6b4226")


def figure(question: Question, entries: Sequence[Entry], option: str = "", links: bool = False) -> str:
    """With `option`, one of a multiple choice, it shows only where that applies."""
    if option and not (question.asked.is_multi and option in question.options):
        raise InvalidInput(gettext("Only an option of a question that takes several answers has a map of its own."))
    drawing = _Drawing(question, entries, option, links)
    drawing.write(question.text + (f" {option}" if option else ""), size=15, weight="bold")
    by_jurisdiction = {entry.cell.jurisdiction: entry for entry in entries}
    on_map = {code: by_jurisdiction[state] for code, state in states_of(list(by_jurisdiction)).items()}
    if len(on_map) < min(2, len(entries)):
        on_map = {}
    if on_map:
        drawing.tiles(on_map)
    drawing.chart(with_names=len(on_map) < len(entries))
    drawing.legend()
    editions = defaultdict(list)
    for entry in entries:
        editions[entry.edition].append(str(entry.cell.jurisdiction))
    for edition, keys in editions.items():
        drawing.write(
            gettext("Edition {edition}: {keys}.").format(edition=edition, keys=", ".join(keys)), size=11, colour=MUTED
        )
    for entry in entries:
        if entry.outdated:
            drawing.write(f"! {entry.cell.jurisdiction}: {entry.outdated}", size=11, colour=WARNING)
    if editors := dict.fromkeys(str(step.made_by) for entry in entries for step in entry.mappings):
        mapped = gettext("Some answers were given to an earlier wording of the question, and mapped by {editors}.")
        drawing.write(mapped.format(editors=", ".join(editors)), size=11, colour=MUTED)
    return drawing.finished()


class _Drawing:
    """It grows downwards. It has no style sheet, so it looks the same in a page, in print and in a file."""

    def __init__(self, question: Question, entries: Sequence[Entry], option: str, links: bool) -> None:
        self.question, self.entries, self.option, self.links, self.y = question, entries, option, links, MARGIN
        self.choices = [f"{option}: yes", f"{option}: no"] if option else question.options
        is_yes_no = question.asked.is_yes_no
        self.letters = "YN" if option else [own[0].upper() for own in self.choices] if is_yes_no else ascii_uppercase
        self.root = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "font-family": "system-ui, sans-serif"})
        _add(self.root, "rect", width="100%", height="100%", fill="#fff")

    def finished(self) -> str:
        self.root.attrib |= {"viewBox": f"0 0 {WIDTH} {self.y + MARGIN}", "class": "survey-figure", "role": "group"}
        self.root.set("aria-label", _printable(self.question.text))
        return tostring(self.root, "unicode")

    def write(self, words: str, size: int, colour: str = INK, weight: str = "normal", x: int = MARGIN) -> None:
        letters = int((WIDTH - MARGIN - x) / size / (0.6 if words.isascii() or max(words) < "\u2e80" else 1))
        for line in textwrap.wrap(words, letters, break_on_hyphens=False):
            self.y += size + 5
            _add(self.root, "text", line, x=x, y=self.y - 5, font_size=size, fill=colour, font_weight=weight)

    def tiles(self, on_map: dict[str, Entry]) -> None:
        top = self.y + 10
        for code, (column, row) in TILES.items():
            x, y, entry = MARGIN + column * TILE, top + row * (TILE - 8), on_map.get(code)
            if entry is None:
                _add(self.root, "rect", x=x, y=y, width=TILE - 4, height=TILE - 12, rx=4, fill=FAINT)
                _add(self.root, "text", code, x=x + 29, y=y + 29, font_size=11, fill="#6b6e74", text_anchor="middle")
                continue
            tile = _add(self.root, "a", href=entry.cell.get_absolute_url()) if self.links else _add(self.root, "g")
            said = f"{entry.state}{': ' * bool(entry.answer)}{'; '.join(entry.answer)}"
            _add(
                tile,
                "title",
                gettext("{jurisdiction}, {said}. Edition {edition}.").format(
                    jurisdiction=entry.cell.jurisdiction, said=said, edition=entry.edition
                ),
            )
            chosen = self._chosen(entry)
            colour = SEVERAL if len(chosen) > 1 else COLOURS[chosen[0] % len(COLOURS)] if chosen else MUTED
            ink = _box(tile, entry.state, colour, x, y, TILE - 4, TILE - 12)
            mark = "".join(self.letters[at] for at in chosen) + "?" * (entry.state == "proposed")
            mark = mark or ("silent" if entry.state == "silent" else "–")
            if entry.outdated:
                mark += " !"
            _add(
                tile, "text", code, x=x + 29, y=y + 21, font_size=14, font_weight="bold", fill=ink, text_anchor="middle"
            )
            _add(
                tile,
                "text",
                mark,
                x=x + 29,
                y=y + 39,
                font_size=min(12, 76 // len(mark)),
                fill=ink,
                text_anchor="middle",
            )
        self.y = top + 8 * (TILE - 8)
        several = gettext(" A dark tile has several answers.") * (self.question.asked.is_multi and not self.option)
        self.write(
            gettext("A tile without a mark is not in the survey.{several}").format(several=several),
            size=11,
            colour=MUTED,
        )

    def chart(self, with_names: bool) -> None:
        """A bar for each answer, which is also the key to the colours."""
        self.y += 8
        for at, choice in enumerate(self.choices):
            own = [entry for entry in self.entries if at in self._chosen(entry)]
            self._bar(f"{self.letters[at]}  {choice}", own, COLOURS[at % len(COLOURS)], with_names)
        for state, label in [("silent", gettext("The code is silent")), ("unanswered", gettext("Unanswered"))]:
            if own := [entry for entry in self.entries if entry.state == state]:
                self._bar(label, own, MUTED, with_names)

    def legend(self) -> None:
        self.y += 12
        labels = (
            gettext("Confirmed by a person"),
            gettext("Silent, confirmed"),
            gettext("Proposed, not checked (?)"),
            gettext("Unanswered"),
        )
        for at, ((state, count), label) in enumerate(zip(counts_of(self.entries).items(), labels, strict=True)):
            x = MARGIN + (0, 185, 345, 560)[at]
            _box(self.root, state, COLOURS[0], x, self.y, 16, 12)
            _add(self.root, "text", f"{label}: {count}", x=x + 22, y=self.y + 11, font_size=11, fill=INK)
        self.y += LINE + 6

    def _chosen(self, entry: Entry) -> list[int]:
        if self.option:
            return [int(self.option not in entry.answer)] if entry.answer else []
        return [at for at, choice in enumerate(self.choices) if choice in entry.answer]

    def _bar(self, label: str, entries: Sequence[Entry], colour: str, with_names: bool) -> None:
        middle, counts = WIDTH // 2, {state: count for state, count in counts_of(entries).items() if count}
        self.y += 4
        _add(self.root, "rect", x=MARGIN, y=self.y + 2, width=5, height=13, fill=colour)
        x = float(middle)
        for state, count in counts.items():
            width = (middle - 175) * count / len(self.entries)
            _box(self.root, state, colour, x, self.y + 2, width, 13)
            x += width
        numbers = ", ".join(f"{count} {gettext(state)}" for state, count in counts.items()) or gettext("none")
        _add(self.root, "text", numbers, x=round(x + 6, 1), y=self.y + 13, font_size=11, fill=MUTED)
        for line in textwrap.wrap(label, 48 if max(label) < "\u2e80" else 25):
            self.y += LINE
            _add(self.root, "text", line, x=MARGIN + 11, y=self.y - 4, font_size=12, fill=INK)
        if with_names and entries:
            names = (f"{own.cell.jurisdiction}{' (?)' * (own.state == 'proposed')}" for own in entries)
            self.write(", ".join(names), size=11, colour=MUTED, x=MARGIN + 11)


def _box(parent: Element, state: str, colour: str, x: float, y: float, width: float, height: float) -> str:
    """Only a confirmed answer is filled with its colour. Returns the colour for text on the box."""
    looks: dict[str, dict[str, object]] = {
        "confirmed": {"fill": colour},
        "silent": {"fill": SILENT},
        "proposed": {"fill": "#fff", "stroke": colour, "stroke_width": 1.5, "stroke_dasharray": "5 3"},
        "unanswered": {"fill": "#fff", "stroke": "#8b8f96", "stroke_dasharray": "1 2"},
    }
    _add(parent, "rect", "", x=round(x, 1), y=y, width=round(width, 1), height=height, rx=3, **looks[state])
    return {"confirmed": "#fff", "proposed": colour}.get(state, INK)


def _add(parent: Element, tag: str, text: str = "", **attributes: object) -> Element:
    element = SubElement(parent, tag, {name.replace("_", "-"): str(value) for name, value in attributes.items()})
    element.text = _printable(text)
    return element


def _printable(text: Iterable[str]) -> str:
    """XML cannot hold control characters."""
    return "".join(filter(str.isprintable, text))
