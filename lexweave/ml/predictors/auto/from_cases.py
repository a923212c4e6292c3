"""What `auto` learns from decided cases: n-gram ridge regression, nearest cases and co-citation, weighed by a judge.

The judge and its threshold are learnt on held-out cases; the evidence is then gathered again from all of them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import safe_sparse_dot

from lexweave.ml.archive import State
from lexweave.ml.metrics.multilabel import harmonic_mean
from lexweave.ml.monitor import Monitor, Stage
from lexweave.ml.predictors.auto.evidence import Candidates, Precedents, Queries, latest_years
from lexweave.ml.predictors.auto.judge import Judge
from lexweave.ml.predictors.auto.ridge import EXACT_CASES, solve_by_descent, solve_exactly
from lexweave.ml.predictors.auto.rounding import pack_coefficients, pack_index, unpack_coefficients, unpack_index
from lexweave.ml.predictors.base import TrainingData
from lexweave.ml.predictors.drivers import Driver, by_word
from lexweave.ml.predictors.labels import LabelSpace
from lexweave.ml.text.ngrams import NgramTfidf, ngrams_of
from lexweave.ml.text.stop_words import STOP_WORDS
from lexweave.ml.text.tokens import UNIT

FOLDS = 10
MAX_HELD_OUT = 4000
QUERY_BATCH = 256
# The micro-F1 on held-out cases that a model may give up in order to say less often that no statute applies.
CAUTION = 0.01


class HeldOut(NamedTuple):
    """What a model that had not seen these cases said of their statutes."""

    # Positions in the train split followed by the valid split.
    cases: np.ndarray
    # Cases × candidates.
    columns: np.ndarray
    probabilities: np.ndarray


class CaseModel:
    # Only a model of many cases has these.
    _packed_index: State | None = None
    _packed_coefficients: State | None = None

    def __init__(self, penalty: float, seed: int) -> None:
        self.penalty = penalty
        self.seed = seed

    @property
    def threshold(self) -> float:
        return self.statute_judge.threshold

    def fit(self, data: TrainingData, monitor: Monitor) -> HeldOut:
        cases = [*data.train, *data.valid]
        facts = [case.fact for case in cases]
        self.may_be_empty = data.has_uncited
        self.tfidf, vectors = NgramTfidf.learn(facts, monitor)
        self.statutes = LabelSpace.learn(case.statutes for case in cases)
        self.charges = LabelSpace.learn(case.charges for case in cases)
        monitor.log(f"{vectors.shape[1]:,} n-grams, {len(self.statutes):,} statutes, {len(self.charges):,} charges.")
        cited = self.statutes.matrix(case.statutes for case in cases)
        charged = self.charges.matrix(case.charges for case in cases)
        label_texts = [*(data.statute_texts.get(name, "") for name in self.statutes.names), *self.charges.names]
        self.label_words = (self.tfidf.transform(label_texts) ** 2).T.tocsr()
        self.index = vectors.T.tocsr()
        learner = _Learner(self, vectors, sparse.hstack([cited, charged], format="csr"), latest_years(facts))

        held, for_statutes, for_charges = zip(*learner.held_out_candidates(Stage(monitor, 0.05, 0.5)), strict=True)
        rows = np.concatenate(held)
        self.statute_judge = self._learn_judge(
            for_statutes, cited[rows], np.arange(len(rows)), Stage(monitor, 0.5, 0.55), "statutes"
        )
        # That a case cites nothing is an answer to learn. That it has no charge is only a gap in its file.
        with_charges = np.flatnonzero(charged[rows].sum(axis=1))
        self.charge_judge = self._learn_judge(
            for_charges, charged[rows], with_charges, Stage(monitor, 0.55, 0.6), "charges"
        )
        self.precedents = learner.precedents(np.arange(len(cases)), Stage(monitor, 0.6, 1))
        if learner.similarities is None:
            del learner, vectors
            self._round_for_file()
        columns, features = (np.concatenate(parts) for parts in zip(*for_statutes, strict=True))
        return HeldOut(rows, columns, self.statute_judge.probabilities(features))

    def probabilities(self, facts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Facts × statutes, and facts × charges."""
        statutes, charges = self.precedents.candidates(self.queries(self.tfidf.transform(facts), latest_years(facts)))
        return (
            _spread(statutes, self.statute_judge, len(self.statutes)),
            _spread(charges, self.charge_judge, len(self.charges)),
        )

    def explain(self, fact: str, labels: Sequence[str]) -> dict[str, list[Driver]]:
        """Each n-gram's part in the ridge score, shared among the characters that it covers."""
        vector, ngrams = self.tfidf.transform([fact]), ngrams_of(fact)
        weights = self.index[vector.indices] @ self.precedents.coefficients[:, self.statutes.encode(labels)]
        known, columns = self.tfidf.columns(ngrams.hashes)
        entries = np.searchsorted(vector.indices, columns)
        units = np.array([unit.span() for unit in UNIT.finditer(fact)], int).reshape(-1, 2)
        starts, ends = units[ngrams.first[known], 0], units[ngrams.last[known], 1]
        shares = np.bincount(entries)[entries] * (ends - starts)
        per_character = (vector.data[:, None] * weights)[entries] / shares[:, None]
        drivers = (by_word(fact, starts, ends, column, STOP_WORDS) for column in per_character.T)
        return dict(zip(labels, drivers, strict=True))

    def queries(self, vectors: sparse.csr_array, years: np.ndarray, similarities: np.ndarray | None = None) -> Queries:
        if similarities is None:
            similarities = safe_sparse_dot(vectors, self.index, dense_output=True)
        matches = safe_sparse_dot(vectors.sign(), self.label_words, dense_output=True)
        return Queries(similarities, years, matches)

    def state(self) -> State:
        return {
            "tfidf": self.tfidf.state(),
            "statutes": self.statutes.names,
            "charges": self.charges.names,
            "may_be_empty": self.may_be_empty,
            "index": self._packed_index or self.index,
            "label_words": self.label_words,
            "precedents": [
                self.precedents.labels,
                self._packed_coefficients or self.precedents.coefficients,
                self.precedents.years,
            ],
            "judges": [self.statute_judge.state(), self.charge_judge.state()],
        }

    def restore(self, state: State) -> Self:
        self.tfidf = NgramTfidf(**state["tfidf"])
        self.index = state["index"]
        self.label_words = state["label_words"]
        self.statutes, self.charges = LabelSpace(state["statutes"]), LabelSpace(state["charges"])
        self.may_be_empty = state.get("may_be_empty", False)
        labels, coefficients, years = state["precedents"]
        if isinstance(self.index, dict):
            self._packed_index, self._packed_coefficients = self.index, coefficients
            self.index, coefficients = unpack_index(self.index, self.tfidf.idf), unpack_coefficients(coefficients)
        self.precedents = Precedents(labels, coefficients, years, len(self.statutes))
        self.statute_judge, self.charge_judge = (Judge(**judge) for judge in state["judges"])
        return self

    def _round_for_file(self) -> None:
        """The model answers from the rounded numbers at once, so that its scores are those of its file."""
        self._packed_index = pack_index(self.index, self.tfidf.idf)
        self.index = unpack_index(self._packed_index, self.tfidf.idf)
        self._packed_coefficients = pack_coefficients(self.precedents.coefficients)
        self.precedents.coefficients = unpack_coefficients(self._packed_coefficients)

    def _learn_judge(
        self, batches: Sequence[Candidates], truth: sparse.csr_array, labelled: np.ndarray, monitor: Monitor, noun: str
    ) -> Judge:
        columns, features = (np.concatenate(parts)[labelled] for parts in zip(*batches, strict=True))
        cited = np.take_along_axis(truth[labelled].toarray(), columns, axis=1)
        judge = Judge.learn(features, cited, truth.nnz, self.seed, monitor)
        if judge.networks and not truth[labelled].sum(axis=1).all():
            judge = replace(judge, threshold=_cautious_threshold(judge.probabilities(features), cited, truth.nnz))
        if judge.networks:
            chosen = judge.probabilities(features) >= judge.threshold
            f1 = harmonic_mean(cited[chosen].mean(), cited[chosen].sum() / truth.nnz)
            if noun == "charges":
                monitor.log(f"On {len(labelled):,} held-out cases, charges reach micro-F1 {f1:.3f}.")
            else:
                monitor.log(f"On {len(labelled):,} held-out cases, statutes reach micro-F1 {f1:.3f}.")
        return judge


class _Learner:
    """Fits the ridge regression on parts of the cases."""

    def __init__(
        self, model: CaseModel, vectors: sparse.csr_array, labels: sparse.csr_array, years: np.ndarray
    ) -> None:
        self.model = model
        self.vectors = vectors
        self.labels = labels
        self.years = years
        small = len(years) <= EXACT_CASES
        self.similarities = safe_sparse_dot(vectors, model.index, dense_output=True) if small else None
        # The last descent's coefficients. A large set has one held-out part, so only the final fit starts from them.
        self._solved: dict[str, np.ndarray] = {}

    def precedents(self, kept: np.ndarray, monitor: Monitor) -> Precedents:
        labels, statutes = self.labels[kept], len(self.model.statutes)
        if self.model.may_be_empty:
            cited = labels[:, :statutes]
            cites_any = cited.sum(axis=1) > 0
            targets = sparse.hstack([labels, sparse.csr_array(cites_any[:, None])], format="csr", dtype=np.float32)
            of_all = self._solve("all", kept, targets, Stage(monitor, 0, 0.6))
            if_cited = np.zeros(cited.shape, np.float32)
            if cites_any.any():
                if_cited[cites_any] = self._solve("cited", kept[cites_any], cited[cites_any], Stage(monitor, 0.6, 1))
            coefficients = np.hstack([of_all, if_cited])
        else:
            coefficients = self._solve("all", kept, labels, monitor)
        return Precedents(labels, coefficients, self.years[kept], statutes)

    def _solve(self, name: str, cases: np.ndarray, targets: sparse.csr_array, monitor: Monitor) -> np.ndarray:
        penalty = self.model.penalty
        if self.similarities is not None:
            monitor.progress(0, f"Fitting {targets.shape[1]:,} labels on {len(cases):,} cases")
            return solve_exactly(self.similarities[cases][:, cases], targets, penalty)
        start_from = self._solved[name][cases] if name in self._solved else None
        coefficients = solve_by_descent(self.vectors[cases], targets, penalty, self.model.seed, monitor, start_from)
        self._solved[name] = np.zeros((len(self.years), targets.shape[1]), np.float32)
        self._solved[name][cases] = coefficients
        return coefficients

    def held_out_candidates(self, monitor: Monitor) -> Iterator[tuple[np.ndarray, Candidates, Candidates]]:
        """Cross-validation on a small data set; on a large one, a single held-out part is plenty."""
        order = np.random.default_rng(self.model.seed).permutation(len(self.years))
        parts = np.array_split(order, min(FOLDS, len(order)))
        if self.similarities is None:
            parts = [order[: min(MAX_HELD_OUT, len(order) // 4)]]
        for done, part in enumerate(parts):
            kept = np.setdiff1d(order, part)
            precedents = self.precedents(kept, Stage(monitor, done / len(parts), (done + 1) / len(parts)))
            for start in range(0, len(part), QUERY_BATCH):
                rows = part[start : start + QUERY_BATCH]
                known = None if self.similarities is None else self.similarities[rows]
                queries = self.model.queries(self.vectors[rows], self.years[rows], known)
                yield rows, *precedents.candidates(queries._replace(similarities=queries.similarities[:, kept]))


def _cautious_threshold(scores: np.ndarray, cited: np.ndarray, all_cited: int) -> float:
    """A wrong "none applies" ends a user's search, while a doubtful statute costs only its reading."""
    order = np.argsort(-scores, axis=None)
    f1 = 2 * np.cumsum(cited.ravel()[order]) / (np.arange(1, len(order) + 1) + all_cited)
    lowest = scores.ravel()[order][f1 >= f1.max() - CAUTION].min()
    # For calibrated scores the best threshold is half the F1. Where the cases are easy, a cut near 0 would pass too.
    return float(max(lowest, f1.max() / 3))


def _spread(candidates: Candidates, judge: Judge, labels: int) -> np.ndarray:
    scores = np.zeros((len(candidates.columns), labels))
    np.put_along_axis(scores, candidates.columns, judge.probabilities(candidates.features), axis=1)
    return scores
