"""How alike two provisions are, from 0 to 1: the TF-IDF cosine of their words, mixed with that of their meaning."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from lexweave.ml.retrieval.documents import Document
from lexweave.ml.retrieval.index import CodeIndex, term_counts

# The mean of a few vectors is mostly those vectors, so it is taken as if this many more were zero.
MEAN_SHRINKAGE = 5
# Numbers say where a provision stands, and two codes may share them by chance.
_NUMBER = re.compile(r"第[零〇一二三四五六七八九十百千]+[编章节条款项]|\d[\dA-Za-z]*")


class _Statistics(NamedTuple):
    # Of each term, and the length of each row once its terms are weighted by that.
    rarity: np.ndarray
    lengths: np.ndarray
    # The mean of the vectors, and the distance of each from it.
    centre: np.ndarray
    distances: np.ndarray


# They last as long as their index is warm.
_statistics: WeakKeyDictionary[CodeIndex, _Statistics] = WeakKeyDictionary()


def likeness_to_code(
    documents: Mapping[int, Document], source: CodeIndex, target: CodeIndex, meaning: float
) -> np.ndarray:
    """Of some documents, by their rows in `source`, to every row of `target`. `meaning` is its share of the mix."""
    statistics = _statistics_of(target)
    rarity = statistics.rarity
    asked = _weighted(_counted([f"{each.heading}\n{each.text}" for each in documents.values()]), rarity)
    columns = np.unique(asked.indices)
    products = _weighted(target.counts[:, columns], rarity[columns]) @ asked[:, columns].T
    words = products.toarray().T / statistics.lengths / _lengths(asked)[:, None]
    if not meaning or source.vectors is None or target.vectors is None:
        return words
    cosines = _centred_cosines(source.vectors[list(documents)], target.vectors, statistics)
    return (1 - meaning) * words + meaning * cosines.clip(0)


def likeness_to_first(texts: Sequence[str], index: CodeIndex) -> np.ndarray:
    """Of each text but the first. It goes by words, so that no answer waits for an encoder to load."""
    weighted = _weighted(_counted(texts), _statistics_of(index).rarity)
    lengths = _lengths(weighted)
    return weighted[1:].multiply(weighted[[0] * (len(texts) - 1)]).sum(axis=1) / lengths[1:] / lengths[0]


def _centred_cosines(asked: np.ndarray, vectors: np.ndarray, statistics: _Statistics) -> np.ndarray:
    """Without what the whole code has in common. Its vectors are a mapped file, so no centred copy is kept."""
    asked = asked - statistics.centre
    products = asked @ vectors.T - (asked @ statistics.centre)[:, None]
    return products / statistics.distances / np.linalg.norm(asked, axis=1, keepdims=True).clip(1e-6)


def _statistics_of(index: CodeIndex) -> _Statistics:
    if index not in _statistics:
        frequency = np.bincount(index.counts.indices, minlength=index.counts.shape[1])
        rarity = np.log((len(index.keys) + 2) / (frequency + 1)).astype(np.float16)
        vectors = np.zeros((len(index.keys), 0), np.float32) if index.vectors is None else index.vectors
        centre = vectors.sum(axis=0, dtype=np.float32) / np.float32(len(vectors) + MEAN_SHRINKAGE)
        distances = np.linalg.norm(vectors - centre, axis=1).clip(1e-6)
        _statistics[index] = _Statistics(rarity, _lengths(_weighted(index.counts, rarity)), centre, distances)
    return _statistics[index]


def _counted(texts: Sequence[str]) -> sparse.csr_array:
    return term_counts([_NUMBER.sub(" ", text) for text in texts])


def _weighted(counts: sparse.csr_array, rarity: np.ndarray) -> sparse.csr_array:
    values = (1 + np.log(counts.data.astype(np.float32))) * rarity[counts.indices]
    return sparse.csr_array((values, counts.indices, counts.indptr), counts.shape)


def _lengths(rows: sparse.csr_array) -> np.ndarray:
    return np.sqrt(rows.power(2).sum(axis=1)).clip(1e-6)
