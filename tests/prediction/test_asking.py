"""Editing facts, uploading them, and reading an answer of several issues or of no statute."""

import csv
import io
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from lexweave.errors import Unavailable
from lexweave.formats.cases import FactRow
from lexweave.jobs.running import run_job
from lexweave.ml.predictors.base import Prediction
from lexweave.prediction import asking, batches
from lexweave.prediction.answers import lay_out
from lexweave.prediction.importing import import_cases
from lexweave.prediction.models import Case, NamedModel, Query
from lexweave.prediction.serving import load_model, prediction_rows
from lexweave.statutes.importing import import_code
from tests.formats.test_facts_files import scan
from tests.formats.test_word import paragraph, word_file
from tests.prediction.test_stale import FACT, GROUNDS, start_batch
from tests.samples import node, source

NO_ANSWER = {"statutes": [], "near_misses": [], "charges": [], "warnings": [], "confident": True}
TWO_ISSUES = NO_ANSWER | {
    "statutes": [{"label": label, "score": 0.9} for label in (GROUNDS, "a:1")]
    + [{"label": "a:2", "score": 0.6, "unseen": True}],
    "near_misses": [{"label": "a:3", "score": 0.2}],
    "issues": [{"start": 0, "end": 8, "statutes": [GROUNDS]}, {"start": 9, "end": 24, "statutes": ["a:2", "a:3"]}],
}


@pytest.fixture
def model(train, worker):
    train()
    return NamedModel.objects.get()


def word_upload(text=FACT):
    return SimpleUploadedFile("client.docx", word_file(paragraph(text)).read())


def box_of(page):
    return re.search(r"<textarea.*?>\n(.*?)</textarea>", page.text, re.DOTALL)[1]


def words_of(page):
    return " ".join(re.sub("<.*?>", " ", page.text, flags=re.DOTALL).split())


def test_edited_facts_are_a_new_query_that_says_what_changed(model, analyst, admin):
    analyst.post("/predict/", {"model": model.pk, "fact": FACT, "date": "2021-03-04"})
    first = Query.objects.get()
    Query.objects.update(answer=first.answer | {"statutes": [{"label": "a:1", "score": 1}]})
    form = analyst.get(f"/predict/?edit={first.pk}").context["form"]
    sent = {field.name: field.value() for field in form if field.value()}
    assert sent == {"model": model.pk, "fact": FACT, "date": first.date, "earlier": first.pk}
    page = analyst.post("/predict/", sent | {"fact": f"{FACT} Again."}, follow=True)
    assert re.search(f"Now predicted: [^.]*{GROUNDS}.* No longer predicted: a:1", words_of(page))
    assert Query.objects.get(pk=first.pk).fact == FACT
    assert [admin.get(f"/predict/?edit={pk}").status_code for pk in (first.pk, "x")] == [404, 404]
    assert "a:1" not in admin.post("/predict/", sent, follow=True).text
    first.delete()
    assert analyst.post("/predict/", sent).status_code == 302


def test_a_file_is_answered_and_its_text_shown_and_it_is_not_kept(model, analyst, settings):
    page = analyst.post("/predict/", {"model": model.pk, "file": word_upload()}, follow=True)
    assert (Query.objects.get().fact, "As read from client.docx" in page.text) == (FACT, True)
    answer = analyst.post("/api/v1/predictions/", {"model": "m", "file": word_upload()}).json()
    assert answer == analyst.api("post", "predictions/", {"model": "m", "fact": FACT}).json() | {
        "fact": FACT,
        "file_notes": [],
    }
    assert [path.parent.name for path in settings.MEDIA_ROOT.glob("*/*")] == ["models"]


def test_no_facts_are_lost_when_the_form_comes_back(model, analyst, monkeypatch):
    def sent(**fields):
        return analyst.post("/predict/", {"model": model.pk, **fields})

    def no_worker(*_):
        raise Unavailable("No worker.")

    refused = sent(fact="Typed.", file=SimpleUploadedFile("a.pdf", scan()))
    assert (box_of(refused), "is a scan" in refused.text) == ("Typed.", True)
    assert box_of(sent(fact="Typed.", file=word_upload())) == f"Typed.\n\n{FACT}"
    assert box_of(sent(file=word_upload(), read="1")) == box_of(sent(file=word_upload(), year="3")) == FACT
    assert "Type the facts, or choose a file" in sent().text
    monkeypatch.setattr(asking, "ask_worker", no_worker)
    assert box_of(sent(file=word_upload())) == FACT
    assert not Query.objects.exists()


def test_the_api_takes_either_facts_or_a_file(model, analyst):
    for sent, cause in [
        ({}, "required"),
        ({"fact": FACT, "file": word_upload()}, "not both"),
        ({"file": SimpleUploadedFile("a.rtf", b"Facts")}, "no Word"),
    ]:
        refusal = analyst.post("/api/v1/predictions/", {"model": "m", **sent})
        assert (refusal.status_code, cause in refusal.text) == (400, True)


def test_the_page_gives_each_issue_its_statutes(analyst):
    page = words_of(analyst.get(analyst.user.queries.create(fact=FACT, answer=TWO_ISSUES).get_absolute_url()))
    assert re.search(
        f"Issue 1 The wife {GROUNDS}.* Issue 2 seeks a divorce a:2 [^.]*found in the code's text"
        ".* this part: a:3 The facts as a whole a:1",
        page,
    )


def test_similar_and_supporting_cases_can_be_read(model, dataset, analyst, paste):
    known = dataset.cases.filter(split="train").first()
    details = {"name": "Low v. <Low>", "court": "High Court", "link": "https://example.org/1", "outcome": "Granted"}
    Case.objects.filter(pk=known.pk).update(**details)
    similar = analyst.api("post", "predictions/", {"model": "m", "fact": known.fact, "explain": True}).json()
    first = similar["similar_cases"][0]
    start, end, text = first["passage"].values()
    assert (first | details, known.fact[start:end]) == (first, text)
    page = analyst.get(paste(analyst, known.fact))
    for shown in ("Low v. &lt;Low&gt;", "High Court", 'href="https://example.org/1"', f"?passage={start}-{end}"):
        assert shown in page.text
    statute = next(row for row in page.context["answer"].statutes if row["label"] in known.statutes)
    supporting = [precedent.case for precedent in statute["support"].precedents]
    assert (supporting[0], len(set(supporting))) == (known, 3)
    assert all(statute["label"] in case.statutes for case in supporting)
    assert statute["support"].citing == sum(statute["label"] in case.statutes for case in dataset.cases.all())
    Case.objects.update(link="javascript:alert(1)")
    assert 'href="javascript' not in analyst.get(page.request["PATH_INFO"]).text


def test_only_a_tick_shares_a_case_to_which_no_statute_applies(dataset, analyst):
    url = analyst.user.queries.create(fact=FACT, answer=NO_ANSWER | {"none_applies": True}).get_absolute_url()
    page = analyst.get(url)
    assert 'id="none-applies"' in page.text
    assert not page.context["form"]["none_applies"].value()
    form = {"dataset": dataset.pk}
    assert "at least one statute" in analyst.post(url, form).text
    assert "cannot have statutes" in analyst.post(url, form | {"none_applies": "on", "others": GROUNDS}).text
    assert analyst.post(url, form | {"none_applies": "on"}, follow=True).context["form"]["none_applies"].value()
    case = Case.objects.get(added_by=analyst.user)
    assert analyst.api("patch", f"cases/{case.pk}/", {"year": 2020}).json()["statutes"] == []
    assert analyst.api("patch", f"cases/{case.pk}/", {"statutes": [GROUNDS]}).json()["statutes"] == [GROUNDS]
    assert analyst.api("patch", f"cases/{case.pk}/", {"statutes": []}).status_code == 400
    assert analyst.api("patch", f"cases/{case.pk}/", {"none_applies": True}).json()["statutes"] == []
    for is_said, status in ((False, 400), (True, 201)):
        sent = {"fact": "Nothing happened.", "statutes": [], "none_applies": is_said}
        assert analyst.api("post", f"datasets/{dataset.pk}/cases/", sent).status_code == status


def test_a_batch_shows_issues_and_that_none_applies(model, analyst, monkeypatch):
    rows = [TWO_ISSUES | {"id": 1}, NO_ANSWER | {"id": 2, "none_applies": True}, NO_ANSWER | {"id": 3}]
    monkeypatch.setattr(batches, "prediction_rows", lambda *_, **__: rows)
    batch = start_batch(analyst)
    run_job(batch.job_id, "test")
    page = words_of(analyst.get(batch.get_absolute_url()))
    assert "Issue 2 a:2 0.60 found in the code's text The facts as a whole a:1 0.90 2 No statute applies 3" in page
    table = csv.reader(io.StringIO(analyst.get(f"{batch.get_absolute_url()}export/?as=csv").getvalue().decode()))
    assert [row[-3:] for row in table] == [
        ["none applies", "found in the code", "issues"],
        ["", "a:2", f"0-8: {GROUNDS}\n9-24: a:2|a:3"],
        ["yes", "", ""],
        ["", "", ""],
    ]


def test_a_case_from_before_a_renumbering_does_not_support_the_numbers_new_provision(model, dataset, analyst):
    theft, fraud = node("theft", None, "Nobody may steal."), node("fraud", None, "Nobody may deceive.")
    import_code([source([theft | {"number": "1"}])], code="Act", edition="2010-01-01")
    import_code([source([fraud | {"number": "1"}, theft | {"number": "2"}])], code="Act", edition="2020-01-01")
    rows = [{"id": year, "fact": f"In {year}.", "statutes": ["Act:1"], "year": year} for year in (2015, 2021)]
    import_cases([source(rows)], dataset.name)
    answer = NO_ANSWER | {"statutes": [{"label": "Act:1", "score": 1}]}
    for year, expected in ((2012, "2015"), (2022, "2021"), (None, "2021")):
        (statute,) = lay_out(Query(version=model.serving, fact=FACT, year=year, answer=answer)).statutes
        assert [precedent.case.key for precedent in statute["support"].precedents] == [expected]


@pytest.mark.parametrize(
    ("asked", "close", "far"),
    [
        ("The ferry sank near the pier.", "A ferry was sinking.", "The dog bit the boy."),
        ("被告人盗窃手机。", "某甲窃取手机一部。", "被告人酒后驾驶。"),
    ],
)
def test_the_closest_case_supports_a_statute_before_newer_ones(model, dataset, asked, close, far):
    facts = {2001: close} | dict.fromkeys(range(2002, 2006), far)
    rows = [{"id": year, "fact": fact, "statutes": ["Act:1"], "year": year} for year, fact in facts.items()]
    import_cases([source(rows)], dataset.name)
    answer = NO_ANSWER | {"statutes": [{"label": "Act:1", "score": 1}]}
    (statute,) = lay_out(Query(version=model.serving, fact=asked, answer=answer)).statutes
    assert [precedent.case.key for precedent in statute["support"].precedents] == ["2001", "2005", "2004"]


def test_the_answer_that_none_applies_has_similar_cases_and_a_refusal_has_none(model, dataset, monkeypatch):
    trained, known = load_model(model.serving.file), dataset.cases.filter(split="train").first()
    monkeypatch.setattr(trained.predictor, "predict", lambda facts: [Prediction([], []) for _ in facts])
    answered, refused = prediction_rows(trained, [FactRow(1, known.fact), FactRow(2, "?")], explain=True)
    assert (answered["none_applies"], answered["similar_cases"][0]["id"]) == (True, known.key)
    assert refused["similar_cases"] == []
