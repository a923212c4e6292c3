"""A survey's questions: how they depend on each other, and what an edit or a file does to them."""

from lexweave.surveys.questions.changing import (
    MAX_QUESTIONS,
    add_question,
    change_question,
    delete_question,
    question_revision,
    question_shown,
    retire_question,
)
from lexweave.surveys.questions.importing import check_questions, import_questions

__all__ = [
    "MAX_QUESTIONS",
    "add_question",
    "change_question",
    "check_questions",
    "delete_question",
    "import_questions",
    "question_revision",
    "question_shown",
    "retire_question",
]
