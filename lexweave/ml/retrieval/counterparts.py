"""A provision's counterparts in another code: a shortlist from its index, and then a reading of only that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from lexweave.ml.retrieval.documents import Document, Read
from lexweave.ml.retrieval.index import CodeIndex
from lexweave.ml.retrieval.likeness import likeness_to_code, likeness_to_first

SHORTLIST = 40
# These are also matched back with the provision's own code.
MOST_MATCHES = 10
# How crowded a provision is, is its mean likeness to this many nearest.
CROWD = 5
# Sections on either side that stand for a provision's surroundings.
NEIGHBOURS = 5


@dataclass(frozen=True)
class Weights:
    # The share of meaning in the likeness of two provisions. The rest is words.
    meaning: float
    # The least score of a counterpart.
    bar: float
    # These three stand beside the likeness of the whole provisions, which counts 1.
    heading: float = 0.08
    context: float = 0.2
    surroundings: float = 0.6
    # A general provision is near everything, and loses this share of its crowdedness.
    crowd: float = 0.4
    # A match that is nearer to some other provision at home must clear the bar by this share of the difference.
    rival: float = 0.55


ON_WORDS = Weights(meaning=0, bar=0.1)
WITH_MEANING = Weights(meaning=0.35, bar=0.12)


class Counterparts(NamedTuple):
    # Keys with scores up to 1, best first.
    matches: list[tuple[int, float]]
    # By how much the first clears the bar.
    margin: float
    uses_meaning: bool

    @property
    def found(self) -> bool:
        return bool(self.matches) and self.margin >= 0


def counterparts_of(
    key: int, home: CodeIndex, other: CodeIndex, read: Read, weights: Weights | None = None
) -> Counterparts:
    """`home` is the index that holds `key`."""
    uses_meaning = home.vectors is not None and other.vectors is not None and home.encoder == other.encoder
    weights = weights or (WITH_MEANING if uses_meaning else ON_WORDS)
    nothing = Counterparts([], 0, uses_meaning)
    if key not in home.keys or not len(other.keys):
        return nothing
    row = int(np.flatnonzero(home.keys == key)[0])
    around = _read_rows(home, range(max(row - NEIGHBOURS, 0), min(row + NEIGHBOURS + 1, len(home.keys))), read)
    if row not in around:
        return nothing
    likeness = _shortlist(row, around, home, other, weights)
    if not (candidates := _read_rows(other, list(likeness), read)):
        return nothing
    scores = _with_headings(around[row], candidates, likeness, other, weights)
    best = {each: candidates[each] for each in sorted(scores, key=lambda each: -scores[each])[:MOST_MATCHES]}

    back = likeness_to_code(best, other, home, weights.meaning)
    crowdedness = np.sort(back, axis=1)[:, -CROWD:].sum(axis=1) / CROWD
    final = np.array([scores[each] for each in best]) - weights.crowd * crowdedness
    order = np.argsort(-final, kind="stable")
    keys = [document.key for document in best.values()]
    matches = [(keys[each], min(float(final[each]), 1)) for each in order if final[each] > 0]
    behind_rival = back[order[0]].max() - back[order[0], row]
    return Counterparts(matches, float(final[order[0]] - weights.rival * behind_rival - weights.bar), uses_meaning)


def _read_rows(index: CodeIndex, rows: Sequence[int], read: Read) -> dict[int, Document]:
    """By row, without the provisions that are gone."""
    keys = {row: int(index.keys[row]) for row in rows}
    documents = read(list(keys.values()))
    return {row: documents[key] for row, key in keys.items() if key in documents}


def _shortlist(
    row: int, around: Mapping[int, Document], home: CodeIndex, other: CodeIndex, weights: Weights
) -> dict[int, float]:
    """The likeliest rows of `other`. The sections around each tell the "Venue" of divorce from that of probate."""
    of_each = likeness_to_code(around, home, other, weights.meaning)
    likeness = of_each[list(around).index(row)]
    surroundings = ndimage.uniform_filter1d(of_each.mean(axis=0), 2 * NEIGHBOURS + 1)
    scores = (likeness + weights.surroundings * surroundings) * (likeness > 0)
    return {int(each): float(scores[each]) for each in np.argsort(-scores, kind="stable")[:SHORTLIST] if scores[each]}


def _with_headings(
    document: Document,
    candidates: Mapping[int, Document],
    likeness: Mapping[int, float],
    other: CodeIndex,
    weights: Weights,
) -> dict[int, float]:
    """A provision loses nothing because its publisher gave it no heading."""
    scores = np.array([likeness[row] for row in candidates])
    counted = np.ones(len(scores))
    documents = [document, *candidates.values()]
    for weight, texts in (
        (weights.heading, [each.heading for each in documents]),
        (weights.context, [each.context for each in documents]),
    ):
        is_present = np.array([bool(texts[0] and text) for text in texts[1:]])
        scores += weight * is_present * likeness_to_first(texts, other)
        counted += weight * is_present / (1 + weights.surroundings)
    return dict(zip(candidates, (scores / counted).tolist(), strict=True))
