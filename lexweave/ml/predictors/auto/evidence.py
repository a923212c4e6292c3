"""What decided cases say about each likely label of new facts: the inputs of the judge."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from lexweave.ml.predictors.auto.ridge import INTERCEPT

CANDIDATES = 25
NEIGHBOURS = 30
# How much the match between the facts and a label's own words counts when candidates are picked.
MATCH_BONUS = 0.15
YEARS_OF_INFLUENCE = 2
_YEAR = re.compile(r"(?<!\d)(?:19\d|20[0-4])\d(?!\d)")


def latest_years(facts: Sequence[str]) -> np.ndarray:
    """Which law applied depends on when things happened. 0 where the facts give no year."""
    return np.array([max(map(int, _YEAR.findall(fact)), default=0) for fact in facts], np.int32)


class Queries(NamedTuple):
    similarities: np.ndarray  # queries × decided cases
    years: np.ndarray
    # Queries × labels: how much of a label's own words the facts hold.
    matches: np.ndarray


class Candidates(NamedTuple):
    columns: np.ndarray  # queries × candidates
    features: np.ndarray  # queries × candidates × features; the first is the ridge score


@dataclass
class Precedents:
    """The labels of the decided cases: statutes in the first columns, then charges."""

    labels: sparse.csr_array
    # Cases × labels. Where some cases cite nothing, more columns follow: one for whether a case cites anything, and
    # one for each statute that was learnt only from the cases that do.
    coefficients: np.ndarray
    years: np.ndarray
    statutes: int

    def __post_init__(self) -> None:
        self.counts = self.labels.sum(axis=0)
        together = (self.labels.T @ self.labels).tocsr()
        together.setdiag(0)
        # Row i: how often each other label comes with label i.
        self.given = sparse.diags_array(1 / (self.counts + 1)) @ together
        self.known_years, year_of_case = np.unique(self.years, return_inverse=True)
        in_year = sparse.csr_array((np.ones(len(self.years), np.float32), (year_of_case, np.arange(len(self.years)))))
        self.cases_by_year, self.labels_by_year = in_year.sum(axis=1), (in_year @ self.labels).toarray()

    def candidates(self, queries: Queries) -> tuple[Candidates, Candidates]:
        """For statutes and for charges."""
        scores = (queries.similarities + np.float32(INTERCEPT)) @ self.coefficients
        ridge, cites_any, if_cited = np.hsplit(scores, [self.labels.shape[1], self.labels.shape[1] + 1])
        statutes, charges = slice(0, self.statutes), slice(self.statutes, None)
        by_label = [
            ridge,
            queries.matches,
            *self._neighbour_votes(queries),
            *(self._implied_by(ridge, group) for group in (statutes, charges)),
            self._lift_in_year(queries.years),
            np.broadcast_to(np.log1p(self.counts), ridge.shape),
        ]
        closest = queries.similarities.max(axis=1)
        for_statutes = _shortlist(by_label, statutes, closest)
        if cites_any.size:
            for_statutes = _with_doubt(for_statutes, cites_any, if_cited)
        return for_statutes, _shortlist(by_label, charges, closest)

    def _neighbour_votes(self, queries: Queries) -> list[np.ndarray]:
        """The nearest cases vote three times: broadly, with the very nearest dominating, and by nearness in time."""
        count = min(NEIGHBOURS, queries.similarities.shape[1])
        nearest = np.argpartition(-queries.similarities, count - 1, axis=1)[:, :count]
        closeness = np.take_along_axis(queries.similarities, nearest, axis=1) + 1e-6
        relative = closeness / closeness.max(axis=1, keepdims=True)
        in_time = _nearness(queries.years[:, None], self.years[nearest]) + 0.02
        starts = np.arange(len(nearest) + 1) * count
        votes = []
        for weights in (relative**2, relative**8, relative**2 * in_time):
            shares = (weights / weights.sum(axis=1, keepdims=True)).ravel()
            ballots = sparse.csr_array((shares, nearest.ravel(), starts), shape=queries.similarities.shape)
            votes.append((ballots @ self.labels).toarray())
        best = np.zeros_like(votes[0])
        carried = self.labels[nearest.ravel()].tocoo()
        np.maximum.at(best, (carried.row // count, carried.col), closeness.ravel()[carried.row])
        return [*votes, best, best / closeness.max(axis=1, keepdims=True)]

    def _implied_by(self, ridge: np.ndarray, group: slice) -> np.ndarray:
        """Co-citation: how often a label comes with the likely labels of the group."""
        weights = ridge[:, group].clip(0) ** 2
        return weights / (weights.sum(axis=1, keepdims=True) + 1e-6) @ self.given[group]

    def _lift_in_year(self, years: np.ndarray) -> np.ndarray:
        weights = _nearness(years[:, None], self.known_years)
        expected = (weights @ self.cases_by_year)[:, None] * self.counts / len(self.years)
        return np.log((weights @ self.labels_by_year + 1) / (expected + 1))


def _nearness(years: np.ndarray, others: np.ndarray) -> np.ndarray:
    return np.exp(-abs(years - others) / YEARS_OF_INFLUENCE)


def _shortlist(by_label: list[np.ndarray], group: slice, closest: np.ndarray) -> Candidates:
    ridge, matches = by_label[0][:, group], by_label[1][:, group]
    columns = np.argsort(-(ridge + MATCH_BONUS * matches), axis=1, kind="stable")[:, :CANDIDATES]
    features = [np.take_along_axis(values[:, group], columns, axis=1) for values in by_label]
    top = ridge.max(axis=1, initial=1e-3)[:, None]
    context = [
        features[0] / top,
        features[1] / matches.max(axis=1, initial=1e-3)[:, None],
        np.log1p(np.arange(columns.shape[1])),
        top,
        features[0].clip(0).sum(axis=1, keepdims=True),
        closest[:, None],
    ]
    return Candidates(columns, np.stack(np.broadcast_arrays(*features, *context), axis=-1).astype(np.float32))


def _with_doubt(candidates: Candidates, cites_any: np.ndarray, if_cited: np.ndarray) -> Candidates:
    """Whether any statute applies and which one would are separate questions, so the judge gets both answers."""
    scores = np.take_along_axis(if_cited, candidates.columns, axis=1)
    best = if_cited.max(axis=1, initial=1e-3, keepdims=True)
    added = np.stack(np.broadcast_arrays(cites_any, scores, scores / best), axis=-1)
    return Candidates(candidates.columns, np.concatenate([candidates.features, added], axis=-1, dtype=np.float32))
