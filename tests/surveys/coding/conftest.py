import pytest

from lexweave.accounts.users import user_for_import
from lexweave.formats.surveys import read_answers, read_questions
from lexweave.statutes.importing import import_code
from lexweave.statutes.models import Jurisdiction
from lexweave.statutes.selection import Part, Selection
from lexweave.surveys.cells.citing import cited_by_id
from lexweave.surveys.coding.assignments import deal_jurisdictions
from lexweave.surveys.coding.codings import codings_of, save_coding
from lexweave.surveys.coding.importing import import_codings
from lexweave.surveys.coding.stretches import stretches_of
from lexweave.surveys.coding.work import Work
from lexweave.surveys.editing import save_survey
from lexweave.surveys.models import Survey
from lexweave.surveys.questions import import_questions
from tests.samples import node, source
from tests.surveys.conftest import GROUNDS, cell

PLACES = ["east", "north", "south", "west"]
QUESTIONS = [
    {"id": "fee", "question": "Is a fee due?", "kind": "yes-no"},
    {"id": "amount", "question": "How much?", "kind": "number", "parent": "fee", "applies_after": ["Yes"]},
    GROUNDS,
]


def law_of(jurisdiction, fee="A fee of 10 is due."):
    return [node("1", None, fee, jurisdiction), node("2", None, "Cruelty is a ground.", jurisdiction)]


def new_study():
    import_code([source([row for jurisdiction in PLACES for row in law_of(jurisdiction)])], effective="2020-01-01")
    survey = save_survey(
        Survey(name="fees"), Selection([Part(jurisdiction) for jurisdiction in Jurisdiction.objects.all()])
    )
    import_questions(survey, read_questions(source(QUESTIONS)))
    return survey


@pytest.fixture
def study(db):
    return new_study()


@pytest.fixture
def pair(study):
    """Kim and Lee both code everything."""
    coders = [user_for_import("kim"), user_for_import("lee")]
    deal_jurisdictions(study, coders, 100)
    return coders


def code(user, *answer, question="fee", place="east", cites="1", **fields):
    target = cell(question, place)
    evidence = cited_by_id(target, [cites], cited_by=["reviewer"]) if answer else []
    return save_coding(target, user, "confirmed" if answer else "silent", answer, evidence, **fields)


def coded(user, question="fee", place="east"):
    target = cell(question, place)
    return codings_of(user, [target])[target.pk]


def row(user, *answer, question="fee", place="east", **fields):
    return {"question": question, "jurisdiction": place, "answer": answer, "user": user, **fields}


def load(study, *rows, **options):
    return import_codings(study, read_answers(source(list(rows)), by_user=True), **options)


def states(study):
    return [stretch.state for stretch in stretches_of(Work(study))]


def amend(effective="2023-07-01"):
    import_code([source(law_of("east", "No fee is due."))], effective=effective)
