"""Statute text on a page. It is joined here because a template's loops take most of a chapter's time."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from lexweave.ml.text.passages import Span
from lexweave.ml.text.pinpoints import subsection_quoted
from lexweave.ml.text.subsections import Subsection, lines_of
from lexweave.statutes.models import Provision
from lexweave.statutes.referring import PREVIEW_CHARACTERS, LinkedParagraph, Piece

register = template.Library()

# How the anchors of the provision that a page is about begin.
MAIN = "p"


@register.simple_tag
def law_text(text: str, anchored: bool = False) -> SafeString:
    """Only one text of a page may be `anchored`."""
    return _html((LinkedParagraph(line, [Piece(line.text)]) for line in lines_of(text)), MAIN if anchored else "")


@register.simple_tag
def law_around(text: str, span: Span) -> dict[str, SafeString]:
    """The paragraphs `before` a passage, those that it is `inside`, and those `after`, each with its indent."""
    start, end = span
    groups: dict[str, list[LinkedParagraph]] = {"before": [], "inside": [], "after": []}
    offset = 0
    for line in lines_of(text):
        line_start = text.index(line.text, offset)
        offset = line_start + len(line.text)
        group = "before" if offset <= start else "after" if line_start >= end else "inside"
        groups[group].append(LinkedParagraph(line, [Piece(line.text)]))
    return {group: _html(paragraphs, "") for group, paragraphs in groups.items()}


@register.simple_tag
def linked_text(provision: Provision, texts: Mapping[int, list[LinkedParagraph]], listed: bool = False) -> SafeString:
    """`texts` are from `referring.linked`. The anchors of a text that is `listed` among others name its provision."""
    return _html(texts[provision.pk], f"{MAIN}{provision.pk}" if listed else MAIN)


@register.simple_tag
def pinpoint_link(provision: Provision, quotation: str) -> SafeString:
    """To the subsection that the words stand in. It opens beside the page, which may hold an unsent form."""
    if (quoted := subsection_quoted(provision.text, quotation)) is None:
        return SafeString("")
    address = f"{provision.get_absolute_url()}#{_anchor(MAIN, quoted.keys)}"
    return format_html('<a class="pinpoint" href="{}" target="_blank" hx-boost="false">{}</a>', address, quoted.path)


def fragment(keys: Sequence[str]) -> str:
    """What opens a provision's page at this subsection."""
    return f"#{_anchor(MAIN, keys)}" if keys else ""


def _anchor(prefix: str, keys: Sequence[str]) -> str:
    """A hyphen parts the levels, so that of (a-1) is written otherwise."""
    return "-".join([prefix, *(key.replace("-", "_") for key in keys)])


def _html(paragraphs: Iterable[LinkedParagraph], prefix: str) -> SafeString:
    html = []
    for line, pieces in paragraphs:
        attributes = f'class="indent-{line.indent}"'
        words = "".join(map(_piece, pieces))
        if prefix and line.within:
            attributes += f' data-within="{_anchor(prefix, line.within[-1].keys)}"'
        if prefix and line.opens:
            links = "".join(_link_to_itself(subsection, prefix) for subsection in line.opens)
            words = f'<span class="anchors">{links}</span>{words}'
        html.append(f"<p {attributes}>{words}</p>")
    return SafeString("".join(html))


def _link_to_itself(subsection: Subsection, prefix: str) -> str:
    """It has no text, so that what is copied or marked is the law's words alone."""
    anchor = _anchor(prefix, subsection.keys)
    alias = f'<span id="{_anchor(prefix, subsection.alias)}"></span>' if subsection.alias else ""
    path = escape(subsection.path)
    return f'<a id="{anchor}" href="#{anchor}" title="{path}" aria-label="{path}">{alias}</a>'


def _piece(piece: Piece) -> str:
    if (cited := piece.cited) is None:
        return escape(piece.text)
    opening = cited.opening + ("…" if len(cited.opening) == PREVIEW_CHARACTERS else "")
    preview = escape(f"{cited.title}\n{opening}\n{cited.edition}")
    address = f"/provisions/{cited.pk}/{cited.day_query}{fragment(piece.keys)}"
    return f'<a class="cited" href="{address}" data-preview="{preview}">{escape(piece.text)}</a>'
