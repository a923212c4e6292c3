"""What a question is about, as against the words in which it happens to be asked."""

from collections.abc import Sequence

import numpy as np

from lexweave.ml.evidence.corpus import content_words
from lexweave.ml.retrieval.index import CodeIndex
from lexweave.ml.retrieval.terms import numbers_of_stems
from lexweave.ml.text.terms import spaced_terms

# With fewer sections that name a subject, the part of a code that regulates it may not be loaded.
FEWEST_SECTIONS = 25


def subject_of(question: str, indexes: Sequence[CodeIndex]) -> str:
    """The word that is rare in the codes, and yet fills whole runs of sections. Empty if they have none of them."""
    topicality = {word: _topicality(word, indexes) for word in content_words(question)}
    return max(topicality, key=topicality.__getitem__) if any(topicality.values()) else ""


def has_law_on(subject: str, index: CodeIndex) -> bool:
    return int(np.count_nonzero(weights_of(subject, index))) >= FEWEST_SECTIONS


def weights_of(word: str, index: CodeIndex) -> np.ndarray:
    """In each section, with the headings above it. A Chinese word weighs as its lightest character."""
    numbers = numbers_of_stems(spaced_terms(word).split())
    weights = [index.postings.scores(number, np.ones(1), len(index.keys)) for number in numbers[:, None]]
    return np.min(weights, axis=0) if weights else np.zeros(len(index.keys))


def _topicality(word: str, indexes: Sequence[CodeIndex]) -> float:
    weights = np.concatenate([weights_of(word, index) for index in indexes])
    holds = weights > 0
    if not holds.any():
        return 0.0
    share_in_runs = (holds[1:] & holds[:-1]).sum() / holds.sum()
    return float(-np.log(holds.mean()) * weights[holds].mean() * share_in_runs)
