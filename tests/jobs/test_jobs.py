from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.db import OperationalError
from django.utils import timezone

from lexweave.errors import InvalidInput
from lexweave.jobs import monitor as monitors
from lexweave.jobs import sweep as sweeping
from lexweave.jobs.heartbeat import Heartbeat
from lexweave.jobs.kinds import KINDS, Outcome
from lexweave.jobs.launching import JobSpec, cancel, launch
from lexweave.jobs.models import Job, Queue, Worker
from lexweave.jobs.monitor import committing
from lexweave.jobs.running import run_job
from lexweave.platform.logs import Discreet

LONG_AGO = timezone.now() - timedelta(hours=1)


@pytest.fixture
def queued(db, monkeypatch):
    def make(function, queue=Queue.WORK):
        monkeypatch.setitem(KINDS, "test", function)
        return launch(JobSpec("test", "A test job", {}, queue), None)

    return make


@pytest.fixture
def sent(monkeypatch):
    jobs = []
    monkeypatch.setattr(sweeping, "send", jobs.append)
    return jobs


def run(job):
    run_job(job.pk, "worker")
    job.refresh_from_db()
    return job


def test_a_message_delivered_twice_runs_once(queued):
    calls = []
    job = queued(lambda job, monitor: Outcome(calls.append(1)))
    assert (run(job).status, run(job).attempt, calls) == ("done", 1, [1])


@pytest.mark.parametrize(
    ("error", "shown"), [(InvalidInput("Bad row."), "Bad row."), (KeyError("k"), "The job stopped with KeyError: 'k'")]
)
def test_a_failure_is_recorded_with_its_cause(queued, error, shown):
    def fail(job, monitor):
        raise error

    job = run(queued(fail))
    assert (job.status, job.error) == ("failed", shown)


@pytest.mark.parametrize(
    ("error", "advice"),
    [
        (MemoryError(), "The worker ran out of memory"),
        (RuntimeError("DefaultCPUAllocator: can't allocate memory: you tried"), "The worker ran out of memory"),
        (RuntimeError("CUDA out of memory. Tried to allocate 2 GiB"), "The GPU ran out of memory"),
    ],
)
def test_running_out_of_memory_fails_the_job_with_advice(queued, error, advice):
    def fail(job, monitor):
        raise error

    assert run(queued(fail)).error.startswith(advice)


def test_a_job_that_lost_the_database_is_handed_back_by_the_next_heartbeat(queued):
    def work(job, monitor):
        if job.attempt == 1:
            raise OperationalError("the server closed the connection")
        return Outcome("whole")

    job = queued(work)
    with pytest.raises(OperationalError):
        run(job)
    Heartbeat().beat()
    assert run(job).result == "whole"


def test_a_crash_in_a_prediction_logs_none_of_its_text(queued, caplog):
    def fail(job, monitor):
        raise ValueError("confidential"[::-1])

    caplog.handler.setFormatter(Discreet())
    job = run(queued(fail, Queue.SERVE))
    assert "ValueError" in caplog.text
    assert "confidential"[::-1] not in caplog.text + job.error


def test_a_cancelled_job_never_starts(queued):
    job = queued(lambda job, monitor: pytest.fail("it ran"))
    cancel(job)
    assert run(job).status == "cancelled"


def test_a_job_cancelled_while_it_runs_stores_nothing_and_leaves_no_checkpoint(queued):
    def work(job, monitor):
        monitor.save_checkpoint(b"half")
        monitor.progress(0.5, "Working")
        cancel(job)
        with committing(monitor):
            pytest.fail("it committed")

    assert run(queued(work)).status == "cancelled"
    assert default_storage.listdir("checkpoints")[1] == []


def test_an_exiting_worker_hands_its_job_back_with_its_checkpoint(queued, monkeypatch):
    def work(job, monitor):
        if checkpoint := monitor.load_checkpoint():
            return Outcome(checkpoint.decode())
        monitor.save_checkpoint(b"epoch 3")
        with monkeypatch.context() as patch:
            patch.setattr(monitors.shutting_down, "is_set", lambda: True)
            return monitor.progress(0.5, "Working")

    job = queued(work)
    assert run(job).status == "queued"
    assert run(job).result == "epoch 3"


def test_a_worker_that_lost_its_claim_cannot_write(queued):
    def work(job, monitor):
        Job.objects.update(attempt=2, worker="another")
        return Outcome("stale")

    job = run(queued(work))
    assert (job.status, job.result) == ("running", None)


def test_a_dead_workers_job_is_requeued_but_not_for_ever(queued):
    job, outcomes = queued(None), []
    for _ in range(3):
        Job.objects.update(status="running", heartbeat_at=LONG_AGO)
        sweeping.sweep([])
        job.refresh_from_db()
        outcomes.append(job.status)
    assert outcomes == ["queued", "queued", "failed"]


def test_an_idle_worker_sends_a_lost_message_again(queued, sent):
    job = queued(None)
    Job.objects.update(created_at=LONG_AGO)
    sweeping.sweep(["train"])
    assert sent == []
    sweeping.sweep(["work"])
    assert sent == [job]


def test_neural_jobs_use_the_gpu_queue_only_while_a_gpu_worker_lives(queued):
    assert queued(None, Queue.GPU).queue == "train"
    Worker.objects.create(name="gpu", queues=["gpu"], seen_at=timezone.now())
    job = queued(None, Queue.GPU)
    assert job.queue == "gpu"
    Worker.objects.update(seen_at=LONG_AGO)
    sweeping.sweep([])
    assert Job.objects.get(pk=job.pk).queue == "train"


def test_batches_go_to_work_on_a_site_that_has_no_worker_for_them(queued):
    Worker.objects.create(name="older", queues=["serve", "work", "train"], seen_at=timezone.now())
    assert queued(None, Queue.BATCH).queue == "work"
    assert Worker.objects.unserved_queues() == []
    Worker.objects.create(name="batch", queues=["batch"], seen_at=timezone.now())
    assert queued(None, Queue.BATCH).queue == "batch"


def test_the_page_says_when_no_worker_is_alive(queued, admin):
    job = queued(None)
    assert "No worker is alive" in admin.get(job.get_absolute_url()).text
    assert admin.api("get", f"jobs/{job.pk}/").json()["stranded"]
    Worker.objects.create(name="w", queues=["work"], seen_at=timezone.now())
    assert "No worker is alive" not in admin.get(job.get_absolute_url()).text


def test_log_and_curves_reach_the_page_the_api_and_the_command(queued, admin, cli):
    def work(job, monitor):
        monitor.log("<b>Epoch 1</b>")
        monitor.record(1, loss=2.5)
        return Outcome(None)

    job = run(queued(work))
    page = admin.get(job.get_absolute_url()).text
    assert "&lt;b&gt;Epoch 1" in page
    assert "<polyline" in page
    assert admin.api("get", f"jobs/{job.pk}/").json()["curves"] == {"loss": [[1, 2.5]]}
    assert cli("job", "show", job.pk)[0]["log"] == ["<b>Epoch 1</b>"]


def test_not_even_an_admin_sees_a_prediction_job(queued, admin):
    job = queued(None, Queue.SERVE)
    assert admin.api("get", f"jobs/{job.pk}/").status_code == 404
    assert admin.api("get", "jobs/").json()["results"] == []
