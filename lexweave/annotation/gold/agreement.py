"""How far a project's annotators agree."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from lexweave.annotation.gold.results import Finished
from lexweave.annotation.judging.rereading import on_amended_words, on_repealed
from lexweave.annotation.models import Project, Vocabulary
from lexweave.ml.metrics.bootstrap import Intervals, pairwise_intervals
from lexweave.ml.metrics.pairwise import PairwiseResult, scores_of_rows
from lexweave.ml.metrics.reliability import Ratings
from lexweave.ml.metrics.sets import jaccard, masi
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Provision

CONFUSIONS_LISTED = 15


@dataclass(frozen=True)
class Pair:
    """`a`'s tags are the gold and `b`'s the clusters, on the provisions that both finished."""

    a: str
    b: str
    units: int
    scores: PairwiseResult
    intervals: Intervals
    cross_intervals: Intervals

    def as_row(self) -> dict[str, object]:
        return {
            "a": self.a,
            "b": self.b,
            "units": self.units,
            **self.scores.all_pairs.as_row(),
            "intervals": self.intervals,
            "cross_jurisdiction": {**self.scores.cross_jurisdiction.as_row(), "intervals": self.cross_intervals},
        }


class Agreement:
    def __init__(self, project: Project) -> None:
        self.project, self._ratings = project, Ratings(Finished(project).given)

    @cached_property
    def pairs(self) -> list[Pair]:
        ratings, pairs = self._ratings, []
        judged = Provision.objects.values_list("pk", "jurisdiction")
        jurisdiction_of = dict(row for chunk in chunks(ratings.units) for row in judged.filter(pk__in=chunk))
        jurisdictions, nothing = np.array([jurisdiction_of[unit] for unit in ratings.units]), np.zeros((3, 0), int)
        for a, b in combinations(ratings.annotators, 2):
            common, first, second = ratings.pairs.get((a, b), nothing)
            scores = scores_of_rows(ratings.sets[first], ratings.sets[second], jurisdictions[common])
            pairs.append(Pair(a, b, len(common), scores, *pairwise_intervals(scores.partners)))
        return pairs

    @cached_property
    def on_changed_law(self) -> dict[str, int]:
        """How many of the judgments that are compared were made on words that are no longer in force."""
        compared = set(self._ratings.units)
        amended = on_amended_words(self.project).filter(provision__repealed=False)
        kinds = {"judgments_on_amended": amended, "judgments_on_repealed": on_repealed(self.project)}
        return {
            name: sum(pk in compared for pk in judgments.exclude(annotator=None).values_list("provision", flat=True))
            for name, judgments in kinds.items()
        }

    def of_tags(self) -> dict[str, Any]:
        """For a shared codebook, agreement beyond chance. For free vocabularies, which tags match."""
        ratings = self._ratings
        overall = {
            "units": len(ratings.units),
            "annotators": len(ratings.annotators),
            "judgments_with_suggestions": self.project.judgments.given().filter(suggestions_visible=True).count(),
            **self.on_changed_law,
        }
        if self.project.vocabulary == Vocabulary.FREE:
            matches = [
                {"a": a, "b": b, "units": len(common), "tags": ratings.matching_tags(a, b)}
                for (a, b), (common, *_) in ratings.pairs.items()
            ]
            return {**overall, "matches": matches}
        return {
            **overall,
            "alpha_masi": ratings.alpha(masi),
            "alpha_jaccard": ratings.alpha(jaccard),
            "tags": sorted(ratings.per_tag(), key=lambda row: -row["units"]),
            "confusions": ratings.confusions(CONFUSIONS_LISTED),
        }
