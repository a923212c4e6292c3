"""The Code Improvement Commission's HTML, with its history set apart. `web` reads any other page."""

import re
from collections.abc import Iterator

from lxml import etree

from lexweave.errors import InvalidInput
from lexweave.formats.codes.documents import UNITS, Document, Findings, Node
from lexweave.formats.codes.headings import Heading, is_note_label, named_heading, numbered_heading
from lexweave.formats.codes.markup import Dialect, Element, Flow, plain_words, words_at
from lexweave.formats.codes.numerals import numeral
from lexweave.formats.codes.outline import Outline
from lexweave.formats.codes.web.elements import HEADINGS, text_of

_UNSHOWN = {"script": "scripts", "style": "scripts", "head": "publication details", "nav": "tables of contents"}
_END_OF_PAGE = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_HISTORY_LABEL = re.compile(r"(?:history|source)\s?(?:[.:]\s*|$)", re.IGNORECASE)


def parse_html(name: str, text: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True)
    # A browser goes on after </html>, where the parser would drop the rest.
    root = etree.fromstring(_END_OF_PAGE.sub("", text).encode(), parser)
    # The parser gives up silently on what is nested too deeply.
    if fatal := parser.error_log.filter_from_fatals():
        raise InvalidInput(f"{name}, line {fatal[0].line}: the HTML cannot be read ({fatal[0].message.strip()}).")
    if root is None:
        raise InvalidInput(f"{name}: the page is empty.")
    for items in root.iter("ol"):
        first, start = items.get("type") or ("a" if "alpha" in items.get("class", "") else "1"), items.get("start", "")
        value = int(start) if re.fullmatch(r"\d{1,9}", start) else 1
        for item in items.iterchildren("li"):
            value = int(written) if re.fullmatch(r"\d{1,9}", written := item.get("value", "")) else value
            item.set("marker", f"({numeral(value, first)})")
            value += 1
    return root


def is_cic(root: Element) -> bool:
    return bool(root.xpath("//p[@class='transformation'] | //link[contains(@href, 'cic-code')]"))


def html_lines(element: Element, findings: Findings) -> list[str]:
    flow = Flow(
        Dialect(["li"], (), lambda element: _UNSHOWN.get(str(element.tag)), lambda element: element.get("marker", "")),
        findings,
    )
    flow.add(element)
    return flow.lines()


def read_cic(source: str, root: Element, findings: Findings) -> Document:
    _enter_words(root, findings)
    outline = Outline()
    # None in notes. Whatever stands under a title or chapter itself is one.
    section: Node | None = None
    follows_label = False
    for block in _blocks(root):
        if heading := _heading(block):
            node = outline.open(heading)
            findings.words.designate(text_of(block).replace(heading.words, " ", 1) if heading.words else text_of(block))
            section, follows_label = node if node.level in UNITS else None, False
        elif block.tag in HEADINGS or _opens_note(block) or section is None:
            words = plain_words(block)
            label = _HISTORY_LABEL.match(words)
            if outline.current and (label or (follows_label and block.tag not in HEADINGS and not _opens_note(block))):
                outline.current.history.append(words[label.end() if label else 0 :])
                findings.words.leave_out("labels of notes", label[0] if label else "")
            else:
                findings.leave_out("paragraphs of notes", text_of(block))
            # The label may have a paragraph or a heading to itself.
            section, follows_label = None, bool(label and label.end() == len(words))
        else:
            section.lines += html_lines(block, findings)
    about = {meta.get("name", "").lower(): meta.get("content", "") for meta in root.iter("meta")}
    released = re.search(r"released (\d[-.\d]+\d)", about.get("description", ""))
    state = re.search(r"gov\.([a-z]{2})\.", source)
    return Document(
        source,
        outline.nodes,
        f"us-{state[1]}" if state else "",
        about.get("subject", ""),
        released[1] if released else "",
        is_edition_a_timestamp=True,
    )


def _enter_words(root: Element, findings: Findings) -> None:
    etree.strip_elements(root, "script", "style", with_tail=False)
    findings.words.enter(text_of(root))
    for element in root.iter("head", "nav"):
        findings.words.leave_out(_UNSHOWN[str(element.tag)], text_of(element))


def _blocks(element: Element) -> Iterator[Element]:
    for child in element:
        if child.tag in ("body", "main", "div"):
            yield from _loose(child.text)
            yield from _blocks(child)
        elif child.tag == "nav":
            yield from child.iter("h1")
        elif child.tag not in _UNSHOWN:
            yield child
        yield from _loose(child.tail)


def _loose(text: str | None) -> Iterator[Element]:
    if text and text.strip():
        paragraph = etree.Element("p")
        paragraph.text = text
        yield paragraph


def _heading(block: Element) -> Heading | None:
    if block.tag not in HEADINGS:
        return None
    words = " ".join(html_lines(block, Findings()))
    found = named_heading(words) or numbered_heading(words)
    if block.tag in HEADINGS[3:]:
        # These mostly head notes, which may begin with a number too.
        return found if found and block.get("id", "").endswith(f"s{found.number}") else None
    if found or is_note_label(words, is_annotated_code=True):
        return found
    return Heading("section" if block.tag == "h3" else "division", "", words)


def _opens_note(block: Element) -> bool:
    opens_in_bold = block.tag == "p" and len(block) > 0 and block[0].tag == "b" and not (block.text or "").strip()
    return is_note_label(words_at(block, "b" if opens_in_bold else "."), is_annotated_code=True)
