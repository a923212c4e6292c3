import re
from datetime import date

import pytest

from lexweave.statutes.importing import import_code
from lexweave.surveys.coding.assignments import set_assignments
from lexweave.surveys.coding.codings import save_coding
from lexweave.surveys.models import Coding, Decision, Draft, Survey
from tests.samples import node, provision, source, upload
from tests.surveys.conftest import address, cell, decide, shown

RULES = "(a) A party must be a resident.\n(b) The time is six months.\n(c) Soldiers are residents."
CASE = {"citation": "Doe v. Roe, 1 P.3d 2", "url": "https://example.org/doe", "quote": "Six months suffice."}
CHILDREN = [
    {"id": "fee", "question": "Is there a fee?", "kind": "yes-no"},
    {"id": "amount", "question": "How much is it?", "kind": "number", "parent": "fee", "applies_after": ["Yes"]},
    {"id": "court", "question": "Which court?", "kind": "text"},
]


@pytest.fixture
def coder(survey, annotator, outsider):
    """Utah is assigned to two annotators."""
    utah = cell("residence", "us-ut").jurisdiction_id
    set_assignments(Survey.objects.get(), [(utah, annotator.user.pk), (utah, outsider.user.pk)], hide_proposals=True)
    return annotator


def page_of(question, jurisdiction="us-ut", desk=""):
    return cell(question, jurisdiction).get_absolute_url().replace("cells/", f"{desk}cells/")


def state_page(survey, jurisdiction="us-ut", desk=""):
    return f"/{survey}{desk}jurisdictions/{cell('residence', jurisdiction).jurisdiction_id}/"


def submit(person, url, **fields):
    context = person.get(url).context
    form = {name: context[name] for name in ("seen", "period", "effective", "until")}
    return person.post(context["page_url"], {"action": "confirmed", **form, **fields})


def as_fields(outside):
    return {f"source-{name}": value for name, value in outside.items()}


def answer_by_api(person, **body):
    return decide(person, "residence", "us-ut", "6 months", **body)


def test_an_answer_may_rest_on_an_outside_source_or_on_a_search(survey, analyst):
    assert answer_by_api(analyst, evidence=[], sources=[CASE]).json()["sources"] == [CASE]
    assert 'href="https://example.org/doe"' in analyst.get(page_of("residence")).text
    assert answer_by_api(analyst, evidence=[], searched=["resident"]).json()["searched"] == ["resident"]
    submit(analyst, page_of("grounds"), option=1, no_such_law="on", searches="fault\r\nadultery")
    assert shown(analyst, "grounds", "us-ut")["searched"] == ["fault", "adultery"]


@pytest.mark.parametrize("change", [{"url": "javascript:alert(1)"}, {"url": "ftp://example.org"}, {"citation": " "}])
def test_a_faulty_source_is_refused_and_stays_on_the_page(survey, analyst, change):
    assert answer_by_api(analyst, sources=[CASE | change]).status_code == 400
    assert CASE["quote"] in submit(analyst, page_of("residence"), option=2, **as_fields(CASE | change)).text
    assert not Decision.objects.exists()


@pytest.mark.parametrize(
    ("body", "pinpoints"),
    [
        ({"evidence": ["2"], "pinpoints": ["(b)"]}, ["(b)"]),
        ({"evidence": ["§ 2(b)"]}, ["(b)"]),
        ({"evidence": ["2"], "pinpoints": ["(a) and (c)"]}, ["(a) and (c)"]),
        ({"evidence": ["2", "2"], "quotes": ["six months", "Soldiers"]}, ["(b)", "(c)"]),
        ({"evidence": ["2"], "pinpoints": ["(d)"]}, None),
        ({"evidence": ["2"], "pinpoints": ["(b) or so"]}, None),
        ({"evidence": ["2"], "pinpoints": ["(a)"], "quotes": ["six months"]}, None),
    ],
)
def test_a_pinpoint_must_be_there_and_hold_its_quotation(survey, analyst, body, pinpoints):
    import_code([source([node("2", "c1", RULES, "us-ut")])])
    assert answer_by_api(analyst, **body).json().get("pinpoints") == pinpoints
    ticked = [offer for offer in analyst.get(page_of("residence")).context["offers"] if offer.ticked]
    assert not pinpoints or len(ticked) == len(pinpoints)


def test_an_earlier_period_is_shown_and_checked_in_its_own_words(survey, analyst):
    answer_by_api(analyst, quotes=["ninety (90) days"])
    import_code([source([node("2", "c1", RULES, "us-ut")])], edition="2024")
    latest = analyst.get(page_of("residence"))
    assert latest.context["opening"].earlier.answer == ["6 months"]
    earlier = f"{page_of('residence')}?as_of=2021-01-01"
    assert "Soldiers" not in analyst.get(earlier).text
    pk = provision("2", "us-ut").pk
    assert "does not stand in" in submit(analyst, earlier, option=1, cite=pk, **{f"quote-{pk}": "Soldiers"}).text
    assert submit(analyst, earlier, option=1, cite=pk, effective="2020-05-01").status_code == 302
    periods = [(stretch.day, stretch.step.answer) for stretch in analyst.get(earlier).context["timeline"]]
    assert periods == [(date(2020, 5, 1), ["Less than 6 months"]), (latest.context["shown"].first_day, [])]
    pane = f"{state_page(survey)}law/?provision={pk}"
    assert ["Soldiers" in analyst.get(pane + day).text for day in ("", "&day=2021-01-01")] == [True, False]
    assert "No text of" in analyst.get(f"{pane}&day=1990-01-01").text


@pytest.mark.parametrize(
    ("day", "dates", "has_new_law"),
    [
        ("2020-06-01", ("", "2020-12-31"), False),
        ("2022-06-01", ("2022-01-01", "2022-12-31"), False),
        ("2026-06-01", ("2024-01-01", ""), True),
    ],
)
def test_a_day_in_no_period_opens_the_gap_around_it_with_its_own_law(survey, analyst, day, dates, has_new_law):
    for year in (2021, 2023):
        answer_by_api(analyst, effective=f"{year}-01-01", until=f"{year}-12-31")
    import_code([source([node("2", "c1", RULES, "us-ut")])], edition="2025")
    page = analyst.get(f"{page_of('residence')}?as_of={day}")
    assert (page.context["period"], page.context["effective"], page.context["until"]) == ("new", *dates)
    pane = f"{state_page(survey)}law/?provision={provision('2', 'us-ut').pk}&day={page.context['law_day']}"
    assert ("Soldiers" in analyst.get(pane).text) == has_new_law
    assert ("as it was at the end of this period" in page.text) != has_new_law


def test_an_unanswered_cell_opened_for_a_past_day_says_that_it_shows_later_law(survey, analyst):
    import_code([source([node("2", "c1", RULES, "us-ut")])], edition="2025")
    pages = [analyst.get(f"{page_of('residence')}?as_of={day}").text for day in ("2021-06-01", "2026-06-01", "")]
    assert ["The latest law is shown" in page for page in pages] == [True, False, False]


def test_a_new_period_needs_a_date_and_leaves_the_rest(survey, analyst):
    answer_by_api(analyst)
    url = f"{page_of('residence')}?as_of=new"
    assert "Give the first or the last day" in submit(analyst, url, option=3, **as_fields(CASE)).text
    submit(analyst, url, option=3, until="1999-12-31", **as_fields(CASE))
    timeline = analyst.get(page_of("residence")).context["timeline"]
    assert [stretch.step.answer for stretch in timeline] == [["1 year or more"], ["6 months"]]


@pytest.mark.parametrize(("fee", "following"), [(1, "amount"), (2, "court")])
def test_a_child_comes_next_only_where_it_applies(survey, analyst, coder, fee, following):
    assert analyst.post(f"/api/v1/{survey}questions/import/", {"file": upload(CHILDREN)}).status_code == 200
    for person, desk in [(analyst, ""), (coder, "code/")]:
        url = state_page(survey, desk=desk)
        assert "How much" not in person.get(url).text
        saved = submit(person, f"{url}?cell={cell('fee', 'us-ut').pk}", option=fee, no_such_law="on")
        assert saved.url == f"{url}?cell={cell(following, 'us-ut').pk}"
        assert ("How much" in person.get(url).text) == (following == "amount")
    assert coder.get(page_of("fee", desk="code/")).context["around"]["next"] == page_of(following, desk="code/")


def test_a_blind_coder_sees_nothing_of_anyone_elses_work(survey, coder, outsider, analyst):
    decide(analyst, "grounds", "us-ut", "Adultery", note="Settled note", sources=[CASE])
    save_coding(cell("grounds", "us-ut"), outsider.user, "confirmed", ["Cruelty"], searched=[], note="Colleague's note")
    for question in ("residence", "grounds"):
        beside_law = f"{state_page(survey, desk='code/')}?cell={cell(question, 'us-ut').pk}"
        for url in (page_of(question, desk="code/"), beside_law):
            page = coder.get(url)
            assert (page.context["offers"], page.context["seen"][:2]) == ([], "0.")
            assert not re.search(r"Settled note|Colleague|Doe v|proposes|\schecked>|answer confirmed", page.text)
    vermont = page_of("grounds", "us-vt", "code/")
    urls = [vermont, f"{vermont}find/", f"/api/v1{vermont}draft/", state_page(survey, "us-vt", "code/")]
    assert {coder.get(url).status_code for url in urls} == {404}
    assert all("Vermont is not assigned to you" in coder.get(url).text for url in urls[:3])
    elsewhere = f"{state_page(survey, desk='code/')}?cell={cell('grounds', 'us-vt').pk}"
    assert coder.post(elsewhere, {"action": "silent", "seen": "0.0.0"}).status_code == 404


def test_a_proposal_that_a_coder_may_see_is_not_filled_in(survey, coder):
    Survey.objects.get().coding_plan.delete()
    page = coder.get(page_of("residence", desk="code/"))
    assert "The program proposes “Less than 6 months”" in page.text
    assert (page.context["answer_ids"], {offer.ticked for offer in page.context["offers"]}) == ([], {False})


def test_a_coding_settles_nothing_and_a_stale_tab_does_not_overwrite_it(coder):
    url = page_of("residence", desk="code/")
    stale = {"action": "silent", "seen": coder.get(url).context["seen"], "note": "From the other tab"}
    submit(coder, url, option=2, effective="2021-07-01", **as_fields(CASE))
    assert "From the other tab" in coder.post(url, stale).text
    coding = Coding.objects.get()
    assert (coding.answer, coding.effective, coding.sources) == (["6 months"], date(2021, 7, 1), [CASE])
    assert not Decision.objects.exists()


def test_an_amendment_shows_a_coder_their_own_earlier_answer(coder, analyst):
    url = page_of("residence", desk="code/")
    answer_by_api(analyst)
    submit(coder, url, option=3, cite=provision("2", "us-ut").pk)
    import_code([source([node("2", "c1", RULES, "us-ut")])], edition="2024")
    page = coder.get(url)
    assert (page.context["opening"].earlier.answer, page.context["answer_ids"]) == (["1 year or more"], [])
    assert "<ins" in page.text


def test_someone_who_codes_and_reviews_has_a_draft_for_each(survey, analyst):
    set_assignments(Survey.objects.get(), [(cell("residence", "us-ut").jurisdiction_id, analyst.user.pk)])
    url = page_of("residence", desk="code/")
    draft = {"version": analyst.get(url).context["seen"], "period": "first", "until": "2021-01-01", "sources": [CASE]}
    assert analyst.api("put", f"{url[1:]}draft/", draft).status_code == 200
    assert analyst.api("get", f"{address('residence', 'us-ut')}draft/").status_code == 204
    answer_by_api(analyst)
    context = analyst.get(url).context
    assert (context["until"], context["sources"][0]._asdict()) == ("2021-01-01", CASE)
    submit(analyst, url, action="silent")
    assert not Draft.objects.exists()


def test_a_coder_codes_through_the_api(coder, outsider):
    import_code([source([node("2", "c1", RULES, "us-ut")])])
    url = page_of("residence", desk="code/")[1:]
    body = {
        "answer": ["6 months"],
        "evidence": ["§ 2"],
        "quotes": ["six months"],
        "sources": [CASE],
        "version": coder.api("get", url).json()["version"],
    }
    (step,) = coder.api("post", url, body).json()["steps"]
    assert (step["answer"], step["evidence"][0]["pinpoint"], step["sources"]) == (["6 months"], "(b)", [CASE])
    assert coder.api("post", url, body).status_code == 409
    assert outsider.api("get", url).json()["steps"] == []
