import io
from datetime import date

import pandas
import pytest

from lexweave.errors import InvalidInput
from lexweave.formats.stata import Column, with_valid_names
from lexweave.formats.surveys import checked_question, read_answers
from lexweave.statutes.importing import import_code
from lexweave.statutes.models import Jurisdiction
from lexweave.statutes.selection import Selection
from lexweave.surveys.editing import save_survey
from lexweave.surveys.exporting import Format, PanelRule, export_file
from lexweave.surveys.importing import import_answers
from lexweave.surveys.importing.workbooks import import_workbook
from lexweave.surveys.models import Survey
from lexweave.surveys.questions import add_question
from tests.samples import node, read_jsonl, source
from tests.surveys.tables import tables_of

RULE = {"citation": "R156-17b", "url": "https://example.org/r156", "quote": "sixteen"}


def row(question, answer, effective=None, until=None, jurisdiction="us-ut", **fields):
    period = {"effective": effective, "until": until}
    return {"question": question, "jurisdiction": jurisdiction, "answer": answer, **period, **fields}


HISTORY = [
    row("law", ["Yes"], "2015-07-01", evidence=["1"], quotes=["sixteen"], pinpoints=["(b)"]),
    row("law", ["No"], "2013-01-01", evidence=[]),
    row("age", 16, "2015-07-01", sources=[RULE]),
    row("law", ["Yes"], jurisdiction="na"),
    row("since", "July 1, 2015", "2015-07-01"),
]


@pytest.fixture
def study(db):
    law = [node("1", None, "(a) Scope.\n(b) The age is sixteen.", "us-ut"), node("1", None, "Text.", "na")]
    import_code([source(law)], edition="2020")
    survey = save_survey(Survey(), Selection.of(Jurisdiction.objects.all(), []), name="study")
    add_question(survey, checked_question("law", "Is there a law?", "yes-no"))
    add_question(survey, checked_question("age", "Age?", "number", unit="years", parent="law", applies_after=["Yes"]))
    add_question(survey, checked_question("since", "Since when?", "date"))
    load(survey, *HISTORY)
    return survey


def load(survey, *rows, replace=False):
    return import_answers(survey, read_answers(source(list(rows))), "ann", replace)


def exported(survey, format, **options):
    content, _ = export_file(survey, format, **options)
    return b"".join(piece.encode() if isinstance(piece, str) else piece for piece in content)


def history(survey, question="law"):
    rows = read_jsonl(exported(survey, Format.CELLS).decode())
    return [
        (row["answer"], row["effective"], row["until"])
        for row in rows
        if (row["question"], row["jurisdiction"]) == (question, "us-ut")
    ]


def named(table):
    return [dict(zip(table[0], values, strict=True)) for values in table[1:]]


def test_new_periods_come_in_any_order_and_need_no_replace(study):
    assert load(study, row("law", "No", "2021-01-01")).added == 1
    assert load(study, row("law", "Yes", "2010-01-01", evidence=["1"])).added == 1
    assert history(study) == [
        (["Yes"], "2010-01-01", "2012-12-31"),
        (["No"], "2013-01-01", "2015-06-30"),
        (["Yes"], "2015-07-01", "2020-12-31"),
        (["No"], "2021-01-01", None),
    ]
    assert load(study, *HISTORY).unchanged == len(HISTORY)


@pytest.mark.parametrize(
    "against",
    [row("law", "No", "2015-07-01"), row("law", "Yes", "2014-01-01"), row("law", "No", "2016-01-01", "2017-01-01")],
)
def test_contradicting_a_decided_period_needs_replace(study, against):
    with pytest.raises(InvalidInput, match=r"line 1.*decided otherwise.*from 201"):
        load(study, against)
    assert load(study, against, replace=True).changed == 1
    assert ([against["answer"]], against["effective"], against["until"]) in history(study)


def test_the_export_of_all_periods_imports_unchanged_also_after_an_amendment(study):
    import_code([source([node("1", None, "(a) Scope.\n(b) The age is eighteen.", "us-ut")])], edition="2022")
    rows = read_jsonl(exported(study, Format.CELLS).decode())
    counts = load(study, *rows)
    assert (counts.added, counts.changed, counts.unchanged) == (0, 0, len(HISTORY))
    copy = save_survey(Survey(), study.selection, name="copy")
    for question in read_jsonl(exported(study, Format.QUESTIONS).decode()):
        add_question(copy, checked_question(**question))
    load(copy, *rows)
    assert history(copy) == [period for period in history(study) if period[0]]


def test_our_own_workbook_imports_with_its_scheme(study):
    assert import_workbook([source(exported(study, Format.XLSX), "own.xlsx")], "copy")["added"] == len(HISTORY)
    copy = Survey.objects.get(name="copy")
    assert exported(copy, Format.QUESTIONS) == exported(study, Format.QUESTIONS)
    assert tables_of(copy)["panel"] == tables_of(study)["panel"]


def test_dated_rows_have_types_sources_and_statuses(study):
    tables = tables_of(study)
    abroad, before, after = named(tables["standard"])
    assert (before["Effective Date"], before["Valid Through Date"]) == (date(2013, 1, 1), date(2015, 6, 30))
    assert (before["age"], before["_status_age"], abroad["_status_age"]) == (".", "not-applicable", "unanswered")
    assert (after["age"], after["since"], after["_links_age"]) == (16, date(2015, 7, 1), RULE["url"])
    assert (after["_citation_age"], after["_citation_law"][-3:]) == (RULE["citation"], "(b)")
    assert (abroad["_undated_law"], named(tables["statistical"])[2]["age"]) == (1, 16)
    (age,) = (variable for variable in named(tables["codebook"]) if variable["Variable"] == "age")
    assert (age["Type"], age["Unit"], age["Parent"], age["Applies after"]) == ("Numeric", "years", "law", "Yes")
    assert RULE["quote"] in [ground["Quotation"] for ground in named(tables["evidence"]) if ground["Link"]]


def test_the_panel_has_what_was_in_force_on_its_day_and_no_undated_answer(study):
    panel = pandas.read_csv(io.BytesIO(exported(study, Format.PANEL, rule=PanelRule(last_year=2016))))
    utah, namibia = panel[panel.fips == 49], panel[panel.iso == "NAM"]
    assert (list(utah.year), list(utah.law)) == ([2013, 2014, 2015, 2016], [0, 0, 0, 1])
    assert list(utah.status_age) == [*["not-applicable"] * 3, "confirmed"]
    assert (panel.age.dtype, panel.age.sum()) == (float, 16)
    assert (namibia.law.count(), set(namibia.status_law)) == (0, {"undated"})
    assert named(tables_of(study, PanelRule("07-01", 2015, 2015))["panel"])[1]["law"] == 1
    with pytest.raises(InvalidInput, match="every year has"):
        export_file(study, Format.PANEL, rule=PanelRule("02-29"))


def test_statas_file_has_labels_and_types(study):
    content = exported(study, Format.STATA, rule=PanelRule("01-01", 2016, 2016))
    with pandas.read_stata(io.BytesIO(content), iterator=True) as reader:
        utah = reader.read().iloc[1]
        assert reader.variable_labels()["age"] == "Age? (years)"
    assert (utah["name"], utah.law, utah.age, utah.since.date()) == ("Utah", "Yes", 16, date(2015, 7, 1))


def test_names_are_valid_and_distinct():
    names = ["year", "Year", "if", "18+", "年龄", "long-" * 9 + "a", "long-" * 9 + "b"]
    valid = [column.name for column in with_valid_names(Column(name, "", "text") for name in names)]
    assert valid == ["year", "year_2", "q_if", "q_18", "q", "long_" * 6 + "lo", "long_" * 5 + "long_2"]


def test_the_page_and_the_endpoint_give_the_same_panel(study, analyst):
    address = f"surveys/{study.pk}/export/?format=panel&day=07-01&first_year=2015&last_year=2015"
    expected = exported(study, Format.PANEL, rule=PanelRule("07-01", 2015, 2015))
    assert [b"".join(analyst.get(f"{root}/{address}")) for root in ("", "/api/v1")] == [expected, expected]
    assert "is no such range" in analyst.get(f"/{address.replace('last_year=2015', 'last_year=2001')}").text
