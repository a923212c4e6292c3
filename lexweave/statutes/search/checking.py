"""Reading the provisions that an index offers, where it cannot tell by itself whether they match."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from lexweave.statutes.as_of import LawOnDay
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Provision
from lexweave.statutes.search.matching import Sought, Text, holds
from lexweave.statutes.search.query import Query

# Together they keep a search for common words to a few seconds.
MAX_CANDIDATES, MAX_CHARACTERS = 40_000, 60_000_000
READ_AT_ONCE = 500


class Checked(NamedTuple):
    matching: list[int]
    # False if it stopped before the last candidate.
    is_complete: bool


def check(query: Query, candidates: Sequence[int], day: date | None, limit: int) -> Checked:
    """In the order given, until it has `limit` matches or has read as much as a search may."""
    sought, characters = Sought(query), 0
    matching: list[int] = []
    for pk, heading, text in _wordings(candidates[:MAX_CANDIDATES], day):
        if characters > MAX_CHARACTERS:
            return Checked(matching, False)
        characters += len(text)
        if holds(query, [Text(heading, sought), Text(text, sought)]):
            if len(matching) == limit:
                return Checked(matching, False)
            matching.append(pk)
    return Checked(matching, len(candidates) <= MAX_CANDIDATES)


def _wordings(pks: Sequence[int], day: date | None) -> Iterator[tuple[int, str, str]]:
    law = LawOnDay(day) if day else None
    for chunk in chunks(pks, READ_AT_ONCE):
        if law:
            rows = [(node.pk, node.heading, node.text) for node in law.fetch(chunk, Provision.objects.all())]
        else:
            rows = list(Provision.objects.filter(pk__in=chunk).values_list("pk", "heading", "text"))
        by_pk = {row[0]: row for row in rows}
        yield from (by_pk[pk] for pk in chunk if pk in by_pk)
