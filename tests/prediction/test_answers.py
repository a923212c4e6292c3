"""What an analyst gets besides the list of statutes."""

import csv
import io
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from lexweave.jobs.models import Job
from lexweave.jobs.running import run_job
from lexweave.prediction import training
from lexweave.prediction.models import Batch, Case, NamedModel, Query
from tests.samples import read_jsonl, upload

TRAINED = []


@pytest.fixture
def known(dataset, cli, worker, monkeypatch):
    """The cases are the same in every test, so the model is fitted once."""
    train = training.train_model

    def train_once(*arguments):
        TRAINED[:] = TRAINED or [train(*arguments)]
        return TRAINED[0]

    monkeypatch.setattr(training, "train_model", train_once)
    cli("train", "cases", "--name", "m")
    return dataset.cases.filter(split="train").first()


def ask(person, fact, **options):
    return person.api("post", "predictions/", {"model": "m", "fact": fact, **options}).json()


def test_an_explained_answer_has_words_of_the_facts_and_similar_cases(known, analyst):
    answer = ask(analyst, known.fact, explain=True, id=5)
    assert (answer["id"], answer["confident"], answer["similar_cases"][0]["id"]) == (5, True, known.key)
    for statute in answer["statutes"]:
        assert statute["words"]
        assert all(known.fact[word["start"] : word["end"]] == word["text"] for word in statute["words"])


@pytest.mark.parametrize(
    ("fact", "warning"),
    [("", "no words"), ("被告人盗窃手机一部", "another language"), ("Preheat oven, whisk eggs, fold flour.", "unlike")],
)
def test_strange_facts_get_a_warning_and_no_confident_list(known, analyst, fact, warning):
    answer = ask(analyst, fact)
    assert not answer["confident"]
    assert warning in answer["warnings"][0]


def test_the_page_marks_words_and_keeps_the_facts_as_text(known, analyst, paste):
    page = analyst.get(paste(analyst, f"<script>{known.fact}")).text
    facts = re.search('<div id="facts".*?>(.*?)</div>', page, re.DOTALL)[1]
    assert "<mark" in facts
    assert re.sub("</?mark.*?>", "", facts).startswith(f"&lt;script&gt;{known.fact[:20]}")
    assert known.get_absolute_url() in page


def test_a_correction_becomes_one_training_case_that_outlives_its_query(known, analyst, paste):
    url = paste(analyst, f"{known.fact} Again.")
    kept = Query.objects.get().answer["statutes"][0]["label"]
    for others in ("code:1", "《刑法》第六十七条"):
        analyst.post(url, {"statutes": [kept], "others": others, "charges": "x", "dataset": known.dataset_id})
    analyst.post(f"{url}delete/")
    added = Case.objects.get(added_by=analyst.user)
    assert (added.split, added.statutes, added.charges) == ("train", [kept, "刑法:67"], ["x"])


def test_a_test_case_cannot_be_added_to_the_training_cases(known, analyst):
    held_out = Case.objects.filter(split="test").first()
    case = {"fact": held_out.fact, "statutes": held_out.statutes}
    assert analyst.api("post", f"datasets/{known.dataset_id}/cases/", case).status_code == 409


def test_a_batch_gives_the_rows_of_single_predictions_and_a_safe_table(known, analyst, monkeypatch):
    monkeypatch.setattr("lexweave.jobs.launching.send", lambda job: None)
    file = SimpleUploadedFile("client.csv", f'Ref;Story\n=1+1;"{known.fact}"\n'.encode())
    names = {"column_id": "ref", "column_fact": "story"}
    url = analyst.post("/batches/", {"model": NamedModel.objects.get().pk, "file": file, **names}).url
    assert analyst.get(f"{url}export/").status_code == 409
    run_job(Batch.objects.get().job_id, "test")
    monkeypatch.setattr("lexweave.jobs.launching.send", lambda job: run_job(job.pk, "test"))
    assert read_jsonl(analyst.get(f"{url}export/").getvalue()) == [ask(analyst, known.fact, id="=1+1")]
    assert list(csv.reader(io.StringIO(analyst.get(f"{url}export/?as=csv").getvalue().decode())))[1][0] == "'=1+1"
    assert "client" not in Job.objects.first().title


def test_a_batch_goes_to_its_own_worker_and_so_waits_behind_no_alignment(known, analyst, worker):
    worker.queues.append("batch")
    worker.save()
    analyst.post("/api/v1/batches/", {"model": "m", "file": upload([{"id": 1, "fact": known.fact}])})
    assert Batch.objects.get().job.queue == "batch"


def test_a_deleted_batch_leaves_no_file(known, analyst, monkeypatch, settings, django_capture_on_commit_callbacks):
    monkeypatch.setattr("lexweave.jobs.launching.send", lambda job: None)
    pk = analyst.post("/api/v1/batches/", {"model": "m", "file": upload([{"id": 1, "fact": known.fact}])}).json()["pk"]
    run_job(Batch.objects.get().job_id, "test")
    assert analyst.api("get", f"batches/{pk}/").json()["result"] == {"cases": 1, "doubtful": 0}
    with django_capture_on_commit_callbacks(execute=True):
        analyst.api("delete", f"batches/{pk}/")
    assert [path.parent.name for path in settings.MEDIA_ROOT.glob("*/*")] == ["models"]
