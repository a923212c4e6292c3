from contextlib import suppress

import pytest
from django.core.files.storage import default_storage
from django.db import connection

from lexweave.errors import NotFound
from lexweave.retrieval import files
from lexweave.retrieval.building import build
from lexweave.retrieval.indexes import index_of
from lexweave.retrieval.models import StoredIndex
from lexweave.retrieval.states import index_states
from lexweave.statutes.models import Jurisdiction
from lexweave.statutes.removal import delete_jurisdiction
from tests.races import at_once

# The tests' SQLite lies in memory, where threads cannot wait for each other.
__test__ = connection.vendor == "postgresql"
pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("law")]


def test_builders_at_the_same_moment_leave_one_index():
    (state,) = index_states([Jurisdiction.objects.get(key="north").pk])
    at_once(*[lambda: build(state, False)] * 4)
    assert default_storage.listdir(files.FOLDER)[1] == [StoredIndex.objects.get().name]


def test_a_builder_does_not_keep_a_jurisdiction_from_being_deleted():
    north = Jurisdiction.objects.get(key="north")

    def index():
        with suppress(NotFound):
            index_of(north)

    at_once(index, lambda: delete_jurisdiction(Jurisdiction.objects.get(key="north")))
    assert (Jurisdiction.objects.get().key, StoredIndex.objects.count()) == ("south", 0)
