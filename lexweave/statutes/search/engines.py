"""Each database's own full-text index, over the same terms. Its rows are by `IndexEntry`, and are only ever added."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

from django.db import connection

from lexweave.statutes.search.query import Phrase, Query

HEADING_WEIGHT = 5
_PROVISION = "COALESCE(entry.provision_id, entry.past_of_id)"
# The sum keeps SQLite from going through an edition's periods, where the provision has only one or two.
_IN_FORCE_ON = f"""
    AND EXISTS (
        SELECT 1 FROM statutes_period period
        WHERE period.provision_id = {_PROVISION}
        AND COALESCE(period.wording_id, 0) = COALESCE(entry.wording_id, 0)
        AND period.begun_by_id + 0 IN (SELECT id FROM statutes_edition WHERE starts <= %s)
        AND COALESCE(period.ended_by_id, 0) NOT IN (SELECT id FROM statutes_edition WHERE starts <= %s)
    )"""


class SearchScope(NamedTuple):
    # Primary keys. None of them stands for all.
    jurisdictions: Sequence[int]
    # Querysets of provisions' primary keys. A match is in each.
    among: Sequence[Any]
    # None for the latest law.
    day: date | None


class Terms(NamedTuple):
    jurisdiction: int
    heading: str
    text: str


class Engine(ABC):
    add_statement: str
    clear_statement: str

    @abstractmethod
    def values(self, terms: Terms) -> tuple[Any, ...]:
        """What `add` takes after the entry's primary key. This is the slow part, so it is done outside the lock."""

    @abstractmethod
    def statement(self, query: Query, places: Sequence[int], in_headings: bool, among: str) -> tuple[str, list[Any]]:
        """Its placeholders are those returned, then those of `among`, then the limit."""

    def add(self, rows: Sequence[tuple[Any, ...]]) -> None:
        with connection.cursor() as cursor:
            cursor.executemany(self.add_statement, rows)

    def clear(self) -> None:
        with connection.cursor() as cursor:
            cursor.execute(self.clear_statement)

    def matches(self, query: Query, scope: SearchScope, limit: int, in_headings: bool = False) -> dict[int, float]:
        """Scores by provision, for the first `limit` that match."""
        conditions = " AND entry.provision_id IS NOT NULL"
        values: list[Any] = []
        if scope.day:
            conditions, values = _IN_FORCE_ON, [scope.day.isoformat()] * 2
        for provisions in scope.among:
            sql, parameters = provisions.order_by().query.sql_with_params()
            conditions += f" AND {_PROVISION} IN ({sql})"
            values += parameters
        statement, leading = self.statement(query, scope.jurisdictions, in_headings, conditions)
        with connection.cursor() as cursor:
            cursor.execute(statement, [*leading, *values, limit])
            return dict(cursor.fetchall())


class Sqlite(Engine):
    add_statement = "INSERT INTO statutes_search (rowid, place, heading, text) VALUES (%s, %s, %s, %s)"
    clear_statement = "INSERT INTO statutes_search (statutes_search) VALUES ('delete-all')"

    def values(self, terms: Terms) -> tuple[Any, ...]:
        return f"place{terms.jurisdiction}", terms.heading, terms.text

    def statement(self, query: Query, places: Sequence[int], in_headings: bool, among: str) -> tuple[str, list[Any]]:
        def any_of(phrases: Sequence[Phrase]) -> str:
            return "(" + " OR ".join(f'"{" ".join(phrase)}"' for phrase in phrases) + ")"

        expression = f"{'heading: ' * in_headings}({' AND '.join(map(any_of, query.wanted))})"
        if places:
            expression += f" AND place: {any_of([(f'place{place}',) for place in places])}"
        if query.unwanted:
            expression = f"({expression}) NOT {any_of(query.unwanted)}"
        return (
            f"SELECT {_PROVISION}, -bm25(statutes_search, 0, {HEADING_WEIGHT}, 1) FROM statutes_search "
            "CROSS JOIN statutes_indexentry entry ON entry.id = statutes_search.rowid "
            f"WHERE statutes_search MATCH %s{among} LIMIT %s"
        ), [expression]


class Postgres(Engine):
    add_statement = "INSERT INTO statutes_search (entry, place, terms) VALUES (%s, %s, %s::tsvector)"
    clear_statement = "DELETE FROM statutes_search"
    # PostgreSQL keeps no later position, and no more of them for one term.
    LAST_POSITION, MOST_POSITIONS, MOST_TERMS = 16_383, 255, 12_000

    def values(self, terms: Terms) -> tuple[Any, ...]:
        positions: dict[str, list[str]] = defaultdict(list)
        heading = terms.heading.split()
        for at, term in enumerate([*heading, "", *terms.text.split()], start=1):
            own = positions[term] if term in positions or len(positions) < self.MOST_TERMS else []
            if len(own) < self.MOST_POSITIONS and (at < self.LAST_POSITION or not own):
                own.append(f"{min(at, self.LAST_POSITION)}{'A' * (at <= len(heading))}")
        return terms.jurisdiction, " ".join(f"'{term}':{','.join(own)}" for term, own in positions.items() if term)

    def statement(self, query: Query, places: Sequence[int], in_headings: bool, among: str) -> tuple[str, list[Any]]:
        def any_of(phrases: Sequence[Phrase], weight: str = "") -> str:
            return "(" + " | ".join(" <-> ".join(f"'{term}'{weight}" for term in phrase) for phrase in phrases) + ")"

        wanted = " & ".join(any_of(phrases, ":A" * in_headings) for phrases in query.wanted)
        expression = f"{wanted} & !{any_of(query.unwanted)}" if query.unwanted else wanted
        return (
            f"SELECT provision_id, ts_rank(terms, %s::tsquery, 1) FROM (SELECT {_PROVISION} AS provision_id, terms "
            "FROM statutes_search JOIN statutes_indexentry entry ON entry.id = statutes_search.entry "
            f"WHERE terms @@ %s::tsquery{' AND place = ANY(%s)' * bool(places)}{among} LIMIT %s) first"
        ), [wanted, expression, *([list(places)] if places else [])]


def engine() -> Engine:
    return Postgres() if connection.vendor == "postgresql" else Sqlite()
