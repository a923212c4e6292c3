"""On PostgreSQL a job and whoever cancels it cannot wait for each other."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connection, connections, transaction

from lexweave.jobs.kinds import KINDS, Outcome
from lexweave.jobs.launching import cancel
from lexweave.jobs.models import Job
from lexweave.jobs.monitor import committing
from lexweave.jobs.running import run_job
from lexweave.pages.locks import Lock, lock
from lexweave.statutes.models import Jurisdiction
from tests.site import wait_for

# SQLite has no lock but that on the whole database.
__test__ = connection.vendor == "postgresql"


def someone_waits_for_a_lock():
    with connection.cursor() as cursor:
        return cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone()


@pytest.mark.django_db(transaction=True)
def test_a_job_is_cancelled_by_the_holder_of_a_lock_that_it_waits_for(monkeypatch):
    def work(job, monitor):
        with committing(monitor):
            lock(Lock.SURVEY, 1)
            Jurisdiction.objects.create(key="product")
        return Outcome(None)

    def run():
        with closing(connections["default"]):
            run_job(job.pk, "worker")

    monkeypatch.setitem(KINDS, "test", work)
    job = Job.objects.create(kind="test")
    with ThreadPoolExecutor() as threads, transaction.atomic():
        lock(Lock.SURVEY, 1)
        threads.submit(run)
        wait_for(someone_waits_for_a_lock)
        cancel(job)
    job.refresh_from_db()
    assert (job.status, Jurisdiction.objects.exists()) == ("cancelled", False)
