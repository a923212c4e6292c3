"""Asking a model about one set of facts, and asking again after an edit."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from lexweave.accounts.models import User
from lexweave.formats.cases import FactRow
from lexweave.formats.facts_files import FactsFile
from lexweave.prediction.models import NamedModel, Query, Version
from lexweave.prediction.serving import ask_worker, store_query

# The key, in a query's answer, of how it was asked. Queries of earlier releases lack it.
ORIGIN = "origin"


@dataclass(frozen=True)
class Difference:
    """Between the answer to edited facts and the one before."""

    earlier: Query
    added: list[str]
    dropped: list[str]
    is_other_version: bool


def ask_and_keep(
    owner: User,
    version: Version,
    fact: str,
    year: int | None,
    day: date | None,
    file: FactsFile | None = None,
    earlier: int | None = None,
) -> Query:
    """`earlier` is the primary key of the query whose facts were edited. That query stays as it is."""
    answer = ask_worker(version, FactRow(None, fact), True, owner)
    answer[ORIGIN] = origin_of(version, file) | {"earlier": earlier}
    return store_query(owner, version, fact, year, answer, day)


def origin_of(version: Version, file: FactsFile | None) -> dict[str, Any]:
    """A memo must say which version answered even after that is deleted."""
    origin = {"model": version.model.name, "version": version.number, "method": version.method}
    if version.data.get("train") == 0:
        origin["from_law_alone"] = True
    return origin | {"file": file.name, "file_notes": file.notes} if file else origin


def origin(query: Query) -> dict[str, Any]:
    """Empty if an earlier release stored the query and its version is gone."""
    return query.answer.get(ORIGIN) or (origin_of(query.version, None) if query.version else {})


def has_probabilities(query: Query) -> bool:
    """Only `auto` fits its scores to what courts cited, and it needs cases for that."""
    answered_by = origin(query)
    return answered_by.get("method") == "auto" and not answered_by.get("from_law_alone")


def model_asked(query: Query) -> NamedModel | None:
    """None if it no longer answers."""
    return NamedModel.objects.exclude(serving=None).filter(name=origin(query).get("model", "")).first()


def difference_from_earlier(query: Query) -> Difference | None:
    """None unless it is an edit of a query that is still there."""
    if (earlier := query.owner.queries.filter(pk=origin(query).get("earlier") or 0).first()) is None:
        return None
    before, now = ([statute["label"] for statute in asked.answer["statutes"]] for asked in (earlier, query))
    return Difference(
        earlier,
        added=[label for label in now if label not in before],
        dropped=[label for label in before if label not in now],
        is_other_version=any(origin(earlier).get(key) != origin(query)[key] for key in ("model", "version")),
    )
