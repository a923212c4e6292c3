"""Files that are exported, changed by a person or a program, and imported again."""

from datetime import date

import pytest

from lexweave.errors import InvalidInput
from lexweave.formats.surveys import read_answers, read_questions
from lexweave.statutes.importing import import_code
from lexweave.surveys.coding.exporting import coding_rows
from lexweave.surveys.editing import save_survey
from lexweave.surveys.exporting import Format, export_file, question_row
from lexweave.surveys.importing import import_answers
from lexweave.surveys.models import Cell, Coding, Survey
from lexweave.surveys.questions import import_questions
from tests.samples import read_jsonl, source
from tests.surveys.coding.conftest import law_of, new_study, row
from tests.surveys.coding.conftest import load as load_codings
from tests.surveys.conftest import cell


@pytest.fixture
def study(db):
    return new_study()


def load(study, *rows, replace=False):
    return import_answers(study, read_answers(source(list(rows))), replace=replace)


def exported(study, day=None, question="fee"):
    rows = read_jsonl("".join(export_file(study, Format.CELLS, day)[0]))
    return [row for row in rows if (row["question"], row["jurisdiction"]) == (question, "east")]


def periods(rows):
    return [(row["answer"], row["effective"], row["until"]) for row in rows]


def test_an_earlier_last_day_is_not_taken_for_no_change(study):
    load(study, row("kim", "Yes", effective="2005-01-01"))
    ended = [row("lee", "Yes", effective="2005-01-01", until="2009-12-31"), row("lee", "No", effective="2015-01-01")]
    with pytest.raises(InvalidInput, match="from 2005-01-01"):
        load(study, *ended)
    assert load(study, *ended, replace=True).changed == 1
    assert periods(exported(study)) == [(["Yes"], "2005-01-01", "2009-12-31"), (["No"], "2015-01-01", None)]
    assert exported(study, date(2012, 1, 1))[0]["answer"] is None
    assert load(study, *ended).unchanged == 2


@pytest.mark.parametrize("until", ["2009-12-31", "2010-01-01"])
def test_the_next_period_ends_an_answer_without_replacing(study, until):
    load(study, row("kim", "Yes", effective="2005-01-01"))
    load(study, row("lee", "Yes", effective="2005-01-01", until=until), row("lee", "No", effective="2010-01-01"))
    assert [row["user"] for row in exported(study)] == ["kim", "lee"]


def test_the_last_day_there_is_means_no_end(study):
    load(study, row("kim", "Yes", effective="2005-01-01", until="9999-12-31"))
    assert periods(exported(study)) == [(["Yes"], "2005-01-01", None)]


@pytest.mark.parametrize("number", [16, 0, 0.08, 2.5, 0.0000001])
def test_numbers_go_out_as_they_came_in(study, number):
    load(study, row("kim", "Yes"), row("kim", number, question="amount"))
    load_codings(study, row("kim", number, question="amount"))
    rows = exported(study, question="amount")
    assert [row["answer"] for row in [*rows, *coding_rows(study)]] == [[number], [number]]
    assert load(study, *rows).unchanged == load_codings(study, *coding_rows(study)).unchanged == 1


def test_nothing_is_proposed_for_the_days_before_a_dated_answer(study):
    provision = cell("fee", "east").jurisdiction.provisions.get(key="1")
    proposal = {"method": "server", "answer": ["Yes"], "provision": provision.pk, "span": [0, 5]}
    Cell.objects.filter(pk=cell("fee", "east").pk).update(proposals=[proposal])
    assert exported(study, date(2021, 1, 1))[0]["state"] == "proposed"
    load(study, row("kim", "Yes", effective="2022-01-01"))
    assert [(row["state"], row["answer"]) for row in exported(study, date(2021, 1, 1))] == [("unanswered", None)]


@pytest.mark.parametrize("user", ["kim", "lee"])
def test_a_coder_gave_the_answer_of_a_changed_export(study, user):
    load_codings(study, row("kim", "Yes"))
    load_codings(study, coding_rows(study)[0] | {"answer": ["No"], "user": user})
    coding = Coding.objects.order_by("pk").last()
    assert (coding.coder.username, coding.answer, coding.mapped_answer) == (user, ["No"], ["No"])


def test_a_coding_that_ended_on_an_unknown_day_stays_ended(study):
    load_codings(study, row("kim", "Yes", effective="2020-01-01", evidence=["1"]))
    import_code([source(law_of("east", "No fee is due."))], edition="2023")
    rows = coding_rows(study)
    copy = save_survey(Survey(name="copy"), study.selection)
    import_questions(copy, read_questions(source(list(map(question_row, study.questions.all())))))
    load_codings(copy, *rows)
    assert [row["dates_note"] for row in coding_rows(copy)] == ["until the edition of 2023 (day unknown)"]


def test_an_answer_that_cites_no_loaded_law_is_of_no_edition(study):
    load(study, row("kim", "Yes", effective="2020-01-01"))
    import_code([source(law_of("east", "No fee is due."))], effective="2023-07-01")
    assert [(row["answer"], row["edition"]) for row in exported(study, date(2024, 1, 1))] == [(["Yes"], "")]
