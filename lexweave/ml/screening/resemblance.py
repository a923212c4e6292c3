"""How well a provision matches the definitions and examples. It leads until there are finds to learn from."""

from collections.abc import Sequence

import numpy as np

from lexweave.ml.screening.features import Background, Features, with_values

SATURATION = 1.2
LENGTH_WEIGHT = 0.5
HEADING_WEIGHT = 0.1
CONTEXT_WEIGHT = 0.3
MEANING_WEIGHT = 0.7


def resemblance(codes: Sequence[Features], texts: Features, background: Background) -> np.ndarray:
    """For each provision of the codes, as a share of the best one's."""
    if not len(texts):
        return np.zeros(sum(map(len, codes)))
    by_words = np.concatenate([_bm25(code, texts, background) for code in codes])
    cosines = np.concatenate([code.vectors @ texts.vectors.mean(axis=0) for code in codes])
    by_meaning = np.maximum(cosines - np.median(cosines), 0)
    return _shares(_shares(by_words) + MEANING_WEIGHT * _shares(by_meaning))


def _shares(scores: np.ndarray) -> np.ndarray:
    return scores.astype(float) / (scores.max() or 1)


def _bm25(code: Features, texts: Features, background: Background) -> np.ndarray:
    # A word counts once for each text that has it, so what the definitions have in common leads.
    query = texts.frequencies[[0]].toarray()[0].astype(np.float32)
    text_weights, heading_weights, context_weights = query * background.rarity
    lengths = code.text.sum(axis=1)
    damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * lengths / max(lengths.mean(), 1))
    counts = code.text.data
    saturated = with_values(code.text, counts / (counts + np.repeat(damping, np.diff(code.text.indptr))))
    return (
        saturated @ text_weights
        + HEADING_WEIGHT * (code.heading.sign() @ heading_weights)
        + CONTEXT_WEIGHT * (code.context.sign() @ context_weights)
    )
