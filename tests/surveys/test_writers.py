"""Imports and races. Those with threads need PostgreSQL, since SQLite's test database takes one connection."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from threading import Barrier

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.test.utils import CaptureQueriesContext

from lexweave.accounts.users import user_for_import
from lexweave.errors import Conflict, InvalidInput
from lexweave.formats.surveys import checked_question, read_answers
from lexweave.jobs import batches
from lexweave.ml.monitor import Monitor
from lexweave.statutes.importing import import_code
from lexweave.statutes.models import Jurisdiction, Provision
from lexweave.statutes.selection import Selection
from lexweave.surveys.citing import Cited
from lexweave.surveys.deciding import decide
from lexweave.surveys.editing import save_survey
from lexweave.surveys.history import settled
from lexweave.surveys.importing import import_answers
from lexweave.surveys.models import Cell, Decision, Survey
from lexweave.surveys.questions import change_question, import_questions
from tests.samples import node, source

JURISDICTIONS = [f"j{number}" for number in range(6)]


def law(text="The fee is due."):
    return source([node("1", None, text, jurisdiction) for jurisdiction in JURISDICTIONS])


def new_survey(questions):
    import_code([law()])
    survey = save_survey(Survey(name="fees"), Selection.of(Jurisdiction.objects.all(), []))
    import_questions(survey, [checked_question(f"q{n}", "Is a fee due?", "yes-no", []) for n in range(questions)])
    return survey


def answers(questions, answer="Yes", user="kim"):
    rows = [
        {"question": f"q{n}", "jurisdiction": jurisdiction, "answer": [answer], "evidence": ["1"], "user": user}
        for n in range(questions)
        for jurisdiction in JURISDICTIONS
    ]
    return read_answers(source(rows))


def confirm(cell, user, answer):
    return decide(cell, user, "confirmed", [answer], [Cited(Provision.objects.get(jurisdiction=cell.jurisdiction_id))])


def at_once(*acts):
    barrier = Barrier(len(acts))

    def run(act):
        try:
            barrier.wait()
            return act()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(acts)) as threads:
        return list(threads.map(run, acts))


def test_an_import_makes_no_query_for_a_row(db, monkeypatch):
    monkeypatch.setattr(batches, "FIRST_BATCH", 100)
    survey = new_survey(10)
    user_for_import("kim")
    rows = answers(10)
    queries = []
    for part in (rows[:6], rows[6:]):
        with CaptureQueriesContext(connection) as captured:
            assert import_answers(survey, part).added == len(part)
        queries.append(len(captured))
    assert queries[0] == queries[1]


def test_an_import_leaves_alone_what_is_decided_after_its_check(db):
    survey = new_survey(1)
    lines = []

    class Interrupted(Monitor):
        log = lines.append

        def progress(self, fraction, message):
            if not Decision.objects.exists():
                confirm(Cell.objects.get(jurisdiction__key="j2"), user_for_import("ana"), "No")

    counts = import_answers(survey, answers(1), replace=True, monitor=Interrupted())
    assert (counts.added, counts.skipped, Cell.objects.get(jurisdiction__key="j2").answer) == (5, 1, ["No"])
    assert "q0 in j2 has changed meanwhile" in lines[0]


@pytest.fixture
def threads(transactional_db):
    if connection.vendor != "postgresql":
        pytest.skip("needs PostgreSQL")


def test_two_files_with_rows_in_opposite_order_do_not_deadlock(threads):
    survey = new_survey(40)
    for round in range(3):
        first, second = answers(40, "Yes", f"kim {round}"), answers(40, "No", f"lee {round}")[::-1]
        first, second = ([replace(row, note=row.user) for row in rows] for rows in (first, second))
        before = Decision.objects.count()
        results = at_once(*(lambda rows=rows: import_answers(survey, rows, replace=True) for rows in (first, second)))
        written = sum(counts.added + counts.changed for counts in results)
        assert written == Decision.objects.count() - before >= 240
        assert written + sum(counts.skipped for counts in results) == 480


def test_decisions_that_race_with_edits_and_amendments_never_stand_for_what_was_not_seen(threads):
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
            assert not cell.decision.supports.get().is_outdated
            assert cell.latest == cell.decisions.first()


def test_the_migration_numbers_options_and_claims_no_quotation(transactional_db):
    survey = new_survey(1)
    import_answers(survey, answers(1))
    import_code([source([node("1", None, "No fee is due.", "j0")])])
    change_question(survey.questions.get(), checked_question("q0", "Is it due?", "yes-no", []), None)
    for target in ([("surveys", "0001_initial")], MigrationExecutor(connection).loader.graph.leaf_nodes()):
        MigrationExecutor(connection).migrate(target)
    assert survey.questions.get().options_by_id == {1: "Yes", 2: "No"}
    cells = Cell.objects.order_by("jurisdiction__key")
    assert [cell.latest.cause for cell in cells[:2]] == ["amendment", "edit"]
    assert cells[1].decisions.last().supports.get().quoted_by == "unknown"
