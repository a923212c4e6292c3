"""The unread provisions of some codes, the likeliest to be relevant first."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.svm import LinearSVC

from lexweave.errors import InvalidInput
from lexweave.ml.retrieval.documents import Read
from lexweave.ml.retrieval.index import CodeIndex, term_counts

PRESUMED_NEGATIVES = 2000


@dataclass(frozen=True)
class Ranked:
    key: int
    # Between 0 and 1. It orders the provisions, and is not a calibrated probability.
    score: float
    # The likeliest first, and none if the provision is unlikely to be relevant.
    tags: list[str]


def rank(
    pool: Sequence[CodeIndex],
    judged: Mapping[int, Collection[str]],
    definitions: Mapping[str, str],
    indexes: Sequence[CodeIndex],
    read: Read,
    limit: int,
    examples: Sequence[str] = (),
    seed: int = 0,
) -> list[Ranked]:
    """`judged` has the tags of each finished provision, and `indexes` are those of their codes."""
    if not any(len(index.keys) for index in pool):
        return []
    keys = np.concatenate([index.keys for index in [*pool, *indexes]])
    rows = {int(key): row for row, key in enumerate(keys)}
    known = [key for key in judged if key in rows]
    texts = [*(f"{tag}\n{definition}" for tag, definition in definitions.items()), *examples]
    text_tags = [[tag] for tag in definitions] + [[] for _ in examples]
    relevant = [bool(judged[key]) for key in known] + [True] * len(texts)
    if not any(relevant):
        raise InvalidInput("Screening needs a tag, an example or a tagged provision to start from.")
    counts = sparse.vstack([*(index.counts for index in [*pool, *indexes]), term_counts(texts)], format="csr")
    features = TfidfTransformer(sublinear_tf=True).fit_transform(counts)
    taught = [*(rows[key] for key in known), *range(len(keys), len(keys) + len(texts))]
    unread = np.flatnonzero(~np.isin(keys[: sum(len(index.keys) for index in pool)], known))
    if not len(unread):
        return []
    presumed = np.random.default_rng(seed).permutation(unread)[:PRESUMED_NEGATIVES]
    model = LinearSVC(C=0.3, random_state=seed).fit(features[[*taught, *presumed]], relevant + [False] * len(presumed))
    scores = 1 / (1 + np.exp(-2 * model.decision_function(features[unread])))
    best = np.argsort(-scores, kind="stable")[:limit]
    tags = [sorted(judged[key]) for key in known] + text_tags
    nearest = ((features[unread[best]] @ features[taught].T).toarray() * relevant).argmax(axis=1)
    return [
        Ranked(int(keys[unread[row]]), float(scores[row]), tags[neighbour])
        for row, neighbour in zip(best, nearest, strict=True)
    ]
