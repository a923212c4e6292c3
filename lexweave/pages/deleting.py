"""Deleting what nobody has worked on."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import IntegrityError, transaction
from django.db.models import Model

from lexweave.errors import Conflict


@contextmanager
def unless_worked_on(refusal: str) -> Iterator[None]:
    """A transaction that deletes. People's work protects whatever it points at."""
    try:
        with transaction.atomic():
            yield
    # Django raises its subclass `ProtectedError` for the work that it finds, and the commit this for any saved since.
    except IntegrityError as error:
        raise Conflict(refusal) from error


def delete_unless_worked_on(thing: Model, refusal: str) -> None:
    with unless_worked_on(refusal):
        thing.delete()
