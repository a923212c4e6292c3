"""What `auto` adds from the loaded codes: statutes that no case cites, and a second opinion on those that some do."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from lexweave.ml.archive import State
from lexweave.ml.metrics.multilabel import best_threshold
from lexweave.ml.monitor import Monitor, Stage
from lexweave.ml.predictors.auto.from_cases import CaseModel, HeldOut
from lexweave.ml.predictors.auto.law_evidence import NONE, Candidates, LawEvidence
from lexweave.ml.predictors.auto.law_judge import LawJudge
from lexweave.ml.predictors.base import Example
from lexweave.ml.predictors.law import LawWanted, LoadedLaw

# However many cases there are, the law is searched for no more than these.
MAX_HELD_OUT = 1000
# With so many cases, the law is not worth searching if less than this share of their citations is of new statutes.
MANY_CASES, FEWEST_NEW = 500, 0.005
# The threshold where nothing is learnt, and as how many cases it counts beside the one that is.
GENERAL_THRESHOLD, GENERAL_CASES = 0.2, 50
# How much the second judge may count for a statute that cases cite, and the micro-F1 that it must gain for that.
LAW_SHARES, LEAST_GAIN = (0.5, 1.0), 0.004
# Fewer cases cannot tell those shares apart, and the second judge then has the say.
FEWEST_TO_CHOOSE = 100


class Opinion(NamedTuple):
    """The probabilities of one text's candidates."""

    by_column: dict[int, float]
    # Of the provisions that no case cites.
    by_key: dict[int, float]
    fits_well: bool


@dataclass
class LawModel:
    wanted: LawWanted
    # How many cases cite each of the wanted labels.
    citations: np.ndarray
    judge: LawJudge = field(default_factory=LawJudge)
    share: float = 1.0
    threshold: float = GENERAL_THRESHOLD

    @classmethod
    def learn(
        cls, law: LoadedLaw, cases: Sequence[Example], model: CaseModel, held_out: HeldOut, monitor: Monitor
    ) -> Self | None:
        """None where the cases cite so few different statutes that the law has nothing to add."""
        if law.wanted.labels != model.statutes.names:
            raise ValueError("The law must have the labels of the cases, in the order of `LabelSpace.learn`.")
        cited = model.statutes.matrix(case.statutes for case in cases)
        self = cls(law.wanted, cited.sum(axis=0))
        # A statute that a single case cites would have been new, had that case come last.
        new = sum(label in law.provisions for label in np.array(law.wanted.labels, object)[self.citations == 1])
        if len(cases) >= MANY_CASES and new < FEWEST_NEW * cited.nnz and not law.wanted.is_chosen:
            monitor.log("The cases hardly ever cite a statute that no other does, so the law is not searched.")
            return None
        evidence = LawEvidence(law)
        sample = np.random.default_rng(model.seed).permutation(len(held_out.cases))[:MAX_HELD_OUT]
        candidates, right, all_cited = [], [], 0
        for done, position in enumerate(sample):
            monitor.progress(0.7 * done / len(sample), f"Searching the law for {len(sample):,} held-out cases")
            case = cases[held_out.cases[position]]
            truth = model.statutes.encode(case.statutes)
            # It is asked as a stranger would be: its citations do not count, and a statute that only it cites is new.
            others, by_cases = self.citations.copy(), np.zeros(len(self.citations))
            others[truth] -= 1
            by_cases[held_out.columns[position]] = held_out.probabilities[position]
            found = evidence.candidates(case.fact, by_cases * (others > 0), others)
            is_new = np.isin(found.rows, evidence.cited_rows[truth]) & (found.columns == NONE)
            candidates.append(found)
            right.append(is_new | np.isin(found.columns, truth))
            all_cited += len(truth)
        if any(map(len, right)):
            self._learn_judge(candidates, np.concatenate(right), all_cited, model, Stage(monitor, 0.7, 1))
        return self

    def opinion(self, evidence: LawEvidence, fact: str, by_cases: np.ndarray) -> Opinion:
        found = evidence.candidates(fact, by_cases, self.citations)
        scores = _mixed(self.judge.probabilities(found.features), found.by_cases, found.columns, self.share)
        is_seen = found.columns != NONE
        return Opinion(
            dict(zip(found.columns[is_seen].tolist(), scores[is_seen].tolist(), strict=True)),
            dict(zip(evidence.keys[found.rows[~is_seen]].tolist(), scores[~is_seen].tolist(), strict=True)),
            found.fits_well,
        )

    def state(self) -> State:
        return {**vars(self), "wanted": self.wanted._asdict(), "judge": self.judge.state()}

    @classmethod
    def restore(cls, state: State) -> Self:
        return cls(**{**state, "wanted": LawWanted(**state["wanted"]), "judge": LawJudge(**state["judge"])})

    def _learn_judge(
        self, candidates: Sequence[Candidates], right: np.ndarray, all_cited: int, model: CaseModel, monitor: Monitor
    ) -> None:
        count = len(candidates)
        cases = np.arange(count).repeat([len(found.rows) for found in candidates])
        features = np.concatenate([found.features for found in candidates])
        columns = np.concatenate([found.columns for found in candidates])
        by_cases = np.concatenate([found.by_cases for found in candidates])
        self.judge, by_judge = LawJudge.learn(features, right, cases, model.seed, monitor)

        def with_best_raised(scores: np.ndarray) -> np.ndarray:
            """Each case's best candidate is named whatever the threshold, unless the answer may be empty."""
            best = np.zeros(count)
            np.maximum.at(best, cases, scores)
            return scores if model.may_be_empty else np.where((scores == best[cases]) & (scores > 0), 1, scores)

        def f1(scores: np.ndarray, threshold: float) -> float:
            named = with_best_raised(scores) >= threshold
            return float(2 * right[named].sum() / max(named.sum() + all_cited, 1))

        self.share, self.threshold = 0.0, model.threshold
        reached = f1(_mixed(by_judge, by_cases, columns, 0), model.threshold)
        to_beat = reached + LEAST_GAIN
        for share in LAW_SHARES:
            scores = _mixed(by_judge, by_cases, columns, share)
            # For calibrated scores the best threshold is half the F1, and so never above a half.
            learnt = min(best_threshold(with_best_raised(scores), right, all_cited), 0.5)
            threshold = (count * learnt + GENERAL_CASES * GENERAL_THRESHOLD) / (count + GENERAL_CASES)
            if count < FEWEST_TO_CHOOSE or f1(scores, threshold) > to_beat:
                self.share, self.threshold = share, threshold
                reached = to_beat = f1(scores, threshold)
        monitor.log(
            f"On {count:,} held-out cases, micro-F1 is {f1(by_cases, model.threshold):.3f} from the cases alone and "
            f"{reached:.3f} with the law, which has {self.share:.0%} of the say on statutes that cases cite."
        )


def _mixed(by_judge: np.ndarray, by_cases: np.ndarray, columns: np.ndarray, share: float) -> np.ndarray:
    return np.where(columns == NONE, by_judge, share * by_judge + (1 - share) * by_cases)
