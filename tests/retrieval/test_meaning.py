"""With a tiny encoder that takes maintenance for alimony."""

from datetime import timedelta

import pytest
from django.utils import timezone

from lexweave.jobs.models import Job
from lexweave.jobs.sweep import sweep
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
