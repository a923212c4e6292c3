from lexweave.formats.sources import Source
from lexweave.jobs.models import Job
from lexweave.jobs.running import run_job
from lexweave.ml import archive
from lexweave.ml.predictors.se import Se
from lexweave.prediction.models import NamedModel, Query, Version
from lexweave.statutes.importing import import_code
from tests.samples import SAMPLE, jsonl, provision

FACT = "The wife seeks a divorce for adultery."


def test_the_first_version_serves_and_later_ones_once_promoted(train, cli):
    rows = [*train(), *train(), *train("--promote")]
    assert [(row["version"], row["serving"]) for row in rows] == [(1, True), (2, False), (3, True)]
    assert rows[0]["test"]["cases"] == 24
    cli("model", "promote", "m", 1)
    assert [row["serving"] for row in cli("model", "list")] == [True, False, False]


def test_a_failed_run_leaves_the_serving_version(train, settings):
    train()
    assert "Setting cost" in train("--promote", "--set", "cost=-1", fails=True)
    assert NamedModel.objects.get().serving == Version.objects.get()
    assert len(list((settings.MEDIA_ROOT / "models").iterdir())) == 1


def test_a_job_that_runs_again_after_storing_its_version_stores_no_second(train, monkeypatch):
    train()
    Job.objects.update(status="queued")
    monkeypatch.setattr(Se, "fit", None)
    run_job(Job.objects.get().pk, "another")
    assert (Job.objects.get().status, Version.objects.count()) == ("done", 1)


def test_the_api_and_the_command_give_the_same_row(train, cli, analyst, worker, tmp_path):
    train()
    (tmp_path / "new.jsonl").write_bytes(jsonl([{"id": "x", "fact": FACT}, {"id": "blank", "fact": " "}]))
    row, blank = cli("predict", "m", tmp_path / "new.jsonl")
    assert analyst.api("post", "predictions/", {"model": "m", "fact": FACT, "id": "x"}).json() == row
    assert (row["statutes"][0]["label"], row["charges"][0]["label"]) == ("Aldermoor Code:7-201", "divorce")
    assert (blank["statutes"], len(blank["warnings"])) == ([], 1)
    assert not Job.objects.filter(kind="predict").exists()


def test_a_prediction_says_why_it_cannot_be_made(train, analyst):
    train()
    assert analyst.api("post", "predictions/", {"model": "other", "fact": FACT}).status_code == 404
    unanswered = analyst.api("post", "predictions/", {"model": "m", "fact": FACT})
    assert (unanswered.status_code, "No worker" in unanswered.json()["detail"]) == (503, True)


def test_a_statute_links_to_its_provision_once_the_code_is_loaded(train, analyst, worker):
    train()
    url = analyst.post("/predict/", {"model": NamedModel.objects.get().pk, "fact": FACT}).url
    assert "not in a loaded code" in analyst.get(url).text
    import_code([Source.at(SAMPLE / "codes.jsonl")])
    assert provision("section-7-201", "Aldermoor (invented)").get_absolute_url() in analyst.get(url).text


def test_a_query_is_its_analysts_alone_and_can_be_deleted(train, analyst, admin, worker):
    train()
    url = analyst.post("/predict/", {"model": NamedModel.objects.get().pk, "fact": FACT}).url
    assert admin.get(url).status_code == admin.post(f"{url}delete/").status_code == 404
    analyst.post(f"{url}delete/")
    assert not Query.objects.exists()


def test_training_through_the_api_runs_the_named_preset(dataset, admin, worker):
    order = {"dataset": "cases", "name": "m", "model": "jgm", "preset": "paper", "settings": {"epochs": 2}}
    job = admin.api("get", f"jobs/{admin.api('post', 'models/', order).json()['pk']}/").json()
    assert (job["result"]["settings"]["batch_size"], len(job["curves"]["loss"])) == (64, 2)
    assert admin.api("post", "models/", {**order, "model": "se"}).status_code == 400


def test_an_exported_model_answers_the_same_under_another_name(train, cli, tmp_path):
    (original,) = train()
    cli("export", "model", "m", tmp_path / "m.zip")
    cli("remove", "dataset", "cases")
    assert cli("import", "model", tmp_path / "m.zip", "--name", "copy") == [{**original, "name": "copy"}]
    assert cli("predict", "copy", SAMPLE / "cases.jsonl") == cli("predict", "m", SAMPLE / "cases.jsonl")


def test_a_file_that_is_no_whole_model_adds_no_version(db, cli, tmp_path):
    for content in (b"\x80\x04pickle", archive.pack("lexweave-model", 1, {"method": "se"})):
        (tmp_path / "m.zip").write_bytes(content)
        assert "model file" in cli("import", "model", tmp_path / "m.zip", "--name", "m", fails=True)
    assert not NamedModel.objects.exists()


def test_a_misspelt_field_launches_nothing(dataset, admin):
    refusal = admin.api("post", "models/", {"dataset": "cases", "name": "m", "method": "se"})
    assert (refusal.status_code, list(refusal.json()), Job.objects.count()) == (400, ["detail", "code", "method"], 0)
