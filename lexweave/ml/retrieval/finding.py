"""The provisions that answer a question, a description or a page of facts."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lexweave.errors import InvalidInput
from lexweave.ml.retrieval.close_reading import DEPTH, read_closely
from lexweave.ml.retrieval.documents import Document, Match, Read
from lexweave.ml.retrieval.excerpts import deciding_passage
from lexweave.ml.retrieval.index import CodeIndex
from lexweave.ml.retrieval.issues import issue_spans
from lexweave.ml.retrieval.ranking import Ranking, ranked
from lexweave.ml.retrieval.shortlist import Scope
from lexweave.ml.text.passages import Span

__all__ = ["LONGEST_QUERY", "Finding", "Issue", "Match", "find", "similar"]

# In characters.
LONGEST_QUERY = 20_000
MOST_PER_ISSUE = 10
# When the lists of long facts are fused, that of an issue which nothing fits has this weight.
POOR_ISSUE = 0.3


@dataclass(frozen=True)
class Issue:
    span: Span
    matches: list[Match]
    fits_well: bool


@dataclass(frozen=True)
class Finding:
    matches: list[Match]
    # Empty unless the query was split.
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
    """`among` has the keys that may be found. `deeply` adds the cross-encoder, which takes most of the time."""
    if len(query) > LONGEST_QUERY:
        raise InvalidInput(f"A query can have at most {LONGEST_QUERY:,} characters.")
    scope = _scope(indexes, among)
    whole = ranked(query, scope, limit)
    if spans := issue_spans(query):
        return _by_issue(whole, {span: ranked(query[slice(*span)], scope, limit) for span in spans}, read, limit)
    documents = read(whole.keys[: max(limit, DEPTH)])
    matches = _matches(read_closely(whole, documents) if deeply else whole, documents, limit)
    return Finding(matches, [], bool(matches) and whole.fits_well, whole.encoder is not None)


def similar(document: Document, index: CodeIndex, read: Read, limit: int = 10) -> list[Match]:
    """The provisions of `index` that are most like one of any code, which is itself left out."""
    scope = Scope([index], [index.keys != document.key])
    ranking = ranked(f"{document.heading}\n{document.text}"[:LONGEST_QUERY], scope, limit)
    return _matches(ranking, read(ranking.keys[:limit]), limit)


def _scope(indexes: Sequence[CodeIndex], among: Collection[int] | np.ndarray | None) -> Scope:
    if among is None:
        return Scope(indexes)
    keys = among if isinstance(among, np.ndarray) else np.fromiter(among, np.int64)
    return Scope(indexes, [np.isin(index.keys, keys) for index in indexes])


def _by_issue(whole: Ranking, parts: Mapping[Span, Ranking], read: Read, limit: int) -> Finding:
    """The overall list fuses those of the issues and of the whole by reciprocal rank, so each issue is in it."""
    weighted = [(1.0, whole), *((1.0 if part.fits_well else POOR_ISSUE, part) for part in parts.values())]
    fused: dict[int, float] = defaultdict(float)
    # A provision's passage is chosen for the words that ranked it highest.
    strongest: dict[int, tuple[float, Ranking]] = {}
    for weight, ranking in weighted:
        for rank, key in enumerate(ranking.keys, 1):
            fused[key] += weight / rank / len(weighted)
            if key not in strongest or weight / rank >= strongest[key][0]:
                strongest[key] = (weight / rank, ranking)
    best = sorted(fused, key=fused.__getitem__, reverse=True)[:limit]
    per_issue = min(limit, MOST_PER_ISSUE)
    documents = read(list({*best, *(key for part in parts.values() for key in part.keys[:per_issue])}))
    matches = [_match(strongest[key][1], documents[key], fused[key]) for key in best if key in documents]
    issues = []
    for span, part in parts.items():
        found = _matches(part, documents, per_issue)
        issues.append(Issue(span, found, bool(found) and part.fits_well))
    return Finding(matches, issues, any(issue.fits_well for issue in issues), whole.encoder is not None)


def _matches(ranking: Ranking, documents: Mapping[int, Document], limit: int) -> list[Match]:
    scored = zip(ranking.keys[:limit], ranking.scores.tolist(), strict=False)
    return [_match(ranking, documents[key], score) for key, score in scored if key in documents]


def _match(ranking: Ranking, document: Document, score: float) -> Match:
    return Match(document.key, score, deciding_passage(ranking.query, document, ranking.encoder))
