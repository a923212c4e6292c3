"""The measures of Feng et al. §4.2, with macro-F1 and charge accuracy."""

from collections import Counter
from collections.abc import Collection, Sequence
from statistics import fmean

import numpy as np

LabelSets = Sequence[Collection[str]]


def statute_scores(gold: LabelSets, predicted: LabelSets) -> dict[str, float]:
    """Gold statutes that a model never saw count as misses.

    A case that cites nothing has no recall, so the per-case means leave it out. A statute that is named for it still
    costs micro-F1, and macro-F1 if another case cites that statute.
    """
    pairs = [(set(wanted), set(said)) for wanted, said in zip(gold, predicted, strict=True)]
    hits = Counter(label for wanted, said in pairs for label in wanted & said)
    cited = Counter(label for wanted, _ in pairs for label in wanted)
    chosen = Counter(label for _, said in pairs for label in said)
    citing = [(wanted, said) for wanted, said in pairs if wanted]
    precision_case = fmean([len(wanted & said) / max(len(said), 1) for wanted, said in citing] or [0])
    recall_case = fmean([len(wanted & said) / len(wanted) for wanted, said in citing] or [0])
    precision_micro = hits.total() / max(chosen.total(), 1)
    recall_micro = hits.total() / max(cited.total(), 1)
    return {
        "precision_case": precision_case,
        "recall_case": recall_case,
        # The harmonic mean of the two means, as in the paper; not the mean of each case's F1.
        "f1_case": harmonic_mean(precision_case, recall_case),
        "precision_micro": precision_micro,
        "recall_micro": recall_micro,
        "f1_micro": harmonic_mean(precision_micro, recall_micro),
        "f1_macro": fmean([2 * hits[label] / (count + chosen[label]) for label, count in cited.items()] or [0]),
    }


def charge_accuracy(gold: LabelSets, ranked: Sequence[Sequence[str]]) -> float | None:
    """Among cases that have a charge: is the first predicted one of them?"""
    right = [bool(said) and said[0] in wanted for wanted, said in zip(gold, ranked, strict=True) if wanted]
    return fmean(right) if right else None


def best_threshold(scores: np.ndarray, cited: np.ndarray, all_cited: int) -> float:
    """The cut that gives the best micro-F1. Of the cuts within noise of the best, the middle one."""
    if not all_cited or not scores.size:
        # Every cut gives an F1 of 0, and the middle one would name half of all statutes.
        return 0.5
    order = np.argsort(-scores, axis=None)
    f1 = 2 * np.cumsum(cited.ravel()[order]) / (np.arange(1, len(order) + 1) + all_cited)
    return float(np.median(scores.ravel()[order][f1 >= f1.max() - 0.002]))


def harmonic_mean(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0
