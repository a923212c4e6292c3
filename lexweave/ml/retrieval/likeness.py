"""How alike two provisions are, from 0 to 1: the TF-IDF cosine of their words, mixed with that of their meaning."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from lexweave.ml.retrieval.documents import Document
from lexweave.ml.retrieval.index import CodeIndex, term_counts, vectors_like

# Numbers say where a provision stands, and two codes may share them by chance.
_NUMBER = re.compile(r"第[零〇一二三四五六七八九十百千]+[编章节条款项]|\d[\dA-Za-z]*")


class _Statistics(NamedTuple):
    # Of each term, and the length of each row once its terms are weighted by that.
    rarity: np.ndarray
    lengths: np.ndarray


# They last as long as their index is warm.
_statistics: WeakKeyDictionary[CodeIndex, _Statistics] = WeakKeyDictionary()


def likeness_to_code(
    documents: Mapping[int, Document], source: CodeIndex, target: CodeIndex, meaning: float
) -> np.ndarray:
    """Of some documents, by their rows in `source`, to every row of `target`. `meaning` is its share of the mix."""
    rarity, lengths = _statistics_of(target)
    asked = _weighted(_counted([f"{each.heading}\n{each.text}" for each in documents.values()]), rarity)
    columns = np.unique(asked.indices)
    products = _weighted(target.counts[:, columns], rarity[columns]) @ asked[:, columns].T
    words = products.toarray().T / lengths / _lengths(asked)[:, None]
    if not meaning or source.vectors is None or target.vectors is None:
        return words
    cosines = source.vectors[list(documents)].astype(np.float32) @ target.vectors.astype(np.float32, copy=False).T
    return (1 - meaning) * words + meaning * cosines.clip(0)


def likeness_to_first(texts: Sequence[str], index: CodeIndex, meaning: float) -> np.ndarray:
    """Of each text but the first."""
    weighted = _weighted(_counted(texts), _statistics_of(index).rarity)
    lengths = _lengths(weighted)
    words = weighted[1:].multiply(weighted[[0] * (len(texts) - 1)]).sum(axis=1) / lengths[1:] / lengths[0]
    if not meaning or (vectors := vectors_like(index, [_NUMBER.sub(" ", text) for text in texts])) is None:
        return words
    return (1 - meaning) * words + meaning * (vectors[1:].astype(np.float32) @ vectors[0]).clip(0)


def _statistics_of(index: CodeIndex) -> _Statistics:
    if index not in _statistics:
        frequency = np.bincount(index.counts.indices, minlength=index.counts.shape[1])
        rarity = np.log((len(index.keys) + 2) / (frequency + 1)).astype(np.float16)
        _statistics[index] = _Statistics(rarity, _lengths(_weighted(index.counts, rarity)))
    return _statistics[index]


def _counted(texts: Sequence[str]) -> sparse.csr_array:
    return term_counts([_NUMBER.sub(" ", text) for text in texts])


def _weighted(counts: sparse.csr_array, rarity: np.ndarray) -> sparse.csr_array:
    values = (1 + np.log(counts.data.astype(np.float32))) * rarity[counts.indices]
    return sparse.csr_array((values, counts.indices, counts.indptr), counts.shape)


def _lengths(rows: sparse.csr_array) -> np.ndarray:
    return np.sqrt(rows.power(2).sum(axis=1)).clip(1e-6)
