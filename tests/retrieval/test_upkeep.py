from datetime import timedelta

import pytest
from django.utils import timezone

from lexweave.jobs.models import Job, Status
from lexweave.jobs.sweep import sweep
from lexweave.platform.models import Sample
from lexweave.retrieval import upkeep
from lexweave.retrieval.models import StoredIndex
from lexweave.retrieval.overview import index_overview
from lexweave.statutes.importing import import_code
from lexweave.statutes.models import Jurisdiction
from tests.samples import node, source


@pytest.fixture
def large(law, worker, monkeypatch):
    """Every code counts as too large to be indexed while someone waits."""
    monkeypatch.setattr(upkeep, "WORTH_A_JOB", 0)


def states():
    return [index.state for index in index_overview()]


def test_small_codes_need_no_job_for_words(law, worker):
    sweep(["work", "train"])
    assert not Job.objects.exists()


def test_an_idle_worker_indexes_words_and_then_meaning(large, encoder):
    sweep(["serve"])
    sweep(["train"])
    assert states() == ["pending"] * 2
    sweep(["work"])
    sweep(["work"])
    assert states() == ["adding meaning"] * 2
    sweep(["train"])
    sweep(["work", "train"])
    assert states() == ["ready"] * 2
    assert list(Job.objects.values_list("queue", "status")) == [("train", "done"), ("work", "done")]
    assert StoredIndex.objects.count() == 2


def test_vectors_are_kept_for_reuse_while_words_stand_in(large, encoder):
    for _ in range(2):
        sweep(["work", "train"])
    import_code([source([node("s9", None, "New law.")])])
    sweep(["work"])
    assert states() == ["adding meaning", "ready"]
    assert StoredIndex.objects.filter(has_meaning=True).count() == 2
    sweep(["train"])
    assert (states(), StoredIndex.objects.count()) == (["ready"] * 2, 2)


def test_meaning_does_not_wait_for_a_long_training(law, worker, encoder):
    Job.objects.create(kind="train", queue="train", status=Status.RUNNING, heartbeat_at=timezone.now())
    sweep(["work"])
    assert states() == ["ready"] * 2


def test_an_encoder_that_does_not_load_is_tried_again_the_next_day(law, worker, encoder):
    encoder.loads = False
    for _ in range(3):
        sweep(["train"])
    assert (states(), Job.objects.count()) == (["no encoder"] * 2, 1)
    encoder.loads = True
    StoredIndex.objects.update(built_at=timezone.now() - timedelta(days=2))
    sweep(["train"])
    assert states() == ["ready"] * 2


def test_a_job_that_failed_is_not_launched_again_at_once(large, monkeypatch):
    monkeypatch.setattr(upkeep, "index_of", None)
    for _ in range(3):
        sweep(["work"])
    assert Job.objects.get().status == Status.FAILED
    Job.objects.update(finished_at=timezone.now() - timedelta(hours=1))
    sweep(["work"])
    assert Job.objects.count() == 2


def test_it_waits_for_an_import_and_makes_way_for_other_jobs(large):
    importing = Job.objects.create(kind="import-code", status=Status.RUNNING, heartbeat_at=timezone.now())
    Jurisdiction.objects.update(indexed_revision=None)
    upkeep.launch_what_is_due(["work"])
    assert states() == ["pending"] * 2
    Job.objects.filter(pk=importing.pk).update(status=Status.QUEUED, queue="work")
    upkeep.launch_what_is_due(["work"])
    assert states() == ["pending", "words"]


def test_the_sample_gets_meaning_only_once_other_law_has_it(law, worker, encoder):
    Sample.objects.create(made={"jurisdictions": list(Jurisdiction.objects.values_list("pk", flat=True))})
    sweep(["work", "train"])
    assert not Job.objects.exists()
    import_code([source([node("s1", None, "Real law.", "west")])])
    for _ in range(2):
        sweep(["train"])
    assert states() == ["ready"] * 3


def test_the_status_shows_each_index(large, admin):
    sweep(["work"])
    assert "Words alone" in admin.get("/status/").text
    index = admin.api("get", "status/").json()["indexes"][0]
    assert (index["jurisdiction"], index["state"], index["provisions"]) == ("north", "words", 3)
