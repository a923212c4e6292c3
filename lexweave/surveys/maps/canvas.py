"""An SVG that grows downwards. It has no style sheet, so it looks the same in a page, in print and in a file."""

import re
import unicodedata
import zlib
from itertools import groupby
from xml.etree.ElementTree import Element, SubElement, tostring

WIDTH, MARGIN = 760, 24
INNER_WIDTH = WIDTH - 2 * MARGIN
INK, MUTED, RULE, WARNING = "#1e2228", "#5c626c", "#dcdee2", "#a12a1f"
FONTS = "'Source Sans Pro', Helvetica, Arial, sans-serif"
CHINESE_FONTS = "'Noto Sans CJK SC', 'PingFang SC', 'Microsoft YaHei', sans-serif"
# A viewer that has none of those fonts may take one that is this much wider.
SLACK, BOLD_SLACK = 1.14, 1.28
# A line may break after a space, and beside any Chinese character but before its punctuation.
_WORD = re.compile(r"[\u2e80-\uffef][，。、；：？！）”]* *|[^ \u2e80-\uffef]+ *")


class Canvas:
    def __init__(self, label: str) -> None:
        self.root = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "font-family": FONTS})
        self.root.attrib |= {"class": "survey-figure", "role": "group", "aria-label": printable(label)}
        self.y: float = MARGIN - 6
        add(self.root, "rect", width="100%", height="100%", fill="#fff")
        # A page may hold many figures, and they share its ids.
        pattern_id = f"hatch-{zlib.crc32(printable(label).encode()):x}"
        self.hatching = f"url(#{pattern_id})"
        pattern = add(add(self.root, "defs"), "pattern", id=pattern_id, width=6, height=6)
        pattern.attrib |= {"patternUnits": "userSpaceOnUse", "patternTransform": "rotate(45)"}
        add(pattern, "rect", width=6, height=6, fill="#fafafa")
        add(pattern, "rect", width=1.4, height=6, fill="#d3d5d9")

    def write(self, words: str, size: float, colour: str = INK, x: float = MARGIN, weight: str = "normal") -> None:
        room = (WIDTH - MARGIN - x) / (BOLD_SLACK if weight == "bold" else SLACK)
        for line in wrapped(words, room, size):
            self.y += size * 1.35
            text(self.root, line, x, self.y - size * 0.3, size, colour, font_weight=weight)

    def finished(self) -> str:
        height = round(self.y + MARGIN - 6)
        self.root.attrib |= {"viewBox": f"0 0 {WIDTH} {height}", "width": str(WIDTH), "height": str(height)}
        return tostring(self.root, "unicode")


def add(parent: Element, tag: str, words: str = "", **attributes: object) -> Element:
    element = SubElement(parent, tag)
    for name, value in attributes.items():
        element.set(name.replace("_", "-"), f"{round(value, 1):g}" if isinstance(value, float) else str(value))
    element.text = printable(words)
    return element


def text(parent: Element, words: str, x: float, y: float, size: float, colour: str, **attributes: object) -> None:
    element = add(parent, "text", "", x=x, y=y, font_size=size, fill=colour, **attributes)
    # Each run names its font. Left to fall back by itself, resvg loses letters in a line that mixes scripts.
    span = None
    for is_wide, run in groupby(printable(words), _is_wide):
        if is_wide:
            span = add(element, "tspan", "".join(run), font_family=CHINESE_FONTS)
        elif span is None:
            element.text = "".join(run)
        else:
            span.tail = "".join(run)


def printable(words: str) -> str:
    """XML cannot hold control characters."""
    return "".join(filter(str.isprintable, " ".join(words.split())))


def width_of(words: str, size: float) -> float:
    """An estimate, for Arial."""
    return size * sum(map(_letter_width, words))


def wrapped(words: str, room: float, size: float) -> list[str]:
    lines, used = [""], 0.0
    for word in _WORD.findall(printable(words)):
        for piece in [word] if width_of(word.rstrip(), size) <= room else word:
            if lines[-1] and used + width_of(piece.rstrip(), size) > room:
                lines.append("")
                used = 0
            lines[-1] += piece
            used += width_of(piece, size)
    return [line.strip() for line in lines if line.strip()]


def shortened(words: str, room: float, size: float) -> str:
    if width_of(words, size) <= room:
        return words
    return wrapped(words, room - size * 0.8, size)[0].rstrip(",;") + "…"


def _is_wide(letter: str) -> bool:
    return unicodedata.east_asian_width(letter) in "WF"


def _letter_width(letter: str) -> float:
    if _is_wide(letter):
        return 1
    if letter in " iljtfrI.,:;'()-/!":
        return 0.29
    if letter in "mwMW%":
        return 0.84
    return 0.69 if letter.isupper() else 0.55
