"""A text's terms as numbers, which are the same in every index and every process."""

import re
import zlib
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from lexweave.ml.text.terms import spaced_terms
from lexweave.ml.text.tokens import HAN, tokenize

COLUMNS = 2**20
# Only words of grammar. General lists also drop interest, name, amount, bill, fire and mine, which law is about.
_GRAMMAR = """
    a about am an and any are as at be been but by could did do does for from had has have he her him his how i if in
    into is it its may me my of on or our s shall she should so such t than that the their them then there these they
    this those to upon us was we were what when where whether which who whom why with would you your
"""
STOP_TERMS = frozenset(spaced_terms(_GRAMMAR).split())
_HAN_RUN = re.compile(f"([{HAN}]+)")


def terms_of(text: str) -> list[str]:
    terms: list[str] = []
    for position, piece in enumerate(_HAN_RUN.split(text)):
        if position % 2:
            terms += tokenize(piece)
        else:
            terms += [term for term in spaced_terms(piece).split() if term not in STOP_TERMS]
    return terms


def term_counts(texts: Sequence[str]) -> sparse.csr_array:
    rows = [np.array([zlib.crc32(term.encode()) % COLUMNS for term in terms_of(text)], np.int32) for text in texts]
    columns = np.concatenate([np.empty(0, np.int32), *rows])
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    counts = sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(texts), COLUMNS))
    counts.sum_duplicates()
    return counts
