"""Parts of a data set with more and more statutes, as in Feng et al.'s Table 3."""

from collections.abc import Sequence

from lexweave.ml.predictors.base import Example
from lexweave.ml.predictors.labels import LabelSpace


def commonest_statutes(train: Sequence[Example], share: float) -> set[str]:
    """The fewest of the commonest statutes such that this share of the training cases cites no others.

    Cases that cite nothing are in every subset, so the share is of the others.
    """
    statutes = LabelSpace.cited_by(train)
    rarest = sorted(max(statutes.encode(case.statutes)) for case in train if case.statutes)
    return set(statutes.names[: rarest[min(max(int(share * len(rarest)), 1), len(rarest) - 1)] + 1])


def citing_only(cases: Sequence[Example], statutes: set[str]) -> list[Example]:
    return [case for case in cases if statutes.issuperset(case.statutes)]
