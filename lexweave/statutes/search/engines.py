"""Each database's own full-text index, over the same terms. Its rows are by `IndexEntry`, and are only ever added."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any, NamedTuple

from django.db import connection

from lexweave.ml.text.prefixes import shortened_stems
from lexweave.statutes.search.query import Condition, Near, Phrase, Query, is_prefix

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
    # How its query language writes these.
    both: str
    either: str
    prefix_format: str
    # The term of each entry that is too long for the index to know where all its words stand, if there can be such.
    overlong_mark: str | None = None

    @abstractmethod
    def phrase(self, terms: Phrase) -> str: ...

    @abstractmethod
    def values(self, terms: Terms) -> tuple[Any, ...]:
        """What `add` takes after the entry's primary key. This is the slow part, so it is done outside the lock."""

    @abstractmethod
    def statement(
        self, query: Query, places: Sequence[int], in_headings: bool, among: str, is_loose: bool
    ) -> tuple[str, list[Any]]:
        """Its placeholders are those returned, then those of `among`, then the limit."""

    def add(self, rows: Sequence[tuple[Any, ...]]) -> None:
        with connection.cursor() as cursor:
            cursor.executemany(self.add_statement, rows)

    def clear(self) -> None:
        with connection.cursor() as cursor:
            cursor.execute(self.clear_statement)

    def expression(self, condition: Condition, is_loose: bool) -> str:
        """For what is wanted."""
        if isinstance(condition, tuple):
            return _joined(self.both, map(self._term, condition)) if is_loose else self.phrase(condition)
        groups = condition.operands if isinstance(condition, Near) else condition.wanted
        alternatives = ([self.expression(alternative, is_loose) for alternative in group] for group in groups)
        return _joined(self.both, (_joined(self.either, group) for group in alternatives))

    def exclusion(self, query: Query, is_loose: bool) -> str:
        phrases = [condition for condition in query.unwanted if isinstance(condition, tuple)]
        if is_loose:
            phrases = [phrase for phrase in phrases if len(phrase) == 1 and not is_prefix(phrase[0])]
        return _joined(self.either, map(self.phrase, phrases)) if phrases else ""

    def _term(self, term: str) -> str:
        if not is_prefix(term):
            return self.phrase((term,))
        shortened = [self.phrase((stem,)) for stem in shortened_stems(term[:-1])]
        return _joined(self.either, [self.prefix_format.format(term[:-1]), *shortened])

    def matches(
        self, query: Query, scope: SearchScope, limit: int, in_headings: bool = False, is_loose: bool = False
    ) -> dict[int, float]:
        """Scores by provision, for the first `limit` that match.

        A query that is not plain must be sought loosely. That gives all that have its words, wherever they stand.
        """
        conditions = " AND entry.provision_id IS NOT NULL"
        values: list[Any] = []
        if scope.day:
            conditions, values = _IN_FORCE_ON, [scope.day.isoformat()] * 2
        for provisions in scope.among:
            sql, parameters = provisions.order_by().query.sql_with_params()
            conditions += f" AND {_PROVISION} IN ({sql})"
            values += parameters
        statement, leading = self.statement(query, scope.jurisdictions, in_headings, conditions, is_loose)
        with connection.cursor() as cursor:
            cursor.execute(statement, [*leading, *values, limit])
            return dict(cursor.fetchall())


class Sqlite(Engine):
    add_statement = "INSERT INTO statutes_search (rowid, place, heading, text) VALUES (%s, %s, %s, %s)"
    clear_statement = "INSERT INTO statutes_search (statutes_search) VALUES ('delete-all')"
    both = " AND "
    either = " OR "
    prefix_format = '"{}"*'

    def phrase(self, terms: Phrase) -> str:
        return f'"{" ".join(terms)}"'

    def values(self, terms: Terms) -> tuple[Any, ...]:
        return f"place{terms.jurisdiction}", terms.heading, terms.text

    def statement(
        self, query: Query, places: Sequence[int], in_headings: bool, among: str, is_loose: bool
    ) -> tuple[str, list[Any]]:
        expression = f"{'heading: ' * in_headings}{self.expression(query, is_loose)}"
        if places:
            expression += f" AND place: ({' OR '.join(f'place{jurisdiction}' for jurisdiction in places)})"
        if unwanted := self.exclusion(query, is_loose):
            expression = f"({expression}) NOT {unwanted}"
        return (
            f"SELECT {_PROVISION}, -bm25(statutes_search, 0, {HEADING_WEIGHT}, 1) FROM statutes_search "
            "CROSS JOIN statutes_indexentry entry ON entry.id = statutes_search.rowid "
            f"WHERE statutes_search MATCH %s{among} LIMIT %s"
        ), [expression]


class Postgres(Engine):
    add_statement = "INSERT INTO statutes_search (entry, place, terms) VALUES (%s, %s, %s::tsvector)"
    clear_statement = "DELETE FROM statutes_search"
    # PostgreSQL keeps no later position, and no more of them for one term.
    LAST_POSITION = 16_383
    MOST_POSITIONS = 255
    MOST_TERMS = 12_000
    both = " & "
    either = " | "
    prefix_format = "'{}':*"
    overlong_mark = "_overlong"

    def phrase(self, terms: Phrase) -> str:
        return _joined(" <-> ", (f"'{term}'" for term in terms))

    def values(self, terms: Terms) -> tuple[Any, ...]:
        positions: dict[str, list[str]] = defaultdict(list)
        heading = terms.heading.split()
        for position, term in enumerate([*heading, "", *terms.text.split()], start=1):
            term_positions = positions[term] if term in positions or len(positions) < self.MOST_TERMS else []
            if len(term_positions) < self.MOST_POSITIONS and (position < self.LAST_POSITION or not term_positions):
                term_positions.append(f"{min(position, self.LAST_POSITION)}{'A' * (position <= len(heading))}")
            if len(term_positions) == self.MOST_POSITIONS or position == self.LAST_POSITION:
                positions[self.overlong_mark] = ["1"]
        return terms.jurisdiction, " ".join(
            f"'{term}':{','.join(term_positions)}" for term, term_positions in positions.items() if term
        )

    def statement(
        self, query: Query, places: Sequence[int], in_headings: bool, among: str, is_loose: bool
    ) -> tuple[str, list[Any]]:
        wanted = self.expression(query, is_loose)
        if in_headings:
            wanted = re.sub("'[^']+'", r"\g<0>:A", wanted)
        unwanted = self.exclusion(query, is_loose)
        expression = f"{wanted} & !{unwanted}" if unwanted else wanted
        return (
            f"SELECT provision_id, ts_rank(terms, %s::tsquery, 1) FROM (SELECT {_PROVISION} AS provision_id, terms "
            "FROM statutes_search JOIN statutes_indexentry entry ON entry.id = statutes_search.entry "
            f"WHERE terms @@ %s::tsquery{' AND place = ANY(%s)' * bool(places)}{among} LIMIT %s) first"
        ), [wanted, expression, *([list(places)] if places else [])]


def _joined(operator: str, parts: Iterable[str]) -> str:
    return f"({operator.join(parts)})"


def engine() -> Engine:
    return Postgres() if connection.vendor == "postgresql" else Sqlite()
