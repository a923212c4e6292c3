"""A case as a search shows it."""

from typing import Any, NamedTuple

from lexweave.ml.text.passages import Span
from lexweave.prediction.models import Case
from lexweave.statutes.search.query import Query
from lexweave.statutes.search.snippets import Piece, highlighted, snippet

OPENING_LENGTH = 200


class CaseHit(NamedTuple):
    case: Case
    title: list[Piece]
    snippet: list[Piece]
    # Where the snippet lies in the facts, if it has any of the words.
    passage: Span | None

    def as_row(self) -> dict[str, Any]:
        case = self.case
        return {
            "pk": case.pk,
            "dataset": case.dataset.name,
            "id": case.key,
            "name": case.name,
            "court": case.court,
            "date": case.date and case.date.isoformat(),
            "year": case.year,
            "outcome": case.outcome,
            "link": case.link,
            "statutes": case.statutes,
            "snippet": "".join(piece.text for piece in self.snippet),
            "matches": list(dict.fromkeys(piece.text for piece in (*self.title, *self.snippet) if piece.is_hit)),
        }


def hit_of(case: Case, query: Query | None) -> CaseHit:
    if query is None:
        opening = case.fact[:OPENING_LENGTH] + (" …" if len(case.fact) > OPENING_LENGTH else "")
        return CaseHit(case, [Piece(case.title, False)], [Piece(opening, False)], None)
    pieces, passage = snippet(case.fact, query), None
    if hits := [index for index, piece in enumerate(pieces) if piece.is_hit]:
        quoted = "".join(piece.text for piece in pieces).removeprefix("… ").removesuffix(" …")
        marked = "".join(piece.text for piece in pieces[hits[0] : hits[-1] + 1])
        start = case.fact.find(quoted) + quoted.find(marked)
        passage = start, start + len(marked)
    return CaseHit(case, highlighted(case.title, query), pieces, passage)
