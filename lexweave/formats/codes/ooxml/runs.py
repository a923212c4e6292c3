"""The words of a paragraph as Word shows them, and an account of those that it does not show."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from lexweave.formats.codes.documents import Findings
from lexweave.formats.codes.layout import RAISED_DIGITS
from lexweave.formats.codes.markup import Element, name_of
from lexweave.formats.codes.ooxml.properties import Styles, attribute, first_found, is_on, value

DELETED = "tracked deletions"
HIDDEN = "hidden passages"
CONTENTS = "lines of tables of contents"
FIELD_CODES = "field codes and placeholders"
_TEXTS = ("t", "delText")
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Properties, and the second copy of a text box that is kept for older programs.
_WORDLESS = ("pPr", "rPr", "sdtPr", "Fallback")
_LISTING_FIELD = re.compile(r"\s*(TOC|INDEX|TOA)\b", re.IGNORECASE)
# Word works these out each time, and stores no result.
_COUNTING_FIELD = re.compile(r"\s*(AUTONUM|LISTNUM)", re.IGNORECASE)


@dataclass
class Content:
    """Of one paragraph."""

    # Words, each with whether they are bold.
    pieces: list[tuple[str, bool]] = field(default_factory=list)
    # Such as ("footnote", "2").
    notes: list[tuple[str, str]] = field(default_factory=list)
    text_boxes: list[Element] = field(default_factory=list)
    # In half points, of its first words.
    size: str = ""


@dataclass
class _Field:
    code: str = ""
    shows_result: bool = False


def reason_of(element: Element) -> str:
    """Why all that it holds is left out, if it is."""
    name = name_of(element)
    if name in ("del", "moveFrom") or (name == "tr" and first_found([element], "trPr/del") is not None):
        return DELETED
    if name == "fldSimple" and _LISTING_FIELD.match(attribute(element, "instr")):
        return CONTENTS
    if name == "sdt" and is_on([element], "sdtPr/showingPlcHdr"):
        return FIELD_CODES
    if name == "sdt" and value([element], "sdtPr/docPartObj/docPartGallery") == "Table of Contents":
        return CONTENTS
    return "guides to pronunciation" if name == "rt" else ""


class Runs:
    """It must be given the paragraphs in order, because a field may span many."""

    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._fields: list[_Field] = []
        self._left_out: dict[Element, str] = {}
        self.uncounted_fields = 0

    @property
    def is_in_contents(self) -> bool:
        return any(_LISTING_FIELD.match(open_field.code) for open_field in self._fields)

    def content(self, paragraph: Element, styles: Sequence[Element], reason: str = "") -> Content:
        content = Content()
        self._add(paragraph, content, styles, reason)
        return content

    def leave_out(self, element: Element, reason: str) -> None:
        self._left_out |= dict.fromkeys(element.iter("{*}t", "{*}delText"), reason)

    def account_for(self, part: Element, findings: Findings) -> None:
        """Enters every word of the part, whether or not it was come upon while reading."""
        copies = {inner for fallback in part.iter("{*}Fallback") for inner in fallback.iter()}
        passages: dict[tuple[Element | None, str], list[str]] = defaultdict(list)
        for element in part.iter(*(f"{{*}}{name}" for name in (*_TEXTS, *_CHARACTERS))):
            if element not in copies:
                key = (next(element.iterancestors("{*}p"), None), self._left_out.get(element, ""))
                passages[key].append(_CHARACTERS.get(name_of(element)) or element.text or "")
        for (_, reason), texts in passages.items():
            findings.words.enter(text := "".join(texts))
            if reason and text.strip():
                findings.leave_out(reason, text)

    def _add(self, element: Element, content: Content, styles: Sequence[Element], reason: str) -> None:
        for child in element:
            name = name_of(child)
            if name == "r":
                self._add_run(child, content, styles, reason)
            elif name == "txbxContent" and reason:
                self.leave_out(child, reason)
            elif name == "txbxContent":
                content.text_boxes.append(child)
            elif name not in _WORDLESS:
                self._add(child, content, styles, reason or reason_of(child))

    def _add_run(self, run: Element, content: Content, styles: Sequence[Element], outer_reason: str) -> None:
        chain = [run, *self._styles.of_run(run), *styles]
        is_hidden, is_bold = is_on(chain, "rPr/vanish"), is_on(chain, "rPr/b")
        for child in run:
            name = name_of(child)
            reason = outer_reason or self._field_reason() or (HIDDEN if is_hidden else "")
            if name in ("fldChar", "instrText"):
                self._follow_field(child)
            elif name in _TEXTS or name in _CHARACTERS:
                if reason:
                    self._left_out[child] = reason
                else:
                    content.pieces.append((_CHARACTERS.get(name) or _written_out(child, chain), is_bold))
                    content.size = content.size or value([run], "rPr/sz")
            elif name in ("footnoteReference", "endnoteReference"):
                if not reason:
                    content.notes.append((name.removesuffix("Reference"), attribute(child, "id")))
            elif name not in _WORDLESS:
                self._add(child, content, styles, reason)

    def _field_reason(self) -> str:
        if self.is_in_contents:
            return CONTENTS
        return "" if all(open_field.shows_result for open_field in self._fields) else FIELD_CODES

    def _follow_field(self, mark: Element) -> None:
        kind = attribute(mark, "fldCharType")
        if kind == "begin":
            # Word nests fields 20 deep. Any more were never closed.
            self._fields = [*self._fields[-20:], _Field()]
        elif self._fields and kind == "separate":
            self._fields[-1].shows_result = True
        elif self._fields and kind == "end":
            closed = self._fields.pop()
            self.uncounted_fields += bool(_COUNTING_FIELD.match(closed.code)) and not closed.shows_result
        elif self._fields:
            self._fields[-1].code = (self._fields[-1].code + (mark.text or "")).lstrip()[:100]


def _written_out(text: Element, chain: Sequence[Element]) -> str:
    """Plain text would turn 10² into 102, and struck words into law. The element is changed, for the account."""
    words = text.text or ""
    if value(chain, "rPr/vertAlign") == "superscript":
        words = words.translate(RAISED_DIGITS)
    if words.strip() and (is_on(chain, "rPr/strike") or is_on(chain, "rPr/dstrike")):
        words = f"[struck out: {words}]"
    if words != text.text:
        text.text = words
    return words
