from django.db import connection

from lexweave.accounts.users import user_for_import
from lexweave.statutes.importing import import_code
from lexweave.statutes.saved_searches.keeping import save_search
from lexweave.statutes.saved_searches.recording import run_saved
from tests.races import at_once
from tests.samples import LAW, source
from tests.statutes.test_saved_searches import QUERY, new_edition

# The tests' SQLite lies in memory, where threads cannot wait for each other.
__test__ = connection.vendor == "postgresql"


def test_runs_at_the_same_moment_report_a_change_once(transactional_db):
    import_code([source(LAW)], edition="2020")
    user = user_for_import("kim")
    saved = save_search(user, "Family", QUERY)
    new_edition()
    runs = at_once(*[lambda: run_saved(saved, user)] * 3)
    assert sorted((run.number, run.changes["new"]) for run in runs) == [(2, 1), (3, 0), (4, 0)]
