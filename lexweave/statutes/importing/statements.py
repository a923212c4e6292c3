"""What each import said of a code, kept so that the imports can be applied again in order of their dates."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lexweave.statutes.importing.state import Planned, Words
from lexweave.statutes.models import Code, Edition, Replacing, Statement


class Stated(NamedTuple):
    """A row of a statement. The words are in the provision's row or its earlier wordings, and are not stored again."""

    # Its place among the statement's editions. None for a provision that was loaded already, and that the import
    # only named or built on.
    edition: int | None
    id: str
    parent: str
    # Empty if the row says that the provision is repealed, as the statements of upgraded sites do.
    digest: str


@dataclass(eq=False)
class Said:
    """A `Statement` in memory."""

    code: Code
    replacing: Replacing
    # In the order of their primary keys.
    editions: list[Edition]
    rows: list[Stated]

    def is_repeated_by(self, other: "Said") -> bool:
        def content(said: Said) -> object:
            dates = [(edition.label, edition.is_dated and edition.starts) for edition in said.editions]
            return said.replacing, dates, [row for row in said.rows if row.edition is not None]

        return self.code is other.code and content(self) == content(other)


class Held(NamedTuple):
    id: str
    parent: str
    words: Words
    edition: Edition


def said(
    held: Sequence[Held], editions: Sequence[Edition], replacing: Replacing, provisions: Mapping[str, Planned]
) -> Said:
    """It also names what its rows hang from, which on its own day may not have been loaded."""
    indexes = {id(edition): index for index, edition in enumerate(editions)}
    ids = {row.id for row in held}
    above: dict[str, Stated] = {}
    for parent in dict.fromkeys(row.parent for row in held if row.parent and row.parent not in ids):
        for provision in provisions[parent].with_ancestors():
            if provision.key not in ids:
                above[provision.key] = Stated(None, provision.key, provision.parent_key, provision.words.digest)
    rows = [Stated(indexes.get(id(row.edition)), row.id, row.parent, row.words.digest) for row in held]
    return Said(editions[0].code, replacing, list(editions), [*above.values(), *rows])


def stored_statements(code: Code, editions: Iterable[Edition]) -> list[Said]:
    """In the order of their import. `editions` are the stored ones, in that order too."""
    statements = {
        pk: Said(code, Replacing(replacing), [], [Stated(*row) for row in rows])
        for pk, replacing, rows in Statement.objects.filter(code=code.pk or 0)
        .order_by("pk")
        .values_list("pk", "replacing", "rows")
    }
    for edition in editions:
        if edition.statement_id in statements:
            statements[edition.statement_id].editions.append(edition)
    # One that was stored after the editions were read has none. Its revision then refuses this plan.
    return [statement for statement in statements.values() if statement.editions]
