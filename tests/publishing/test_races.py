"""A release and another writer at once."""

from datetime import date

from django.db import connection

from lexweave.platform.storage import stored_names
from lexweave.publishing import freezing
from lexweave.publishing.files import Part, content_of
from tests.publishing.conftest import release, settle
from tests.races import at_once

# SQLite's test database in memory refuses a second writer instead of letting it wait.
__test__ = connection.vendor == "postgresql"


def test_two_at_once_make_one(restorable, study):
    first, second = at_once(lambda: release(study), lambda: release(study))
    assert first == second
    assert len(list(stored_names("releases"))) == len(Part)


def test_it_is_of_one_moment(restorable, study, analyst, monkeypatch):
    read_study = freezing.Study

    def study_after_a_change(survey):
        at_once(lambda: settle(analyst.user, "age", "us-ut", "15", "", effective=date(2020, 1, 1)))
        return read_study(survey)

    monkeypatch.setattr(freezing, "Study", study_after_a_change)
    assert content_of(release(study)).rows[0].answers["age"].answer == ["16"]
