"""The provisions that answer a question, a description or a page of facts."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from lexweave.errors import InvalidInput
from lexweave.ml.retrieval.documents import Document, Match, Read
from lexweave.ml.retrieval.index import CodeIndex, term_counts
from lexweave.ml.text.passages import Span, sentence_spans

__all__ = ["LONGEST_QUERY", "Finding", "Issue", "Match", "find", "similar"]

LONGEST_QUERY = 20_000


@dataclass(frozen=True)
class Issue:
    span: Span
    matches: list[Match]
    fits_well: bool


@dataclass(frozen=True)
class Finding:
    matches: list[Match]
    issues: list[Issue]
    fits_well: bool
    uses_meaning: bool


def find(
    query: str,
    indexes: Sequence[CodeIndex],
    read: Read,
    limit: int = 10,
    among: Collection[int] | np.ndarray | None = None,
    deeply: bool = True,
) -> Finding:
    if len(query) > LONGEST_QUERY:
        raise InvalidInput(f"A query can have at most {LONGEST_QUERY:,} characters.")
    columns = term_counts([query]).indices
    scored: list[tuple[float, int]] = []
    for index in indexes:
        lengths = index.counts.sum(axis=1)
        found = index.counts[:, columns].tocoo()
        frequency = np.bincount(found.col, minlength=len(columns))
        rarity = np.log1p((len(lengths) - frequency + 0.5) / (frequency + 0.5))
        damping = 0.3 + 0.9 * lengths[found.row] * len(lengths) / max(lengths.sum(), 1)
        scores = np.bincount(found.row, rarity[found.col] * found.data / (found.data + damping), len(lengths))
        if among is not None:
            scores[~np.isin(index.keys, list(among))] = 0
        scored += [(float(scores[row]), int(index.keys[row])) for row in np.argsort(-scores)[:limit] if scores[row]]
    best = sorted(scored, reverse=True)[:limit]
    documents = read([key for _, key in best])
    matches = [Match(key, score, _passage(documents[key].text, columns)) for score, key in best if key in documents]
    return Finding(matches, [], bool(matches), False)


def similar(document: Document, index: CodeIndex, read: Read, limit: int = 10) -> list[Match]:
    return find(f"{document.heading}\n{document.text}"[:LONGEST_QUERY], [index], read, limit, deeply=False).matches


def _passage(text: str, columns: np.ndarray) -> Span:
    spans = sentence_spans(text) or [(0, 0)]
    shared = (term_counts([text[start:end] for start, end in spans])[:, columns] > 0).sum(axis=1)
    return spans[int(shared.argmax())]
