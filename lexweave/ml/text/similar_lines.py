"""Which of a few hundred texts are most like another, going by their lines of terms."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from lexweave.ml.text.tokens import HAN

_HAN_PAIR = re.compile(f"(?=([{HAN}]{{2}}))")


def most_similar_first(line: str, others: Sequence[str]) -> list[int]:
    """Their indices. A shared term counts more the fewer of `others` have it, and equals keep their order."""
    wanted, terms = _terms(line), [_terms(other) for other in others]
    shared = [wanted & each for each in terms]
    counts = Counter(term for each in shared for term in each)
    weights = {term: math.log((1 + len(others)) / count) ** 2 for term, count in counts.items()}
    # A long text must not win by its length alone.
    scores = [
        math.fsum(map(weights.__getitem__, common)) / math.sqrt(1 + len(each))
        for common, each in zip(shared, terms, strict=True)
    ]
    return sorted(range(len(others)), key=lambda index: -scores[index])


def _terms(line: str) -> set[str]:
    return set(line.split()) if line.isascii() else {*line.split(), *_HAN_PAIR.findall(line)}
