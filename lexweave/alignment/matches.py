"""Reading the counterparts that were found, with what has changed since."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext

from lexweave.alignment.counterparts import with_text
from lexweave.alignment.models import Counterparts, CounterpartSearch
from lexweave.errors import Conflict
from lexweave.statutes.changes import Changed, Fate, changes_since
from lexweave.statutes.models import Jurisdiction, Provision
from lexweave.statutes.proper_citations import citations_of


class Match(NamedTuple):
    provision: Provision
    score: float
    changed: Fate | None


class Search(NamedTuple):
    """One provision's result in one other jurisdiction."""

    stored: Counterparts
    # Those in force.
    matches: list[Match]
    found: bool
    # The counterpart that was found, if it was repealed since.
    repealed: Provision | None
    # Of the provision that was searched for.
    changed: Fate | None
    # Of all the provisions of the other jurisdiction, any of which might now match better or worse.
    changed_in_other: Counter[Fate]


def searches_for(jurisdiction_id: int) -> QuerySet[CounterpartSearch]:
    return CounterpartSearch.objects.filter(jurisdiction=jurisdiction_id)


def searches_of(provision: Provision) -> list[Search]:
    """By jurisdiction."""
    stored = list(provision.counterparts.select_related("other").order_by("other__key"))
    moments = dict(searches_for(provision.jurisdiction_id).filter(is_whole=True).values_list("other", "law_as_of"))
    outlines = Provision.objects.outline().select_related("jurisdiction", "edition")
    matched = outlines.in_bulk([pk for row in stored for pk, _ in row.matches])
    itself = Provision.objects.filter(pk=provision.pk)
    changes_to_itself = {moment: changes_since(moment, itself) for moment in set(moments.values())}
    searches = []
    for row in stored:
        if row.other_id not in moments:
            continue
        moment = moments[row.other_id]
        changes = changes_since(moment, Provision.objects.filter(jurisdiction=row.other_id).exclude(text=""))
        best = matched[row.matches[0][0]] if row.found else None
        searches.append(
            Search(
                row,
                [
                    Match(matched[pk], score, _fate(changes, pk))
                    for pk, score in row.matches
                    if not matched[pk].repealed
                ],
                found=best is not None and not best.repealed,
                repealed=best if best and best.repealed else None,
                changed=_fate(changes_to_itself[moment], provision.pk),
                changed_in_other=Counter(changed.fate for changed in changes.values()),
            )
        )
    return searches


def counterpart_rows(jurisdiction: Jurisdiction, other: Jurisdiction) -> Iterator[dict[str, Any]]:
    """A provision or a match that was changed since has a `changed` field."""
    search = searches_for(jurisdiction.pk).filter(other=other).first()
    if search is None:
        return iter([])
    if not search.is_whole:
        raise Conflict(gettext("These counterparts are being stored, or their search was interrupted."))
    return _rows(search)


def _rows(search: CounterpartSearch) -> Iterator[dict[str, Any]]:
    changes = changes_since(
        search.law_as_of, Provision.objects.filter(jurisdiction__in=[search.jurisdiction, search.other])
    )
    keys = dict(search.other.provisions.values_list("pk", "key"))
    in_force = set(with_text([search.other_id]).values_list("pk", flat=True))

    citations = citations_of(list(with_text([search.jurisdiction_id, search.other_id]).defer("text")))

    def mark(pk: int) -> dict[str, str]:
        cited = {"citation": str(citations[pk])}
        return cited | {"changed": changes[pk].fate} if pk in changes else cited

    stored = Counterparts.objects.filter(provision__in=with_text([search.jurisdiction_id]), other=search.other)
    rows = stored.order_by("provision__position").values_list("provision", "provision__key", "matches", "found")
    for provision, key, matches, found in rows:
        row = {
            "jurisdiction": search.jurisdiction.key,
            "id": key,
            "other": search.other.key,
            "matches": [{"id": keys[pk], "score": score, **mark(pk)} for pk, score in matches if pk in in_force],
            "found": found and matches[0][0] in in_force,
            **mark(provision),
        }
        if found and _fate(changes, matches[0][0]) == Fate.REPEALED:
            row["repealed_counterpart"] = keys[matches[0][0]]
        yield row


def _fate(changes: Mapping[int, Changed], pk: int) -> Fate | None:
    return changes[pk].fate if pk in changes else None
