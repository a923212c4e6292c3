"""Which links on a page are the marks of footnotes, and which elements are their notes."""

import re
from functools import cache

from lexweave.formats.codes.markup import Element
from lexweave.formats.codes.web.elements import CELLS, HEADINGS, anchors_of, block_around, fragment_of, text_of
from lexweave.formats.codes.web.styles import Styles

LONGEST_NOTE = 5000
_MARK = re.compile(r"[\[(]? ?(?:[A-Z]?\d{1,4}|[a-z]{1,2}|[ivx]{1,5}|[*†‡]{1,3}) ?[\])]?")
_NAMED_FOR_NOTES = re.compile(r"note|ftn|fn|edn|comment", re.IGNORECASE)


def find_footnotes(root: Element, styles: Styles) -> dict[Element, Element]:
    """From each mark to its note."""
    targets: dict[str, Element] = {}
    notes: dict[Element, Element] = {}
    # Many marks may cite one note.
    words_of = cache(text_of)
    # Backwards, because a note comes after its mark, and often links back to it.
    for element in reversed(list(root.iter())):
        target = targets.get(fragment_of(element)) if element.tag == "a" else None
        if target is not None and _MARK.fullmatch(text_of(element)):
            note = _note_at(target)
            if _is_note_of(element, note, words_of(note), styles):
                notes[element] = note
        targets.update(dict.fromkeys(anchors_of(element), element))
    return notes


def drop_brackets(mark: Element) -> None:
    """Those of "the Council (¹);" would stay behind empty."""
    previous, parent = mark.getprevious(), mark.getparent()
    if parent is None or not (mark.tail or "").startswith(")"):
        return
    before = (parent.text if previous is None else previous.tail) or ""
    if before.endswith("("):
        mark.tail = (mark.tail or "")[1:]
        if previous is None:
            parent.text = before[:-1].rstrip()
        else:
            previous.tail = before[:-1].rstrip()


def _note_at(target: Element) -> Element:
    block = block_around(target)
    parent = block.getparent()
    if parent is None or block.getprevious() is not None:
        return block
    if block.tag in CELLS or parent.tag == "li":
        return parent
    # Word wraps the paragraphs of each note: <div id="ftn1"><p><a name="_ftn1">.
    return parent if parent.get("id") and f"_{parent.get('id')}" in anchors_of(target) else block


def _is_note_of(mark: Element, note: Element, words: str, styles: Styles) -> bool:
    """In "see section 5" the 5 is a link too, but it is not raised and nothing leads back to it."""
    if note.tag in HEADINGS or note in mark.iterancestors():
        return False
    if not words or len(words) > LONGEST_NOTE:
        return False
    around = [mark, *mark, *list(mark.iterancestors())[:1]]
    if mark.get("role") == "doc-noteref" or _NAMED_FOR_NOTES.search(f"{fragment_of(mark)} {mark.get('class', '')}"):
        return True
    if any(map(styles.is_raised, around)):
        return note.tag == "li" or words.lstrip("[( ").startswith(text_of(mark).strip("[]() "))
    links_back = any(fragment_of(link) in anchors_of(mark) for link in note.iter("a"))
    return links_back and not text_of(mark).isalnum()
