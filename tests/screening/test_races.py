"""Annotators of one screening in several threads."""

from functools import partial

from django.db import connection
from django.utils import timezone

from lexweave.jobs import launching
from lexweave.jobs.models import Job, Worker
from lexweave.screening.models import Pool
from lexweave.screening.serving import save_reading, serve
from lexweave.statutes.models import Provision
from tests.races import at_once
from tests.screening.conftest import DEFINITION

# SQLite has one writer at a time, and its test database in memory refuses a second instead of letting it wait.
__test__ = connection.vendor == "postgresql"


def test_two_at_once_get_different_provisions_and_one_job(transactional_db, start, annotator, outsider, monkeypatch):
    screening = start(definition=DEFINITION)
    Worker.objects.create(name="test", queues=["serve"], seen_at=timezone.now())
    monkeypatch.setattr(launching, "send", lambda job: None)
    users = [annotator.user, outsider.user]
    for _ in range(5):
        queues = at_once(*(partial(serve, Pool.objects.get(), user, ()) for user in users))
        first, second = ({offer.provision for offer in queue} for queue in queues)
        assert not first & second
        tops = [Provision.objects.get(pk=queue[0].provision) for queue in queues]
        at_once(*(partial(save_reading, screening, user, top, tags=[]) for user, top in zip(users, tops, strict=True)))
    assert Job.objects.filter(kind="rerank").count() == 1
    assert Pool.objects.get().servings.exclude(read_at=None).count() == 10
