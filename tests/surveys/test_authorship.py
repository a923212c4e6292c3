"""Who chose the evidence, and what rests on law that has changed."""

import io

import openpyxl
import pytest

from lexweave.ml.evidence.base import Found, Section
from lexweave.statutes.importing import import_code
from lexweave.surveys.evidence.strength import is_strong
from tests.samples import jsonl, node, provision, source
from tests.surveys.conftest import cell, decide, shown
from tests.surveys.test_results import columns


def export(person, survey, format):
    return person.api("get", f"{survey}export/", {"format": format}).getvalue()


def evidence_sheet(person, survey):
    titles, *rows = openpyxl.load_workbook(io.BytesIO(export(person, survey, "xlsx")))["Evidence"].values
    return [dict(zip(titles, row, strict=True)) for row in rows]


def confirm_as_offered(person, question, jurisdiction):
    context = person.get(url := cell(question, jurisdiction).get_absolute_url()).context
    form = {"action": "confirmed", "seen": context["seen"], "option": context["answer_ids"], "cite": []}
    for offer in (offer for offer in context["offers"] if offer.ticked):
        pk = offer.provision.pk
        form["cite"].append(pk)
        form |= {f"quote-{pk}": offer.quote, f"cited-by-{pk}": offer.cited_by, f"quoted-by-{pk}": offer.quoted_by}
    assert person.post(url, form).status_code == 302


def choosers(person):
    row = shown(person, "residence", "us-ut")
    return row["cited_by"] + row["quoted_by"]


@pytest.mark.parametrize(("lead", "term", "strong"), [(2, "fee", True), (1, "fee", False), (2, "gun", False)])
def test_a_first_hit_is_strong_if_it_leads_and_names_the_key_term(lead, term, strong):
    found = Found(Section(1, 1, "", "A fee is due."), (0, 13), (0, 13))
    assert is_strong([(found, 5 + lead), (found, 5)], term) == strong


def test_only_a_strong_first_hit_is_ticked(survey, analyst):
    fillers = [node(f"f{n}", None, f"Licence number {n} is renewed yearly.", "us-ut") for n in range(30)]
    import_code([source(fillers)])
    analyst.api("post", f"{survey}search/")
    pages = [analyst.get(cell("grounds", jurisdiction).get_absolute_url()) for jurisdiction in ("us-ut", "north")]
    assert [page.context["offers"][0].ticked for page in pages] == [True, False]


def test_the_programs_choice_is_nowhere_the_reviewers(survey, analyst):
    confirm_as_offered(analyst, "residence", "us-ut")
    assert choosers(analyst) == ["program", "program"]
    row = next(row for row in evidence_sheet(analyst, survey) if row["By"] == "ana")
    assert (row["Provision chosen by"], row["Quotation chosen by"]) == ("program", "program")
    assert ["ana", "program"] in columns(
        export(analyst, survey, "standard"), "_reviewer_residence", "_cited_by_residence"
    )
    assert "The reviewer quoted" not in analyst.get(f"/{survey}report/").text


def test_words_that_are_sent_back_stay_the_choice_of_who_made_it(survey, analyst, admin):
    decide(analyst, "residence", "us-ut", "6 months", quotes=shown(analyst, "residence", "us-ut")["quotes"][:1])
    assert choosers(analyst) == ["reviewer", "program"]
    decide(analyst, "residence", "us-ut", "6 months", quotes=["ninety (90) days"])
    confirm_as_offered(analyst, "residence", "us-ut")
    assert choosers(analyst) == ["reviewer", "reviewer"]
    confirm_as_offered(admin, "residence", "us-ut")
    assert choosers(admin) == ["colleague", "colleague"]


def test_a_file_or_an_old_page_that_does_not_say_claims_nothing(survey, analyst, cli, tmp_path):
    row = {"question": "residence", "jurisdiction": "us-ut", "answer": ["6 months"], "evidence": ["2"]}
    (path := tmp_path / "answers.jsonl").write_bytes(jsonl([row | {"quotes": ["Fees are due."]}]))
    cli("import", "answers", path, "--survey=divorce", "--user=kim")
    assert choosers(analyst) == ["unknown", "unknown"]
    pk = provision("2", "us-ut").pk
    form = {"action": "confirmed", "answer": "1 year or more", "cite": pk, f"quote-{pk}": "a resident"}
    analyst.post(
        cell("residence", "us-ut").get_absolute_url(), form | {"seen": shown(analyst, "residence", "us-ut")["version"]}
    )
    assert (shown(analyst, "residence", "us-ut")["user"], choosers(analyst)) == ("ana", ["unknown", "unknown"])


def test_the_workbook_says_who_found_a_code_silent(survey, analyst):
    decide(analyst, "grounds", "north", action="silent")
    assert [row["By"] for row in evidence_sheet(analyst, survey) if row["Status"] == "silent"] == ["ana"]


def test_every_result_says_that_its_law_was_amended(survey, analyst):
    decide(analyst, "grounds", "us-ut", "Adultery")
    import_code([source([node("1", "c1", "Cruelty is the ground for divorce.", "us-ut", heading="Grounds")])])
    warning = "§ 1 Grounds was amended."
    assert shown(analyst, "grounds", "us-ut")["outdated"] == warning
    assert warning in [row["Outdated"] for row in evidence_sheet(analyst, survey)]
    for format in ("standard", "statistical"):
        assert [warning] in columns(export(analyst, survey, format), "_outdated_grounds")
    figure = f"{cell('grounds', 'us-ut').question.get_absolute_url()}figure/"
    for url in (f"/{survey}", f"/{survey}report/", figure):
        assert warning in analyst.get(url).getvalue().decode()


def test_an_answer_of_another_edition_is_not_shown_as_one_of_the_loaded(survey, analyst, cli, tmp_path):
    row = {"question": "grounds", "jurisdiction": "north", "state": "silent", "edition": "1990", "user": "kim"}
    (path := tmp_path / "answers.jsonl").write_bytes(jsonl([row]))
    cli("import", "answers", path, "--survey=divorce", "--replace")
    row = shown(analyst, "grounds", "north")
    assert (row["edition"], "of edition 1990" in row["outdated"]) == ("1990", True)


def test_silence_is_reopened_by_law_that_came_while_its_jurisdiction_was_left_out(survey, analyst):
    decide(analyst, "grounds", "north", action="silent")
    analyst.api("patch", survey, {"jurisdictions": ["us-ut"]})
    import_code([source([node("9", None, "Cruelty is a ground.", "north")])])
    analyst.api("patch", survey, {"jurisdictions": ["us-ut", "north"]})
    assert shown(analyst, "grounds", "north")["state"] == "unanswered"
