"""Coders and supervisors of one survey in several threads."""

from contextlib import suppress

from django.db import connection

from lexweave.accounts.users import add_user, find_user
from lexweave.errors import Conflict
from lexweave.surveys.coding.accepting import accept_in_bulk
from lexweave.surveys.coding.reconciling import Ruling, reconcile, reconciling_version
from lexweave.surveys.models import Coding, Decision
from tests.races import at_once
from tests.surveys.coding.conftest import PLACES, load, new_study, row
from tests.surveys.conftest import cell

# SQLite has one writer at a time, and its test database in memory refuses a second instead of letting it wait.
__test__ = connection.vendor == "postgresql"


def test_each_cell_is_coded_and_settled_once_by_people_who_act_together(transactional_db):
    study = new_study()
    for name in ("ana", "bob", "kim", "lee"):
        add_user(name, "analyst")
    supervisors = [find_user("ana"), find_user("bob")]
    rows = [row(user, "Yes", place=jurisdiction) for user in ("kim", "lee") for jurisdiction in PLACES]
    at_once(lambda: load(study, *rows), lambda: load(study, *rows[::-1]))
    assert Coding.objects.count() == 8
    target = cell("fee", "east")
    seen, ruling = reconciling_version(target), Ruling(target.codings.first().pk)

    def settle(supervisor):
        with suppress(Conflict):
            reconcile(target, supervisor, ruling, seen=seen)
        accept_in_bulk(study, supervisor, "agreed")

    at_once(*(lambda supervisor=supervisor: settle(supervisor) for supervisor in supervisors))
    assert Decision.objects.count() == 4
