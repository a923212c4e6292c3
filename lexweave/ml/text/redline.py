"""The word-by-word difference between two texts."""

import re
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from lexweave.ml.text.quotations import PLAIN_PUNCTUATION
from lexweave.ml.text.tokens import HAN

# Matching is quadratic at worst. Past this many words, the rest of both texts is shown as replaced.
MAX_WORDS = 4000
_PIECE = re.compile(rf"\s*(?:[^\W{HAN}]+|\S)")


class Edit(NamedTuple):
    kind: Literal["kept", "removed", "added"]
    text: str


def redline(before: str, after: str) -> list[Edit]:
    """Letter case, spacing and the shape of quotes make no difference. What is kept is given as `after` has it."""
    old, new = _PIECE.findall(before), _PIECE.findall(after)
    old_keys, new_keys = (
        [word.strip().lower().translate(PLAIN_PUNCTUATION) for word in pieces[:MAX_WORDS]] for pieces in (old, new)
    )
    matcher = SequenceMatcher(None, old_keys, new_keys, autojunk=False)
    edits = []
    old_done = 0
    new_done = 0
    # A lone "the" in the middle of two different sentences is no common ground, and would only break them up.
    blocks = [
        b for b in matcher.get_matching_blocks() if b.size > 2 or (b.size and _is_at_an_end(b, len(old), len(new)))
    ]
    for old_at, new_at, size in [*blocks, (len(old), len(new), 0)]:
        edits += [Edit("removed", "".join(old[old_done:old_at])), Edit("added", "".join(new[new_done:new_at]))]
        edits.append(Edit("kept", "".join(new[new_at : new_at + size])))
        old_done, new_done = old_at + size, new_at + size
    return [edit for edit in edits if edit.text]


def _is_at_an_end(block: tuple[int, int, int], old_length: int, new_length: int) -> bool:
    old_at, new_at, size = block
    return old_at == new_at == 0 or (old_at + size, new_at + size) == (old_length, new_length)
