"""Ending and beginning the periods of provisions in memory, after a step has changed them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from lexweave.statutes.importing.spreading import spread
from lexweave.statutes.importing.state import Planned, Span
from lexweave.statutes.models import Edition


class Event(NamedTuple):
    edition: Edition
    change: str = ""


def record_periods(provisions: Iterable[Planned], events: Mapping[Planned, Event]) -> set[Planned]:
    """`provisions` are all, in document order. Returns those whose periods have changed."""
    families = defaultdict[Planned | str, list[Planned]](list)
    for provision in provisions:
        if not provision.repealed:
            families[provision.parent or provision.code.name].append(provision)
        elif provision in events and provision.spans:
            provision.spans[-1].ended_by = events[provision].edition
            provision.spans[-1].ends_in_repeal = True
    redated = set(events)
    for siblings in families.values():
        old_ranks = [_rank(provision) for provision in siblings]
        if events.keys().isdisjoint(siblings) and _is_rising(old_ranks):
            continue
        for provision, old_rank, rank in zip(siblings, old_ranks, spread(old_ranks), strict=True):
            if provision in events or rank != old_rank:
                _begin(provision, events.get(provision) or _reordering(siblings), rank)
                redated.add(provision)
    return redated


def _rank(provision: Planned) -> int | None:
    span = provision.spans[-1] if provision.spans else None
    return span.rank if span and span.ended_by is None and span.parent is provision.parent else None


def _is_rising(ranks: Sequence[int | None]) -> bool:
    return sorted(set(filter(None, ranks))) == ranks


def _reordering(siblings: Sequence[Planned]) -> Event:
    """A provision that only stands elsewhere among its siblings has done so since the latest edition of them."""
    editions = (provision.edition for provision in siblings)
    return Event(max(editions, key=lambda edition: (edition.starts, edition.pk is None, edition.pk or 0)))


def _begin(provision: Planned, event: Event, rank: int) -> None:
    if provision.spans and provision.spans[-1].ended_by is None:
        provision.spans[-1].ended_by = event.edition
    provision.spans.append(Span(event.edition, provision.key, provision.parent, rank, provision.words, event.change))
