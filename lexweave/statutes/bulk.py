"""Writing rows without making model instances of them, which takes a tenth as long as `bulk_create` does."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from django.db import connection, models

from lexweave.statutes.lookup import chunks

# SQLite takes 32,766 values in a statement.
ROWS_AT_ONCE = 200


def insert(
    model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[Any]], ending: str = ""
) -> list[tuple[Any, ...]]:
    """`ending` is such as ON CONFLICT or RETURNING. Returns the rows of the latter, in any order."""
    names, slots = ", ".join(map(connection.ops.quote_name, columns)), f"({', '.join(['%s'] * len(columns))})"
    returned: list[tuple[Any, ...]] = []
    with connection.cursor() as cursor:
        for chunk in chunks(rows, ROWS_AT_ONCE):
            statement = f"INSERT INTO {model._meta.db_table} ({names}) VALUES {', '.join([slots] * len(chunk))}"
            cursor.execute(f"{statement} {ending}", list(chain.from_iterable(chunk)))
            returned += cursor.fetchall() if cursor.description else []
    return returned


def update(model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Each row ends with its primary key."""
    assignments = ", ".join(f"{connection.ops.quote_name(column)} = %s" for column in columns)
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {model._meta.db_table} SET {assignments} WHERE id = %s", list(rows))


def delete(model: type[models.Model], column: str, values: Iterable[Any]) -> None:
    """For a table that nothing points at."""
    with connection.cursor() as cursor:
        for chunk in chunks(values):
            among = ", ".join(["%s"] * len(chunk))
            cursor.execute(f"DELETE FROM {model._meta.db_table} WHERE {column} IN ({among})", chunk)
