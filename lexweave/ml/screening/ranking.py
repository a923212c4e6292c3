"""The unread provisions of some codes, the likeliest to be relevant first."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from lexweave.errors import InvalidInput
from lexweave.ml.retrieval.documents import Read
from lexweave.ml.retrieval.index import CodeIndex, vectors_like
from lexweave.ml.screening.features import Background, code_features, stacked, text_features
from lexweave.ml.screening.relevance import best_unread, relevance
from lexweave.ml.screening.tagging import Tagger
from lexweave.ml.screening.training import Code, rows_of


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
    """`judged` has the tags of each finished provision, and none for one that is not relevant.

    `indexes` are those of the judged provisions' codes. A judgment of a provision that is in no index is ignored.
    """
    names = sorted(definitions)
    wordings = [*(f"{name}\n{definitions[name]}" for name in names), *examples]
    # Vectors can be compared only if one encoder made them all.
    has_one_encoder = len({index.encoder for index in [*pool, *indexes]}) == 1
    vectors = vectors_like(pool[0], wordings) if pool and has_one_encoder else None
    codes = _codes(pool, indexes, judged, read, vectors is not None)
    searched = [code for code in codes if code.in_pool]
    if limit <= 0 or all(code.is_judged.all() for code in searched):
        return []
    texts = text_features(wordings, vectors)
    tagged = stacked([code.features[np.flatnonzero(code.is_tagged)] for code in codes])
    if not len(texts) and not len(tagged):
        raise InvalidInput("Screening needs a tag, an example or a tagged provision in force to start from.")

    background = Background.of([code.features for code in codes])
    scores, least_likely = relevance(codes, tagged, texts, background, seed)
    best = best_unread(searched, scores, limit)
    likely = np.sort(best[scores[best] > least_likely])

    lessons = stacked([texts[np.arange(len(names))], tagged])
    lesson_tags: list[Collection[str]] = [[name] for name in names]
    lesson_tags += [judged[key] for code in codes for key in code.keys[code.is_tagged].tolist()]
    tagger = Tagger(background, seed).fit(lessons, lesson_tags, len(names))
    tags = dict(zip(likely, tagger.tags(rows_of(searched, likely)), strict=True))
    keys = np.concatenate([code.keys for code in searched])
    return [Ranked(int(keys[row]), float(expit(scores[row])), tags.get(row, [])) for row in best]


def _codes(
    pool: Sequence[CodeIndex],
    indexes: Sequence[CodeIndex],
    judged: Mapping[int, Collection[str]],
    read: Read,
    with_meaning: bool,
) -> list[Code]:
    """Each code once, and in an order that does not depend on the caller's."""
    codes: list[Code] = []
    judged_keys = list(judged)
    tagged_keys = [key for key, tags in judged.items() if tags]
    for in_pool, group in ((True, pool), (False, indexes)):
        for index in group:
            # One code may come as two objects, even of two editions.
            is_new = len(index.keys) and not any(np.isin(index.keys, code.keys).any() for code in codes)
            is_judged = np.isin(index.keys, judged_keys)
            if is_new and (in_pool or is_judged.any()):
                is_tagged = np.isin(index.keys, tagged_keys)
                codes.append(Code(index.keys, code_features(index, read, with_meaning), is_judged, is_tagged, in_pool))
    return sorted(codes, key=lambda code: code.keys[0])
