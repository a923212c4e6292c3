"""A provision's text with a quotation marked in it."""

from html import escape

from django import template
from django.utils.safestring import SafeString

from lexweave.ml.text.quotations import locate
from lexweave.ml.text.subsections import paragraphs

register = template.Library()

AROUND = 350


@register.simple_tag
def marked_law(text: str, quote: str) -> SafeString:
    """Words far from the quotation have the class `far`, by which the page folds them away."""
    first, last = locate(quote, text) or (0, 0)
    html, end = [], 0
    for indent, line in paragraphs(text):
        start = text.index(line, end)
        end = start + len(line)
        opens, closes = (min(max(offset - start, 0), len(line)) for offset in (first, last))
        mark = f"<mark>{escape(line[opens:closes])}</mark>" if opens < closes else ""
        is_far = not mark and (start < first - AROUND or end > last + AROUND) and (last or start)
        # The marked paragraph may itself be long.
        near = max(line.rfind(" ", 0, opens - AROUND) + 1, opens - 2 * AROUND) if mark and opens > AROUND else 0
        folded = f'<span class="far"><span>{escape(line[:near])}</span></span>' if near else ""
        words = f"{folded}{escape(line[near:opens])}{mark}{escape(line[closes:])}"
        classes = f"indent-{indent} far" if is_far else f"indent-{indent}"
        html.append(f'<p class="{classes}">{words}</p>')
    return SafeString("\n".join(html))
