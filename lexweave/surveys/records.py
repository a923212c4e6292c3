"""How often reviewers agreed with each method's proposals, and which methods are no longer shown."""

from collections import defaultdict
from typing import NamedTuple

from lexweave.surveys.models import Action, Cell, Survey

# A method is no longer shown once reviewers have agreed with less of it, on a question or in the whole survey.
LEAST_AGREED, CHECKS_OF_QUESTION, CHECKS_OF_SURVEY = 0.7, 5, 10


class Record(NamedTuple):
    checked: int
    agreed: int

    def fails(self, least_checks: int) -> bool:
        return self.checked >= least_checks and self.agreed < LEAST_AGREED * self.checked


Records = dict[tuple[str, int | None], Record]


def records_of(survey: Survey) -> Records:
    """How reviewers judged each method, by question and, under None, in all."""
    verdicts = defaultdict(list)
    answered = [Action.CONFIRMED, Action.SILENT, Action.MAPPED]
    standing = Cell.objects.filter(question__survey=survey, latest__action__in=answered).exclude(latest__proposed={})
    for question, answer, proposed in standing.values_list("question", "latest__answer", "latest__proposed"):
        for method, proposal in proposed.items():
            for key in (question, None):
                verdicts[method, key].append(set(proposal) == set(answer))
    return {key: Record(len(agreed), sum(agreed)) for key, agreed in verdicts.items()}


def is_withheld(records: Records, method: str, question: int | None = None) -> bool:
    overall, of_question = (records.get((method, key), Record(0, 0)) for key in (None, question or 0))
    return overall.fails(CHECKS_OF_SURVEY) or of_question.fails(CHECKS_OF_QUESTION)
