"""How often reviewers agreed with each proposer, and which proposers are no longer shown.

A proposer is a method together with its model, so that one model neither answers for another nor hides behind it.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from lexweave.surveys.models import Action, Cell, Question, Survey

# A proposer is no longer shown once reviewers have agreed with less of it, on a question or in the whole survey.
LEAST_AGREED = 0.7
CHECKS_OF_QUESTION = 5
CHECKS_OF_SURVEY = 10
Z_95 = 1.96


class Record(NamedTuple):
    checked: int
    agreed: int

    def fails(self, least_checks: int) -> bool:
        return self.checked >= least_checks and self.agreed < LEAST_AGREED * self.checked

    @property
    def share(self) -> float:
        return self.agreed / self.checked

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, which holds for a handful of checks too."""
        total = self.checked + Z_95**2
        middle = (self.agreed + Z_95**2 / 2) / total
        margin = Z_95 * math.sqrt(self.agreed * (1 - self.share) + Z_95**2 / 4) / total
        return max(0.0, middle - margin), min(1.0, middle + margin)


Records = dict[tuple[str, int | None], Record]


class TrackRecord(NamedTuple):
    method: str
    model: str
    record: Record
    withheld_for: list[Question]


def proposer_of(proposal: Mapping[str, Any]) -> str:
    """The name under which a stored proposal is judged. Those of earlier releases name no model."""
    return f"{proposal['method']}:{model}" if (model := proposal.get("model")) else str(proposal["method"])


def method_and_model(proposer: str) -> tuple[str, str]:
    method, _, model = proposer.partition(":")
    return method, model


def records_of(survey: Survey) -> Records:
    """How reviewers judged each proposer, by question and, under None, in all."""
    verdicts = defaultdict(list)
    answered = [Action.CONFIRMED, Action.SILENT, Action.MAPPED]
    current = Cell.objects.filter(question__survey=survey, latest__action__in=answered).exclude(latest__proposed={})
    # Free text that a reviewer rewords was not wrong.
    judged = current.exclude(question__kind="text")
    for question, answer, proposed in judged.values_list("question", "latest__answer", "latest__proposed"):
        for proposer, proposal in proposed.items():
            for key in (question, None):
                verdicts[proposer, key].append(set(proposal) == set(answer))
    return {key: Record(len(agreed), sum(agreed)) for key, agreed in verdicts.items()}


def is_withheld(records: Records, proposer: str, question: int | None = None) -> bool:
    overall, of_question = (records.get((proposer, key), Record(0, 0)) for key in (None, question or 0))
    return overall.fails(CHECKS_OF_SURVEY) or of_question.fails(CHECKS_OF_QUESTION)


def shown_proposal(records: Records, proposals: Iterable[dict[str, Any]], question: int) -> dict[str, Any] | None:
    return next((each for each in proposals if not is_withheld(records, proposer_of(each), question)), None)


def standings(records: Records, questions: Sequence[Question]) -> list[TrackRecord]:
    return [
        TrackRecord(
            *method_and_model(proposer),
            records[proposer, None],
            [question for question in questions if is_withheld(records, proposer, question.pk)],
        )
        for proposer in sorted(proposer for proposer, question in records if question is None)
    ]
