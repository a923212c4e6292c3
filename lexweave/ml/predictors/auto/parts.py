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
SHORT, LONG = 0.1, 0.95
# What a part must say of a statute to add it. Half of a single case easily suggests a statute that the whole rules out.
SURE = 0.85
# A part is another matter if it is this likely to have a charge other than that of the whole.
OTHER_CHARGE = 0.7


@dataclass(frozen=True)
class Parts:
    # In characters.
    shortest: int
    # Longer facts are taken for several matters.
    long: int

    @classmethod
    def learn(cls, facts: Sequence[str]) -> Self:
        shortest, long = np.quantile([len(fact) for fact in facts] or [0], [SHORT, LONG])
        return cls(int(shortest), int(long))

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
        bars = {span: self._bar(fact, whole, part, threshold) for span, part in parts.items()}
        found = {
            span: statutes
            for span, part in parts.items()
            if (statutes := [statute for statute in part.statutes if statute.score >= bars[span]])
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

    def _bar(self, fact: str, whole: Prediction, part: Prediction, threshold: float) -> float:
        if part.charges and whole.charges:
            charge = part.charges[0]
            if charge.score >= OTHER_CHARGE and charge.label != whole.charges[0].label:
                return threshold
        return threshold if len(fact) > self.long else SURE


def _best_scores(lists: Sequence[Sequence[Scored]]) -> dict[str, float]:
    best: dict[str, float] = {}
    for label, score in (scored for each in lists for scored in each):
        best[label] = max(score, best.get(label, 0))
    return best


def _ranked(scores: Mapping[str, float]) -> list[Scored]:
    return [Scored(label, scores[label]) for label in sorted(scores, key=lambda label: -scores[label])]
