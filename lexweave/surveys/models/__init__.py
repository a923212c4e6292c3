from lexweave.surveys.models.cells import REVIEWERS_ACTIONS, Action, Cause, Cell, Chooser, Decision, Support
from lexweave.surveys.models.codings import Assignment, Basis, Coding, CodingPlan, CodingSupport, Reconciliation
from lexweave.surveys.models.drafts import Draft
from lexweave.surveys.models.questions import Question
from lexweave.surveys.models.server import AnswerServer
from lexweave.surveys.models.surveys import Survey
from lexweave.surveys.models.workbooks import WorkbookLayout

__all__ = [
    "REVIEWERS_ACTIONS",
    "Action",
    "AnswerServer",
    "Assignment",
    "Basis",
    "Cause",
    "Cell",
    "Chooser",
    "Coding",
    "CodingPlan",
    "CodingSupport",
    "Decision",
    "Draft",
    "Question",
    "Reconciliation",
    "Support",
    "Survey",
    "WorkbookLayout",
]
