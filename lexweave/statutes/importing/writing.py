"""Storing a plan. This runs inside the import's transaction, while annotators' saves wait, so it does nothing else."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from operator import sub
from typing import Any

from django.db import IntegrityError, connection
from django.db.models import F
from django.utils.translation import gettext

from lexweave.errors import Conflict
from lexweave.statutes import bulk
from lexweave.statutes.importing.layout import Place
from lexweave.statutes.importing.state import Planned, State, Words
from lexweave.statutes.indexing import forget
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Amendment, Change, EarlierWording, Jurisdiction, Provision
from lexweave.statutes.signals import provisions_changed

STANDING = ("key", "code_id", "since_id", "edition_id", "parent_id", "repealed", *Place._fields)


def write(plan: State) -> None:
    if not (plan.touched or plan.carried or plan.superseded):
        return
    plan.jurisdiction = _claim(plan)
    for code in plan.codes.values():
        if plan.staged or code.pk is None:
            code.jurisdiction = plan.jurisdiction
            code.save()
    added = list(plan.provisions.values()) if plan.staged else _write_provisions(plan)
    _record_history(plan)
    changed = {change: [own.provision.pk for own in plan.amendments if own.change == change] for change in Change}
    provisions_changed.send(
        Provision,
        added=[provision.pk for provision in added],
        amended=changed[Change.CHANGED],
        repealed=changed[Change.REPEALED],
        respaced=[provision.pk for provision in plan.respaced if provision in plan.stored_keys],
    )


def in_batches(added: Sequence[Planned]) -> list[list[Planned]]:
    """From the top down, so that each new parent has its primary key before its children need it."""
    by_depth: dict[int, list[Planned]] = defaultdict(list)
    for provision in added:
        by_depth[provision.place.depth if provision.place else 0].append(provision)
    return [batch for depth in sorted(by_depth) for batch in chunks(by_depth[depth], bulk.ROWS_AT_ONCE)]


def add(jurisdiction: Jurisdiction, batch: Sequence[Planned]) -> None:
    rows = [(jurisdiction.pk, *_standing(own), *own.words) for own in batch]
    pks = dict(bulk.insert(Provision, ["jurisdiction_id", *STANDING, *Words._fields], rows, 'RETURNING "key", id'))
    for provision in batch:
        provision.pk = pks[provision.key]


def _write_provisions(plan: State) -> list[Planned]:
    """Returns the new ones."""
    if connection.vendor == "sqlite":
        # In KiB. With its 2 MB, SQLite writes out the same pages of an index again and again.
        connection.cursor().execute("PRAGMA cache_size = -64000")
    for edition in plan.new_editions.values():
        edition.save()
    due = plan.touched - plan.put_off
    touched = [provision for provision in plan.provisions.values() if provision in due]
    stored, added = [own for own in touched if own.pk], [own for own in touched if not own.pk]
    # Ids are unique at every moment, so those that pass to another provision are first given up.
    renamed = [own for own in stored if own.key != plan.stored_keys[own]]
    bulk.update(Provision, ["key"], [(f" {own.pk}", own.pk) for own in renamed])
    for batch in in_batches(added):
        add(plan.jurisdiction, batch)
    bulk.update(Provision, STANDING, [(*_standing(own), own.pk) for own in stored])
    bulk.update(Provision, Words._fields, [(*own.words, own.pk) for own in stored if own in plan.reworded])
    _carry_over(plan)
    forget([own.pk for own in stored if own.pk and (own in plan.reworded or own.repealed)])
    return added


def _carry_over(plan: State) -> None:
    """Long runs move by the same amount. Only what moves is named, as SQLite rewrites each index on such a column."""
    alike = defaultdict[tuple[int, ...], list[int | None]](list)
    for own, stored in plan.stored_places.items():
        if own in plan.carried and own not in plan.touched:
            alike[own.edition.pk, *map(sub, own.place or (), stored or ())].append(own.pk)
    for (edition_pk, *shifts), pks in alike.items():
        moves = {column: shift for column, shift in zip(Place._fields, shifts, strict=True) if shift}
        bulk.update_alike(Provision, pks, {"edition_id": edition_pk}, added=moves)


def _claim(plan: State) -> Jurisdiction:
    planned = plan.jurisdiction
    jurisdiction = plan.staged or (planned if planned.pk else Jurisdiction.objects.get_or_create(key=planned.key)[0])
    row = Jurisdiction._base_manager.filter(pk=jurisdiction.pk, revision=planned.revision)
    # A staged jurisdiction is published by getting its name, which another import may have taken.
    with suppress(IntegrityError):
        if row.update(key=planned.key, revision=F("revision") + 1):
            jurisdiction.key = planned.key
            return jurisdiction
    raise Conflict(
        gettext("{planned} was changed by another import meanwhile, so nothing was stored. Import again.").format(
            planned=planned
        )
    )


def _standing(own: Planned) -> tuple[Any, ...]:
    return (
        own.key,
        own.code.pk,
        own.since.pk,
        own.edition.pk,
        own.parent and own.parent.pk,
        own.repealed,
        *(own.place or ()),
    )


def _record_history(plan: State) -> None:
    earlier = {
        own: EarlierWording(provision_id=own.provision.pk or 0, since=own.since, **own.words._asdict())
        for own in plan.superseded
    }
    EarlierWording.objects.bulk_create(earlier.values(), batch_size=500)
    rows = [
        (edition.pk, provision.pk, change.value, before and earlier[before].pk, former_key)
        for edition, provision, change, before, former_key in plan.amendments
        if provision not in plan.put_off
    ]
    bulk.insert(Amendment, ["edition_id", "provision_id", "change", "before_id", "former_key"], rows)
