"""A question whose `serve` worker dies, and one whose worker is only slow."""

from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db import connection
from django.utils import timezone

from lexweave.errors import Unavailable
from lexweave.jobs import heartbeat, launching, lifelines, sweep
from lexweave.jobs.heartbeat import Heartbeat
from lexweave.jobs.kinds import KINDS, Outcome
from lexweave.jobs.launching import JobSpec, ask, launch
from lexweave.jobs.lifelines import lifeline_of
from lexweave.jobs.models import REPLACEMENT_TIME, Job, Queue, Status, Worker
from lexweave.jobs.running import run_job

QUESTION = JobSpec("test", "A question", {}, Queue.SERVE)


@pytest.fixture
def start(db, monkeypatch, tmp_path):
    """Announces a `serve` worker, and returns its lifeline."""
    name = tmp_path / "lexweave.sqlite3"
    monkeypatch.setattr(lifelines, "settings", SimpleNamespace(DATABASES={"default": {"NAME": name}}))
    monkeypatch.setitem(KINDS, "test", lambda job, monitor: Outcome(job.worker))
    started = []

    def start(name):
        started.append(lifeline_of(name))
        started[-1].hold()
        Worker.objects.create(name=name, queues=["serve"], seen_at=timezone.now(), has_lifeline=True)
        return started[-1]

    yield start
    for lifeline in started:
        lifeline.drop()


def kill(lifeline):
    lifeline.drop()
    # PostgreSQL drops the lock a moment after the connection has closed.
    while lifeline.is_held():
        pass


def claim(worker):
    Job.objects.update(status=Status.RUNNING, worker=worker, heartbeat_at=timezone.now())


def ask_while(monkeypatch, *events, answering=None):
    """One event happens in each second of waiting. A message that is sent again goes to the `answering` worker."""
    pending, clock = list(events), SimpleNamespace(now=0)

    def sleep(seconds):
        clock.now += 1
        if pending:
            pending.pop(0)()

    monkeypatch.setattr(launching, "time", SimpleNamespace(monotonic=lambda: clock.now, sleep=sleep))
    monkeypatch.setattr(launching, "send", lambda job: run_job(job.pk, answering))
    return ask(QUESTION, None), clock.now


def test_a_dead_workers_question_goes_to_another_at_the_next_check(start, monkeypatch):
    first, _ = start("first"), start("second")
    answer, seconds = ask_while(monkeypatch, lambda: claim("first"), lambda: kill(first), answering="second")
    assert (answer, seconds) == ("second", 3)
    assert [worker.name for worker in Worker.objects.alive()] == ["second"]


def test_a_question_whose_message_died_with_a_worker_is_sent_again(start, monkeypatch):
    start("idle")
    assert ask_while(monkeypatch, answering="idle") == ("idle", 2)


def test_a_worker_that_misses_its_beats_keeps_its_question(start, monkeypatch):
    start("slow")
    start("idle")

    def load_a_model():
        claim("slow")
        Job.objects.update(heartbeat_at=timezone.now() - timedelta(seconds=30))
        Worker.objects.filter(name="slow").update(seen_at=timezone.now() - timedelta(seconds=30))

    def answer():
        Job.objects.update(status=Status.DONE, result="slow", finished_at=timezone.now())

    assert ask_while(monkeypatch, load_a_model, load_a_model, answer, answering="idle")[0] == "slow"


def test_a_question_waits_for_a_dead_workers_replacement(start, monkeypatch):
    kill(start("first"))
    sweep.notice_deaths()
    assert ask_while(monkeypatch, list, list, lambda: start("second"), answering="second") == ("second", 4)


def test_with_no_replacement_a_question_is_refused_and_deleted(start, monkeypatch):
    only = start("only")

    def time_passes():
        assert Worker.objects.exclude(died_at=None).update(died_at=timezone.now() - REPLACEMENT_TIME)

    with pytest.raises(Unavailable, match="No worker is alive"):
        ask_while(monkeypatch, lambda: claim("only"), lambda: kill(only), time_passes)
    assert not Job.objects.exists()


def test_a_lost_lifeline_interrupts_no_training_and_the_next_beat_mends_it(start):
    kill(start("both"))
    launch(JobSpec("test", "A training", {}, Queue.TRAIN), None)
    claim("both")
    sweep.notice_deaths()
    assert Job.objects.get().status == Status.RUNNING
    assert not Worker.objects.alive().exists()
    beating = Heartbeat("both", ["serve", "train"])
    beating.beat()
    assert Worker.objects.alive().exists()
    beating._lifeline.drop()


def test_a_restarted_container_hands_back_the_jobs_of_its_namesake(start, monkeypatch):
    monkeypatch.setattr(heartbeat, "sweep", lambda idle_queues: None)
    kill(start("worker.7@box"))
    launch(QUESTION, None)
    claim("worker.7@box")
    with Heartbeat("worker.7@box", ["serve"]):
        assert Job.objects.get().status == Status.QUEUED
        assert lifeline_of("worker.7@box").is_held()


def test_a_lifeline_that_was_taken_away_is_held_again(start):
    lifeline = start("worker")
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_terminate_backend(%s, 5000)", [lifeline._connection.connection.info.backend_pid])
    else:
        lifeline.path.unlink()
    assert not lifeline.is_held()
    lifeline.hold()
    assert lifeline.is_held()
