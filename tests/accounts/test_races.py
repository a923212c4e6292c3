"""Changes to accounts in several threads."""

from contextlib import suppress
from functools import partial

from django.db import connection

from lexweave.accounts.models import User
from lexweave.accounts.users import change_user
from lexweave.errors import Conflict
from tests.conftest import Person
from tests.races import at_once

# SQLite has one writer at a time, and its test database in memory refuses a second instead of letting it wait.
__test__ = connection.vendor == "postgresql"


def test_two_admins_cannot_both_step_down(transactional_db):
    def step_down(admin):
        with suppress(Conflict):
            change_user(admin, "analyst")

    at_once(*(partial(step_down, Person(name, "admin").user) for name in ("ada", "abe")))
    assert sorted(User.objects.values_list("role", flat=True)) == ["admin", "analyst"]
