"""Whether some words really stand in a text, and where."""

import re
from collections.abc import Iterator

from lexweave.ml.text.passages import Span

PLAIN_PUNCTUATION = str.maketrans("“”‘’–—‑", "\"\"''---")


def locate(quotation: str, text: str) -> Span | None:
    """Letter case, white space and the shape of quotation marks and dashes may differ; no word may."""
    return next(occurrences(quotation, text), None)


def occurrences(quotation: str, text: str) -> Iterator[Span]:
    """Everywhere that `locate` would accept, in the order of the text."""
    if words := quotation.translate(PLAIN_PUNCTUATION).split():
        for found in re.finditer(r"\s*".join(map(re.escape, words)), text.translate(PLAIN_PUNCTUATION), re.IGNORECASE):
            yield found.span()
