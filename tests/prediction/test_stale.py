"""Pages that were opened earlier, answers that were given earlier, and people who have lost their role."""

import re

import pytest

from lexweave.accounts.models import User
from lexweave.formats.sources import Source
from lexweave.jobs.running import run_job
from lexweave.prediction.models import Batch, Case, Dataset, NamedModel, Query
from lexweave.statutes.importing import import_code
from lexweave.statutes.models import Provision
from tests.samples import SAMPLE, read_jsonl, source, upload

FACT = "The wife seeks a divorce for adultery."
GROUNDS = "Aldermoor Code:7-201"


def seen_on(person, url):
    return {"seen": re.search(r'name="seen" value="([^"]+)"', person.get(url).text)[1]}


def start_batch(person):
    with pytest.MonkeyPatch.context() as patched:
        patched.setattr("lexweave.jobs.launching.send", lambda job: None)
        person.post("/api/v1/batches/", {"model": "m", "file": upload([{"id": 1, "fact": FACT}])})
    return Batch.objects.get()


@pytest.mark.parametrize("action", ["versions/2/promote/", "versions/2/delete/", "delete/"])
def test_a_stale_model_page_changes_nothing(train, admin, action):
    train()
    train()
    url = NamedModel.objects.get().get_absolute_url()
    stale = seen_on(admin, url)
    train("--promote")
    refusal = admin.post(url + action, stale)
    assert (refusal.status_code, "Serving: 3" in refusal.text) == (409, True)
    assert (NamedModel.objects.get().serving.number, NamedModel.objects.get().versions.count()) == (3, 3)
    assert admin.post(url + action, seen_on(admin, url)).status_code == 302


def test_the_api_refuses_a_stale_revision(train, admin, dataset):
    train()
    model, cases = f"models/{NamedModel.objects.get().pk}/", f"datasets/{dataset.pk}/"
    of_model, of_cases = (admin.api("get", path).json()["revision"] for path in (model, cases))
    case = admin.api("post", f"{cases}cases/", {"fact": FACT, "statutes": ["a:1"]}).json()
    train()
    path, stale = f"cases/{case['pk']}/", {"revision": case["revision"]}
    assert admin.api("patch", path, {"statutes": ["a:2"], **stale}).json()["statutes"] == ["a:2"]
    refused = [
        admin.api("patch", path, {"statutes": ["a:3"], **stale}),
        admin.api("post", f"{path}withdraw/", stale),
        admin.api("post", f"{model}versions/2/promote/", {"revision": of_model}),
        admin.api("delete", f"{model}?revision={of_model}"),
        admin.api("delete", f"{cases}?revision={of_cases}"),
    ]
    assert [answer.status_code for answer in refused] == [409] * 5


def test_a_stale_tab_does_not_share_withdrawn_facts_again(train, analyst, admin, paste, dataset):
    train()
    url, form = paste(analyst, FACT), {"statutes": [GROUNDS], "dataset": dataset.pk}
    analyst.post(url, form | seen_on(analyst, url))
    stale = seen_on(analyst, url)
    admin.post(f"/cases/{Case.objects.get(fact=FACT).pk}/withdraw/")
    page = analyst.post(url, form | stale | {"charges": "typed"})
    assert "Data set: none" in page.text
    assert 'value="typed"' in page.text
    assert not Case.objects.filter(fact=FACT).exists()


def test_a_stale_page_does_not_delete_a_data_set_that_has_grown(dataset, admin, analyst):
    url = f"/datasets/{dataset.pk}/delete/"
    stale = seen_on(admin, url)
    analyst.api("post", f"datasets/{dataset.pk}/cases/", {"fact": FACT, "statutes": [GROUNDS]})
    assert "Cases that analysts shared: 1" in admin.post(url, {"shared": "on", **stale}).text
    assert Dataset.objects.get().cases.count() == 241


@pytest.mark.parametrize(
    ("change", "fate"),
    [({"text": "Other grounds."}, "rewritten"), ({"number": "7-299"}, "renumbered"), (None, "repealed")],
)
def test_stored_answers_mark_a_statute_that_changed_since(train, analyst, paste, change, fate):
    import_code([Source.at(SAMPLE / "codes.jsonl")], edition="2020")
    train()
    query, batch = paste(analyst, FACT), start_batch(analyst).get_absolute_url()
    run_job(Batch.objects.get().job_id, "test")
    grounds = Provision.objects.get(code__name="Aldermoor Code", number="7-201")
    assert f'href="{grounds.get_absolute_url()}"' in analyst.get(batch).text
    assert 'id="outdated"' not in analyst.get(query).text + analyst.get(batch).text
    rows = [row for row in read_jsonl((SAMPLE / "codes.jsonl").read_text()) if row["code"] == "Aldermoor Code"]
    rows = [row | change if row["id"] == grounds.key else row for row in rows if change or row["id"] != grounds.key]
    import_code([source(rows)], edition="2021", replace=True)
    assert [analyst.get(url).text.count(f"{fate} since") for url in (query, batch)] == [2, 2]
    assert read_jsonl(analyst.get(f"{batch}export/").getvalue())[0]["statutes"][0]["changed"] == fate
    assert f"{GROUNDS} {fate}" in analyst.get(f"{batch}export/?as=csv").getvalue().decode()
    assert 'id="outdated"' not in analyst.get(paste(analyst, FACT)).text


@pytest.mark.parametrize("loss", [{"role": "annotator"}, {"is_active": False}])
def test_a_former_analyst_reaches_nothing_and_their_queued_batch_does_not_run(
    train, analyst, paste, dataset, settings, loss
):
    train()
    query = paste(analyst, FACT)
    analyst.post(query, {"statutes": [GROUNDS], "dataset": dataset.pk})
    batch = start_batch(analyst)
    User.objects.filter(pk=analyst.user.pk).update(**loss)
    run_job(batch.job_id, "test")
    assert (Batch.objects.get().job.status, Batch.objects.get().file) == ("failed", "")
    assert [path.parent.name for path in settings.MEDIA_ROOT.glob("*/*")] == ["models"]
    for url in (query, batch.get_absolute_url(), Query.objects.get().case.get_absolute_url(), "/predict/"):
        page = analyst.get(url)
        assert page.status_code == 403 or page.url.startswith("/login/")
    assert FACT not in analyst.get("/", follow=True).text
    assert analyst.api("get", "batches/").status_code in (401, 403)


def test_a_new_version_and_a_file_start_from_the_model(train, admin):
    train("--seed", 7, "--set", "cost=2")
    model = NamedModel.objects.get()
    page = admin.get(model.get_absolute_url()).text
    training, batches = (re.search(rf'href="({path}\?.*?)"', page)[1] for path in ("/models/train/", "/batches/"))
    initial = admin.get(training).context["form"].initial
    assert (initial["model"], initial["seed"], initial["settings"]) == ("se", 7, {"cost": "2"})
    assert f'value="{model.pk}" selected' in admin.get(batches).text
    assert f'href="{batches}"' in admin.get("/predict/", {"model": model.pk}).text
