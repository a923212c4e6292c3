"""A clash between two writers is called what it is."""

import psycopg
import pytest
from django.db import OperationalError

from lexweave.jobs.failures import explain
from lexweave.pages.errors import server_error
from lexweave.pages.locks import DatabaseBusy


def wrapped(cause):
    """As Django hands on a driver's error."""
    error = OperationalError(str(cause))
    error.__cause__ = cause
    return error


@pytest.mark.parametrize(
    ("error", "told"),
    [
        (wrapped(psycopg.errors.DeadlockDetected()), "was busy"),
        (wrapped(psycopg.errors.LockNotAvailable()), "was busy"),
        (DatabaseBusy(), "was busy"),
        (wrapped(psycopg.errors.AdminShutdown()), "is not answering"),
    ],
)
def test_a_busy_database_is_not_called_absent(rf, error, told):
    try:
        raise error
    except OperationalError:
        response = server_error(rf.get("/api/v1/jobs/"))
    assert response.status_code == 503
    assert told in response.text
    assert ("was busy" in explain(error, confidential=False)) == (told == "was busy")
