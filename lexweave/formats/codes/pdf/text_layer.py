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

_BOLD_NAME = re.compile(r"bold|black|heavy|demi|simhei|heiti|[-,]bd|cmbx", re.IGNORECASE)
_ITALIC_NAME = re.compile(r"italic|oblique|[-,]it$", re.IGNORECASE)
_ITALIC_FLAG, _BOLD_FLAG = 1 << 6, 1 << 18
# PDFium reports a hyphen that ends a line as this control character.
_LINE_END_HYPHEN = 2


class Setting(NamedTuple):
    """How one text object is printed."""

    font: str
    size: float
    is_bold: bool
    is_italic: bool
    degrees: int
    is_pale: bool
    is_invisible: bool


def _setting(text_page: Any, index: int, text_object: Any) -> Setting:
    matrix, name, flags = pdfium.FS_MATRIX(), ctypes.create_string_buffer(128), ctypes.c_int()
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


def _words(text_page: Any) -> Iterator[tuple[str, float, float, float, bool, Setting]]:
    """Text, left, right, baseline, whether a space precedes, and setting. A change of setting ends a word."""
    box, x, y = pdfium.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    settings: dict[bytes, Setting] = {}
    word: list[Any] = []
    has_ended, follows_space = True, False
    for index in range(pdfium.FPDFText_CountChars(text_page)):
        code = pdfium.FPDFText_GetUnicode(text_page, index)
        letter = "-" if code == _LINE_END_HYPHEN else chr(code if 0 < code <= sys.maxunicode else 0xFFFD)
        if letter.isspace():
            has_ended = True
            follows_space |= not pdfium.FPDFText_IsGenerated(text_page, index)
            continue
        text_object = pdfium.FPDFText_GetTextObject(text_page, index)
        if (setting := settings.get(address := bytes(text_object))) is None:
            setting = settings[address] = _setting(text_page, index, text_object)
        pdfium.FPDFText_GetLooseCharBox(text_page, index, box)
        pdfium.FPDFText_GetCharOrigin(text_page, index, x, y)
        turns = _quarter_turns(setting.degrees)
        left, baseline = _upright(x.value, y.value, turns)
        right = (box.right, box.top, -box.left, -box.bottom)[turns]
        is_diagonal = setting.degrees % 90 > 0
        goes_on = (
            not has_ended
            and setting == word[5]
            and (is_diagonal or (abs(baseline - word[3]) < 0.15 * setting.size and _adjoins(word, left, setting.size)))
        )
        if goes_on:
            word[0] += letter
            word[2] = max(word[2], right)
        else:
            if word:
                yield tuple(word)
            word = [letter, left, max(left, right), baseline, follows_space, setting]
        has_ended = follows_space = False
    if word:
        yield tuple(word)


def _adjoins(word: list[Any], left: float, size: float) -> bool:
    return word[1] - size < left < word[2] + 0.3 * size


def _drawings(page: pypdfium2.PdfPage, turns: int) -> dict[str, Any]:
    """How much of the page is pictures, and its thin level lines as left, right and height."""
    pictured, shapes, rules = 0.0, 0, []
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
    words = list(_words(text_page.raw))
    directions = Counter[int]()
    for text, *_, setting in words:
        directions[_quarter_turns(setting.degrees)] += len(text)
    turns = max(directions, key=directions.__getitem__, default=0)
    settings = {setting: index for index, setting in enumerate({word[5]: None for word in words})}
    return {
        "words": [
            (text, round(left, 1), round(right, 1), round(baseline, 1), follows_space, settings[setting])
            for text, left, right, baseline, follows_space, setting in words
        ],
        "settings": [setting._replace(degrees=(setting.degrees - 90 * turns) % 360) for setting in settings],
        **_drawings(page, turns),
    }


def main(max_pages: int, max_memory: int, max_words: int) -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (max_memory, max_memory))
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
