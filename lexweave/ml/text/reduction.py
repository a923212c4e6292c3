"""The vocabulary reduction of Hynes §4.5: stop words, stemming, and words that are too common or too local."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import Stemmer
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from lexweave.ml.text.stop_words import STOP_WORDS
from lexweave.ml.text.tokens import tokenize

THESIS_MIN_JURISDICTIONS = 5
# Below this many texts, a word in half of them says more about the sample than about the language.
FEW_TEXTS = 20


@dataclass(frozen=True)
class Bags:
    counts: sparse.csr_array  # texts × stems
    # The commonest spelling of each stem, to show to people.
    words: list[str]


def min_jurisdictions_for(jurisdictions: int) -> int:
    """The thesis's 5, but never more than two thirds of the jurisdictions, rounded up."""
    return min(THESIS_MIN_JURISDICTIONS, -(-2 * jurisdictions // 3))


def reduced_bags(
    texts: Sequence[str], jurisdictions: Sequence[str], min_jurisdictions: int | None, max_share: float
) -> Bags:
    """`max_share` drops the words that stand in more than that share of the texts."""
    bags = [Counter(filter(is_content_word, tokenize(text))) for text in texts]
    totals: Counter[str] = Counter()
    for bag in bags:
        totals.update(bag)
    words = [word for word, _ in totals.most_common()]
    stem_columns: dict[str, int] = defaultdict(lambda: len(stem_columns))
    stems = stems_of(words)
    columns = {word: stem_columns[stem] for word, stem in zip(words, stems, strict=True)}
    spellings = {columns[word]: word for word in reversed(words)}
    counts = sparse.csr_array(
        (
            np.fromiter((count for bag in bags for count in bag.values()), np.float32),
            np.fromiter((columns[word] for bag in bags for word in bag), np.int32),
            np.cumsum([0, *map(len, bags)], dtype=np.int32),
        ),
        shape=(len(texts), len(spellings)),
    )
    counts.sum_duplicates()
    kept = kept_columns(counts, jurisdictions, min_jurisdictions, max_share)
    return Bags(counts[:, kept], [spellings[column] for column in kept.tolist()])


def whole_bags(texts: Sequence[str]) -> Bags:
    """With every content word, however common or local."""
    return reduced_bags(texts, [""] * len(texts), min_jurisdictions=1, max_share=1)


def kept_columns(
    counts: sparse.csr_array, jurisdictions: Sequence[str], min_jurisdictions: int | None, max_share: float
) -> np.ndarray:
    names, rows = np.unique(jurisdictions, return_inverse=True)
    by_jurisdiction = sparse.csr_array((np.ones(len(rows)), (rows, np.arange(len(rows)))))
    needed = min(min_jurisdictions or min_jurisdictions_for(len(names)), len(names))
    is_shared = ((by_jurisdiction @ counts) > 0).sum(axis=0) >= needed
    return np.flatnonzero(is_shared & ~too_common(counts, max_share))


def stems_of(words: Sequence[str]) -> list[str]:
    return Stemmer.Stemmer("english").stemWords(words)


def recounted(bags: Bags, words: Sequence[str]) -> sparse.csr_array:
    """The counts in the columns of another vocabulary. A word that it lacks is left out."""
    columns = {stem: column for column, stem in enumerate(stems_of(words))}
    shared = np.array([(row, columns[stem]) for row, stem in enumerate(stems_of(bags.words)) if stem in columns], int)
    moves = sparse.csr_array((np.ones(len(shared), np.float32), shared.reshape(-1, 2).T), (len(bags.words), len(words)))
    return bags.counts @ moves


def too_common(counts: sparse.csr_array, max_share: float) -> np.ndarray:
    texts = counts.shape[0]
    return ((counts > 0).sum(axis=0) > max_share * texts) & (texts >= FEW_TEXTS)


def tfidf(bags: Bags) -> sparse.csr_array:
    """With logarithmic counts, and rows of unit length."""
    if not bags.words:
        return bags.counts
    return sparse.csr_array(TfidfTransformer(sublinear_tf=True).fit_transform(bags.counts))


def is_content_word(word: str) -> bool:
    # Numbers and the letters of subsections say where a provision stands, not what it is about.
    return word.isalpha() and word not in STOP_WORDS and not (word.isascii() and len(word) < 3)
