"""Long facts in parts, so that the weightiest issue does not drown the others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lexweave.ml.predictors.base import Issue, Prediction, Scored
from lexweave.ml.predictors.labels import NEAR_MISSES
from lexweave.ml.retrieval.issues import issue_spans
from lexweave.ml.text.passages import Span

# Quantiles of the length of the training cases.
SHORT, USUAL = 0.1, 0.5
SURE = 0.7


@dataclass(frozen=True)
class Parts:
    # In characters.
    shortest: int
    usual: int

    @classmethod
    def learn(cls, facts: Sequence[str]) -> Self:
        shortest, usual = np.quantile([len(fact) for fact in facts] or [0], [SHORT, USUAL])
        return cls(int(shortest), int(usual))

    def spans(self, fact: str) -> list[Span]:
        """Each is long enough to be a case. Empty if the facts are not split."""
        spans = issue_spans(fact) if len(fact) >= 2 * self.shortest else []
        while len(spans) > 1:
            lengths = [end - start for start, end in spans]
            if min(lengths) >= self.shortest:
                return spans
            short = int(np.argmin(lengths))
            # It joins a neighbour in its own paragraph if it can, and else the shorter one.
            first = min(
                (first for first in (short - 1, short) if 0 <= first < len(spans) - 1),
                key=lambda first: (
                    "\n" in fact[spans[first][1] : spans[first + 1][0]],
                    sum(lengths[first : first + 2]),
                ),
            )
            spans[first : first + 2] = [(spans[first][0], spans[first + 1][1])]
        return []

    def joined(self, fact: str, whole: Prediction, parts: Mapping[Span, Prediction], threshold: float) -> Prediction:
        """The answer for the whole facts, with what each of their issues adds."""
        is_long = len(fact) > 3 * self.usual
        found = {
            span: statutes
            for span, part in parts.items()
            if (statutes := [s for s in part.statutes if s.score >= SURE or (is_long and s.score >= threshold)])
        }
        if len({statutes[0].label for statutes in found.values()}) < 2:
            return whole
        scores = _best_scores([whole.statutes, *found.values()])
        near = _best_scores([whole.near_misses, *(part.statutes + part.near_misses for part in parts.values())])
        near_misses = [scored for scored in _ranked(near) if scored.label not in scores][:NEAR_MISSES]
        unseen = whole.unseen.union(*(part.unseen for part in parts.values()))
        return replace(
            whole,
            statutes=_ranked(scores),
            near_misses=near_misses,
            unseen=unseen & {*scores, *(label for label, _ in near_misses)},
            issues=[Issue(*span, [label for label, _ in statutes]) for span, statutes in found.items()],
            abstains=False,
        )


def _best_scores(lists: Sequence[Sequence[Scored]]) -> dict[str, float]:
    best: dict[str, float] = {}
    for label, score in (scored for each in lists for scored in each):
        best[label] = max(score, best.get(label, 0))
    return best


def _ranked(scores: Mapping[str, float]) -> list[Scored]:
    return [Scored(label, scores[label]) for label in sorted(scores, key=lambda label: -scores[label])]
