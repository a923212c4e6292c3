"""A PDF's pages, read by a process of their own.

PDFium is not thread-safe, cannot be interrupted, and may crash or unpack without end on a damaged file. A separate
process makes each of these a refusal of that one file.
"""

import json
import math
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

from lexweave.formats.codes.pdf.pages import Font, Page, Word, usual_font
from lexweave.formats.codes.reader import NotLaw

MAX_PAGES = 5_000
MAX_WORDS = 2_000_000
# Some steps compare the rows of a page with each other.
MAX_WORDS_ON_A_PAGE = 20_000
MAX_SECONDS = 300
MAX_MEMORY = 2 * 2**30
_PROGRAM = Path(__file__).with_name("text_layer.py")
_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
# Word prints its bullets with private characters of the Symbol font.
_PLAIN = str.maketrans({**_LIGATURES, "\u200b": "", "\ufeff": "", "\uf0b7": "•", "\uf0a7": "•", "\uf02a": "*"})
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]")


def extract_pages(name: str, content: bytes, max_pages: int | None = None) -> list[Page]:
    max_pages = max_pages or MAX_PAGES
    # -P keeps this package's modules from hiding the standard library's.
    command = [sys.executable, "-P", str(_PROGRAM), str(max_pages), str(MAX_MEMORY), str(MAX_WORDS)]
    with tempfile.TemporaryFile() as output:
        try:
            ran = subprocess.run(command, input=content, stdout=output, stderr=subprocess.DEVNULL, timeout=MAX_SECONDS)
        except subprocess.TimeoutExpired as error:
            raise NotLaw(
                f"{name}: the PDF was not read within {MAX_SECONDS} seconds; split it, and import the parts."
            ) from error
        if ran.returncode:
            raise NotLaw(
                f"{name}: the PDF is damaged, or needs more than {MAX_MEMORY // 2**20:,} MB to read; download it again."
            )
        output.seek(0)
        return _pages(name, output, max_pages)


def _pages(name: str, output: IO[bytes], max_pages: int) -> list[Page]:
    about = json.loads(output.readline())
    if about["is_locked"]:
        raise NotLaw(f"{name}: the PDF is encrypted; open it with its password, and save a copy without one.")
    if not about["pages"]:
        raise NotLaw(f"{name}: the file is a damaged PDF, or none at all; download it again.")
    if about["pages"] > max_pages:
        raise NotLaw(
            f"{name}: the PDF has {about['pages']:,} pages, and the limit is {max_pages:,}; import it in parts."
        )
    pages, full_stops = [], dict[str, float]()
    for number, line in enumerate(output, 1):
        found = json.loads(line)
        if "has_too_many_words" in found:
            raise NotLaw(f"{name}: the PDF has more than {MAX_WORDS:,} words; import it in parts.")
        if len(found["words"]) > MAX_WORDS_ON_A_PAGE:
            raise NotLaw(
                f"{name}: page {number} has more than {MAX_WORDS_ON_A_PAGE:,} words, too many for a page of law."
            )
        pages.append(_page(number, found))
        full_stops |= found["full_stops"]
    _find_bold_fonts(pages, full_stops)
    return pages


def _find_bold_fonts(pages: Sequence[Page], full_stops: dict[str, float]) -> None:
    """Some programs rename every font, and none then says that it is bold. A bold one has a larger full stop."""
    fonts = {word.font for page in pages for word in page.words}
    if not fonts or any(font.is_bold for font in fonts):
        return
    usual = full_stops.get(usual_font(word for page in pages for word in page.words).name, math.inf)
    bold = {font: font._replace(is_bold=True) for font in fonts if full_stops.get(font.name, 0) > 1.25 * usual}
    for page in pages:
        for word in page.words:
            word.font = bold.get(word.font, word.font)


def _page(number: int, found: dict[str, Any]) -> Page:
    fonts = [Font(*setting) for setting in found["settings"]]
    words = [
        Word(text, left, right, baseline, follows_space, fonts[font], order)
        for order, (printed, left, right, baseline, follows_space, font) in enumerate(found["words"])
        # A sum that is not a number comes of a damaged matrix.
        if (text := _plain(printed)) and abs(left + right + baseline + fonts[font].size) < 1e9
    ]
    return Page(number, words, found["pictured"], found["shapes"], found["rules"])


def _plain(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        # PDFium gives a rare Chinese character as two halves of UTF-16.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text = _CONTROL.sub("\ufffd", text.translate(_PLAIN))
    return sys.intern(text)
