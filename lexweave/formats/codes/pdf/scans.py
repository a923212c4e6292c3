"""Pages that cannot be read: pictures of text, and text layers of garbage."""

import re
from collections.abc import Sequence
from itertools import groupby

from lexweave.formats.codes.documents import Findings
from lexweave.formats.codes.pdf.pages import Page, spaced, usual_font
from lexweave.formats.codes.reader import NotLaw

# A scan may be stamped with a page number, or with the name of the library that made it.
MOST_WORDS_OF_A_STAMP = 25
FRONT_PAGES = 4
_ADVICE = "Run it through an OCR program, such as OCRmyPDF, and import the result"
_UNMAPPED = re.compile(r"[\ufffd\ue000-\uf8ff]")
_SYMBOL = re.compile(r"[!#%&+<=>@\\^`{|}~¡-¦¨-ª¬¯±´¸¼-¾]")


def readable_pages(name: str, pages: Sequence[Page], findings: Findings) -> list[Page]:
    scanned = {page.number for page in pages if _is_scanned(page)}
    garbled = {page.number for page in pages if _is_garbled(spaced(page.words))} - scanned
    readable = [page for page in pages if page.words and page.number not in scanned | garbled]
    if len(garbled) > len(readable):
        raise NotLaw(f"{name}: the PDF's text layer is garbage, as its fonts do not name their letters. {_ADVICE}.")
    if len(scanned) > 4 * len(readable):
        raise NotLaw(f"{name}: the PDF is a scan, with pictures of pages and no text. {_ADVICE}.")
    if not readable:
        raise NotLaw(f"{name}: the PDF has no text.")
    for numbers, fault in ((scanned, "a scan or a picture without text"), (garbled, "a text layer of garbage")):
        if numbers:
            findings.warnings.append(f"{name}: not read, being {fault}: {page_ranges(numbers)}. {_ADVICE}.")
    # PDFium shows a page that it cannot unpack as a blank one. The backs of a cover and of the contents are blank too.
    inner = pages[FRONT_PAGES : readable[-1].number]
    if blank := {page.number for page in inner if not page.words} - scanned:
        findings.warnings.append(f"{name}: blank, or too damaged to read: {page_ranges(blank)}.")
    for page in pages:
        if page.words and page.number in scanned | garbled:
            findings.words.enter(spaced(page.words))
            findings.leave_out("pages that cannot be read", spaced(page.words))
    if recognised := {page.number for page in readable if _is_recognised(page)}:
        findings.warnings.append(
            f"{name}: a scan whose text was recognised by a program, which may have misread it: "
            f"{page_ranges(recognised)}."
        )
        _even_out_sizes([page for page in readable if page.number in recognised])
    return readable


def _even_out_sizes(pages: Sequence[Page]) -> None:
    """OCR guesses the size of the type anew for each line and page."""
    size = usual_font(word for page in pages for word in page.words).size
    for page in pages:
        on_page = usual_font(page.words).size
        fonts = {word.font for word in page.words}
        even = {font: font._replace(size=size) for font in fonts if 0.8 * on_page < font.size < 1.25 * on_page}
        for word in page.words:
            word.font = even.get(word.font, word.font)


def page_ranges(numbers: set[int]) -> str:
    """Such as "pages 3–5, 9"."""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(sorted(numbers)), lambda n: n[1] - n[0])]
    listed = ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:20])
    return f"{'pages' if len(numbers) > 1 else 'page'} {listed}{' and more' if len(runs) > 20 else ''}"


def _is_scanned(page: Page) -> bool:
    # Some printers draw each letter as a shape.
    has_picture = page.pictured > 0.4 or page.shapes - len(page.rules) > 300
    is_stamp = len(page.words) <= MOST_WORDS_OF_A_STAMP and len(spaced(page.words)) <= 6 * MOST_WORDS_OF_A_STAMP
    return has_picture and is_stamp and not _is_recognised(page)


def _is_recognised(page: Page) -> bool:
    return page.pictured > 0.4 and 2 * sum(word.font.is_invisible for word in page.words) > len(page.words)


def _is_garbled(text: str) -> bool:
    printed = len(text) - text.count(" ")
    if len(_UNMAPPED.findall(text)) > 0.2 * printed:
        return True
    if printed < 200:
        return False
    # Where letters are swapped for others, vowels become as rare as any letter. No language leaves them so few.
    latin = "".join(re.findall("[A-Za-z]{4,}", text)).lower()
    lacks_vowels = len(latin) > 0.5 * printed and sum(map(latin.count, "aeiouy")) < 0.22 * len(latin)
    symbols = _SYMBOL.findall(text)
    return lacks_vowels or (len(symbols) > 0.2 * printed and len(set(symbols)) > 5)
