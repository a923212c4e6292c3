"""The last stage: a cross-encoder reads the query beside an excerpt of each of the best few provisions."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from lexweave.ml.evidence.models import RERANKER, load_reranker
from lexweave.ml.retrieval.documents import Document
from lexweave.ml.retrieval.excerpts import excerpt
from lexweave.ml.retrieval.loading import attempt
from lexweave.ml.retrieval.ranking import Ranking
from lexweave.ml.text.tokens import is_chinese

DEPTH = 10
# For each unit of the cross-encoder's logit.
WEIGHT = 0.08
# In characters. It was trained on short questions, and a long one would leave the excerpt no room.
LONGEST_QUESTION = 500


def read_closely(ranking: Ranking, documents: Mapping[int, Document]) -> Ranking:
    """Unchanged on words alone, for a long query, and where there is Chinese, which the model does not read."""
    query = ranking.query
    if ranking.encoder is None or query.is_chinese or len(query.text) > LONGEST_QUESTION:
        return ranking
    best = {position: documents[key] for position, key in enumerate(ranking.keys[:DEPTH]) if key in documents}
    if len(best) < 2 or any(is_chinese(document.text) for document in best.values()):
        return ranking
    name = os.environ.get("LEXWEAVE_RERANKER", RERANKER)
    if (reranker := attempt(partial(load_reranker, name), name)) is None:
        return ranking
    question = query.text.encode(errors="replace").decode()
    logits = reranker.logits(question, [excerpt(query, document) for document in best.values()])
    scores = ranking.scores.copy()
    # Nothing loses by being read, so none falls behind those that were not.
    scores[list(best)] += WEIGHT * (logits - logits.min())
    order = (-scores).argsort(kind="stable")
    return replace(ranking, located=[ranking.located[position] for position in order], scores=scores[order])
