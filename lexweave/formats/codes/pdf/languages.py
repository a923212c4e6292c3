"""Law that is printed in two languages, side by side."""

from collections import Counter
from collections.abc import Sequence

from lexweave.formats.codes.accounting import words_in
from lexweave.formats.codes.pdf.columns import Block

COMMON_WORDS = 12
FEWEST_WORDS = 60


def is_bilingual(blocks: Sequence[Block]) -> bool:
    """Two columns in one language share their most common words, whatever their subjects."""
    sides = [Counter[str](), Counter[str]()]
    for block in blocks:
        if block.columns == 2:
            for row in block.rows:
                sides[block.column].update(word for word in words_in(row.text) if word.isalpha())
    left, right = sides
    in_columns = sum(len(block.rows) for block in blocks if block.columns == 2)
    if min(left.total(), right.total()) < FEWEST_WORDS or 2 * in_columns < sum(len(block.rows) for block in blocks):
        return False
    return max(_shared(left, right), _shared(right, left)) < 0.25


def _shared(side: Counter[str], other: Counter[str]) -> float:
    """How much of their use on one side its most common words keep on the other."""
    common = side.most_common(COMMON_WORDS)
    kept = sum(min(count, other[word] * side.total() / other.total()) for word, count in common)
    return kept / sum(count for _, count in common)
