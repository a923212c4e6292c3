"""What `auto` adds from the loaded codes: statutes that no case cites, and a second opinion on those that some do."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from lexweave.ml.archive import State
from lexweave.ml.metrics.multilabel import best_threshold
from lexweave.ml.monitor import Monitor, Stage
from lexweave.ml.predictors.auto.from_cases import CaseModel, HeldOut
from lexweave.ml.predictors.auto.law_evidence import Candidates, LawEvidence
from lexweave.ml.predictors.auto.law_judge import LawJudge
from lexweave.ml.predictors.auto.law_rows import NONE
from lexweave.ml.predictors.auto.law_terms import TermRecall
from lexweave.ml.predictors.base import Example
from lexweave.ml.predictors.law import LawWanted, LoadedLaw

# However many cases there are, the law is searched for no more than these.
MAX_HELD_OUT = 1000
# They are left out of the counts in so many groups. Were each left out alone, a count that is one short would give its
# statutes away, and the judge would learn that.
GROUPS = 20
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


class _Trial(NamedTuple):
    candidates: Candidates
    right: np.ndarray
    group: int


@dataclass
class LawModel:
    wanted: LawWanted
    # How many cases cite each of the wanted labels.
    citations: np.ndarray
    judge: LawJudge = field(default_factory=LawJudge)
    term_recall: TermRecall = field(default_factory=TermRecall)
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
        sample = np.random.default_rng(model.seed).permutation(len(held_out.cases))[:MAX_HELD_OUT]
        asked = [cases[position] for position in held_out.cases[sample]]
        said = HeldOut(*(part[sample] for part in held_out))
        truths = [model.statutes.encode(case.statutes) for case in asked]
        trials = self._try_out(LawEvidence(law), [case.fact for case in asked], truths, said, Stage(monitor, 0, 0.7))
        if trials:
            self._learn_judge(trials, sum(map(len, truths)), model, Stage(monitor, 0.7, 1))
        return self

    def opinion(self, evidence: LawEvidence, fact: str, by_cases: np.ndarray) -> Opinion:
        search = evidence.search(fact)
        found = evidence.candidates(search, by_cases, self.citations, self.term_recall)
        if not len(found.rows):
            return Opinion({}, {}, False)
        scores = _mixed(self.judge.probabilities(found.features), found.by_cases, found.columns, self.share)
        is_seen = found.columns != NONE
        return Opinion(
            dict(zip(found.columns[is_seen].tolist(), scores[is_seen].tolist(), strict=True)),
            dict(zip(evidence.rows.keys[found.rows[~is_seen]].tolist(), scores[~is_seen].tolist(), strict=True)),
            search.ranking.fits_well,
        )

    def state(self) -> State:
        return {
            **vars(self),
            "wanted": self.wanted._asdict(),
            "judge": self.judge.state(),
            "term_recall": vars(self.term_recall),
        }

    @classmethod
    def restore(cls, state: State) -> Self:
        parts = {"wanted": LawWanted, "judge": LawJudge, "term_recall": TermRecall}
        return cls(**state | {name: part(**state[name]) for name, part in parts.items()})

    def _try_out(
        self,
        evidence: LawEvidence,
        facts: Sequence[str],
        truths: Sequence[list[int]],
        said: HeldOut,
        monitor: Monitor,
    ) -> list[_Trial]:
        """Asks each case as a stranger would be, and learns `term_recall`. One without candidates gives no trial."""
        message, searches = f"Searching the law for {len(facts):,} held-out cases", []
        for done, fact in enumerate(facts):
            monitor.progress(0.3 * done / len(facts), message)
            searches.append(evidence.search(fact))
        uses = [evidence.term_use(search, truth) for search, truth in zip(searches, truths, strict=True)]
        self.term_recall = TermRecall.learn([use for use in uses if use])
        trials = []
        for group in range(min(GROUPS, len(facts))):
            monitor.progress(0.3 + 0.7 * group / GROUPS, message)
            members, others = range(group, len(facts), GROUPS), self.citations.copy()
            # The group's citations do not count, so a statute that only it cites is new.
            for case in members:
                others[truths[case]] -= 1
            recall = TermRecall.learn([use for case, use in enumerate(uses) if use and case not in members])
            for case in members:
                by_cases = np.zeros(len(others))
                by_cases[said.columns[case]] = said.probabilities[case]
                found = evidence.candidates(searches[case], by_cases * (others > 0), others, recall)
                is_new = np.isin(found.rows, evidence.cited_rows[truths[case]]) & (found.columns == NONE)
                if len(found.rows):
                    trials.append(_Trial(found, is_new | np.isin(found.columns, truths[case]), group))
        return trials

    def _learn_judge(self, trials: Sequence[_Trial], all_cited: int, model: CaseModel, monitor: Monitor) -> None:
        count, candidates = len(trials), [trial.candidates for trial in trials]
        right, groups = np.concatenate([trial.right for trial in trials]), np.array([trial.group for trial in trials])
        cases = np.arange(count).repeat([len(found.rows) for found in candidates])
        features = np.concatenate([found.features for found in candidates])
        columns = np.concatenate([found.columns for found in candidates])
        by_cases = np.concatenate([found.by_cases for found in candidates])
        self.judge, by_judge = LawJudge.learn(features, right, cases, groups[cases], model.seed, monitor)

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
