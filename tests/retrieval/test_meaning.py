"""With a tiny encoder that takes maintenance for alimony."""

from datetime import timedelta

import pytest
from django.utils import timezone

from lexweave.jobs.models import Job
from lexweave.jobs.sweep import sweep
from lexweave.ml.evidence import models
from lexweave.ml.retrieval import token_vectors
from lexweave.retrieval import warming
from lexweave.retrieval.models import StoredIndex
from lexweave.statutes.importing import import_code
from tests.alignment.test_encoding import folder, retrain  # noqa: F401
from tests.samples import jsonl, node, source


@pytest.fixture(autouse=True)
def weights(folder, db, monkeypatch):  # noqa: F811
    monkeypatch.setenv("LEXWEAVE_ENCODER", folder)
    import_code([source([node("s1", None, "custody is shared"), node("s2", None, "alimony is paid")])])
    return folder


def uses_meaning(person):
    return person.api("post", "find/", {"query": "maintenance"}).json()["uses_meaning"]


def test_the_command_builds_meaning_once_for_each_set_of_weights(cli, tmp_path, weights):
    (path := tmp_path / "queries.jsonl").write_bytes(
        jsonl([{"id": 1, "jurisdiction": "north", "query": "maintenance"}])
    )
    assert cli("find", path)[0]["provisions"][0]["id"] == "s2"
    first = StoredIndex.objects.get().name
    cli("find", path)
    assert StoredIndex.objects.get().name == first
    retrain(weights)
    cli("find", path)
    assert StoredIndex.objects.get(has_meaning=True).name != first


def test_only_new_wordings_are_encoded_after_an_amendment(worker, annotator):
    sweep(["train"])
    import_code([source([node("s3", None, "a wedding is public")])])
    assert not uses_meaning(annotator)
    sweep(["train"])
    assert uses_meaning(annotator)
    assert "1 of 3 provisions are new" in Job.objects.first().log.get().text


def test_a_query_that_meets_other_weights_has_the_index_rebuilt(worker, annotator, weights):
    sweep(["train"])
    StoredIndex.objects.update(built_at=timezone.now() - timedelta(days=1))
    retrain(weights)
    assert not uses_meaning(annotator)
    sweep(["train"])
    assert uses_meaning(annotator)


def test_an_idle_worker_loads_the_encoder_before_the_first_query(worker):
    sweep(["serve"])
    assert not Job.objects.filter(kind=warming.KIND).exists()
    sweep(["train"])
    token_vectors._extracted.cache_clear()
    sweep(["serve"])
    sweep(["serve"])
    assert Job.objects.get(kind=warming.KIND).status == "done"
    assert token_vectors._extracted.cache_info().currsize == 1


def test_a_job_fetches_the_reranker_and_a_query_never_does(worker, annotator, monkeypatch):
    fetched = []

    def fetch(name):
        fetched.append(name)
        raise OSError("The network hangs.")

    monkeypatch.setenv("LEXWEAVE_RERANKER", "invented/reranker")
    monkeypatch.setattr(models, "Reranker", fetch)
    sweep(["train"])
    assert fetched == ["invented/reranker"]
    assert len(annotator.api("post", "find/", {"query": "alimony and custody"}).json()["provisions"]) == 2
    assert fetched == ["invented/reranker"]
