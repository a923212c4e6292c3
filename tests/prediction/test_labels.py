from types import SimpleNamespace

import pytest

from lexweave.jobs.running import run_job
from lexweave.prediction.importing import import_cases
from lexweave.prediction.models import Batch, Case, NamedModel, Query
from lexweave.statutes.importing import import_code
from lexweave.statutes.labels import resolve_labels
from tests.samples import CASES, jsonl, node, provision, source, upload

GROUNDS = "Aldermoor Code:7-201"


def load(jurisdiction, code, sections, **options):
    rows = [node(number, None, text, jurisdiction) for number, text in sections.items()]
    import_code([source(rows)], code=code, **options)


@pytest.fixture
def amended(db):
    load("a", "Aldermoor Code", {"7-201": "Old grounds.", "1": "Dropped.", "2": "Kept."}, edition="2015-01-01")
    later = {"7-201": "New grounds.", "2": "Kept.", "3": "Added later."}
    load("a", "Aldermoor Code", later, edition="2021-07-01", replace=True)


def test_a_citation_opens_its_own_law_whatever_that_is_called(db):
    load("colorado", "", {"14-10-106": "Dissolution.", "6": "Six."})
    load("coe", "European Convention on Human Rights", {"6": "Fair trial."})
    title = [node("42", None, "", "us", level="title"), node("1983", "42", "Civil action.", "us")]
    import_code([source(title)], code="United States Code")
    meant = {
        "Colo. Rev. Stat. § 14-10-106": provision("14-10-106", "colorado"),
        "42 U.S.C. § 1983": provision("1983", "us"),
        "section 1983 of title 42": provision("1983", "us"),
        "42 USC:1983": provision("1983", "us"),
        "Art. 6 ECHR": provision("6", "coe"),
        "ECHR:6": provision("6", "coe"),
    }
    others = ["Utah Code § 14-10-106", "18 U.S.C. § 1983", "42 C.F.R. § 1983", "Art. 6 GDPR", "§ 6", "6"]
    assert {label: cited.provision for label, cited in resolve_labels([*meant, *others]).items()} == meant


def test_an_import_reports_what_it_cannot_read_or_find(amended, admin, worker):
    rows = [{**CASES[0], "statutes": [GROUNDS]}, {**CASES[1], "statutes": ["theft", "Aldermoor Code:99"]}]
    job = admin.api("post", "imports/cases/", {"file": upload(rows), "dataset": "d"}).json()
    unread, absent = admin.api("get", f"jobs/{job['pk']}/").json()["log"]
    assert "line 2: 'theft' could not be read" in unread
    assert "line 2: the loaded law has no 'Aldermoor Code:99'" in absent
    assert Case.objects.last().statutes == rows[1]["statutes"]


def test_a_statute_keeps_the_label_that_its_data_set_has(dataset):
    Case.objects.filter(key=CASES[0]["id"]).update(statutes=["18 USC 924(c)"])
    rows = [{**CASES[0], "statutes": ["18 USC 924(c)"]}, {**CASES[0], "id": "new", "statutes": ["18 U.S.C. § 924"]}]
    assert import_cases([source(rows)], "cases").unchanged == 1
    assert Case.objects.get(key="new").statutes == ["18 USC 924(c)"]


def test_a_correction_takes_citations_and_refuses_a_number_that_never_was(amended, dataset, analyst):
    def share(*statutes):
        return analyst.api("post", f"datasets/{dataset.pk}/cases/", {"fact": "Ours.", "statutes": statutes})

    assert "No loaded edition of its law has Aldermoor Code:9999" in share("Aldermoor Code:9999").text
    assert share("theft").status_code == 400
    shared = share("Aldermoor Code §§ 1, 2(a)", "42 USC 1983").json()
    assert shared["statutes"] == ["Aldermoor Code:1", "Aldermoor Code:2", "42 U.S.C. § 1983"]
    dated = analyst.api("patch", f"cases/{shared['pk']}/", {"date": "1 July 2021"}).json()
    assert (dated["date"], dated["year"]) == ("2021-07-01", 2021)
    assert analyst.api("patch", f"cases/{shared['pk']}/", {"year": 2016}).json()["date"] is None


def test_the_day_decides_the_wording_and_the_marks(amended, analyst, cli):
    statutes = [GROUNDS, "Aldermoor Code:1", "Aldermoor Code:3"]
    days = {"before": "2021-06-30", "after": "2021-07-01", "early": "2001-01-01"}
    import_cases([source([{"id": id, "fact": id, "statutes": statutes, "date": days[id]} for id in days])], "d")
    pages = SimpleNamespace(**{case.key: analyst.get(case.get_absolute_url()).text for case in Case.objects.all()})
    assert "Old grounds." in pages.before
    assert "not yet in force" in pages.before
    assert "New grounds." in pages.after
    assert "not yet in force" not in pages.after
    assert "repealed on 2021-07-01" in pages.after
    assert "in force only from 2021-07-01" in pages.early
    assert "repealed on 2021-07-01" in analyst.get(Case.objects.first().dataset.get_absolute_url()).text
    exported = cli("export", "cases", "--dataset", "d")
    assert [row["date"] for row in exported] == list(days.values())
    assert import_cases([source(exported)], "d").unchanged == 3


def test_a_prediction_has_a_day_on_the_page_in_the_api_and_in_a_file(train, analyst, worker, cli, tmp_path):
    load("a", "Aldermoor Code", {"1": "Kept."}, edition="2015-01-01")
    load("a", "Aldermoor Code", {"1": "Kept.", "7-201": "Grounds."}, edition="2021-07-01")
    train()
    fact = next(case["fact"] for case in CASES if case["statutes"][0] == GROUNDS)

    def grounds(row):
        return next(statute for statute in row["statutes"] if statute["label"] == GROUNDS)

    asked = {"fact": fact, "date": "2021-06-30"}
    url = analyst.post("/predict/", {**asked, "model": NamedModel.objects.get().pk}).url
    assert "not yet in force" in analyst.get(url).text
    assert Query.objects.get().year == 2021
    answer = analyst.api("post", "predictions/", {**asked, "model": "m", "explain": True}).json()
    assert (grounds(answer)["not_in_force"], grounds(answer)["text"]) == ("not yet in force", "Grounds.")
    rows = [{"id": 1, **asked}, {"id": 2, "fact": fact}]
    (tmp_path / "facts.jsonl").write_bytes(jsonl(rows))
    predicted = cli("predict", "m", tmp_path / "facts.jsonl", "--as-of", "2022-01-31")
    assert [(row["date"], "not_in_force" in grounds(row)) for row in predicted] == [
        ("2021-06-30", True),
        ("2022-01-31", False),
    ]
    batch = analyst.post("/batches/", {"model": NamedModel.objects.get().pk, "file": upload(rows)}).url
    run_job(Batch.objects.get().job_id, "test")
    assert "not yet in force" in analyst.get(batch).text
    assert f"{GROUNDS} not yet in force" in analyst.get(f"{batch}export/?as=csv").getvalue().decode()
