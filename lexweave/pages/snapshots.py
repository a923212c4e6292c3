"""Reading many tables as they were at one moment."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction


@contextmanager
def snapshot() -> Iterator[None]:
    """Every read sees one moment, and no writer has to wait."""
    connection.ensure_connection()
    attributes = vars(connection)
    # SQLite's transactions otherwise take the write lock as they begin.
    mode, attributes["transaction_mode"] = attributes.get("transaction_mode"), "DEFERRED"
    try:
        with transaction.atomic(durable=True), connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
    finally:
        attributes["transaction_mode"] = mode
