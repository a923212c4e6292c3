import io
import json
from datetime import date

import pytest

from lexweave.errors import InvalidInput
from lexweave.formats.answer_cells import SourceRow
from lexweave.formats.sources import Source
from lexweave.formats.surveys import read_answers


def read(*rows, by_user=False):
    lines = (json.dumps({"question": "age", "jurisdiction": "us-ut", "answer": ["Yes"]} | row) for row in rows)
    return read_text("\n".join(lines), by_user)


def read_text(text, by_user=False):
    return read_answers(Source("answers", lambda: io.BytesIO(text.encode())), by_user)


@pytest.mark.parametrize(
    ("given", "answer"),
    [(16, "16"), ([16], "16"), (0, "0"), (100.0, "100"), (0.08, "0.08"), (False, "No"), ("a | b" * 50, "a | b" * 50)],
)
def test_an_answer_may_be_a_bare_value(given, answer):
    (row,) = read({"answer": given})
    assert (row.state, row.answer) == ("confirmed", (answer,))


def test_a_cell_is_split_only_for_a_question_with_options():
    (row,) = read_text("question,jurisdiction,answer\nage,us-ut,Fine | Jail")
    assert (row.answer_for(True), row.answer_for(False)) == (("Fine", "Jail"), ("Fine | Jail",))


@pytest.mark.parametrize("day", ["2021-07-13", "July 13, 2021", "7/13/21", "13.07.2021", "13-Jul-21", 44390, 20210713])
def test_dates_are_read_as_people_spell_them(day):
    assert read({"effective": day})[0].effective == date(2021, 7, 13)


def test_a_clear_date_settles_the_order_of_day_and_month():
    assert read({"effective": "03/04/2021", "until": "05/19/2022"})[0].effective == date(2021, 3, 4)
    assert read({"effective": "03/04/2021", "until": "19/05/2022"})[0].effective == date(2021, 4, 3)


def test_periods_come_in_order_and_an_open_one_ends_where_the_next_begins():
    rows = read({"effective": "2015-07-01"}, {"effective": "2010-01-01", "answer": "No"})
    assert [(row.answer, row.until) for row in rows] == [(("No",), date(2015, 6, 30)), (("Yes",), None)]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([{"effective": "03/04/2021"}], "line 1.*either of two days"),
        ([{"effective": "2010-01-01", "untill": "2015-07-02"}], '"untill" is not read.*"until"'),
        ([{"efective": "2010-01-01"}], 'spell it "effective"'),
        ([{"effective": 2021}], "not a day"),
        ([{"effective": "2021-01-01", "until": "2020-01-01"}], 'before "effective"'),
        ([{"effective": "2010-01-01", "until": "2015-07-02"}, {"effective": "2015-07-01"}], "line 2.*overlaps.*line 1"),
        ([{}, {"effective": "2015-07-01"}], 'no "effective"'),
        ([{"user": "ann"}, {"user": "bo"}], "same cell"),
        ([{"sources": [{"url": "https://example.org"}]}], '"citation" is missing'),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(rows, cause):
    with pytest.raises(InvalidInput, match=cause):
        read(*rows)


def test_coders_may_answer_the_same_cell():
    assert [row.user for row in read({"user": "ann"}, {"user": "bo"}, by_user=True)] == ["ann", "bo"]


def test_a_source_is_a_citation_or_has_a_link_and_a_quotation():
    (row,) = read({"sources": ["R1", {"citation": "R2", "url": "https://example.org", "quote": "shall"}]})
    assert row.sources == (SourceRow("R1"), SourceRow("R2", "https://example.org", "shall"))
