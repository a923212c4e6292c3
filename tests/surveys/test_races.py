"""Writers of one survey in several threads."""

from contextlib import suppress
from dataclasses import replace

from django.db import connection

from lexweave.accounts.users import user_for_import
from lexweave.errors import Conflict, InvalidInput
from lexweave.formats.surveys import checked_question
from lexweave.statutes.importing import import_code
from lexweave.surveys.cells.history import settled
from lexweave.surveys.importing import import_answers
from lexweave.surveys.models import Cell, Decision
from lexweave.surveys.questions import change_question
from tests.races import at_once
from tests.surveys.test_writers import JURISDICTIONS, answers, confirm, law, new_survey

# SQLite has one writer at a time, and its test database in memory refuses a second instead of letting it wait.
__test__ = connection.vendor == "postgresql"


def test_two_files_with_rows_in_opposite_order_do_not_deadlock(transactional_db):
    survey = new_survey(40)
    for round in range(3):
        first, second = answers(40, "Yes", f"kim {round}"), answers(40, "No", f"lee {round}")[::-1]
        first, second = ([replace(row, note=row.user) for row in rows] for rows in (first, second))
        before = Decision.objects.count()
        results = at_once(*(lambda rows=rows: import_answers(survey, rows, replace=True) for rows in (first, second)))
        written = sum(counts.added + counts.changed for counts in results)
        assert written == Decision.objects.count() - before >= 240
        assert written + sum(counts.skipped for counts in results) == 480


def test_decisions_that_race_with_edits_and_amendments_never_stand_for_what_was_not_seen(transactional_db):
    question = new_survey(1).questions.get()
    users = [user_for_import(name) for name in ("ada", *JURISDICTIONS)]

    def review(cell, user, answer):
        with suppress(Conflict, InvalidInput):
            confirm(cell, user, answer)

    for round in range(8):
        row = checked_question("q0", f"Is fee {round} due?", "single", [f"No {round}", f"Yes {round}"])
        yes = max(question.options)
        row = replace(row, mapping={yes: f"Yes {round}"})
        cells = Cell.objects.select_related("question")
        question, *_ = at_once(
            lambda question=question, row=row: change_question(question, row, users[0]),
            lambda round=round: round % 2 and import_code([law(f"The fee is {round}.")]),
            *(
                lambda cell=cell, user=user, yes=yes: review(cell, user, yes)
                for cell, user in zip(cells, users[1:], strict=True)
            ),
        )
        for cell in settled(Cell.objects.all()):
            assert (cell.answer, cell.latest.question) == ([f"Yes {round}"], row.question)
            # A period that an amendment has ended rests on the law of its time.
            if cell.until is None:
                assert not cell.decision.supports.get().is_outdated
                assert cell.latest == cell.decisions.first()
