"""Results are written in batches, and nobody is shown a part of one."""

import pytest

from lexweave.alignment import aligning, counterparts
from lexweave.alignment.models import Cluster, Counterparts, Membership, Run
from lexweave.jobs.batches import write_in_batches
from lexweave.jobs.models import Job
from lexweave.jobs.monitor import Stopped
from lexweave.jobs.running import run_job
from tests.samples import provision

ORDER = {"jurisdictions": ["north", "south"], "method": "wv-body", "k": 3}


def stop(*_):
    raise Stopped


def sizes():
    return [model._base_manager.count() for model in (Run, Cluster, Membership, Run.units.through)]


@pytest.fixture
def interrupted(law, admin, worker, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(aligning, "publish_run", stop)
        admin.api("post", "alignments/", ORDER)
    return Run._base_manager.get()


def test_a_run_is_hidden_until_it_is_whole_and_its_job_stores_it_once(interrupted, admin):
    assert admin.api("get", "alignments/").json()["count"] == 0
    for rest in ("", "clusters/1/", "clusters/1/side-by-side/", "export/"):
        assert admin.get(interrupted.get_absolute_url() + rest).status_code == 404
    assert admin.api("get", f"alignments/{interrupted.pk}/clusters/1/members/").status_code == 404
    run_job(Job.objects.get().pk, "another")
    assert (Run.objects.count(), sizes()) == (1, [1, 3, 6, 6])


def test_deleting_a_run_also_clears_what_a_failed_job_left(interrupted, admin):
    admin.api("post", "alignments/", ORDER)
    Job.objects.filter(pk=interrupted.job_id).update(status="failed")
    admin.api("delete", f"alignments/{Run.objects.get().pk}/")
    assert sizes() == [0, 0, 0, 0]


def test_half_written_counterparts_are_not_shown(law, admin, worker, monkeypatch):
    def write_half(items, write, *arguments, **options):
        if items and isinstance(items[0], Counterparts):
            stop(write(items[:2]))
        write_in_batches(items, write, *arguments, **options)

    pair = {"jurisdiction": "north", "other": "south"}
    with monkeypatch.context() as patched:
        patched.setattr(counterparts, "write_in_batches", write_half)
        admin.api("post", "counterparts/", {"jurisdictions": ["north", "south"]})
    assert (Counterparts.objects.count(), admin.api("get", "counterparts/", pair).status_code) == (2, 409)
    page = admin.get(provision("s1").get_absolute_url()).text
    assert ("are being stored" in page, "Best match" in page) == (True, False)
    run_job(Job.objects.get().pk, "another")
    assert (Counterparts.objects.count(), admin.api("get", "counterparts/", pair).status_code) == (6, 200)
