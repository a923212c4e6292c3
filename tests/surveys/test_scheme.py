from datetime import date

import pytest

from lexweave.accounts.models import User
from lexweave.errors import Conflict, InvalidInput
from lexweave.formats.questions import checked_question, question_table, read_questions
from lexweave.formats.sources import Source
from lexweave.formats.spreadsheets import csv_lines, xlsx_bytes
from lexweave.statutes.importing import import_code
from lexweave.statutes.models import Jurisdiction
from lexweave.statutes.selection import Selection
from lexweave.surveys.cells import deciding
from lexweave.surveys.cells.answers import checked_answer, typed_answer
from lexweave.surveys.cells.grid import Grid
from lexweave.surveys.coding.codings import save_coding
from lexweave.surveys.dates.periods import periods_of
from lexweave.surveys.editing import delete_survey, save_survey
from lexweave.surveys.models import Assignment, Coding, Question, Survey
from lexweave.surveys.questions import add_question, delete_question, import_questions, retire_question
from tests.samples import source
from tests.surveys.conftest import UTAH, cell

MINORS = {"id": "minors", "question": "May minors marry?", "kind": "yes-no"}
AGE = {
    "id": "age",
    "question": "From what age?",
    "kind": "single",
    "options": ["16", "17 years", "Any"],
    "parent": "minors",
    "applies_after": ["Yes"],
}
CONSENT = {
    "id": "consent",
    "question": "Who consents?",
    "kind": "multi",
    "options": ["A parent | guardian", "A judge", "Nobody"],
    "definition": "In writing.\nNot orally.",
    "parent": "age",
    "applies_after": ["16", "17 years"],
    "exclusive": ["Nobody"],
}
FEE = {"id": "fee", "question": "What is the fee?", "kind": "number", "unit": "dollars"}


def load(survey, *rows, editor=None):
    return import_questions(survey, read_questions(source(list(rows))), editor)


@pytest.fixture
def scheme(analyst, worker):
    import_code([source(UTAH)])
    survey = save_survey(Survey(name="marriage"), Selection.of(Jurisdiction.objects.all(), []))
    load(survey, CONSENT, FEE, AGE, MINORS)
    return survey


def question(key):
    return Question.objects.get(key=key)


def answer(key, *given, **dates):
    action = "confirmed" if given else "silent"
    deciding.decide(cell(key, "us-ut"), User.objects.first(), action, given, searched=[], **dates)


def edit(person, key, **fields):
    return person.api("patch", question(key).get_absolute_url()[1:], fields)


def states(survey):
    return {entry.cell.question.key: entry.state for entry in Grid(survey).entries}


def test_children_follow_their_parent_whenever_they_are_added(scheme):
    add_question(scheme, checked_question("since", "Since when?", "date", parent="MINORS", applies_after=["no"]))
    assert [row.key for row in scheme.questions.all()] == ["minors", "age", "consent", "since", "fee"]


def test_a_childs_answer_is_kept_but_not_counted_while_it_does_not_apply(scheme):
    for key, given in [("minors", "Yes"), ("age", "16"), ("consent", "A judge"), ("minors", "No")]:
        answer(key, given)
    assert states(scheme)["age"] == states(scheme)["consent"] == "not-applicable"
    answer("minors", "Yes")
    assert Grid(scheme).column(question("consent"))[0].answer == ["A judge"]


def test_an_answer_is_checked_by_its_kind(scheme):
    assert typed_answer(question("fee"), checked_answer(question("fee"), ["$1,000"])) == 1000
    with pytest.raises(InvalidInput, match="together with another"):
        answer("consent", "Nobody", "A judge")
    with pytest.raises(InvalidInput, match="no options"):
        answer("fee", 1)


@pytest.mark.parametrize(
    ("key", "fields", "cause"),
    [
        ("minors", {"parent": "consent", "applies_after": ["Nobody"]}, "depend on itself"),
        ("minors", {"id": "young", "parent": "age", "applies_after": ["16"]}, "depend on itself"),
        ("minors", {"parent": "fee", "applies_after": ["1"]}, "with options"),
        ("fee", {"parent": "absent", "applies_after": ["Yes"]}, "no question 'absent'"),
        ("fee", {"parent": "minors"}, "needs both"),
        ("fee", {"parent": "minors", "applies_after": ["Maybe"]}, "not one of the options"),
        ("minors", {"kind": "text", "options": []}, "'age' applies only after 'Yes'"),
        ("minors", {"kind": "single", "options": ["Never", "Always", "At times"]}, "'age' applies only after 'Yes'"),
        ("minors", {"unit": "years"}, "Only a number"),
        ("age", {"exclusive": ["Any"]}, "kind multi"),
    ],
)
def test_the_api_and_a_file_refuse_the_same_schemes_and_change_nothing(scheme, analyst, key, fields, cause):
    before = [row.row for row in scheme.questions.all()]
    assert cause in edit(analyst, key, **fields).json()["detail"]
    with pytest.raises((InvalidInput, Conflict), match=cause):
        load(scheme, FEE | {"id": "new"}, question(key).row.as_row() | fields | {"id": key})
    assert [row.row for row in scheme.questions.all()] == before


def test_a_child_follows_its_parents_options_through_an_edit(scheme, analyst):
    edit(analyst, "minors", id="young", options=["Never", "Always"], mapping={"Yes": "Always", "No": "Never"})
    assert (question("age").row.parent, question("age").parent_options) == ("young", ["Always"])
    parent = MINORS | {"id": "young", "kind": "single", "options": ["A", "B", "C"]}
    assert load(scheme, AGE | {"parent": "young", "applies_after": ["C", "B"]}, parent).changed == 2
    assert question("age").parent_options == ["B", "C"]


def test_children_are_retired_with_a_parent_and_keep_it_from_being_deleted(scheme):
    retire_question(question("minors"), True)
    assert list(states(scheme)) == ["fee"]
    retire_question(question("age"), False)
    assert list(states(scheme)) == ["minors", "age", "fee"]
    with pytest.raises(Conflict, match="'consent' depends"):
        delete_question(question("age"), None)
    delete_survey(scheme)
    assert not Question.objects.exists()


def test_options_become_numbers_in_every_period_and_coding(scheme, analyst):
    answer("age", "Any", until=date(1999, 12, 31))
    answer("age", "16", effective=date(2000, 1, 1), until=date(2009, 12, 31))
    answer("age", "17 years", effective=date(2010, 1, 1))
    coder = User.objects.first()
    Assignment.objects.create(survey=scheme, jurisdiction=Jurisdiction.objects.get(), coder=coder)
    save_coding(cell("age", "us-ut"), coder, "confirmed", ["17 years"], searched=[])
    edit(analyst, "consent", parent=None)
    assert edit(analyst, "age", kind="number", unit="years", same_meaning=True).status_code == 200
    (periods,) = periods_of([cell("age", "us-ut")]).values()
    assert [(period.effective, period.step.action, period.step.answer) for period in periods] == [
        (None, "reopened", []),
        (date(2000, 1, 1), "mapped", ["16"]),
        (date(2010, 1, 1), "mapped", ["17"]),
    ]
    assert Coding.objects.values_list("answer", "mapped_answer").get() == (["17 years"], ["17"])
    edit(analyst, "age", unit="months", mapping={"16": "192"})
    (periods,) = periods_of([cell("age", "us-ut")]).values()
    assert [period.step.answer for period in periods] == [[], ["192"], []]
    assert not Coding.objects.get().is_answered


def test_the_page_shows_what_each_option_becomes_and_refuses_a_bad_number(scheme, analyst):
    answer("age", "Any")
    edit(analyst, "consent", parent="")
    url = f"{question('age').get_absolute_url()}edit/"
    form = analyst.get(url).context["form"].initial | {"kind": "number", "options": "", "unit": "years"}
    step = analyst.post(url, form).context["mapping"]
    assert [line["target"] for line in step.lines] == ["16", "17", None]
    form |= {"mapping_shown": step.shown, "answers": "keep"}
    assert "is not a number" in analyst.post(url, form | {"map-3": "none"}).text
    assert analyst.post(url, form | {"map-3": "0"}).status_code == 302
    assert (cell("age", "us-ut").answer, question("age").parent_options) == (["0"], ["Yes"])


def test_a_definition_reopens_nothing_and_an_exclusive_option_only_what_it_forbids(scheme, analyst):
    answer("consent", "A judge", until=date(1999, 12, 31))
    answer("consent", "A judge", "A parent | guardian", effective=date(2000, 1, 1))
    edit(analyst, "consent", definition="Any form.")
    assert cell("consent", "us-ut").decisions.count() == 2
    with pytest.raises(Conflict, match="exclusive option would reopen"):
        load(scheme, CONSENT | {"exclusive": ["A judge"]})
    edit(analyst, "consent", exclusive=["A judge"])
    (periods,) = periods_of([cell("consent", "us-ut")]).values()
    assert [period.step.action for period in periods] == ["confirmed", "reopened"]


def test_a_file_without_the_new_fields_erases_none_of_them(scheme):
    plain = {name: CONSENT[name] for name in ("id", "question", "kind", "options")}
    assert load(scheme, plain).unchanged == 1
    assert question("consent").row.as_row() == CONSENT


def test_a_scheme_comes_back_from_a_table(scheme, tmp_path):
    rows = [row.row for row in scheme.questions.all()]
    (tmp_path / "q.csv").write_text("".join(csv_lines(question_table(rows))))
    (tmp_path / "q.xlsx").write_bytes(xlsx_bytes({"Questions": question_table(rows)}))
    for path in tmp_path.glob("q.*"):
        assert read_questions(Source.at(path)) == rows
