"""Imports of answers, and the migration of what a release stored."""

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.test.utils import CaptureQueriesContext

from lexweave.accounts.users import user_for_import
from lexweave.formats.surveys import checked_question, read_answers
from lexweave.jobs import batches
from lexweave.ml.monitor import Monitor
from lexweave.statutes.importing import import_code
from lexweave.statutes.models import Jurisdiction, Provision
from lexweave.statutes.selection import Selection
from lexweave.surveys.cells.citing import Cited
from lexweave.surveys.cells.deciding import decide
from lexweave.surveys.editing import save_survey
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


def test_an_import_makes_no_query_for_a_row(db, monkeypatch):
    monkeypatch.setattr(batches, "FIRST_BATCH", 100)
    survey = new_survey(10)
    user_for_import("kim")
    rows = answers(10)
    queries = []
    # Django splits an insert of more than 999 values on SQLite, which about fifty decisions reach.
    for part in (rows[:6], rows[6:42]):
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
