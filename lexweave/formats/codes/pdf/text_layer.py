"""The words of a PDF with their positions, as PDFium finds them. This is the program that `extraction` runs.

It reads the file from standard input and prints JSON lines: one about the file, then one for each page.
"""

import ctypes
import json
import math
import re
import resource
import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

# Chinese is set in 黑体 where English would be bold. Fonts' names are bytes, in either of these encodings.
_HEITI = "|".join("黑体".encode(encoding).decode("latin-1") for encoding in ("gbk", "utf-8"))
_BOLD_NAME = re.compile(rf"bold|black|heavy|demi|[-,]bd|cmbx|simhei|heiti|fzht|{_HEITI}", re.IGNORECASE)
_ITALIC_NAME = re.compile(r"italic|oblique|[-,]it$", re.IGNORECASE)
_ITALIC_FLAG, _BOLD_FLAG = 1 << 6, 1 << 18
# PDFium reports a hyphen that ends a line as this control character.
_LINE_END_HYPHEN = "\x02"


class Setting(NamedTuple):
    """How one text object is printed."""

    font: str
    size: float
    is_bold: bool
    is_italic: bool
    degrees: int
    is_pale: bool
    is_invisible: bool


class Word(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    follows_space: bool
    setting: Setting


def _setting(text_page: Any, index: int, text_object: Any) -> Setting:
    matrix = pdfium.FS_MATRIX()
    name = ctypes.create_string_buffer(128)
    flags = ctypes.c_int()
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    pdfium.FPDFText_GetMatrix(text_page, index, matrix)
    pdfium.FPDFText_GetFontInfo(text_page, index, name, len(name), flags)
    has_colour = pdfium.FPDFText_GetFillColor(text_page, index, red, green, blue, alpha)
    size = pdfium.FPDFText_GetFontSize(text_page, index)
    mode = pdfium.FPDFTextObj_GetTextRenderMode(text_object)
    font = name.value.decode("latin-1").rpartition("+")[2]
    # A font without a bold face is made bold by drawing its outline too.
    is_outlined = mode == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE
    return Setting(
        font=font,
        size=round(abs(size) * math.hypot(matrix.c, matrix.d), 1),
        is_bold=bool(_BOLD_NAME.search(font) or flags.value & _BOLD_FLAG or is_outlined),
        is_italic=bool(_ITALIC_NAME.search(font) or flags.value & _ITALIC_FLAG),
        degrees=round(math.degrees(math.atan2(matrix.b * size, matrix.a * size))) % 360,
        is_pale=bool(has_colour) and (min(red.value, green.value, blue.value) > 150 or alpha.value < 140),
        is_invisible=mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE,
    )


def _upright(x: float, y: float, quarter_turns: int) -> tuple[float, float]:
    """With the text running to the right, and y growing down the page."""
    return ((x, -y), (y, x), (-x, y), (-y, -x))[quarter_turns]


def _quarter_turns(degrees: int) -> int:
    return round(degrees / 90) % 4


class _Letters:
    """Of one page. Each call into PDFium is slow, so only the ends of a word are looked at."""

    def __init__(self, text_page: Any) -> None:
        self._page = text_page
        codes = (pdfium.FPDFText_GetUnicode(text_page, index) for index in range(pdfium.FPDFText_CountChars(text_page)))
        self._text = "".join(chr(code if 0 < code <= sys.maxunicode else 0xFFFD) for code in codes)
        self._settings: dict[bytes, Setting] = {}
        self._box = pdfium.FS_RECTF()
        self._x = ctypes.c_double()
        self._y = ctypes.c_double()

    def words(self) -> Iterator[Word]:
        """A change of setting or of position ends one too."""
        word = None
        for match in re.finditer(r"\S+", self._text):
            start, end = match.span()
            follows_space = start > 0 and not pdfium.FPDFText_IsGenerated(self._page, start - 1)
            for index, (first, last, setting) in enumerate(self._runs(start, end - 1)):
                piece = self._word(first, last, setting, follows_space and not index)
                if word and index and _goes_on(word, piece):
                    word = word._replace(text=word.text + piece.text, right=max(word.right, piece.right))
                    continue
                if word:
                    yield word
                word = piece
        if word:
            yield word

    def full_stops(self) -> dict[str, float]:
        """The height of one in each font, as a share of the font's size."""
        heights, (left, right, bottom, top) = {}, (ctypes.c_double() for _ in range(4))
        for match in re.finditer(r"\.(?!\.)", self._text):
            setting = self._setting(match.start())[1]
            if setting.font not in heights and setting.size:
                pdfium.FPDFText_GetCharBox(self._page, match.start(), left, right, bottom, top)
                heights[setting.font] = (top.value - bottom.value) / setting.size
        return heights

    def _setting(self, index: int) -> tuple[bytes, Setting]:
        """With the address of its text object."""
        text_object = pdfium.FPDFText_GetTextObject(self._page, index)
        if (address := bytes(text_object)) not in self._settings:
            self._settings[address] = _setting(self._page, index, text_object)
        return address, self._settings[address]

    def _runs(self, first: int, last: int) -> list[tuple[int, int, Setting]]:
        """The letters that one text object draws."""
        address, setting = self._setting(first)
        if first == last or self._setting(last)[0] == address:
            return [(first, last, setting)]
        middle = (first + last) // 2
        return [*self._runs(first, middle), *self._runs(middle + 1, last)]

    def _word(self, first: int, last: int, setting: Setting, follows_space: bool) -> Word:
        pdfium.FPDFText_GetCharOrigin(self._page, first, self._x, self._y)
        pdfium.FPDFText_GetLooseCharBox(self._page, last, box := self._box)
        turns = _quarter_turns(setting.degrees)
        left, baseline = _upright(self._x.value, self._y.value, turns)
        right = (box.right, box.top, -box.left, -box.bottom)[turns]
        text = self._text[first : last + 1].replace(_LINE_END_HYPHEN, "-")
        return Word(text, left, max(left, right), baseline, follows_space, setting)


def _goes_on(word: Word, piece: Word) -> bool:
    size = word.setting.size
    is_level = abs(piece.baseline - word.baseline) < 0.15 * size
    adjoins = word.left - size < piece.left < word.right + 0.3 * size
    is_diagonal = 5 < word.setting.degrees % 90 < 85
    return piece.setting == word.setting and (is_diagonal or (is_level and adjoins))


def _drawings(page: pypdfium2.PdfPage, turns: int) -> dict[str, Any]:
    """How much of the page is pictures, and its thin level lines as left, right and height."""
    pictured = 0.0
    shapes = 0
    rules = []
    for drawing in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_PATH]):
        left, bottom, right, top = drawing.get_bounds()
        if drawing.type == pdfium.FPDF_PAGEOBJ_IMAGE:
            pictured += (right - left) * (top - bottom)
            continue
        shapes += 1
        (x1, y1), (x2, y2) = _upright(left, bottom, turns), _upright(right, top, turns)
        # What lies inside a form has coordinates of its own.
        if abs(y2 - y1) < 2.5 < abs(x2 - x1) and drawing.level == 0:
            rules.append((min(x1, x2), max(x1, x2), (y1 + y2) / 2))
    return {"pictured": pictured / max(1, math.prod(page.get_size())), "shapes": shapes, "rules": rules}


def _page(page: pypdfium2.PdfPage) -> dict[str, Any]:
    text_page = page.get_textpage()
    letters = _Letters(text_page.raw)
    words = list(letters.words())
    directions = Counter[int]()
    for text, *_, setting in words:
        directions[_quarter_turns(setting.degrees)] += len(text)
    turns = max(directions, key=directions.__getitem__, default=0)
    settings = {setting: index for index, setting in enumerate({word.setting: None for word in words})}
    return {
        "words": [
            (text, round(left, 1), round(right, 1), round(baseline, 1), follows_space, settings[setting])
            for text, left, right, baseline, follows_space, setting in words
        ],
        "settings": [setting._replace(degrees=(setting.degrees - 90 * turns) % 360) for setting in settings],
        "full_stops": letters.full_stops(),
        **_drawings(page, turns),
    }


def main(max_pages: int, max_memory: int, max_words: int) -> None:
    _, allowed = resource.getrlimit(resource.RLIMIT_DATA)
    limit = max_memory if allowed == resource.RLIM_INFINITY else min(max_memory, allowed)
    resource.setrlimit(resource.RLIMIT_DATA, (limit, allowed))
    try:
        document = pypdfium2.PdfDocument(sys.stdin.buffer.read())
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
        print(json.dumps({"pages": 0, "is_locked": is_locked}))
        return
    print(json.dumps({"pages": len(document), "is_locked": False}))
    words = 0
    for index in range(len(document) if len(document) <= max_pages else 0):
        page = document[index]
        found = _page(page)
        page.close()
        words += len(found["words"])
        if words > max_words:
            print(json.dumps({"has_too_many_words": True}))
            return
        print(json.dumps(found))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
