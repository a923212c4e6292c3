"""Storing a plan. This runs inside the import's transaction, while annotators' saves wait, so it does nothing else."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from django.db import IntegrityError, connection
from django.db.models import F, Q
from django.db.models.lookups import Exact

from lexweave.jobs.batches import write_in_batches
from lexweave.statutes import bulk
from lexweave.statutes.importing.history import forget_periods, write_amendments, write_history
from lexweave.statutes.importing.layout import Place
from lexweave.statutes.importing.state import Planned, Words
from lexweave.statutes.importing.stored import Overtaken, StoredLaw
from lexweave.statutes.indexing import forget
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Change, Edition, Jurisdiction, Provision, Statement
from lexweave.statutes.naming import fill_in_names
from lexweave.statutes.signals import provisions_changed

COLUMNS = ("key", "code_id", "since_id", "edition_id", "parent_id", "repealed", *Place._fields)


def write(plan: StoredLaw) -> None:
    if plan.is_empty:
        return
    plan.jurisdiction = _claim(plan)
    for code in plan.codes.values():
        if plan.staged or code.pk is None:
            code.jurisdiction = plan.jurisdiction
            code.save()
    added = list(plan.provisions.values()) if plan.staged else _write_provisions(plan)
    write_amendments(amendment for amendment in plan.amendments if amendment.provision not in plan.put_off)
    changed = defaultdict[Change, list[int | None]](list)
    for amendment in plan.amendments:
        changed[amendment.change].append(amendment.provision.pk)
    provisions_changed.send(
        Provision,
        jurisdiction=plan.jurisdiction.pk,
        added=[provision.pk for provision in added],
        amended=changed[Change.CHANGED],
        repealed=changed[Change.REPEALED],
        respaced=[provision.pk for provision in plan.respaced if provision in plan.stored_keys],
    )


def write_editions(plan: StoredLaw) -> None:
    for said in plan.statements:
        statement = Statement.objects.create(code_id=said.code.pk, replacing=said.replacing, rows=said.rows)
        for edition in said.editions:
            edition.statement = statement
            edition.save()
    for copy in plan.copies.values():
        copy.save()
    for provision in plan.touched:
        # A copy is saved last, and surveys take words that are newer than their provision's edition for amended.
        if provision.edition.pk not in plan.editions and provision.since.pk > provision.edition.pk:
            provision.since = provision.edition
    for edition in plan.redated_editions:
        dates = {"dating": edition.dating, "starts": edition.starts, "year": edition.year}
        Edition.objects.filter(Q(pk=edition.pk) | Q(restates=edition)).update(**dates)


def carry_over(plan: StoredLaw) -> None:
    """After the import's transaction, since it rewrites nearly every row. Until then they name their last edition."""

    def write(provisions: Sequence[Planned]) -> None:
        alike = defaultdict(list)
        for provision in provisions:
            alike[plan.carried[provision].pk, provision.edition.pk].append(provision.pk)
        for (old, new), pks in alike.items():
            # Naming the old edition keeps this from overwriting a later import's.
            # The sum keeps SQLite from going through all of that edition's provisions.
            Provision.objects.filter(Exact(F("edition") + 0, old), pk__in=list(filter(None, pks))).update(edition=new)

    write_in_batches([provision for provision in plan.carried if provision not in plan.touched], write)


def in_batches(added: Sequence[Planned]) -> list[list[Planned]]:
    """From the top down, so that each new parent has its primary key before its children need it."""
    by_depth: dict[int, list[Planned]] = defaultdict(list)
    for provision in added:
        by_depth[provision.place.depth if provision.place else 0].append(provision)
    return [batch for depth in sorted(by_depth) for batch in chunks(by_depth[depth], bulk.ROWS_AT_ONCE)]


def add(jurisdiction: Jurisdiction, batch: Sequence[Planned]) -> None:
    rows = [(jurisdiction.pk, *_values(provision), *provision.words) for provision in batch]
    pks = dict(bulk.insert(Provision, ["jurisdiction_id", *COLUMNS, *Words._fields], rows, 'RETURNING "key", id'))
    for provision in batch:
        provision.pk = pks[provision.key]


def _write_provisions(plan: StoredLaw) -> list[Planned]:
    """Returns the new ones."""
    if connection.vendor == "sqlite":
        # In KiB. With its 2 MB, SQLite writes out the same pages of an index again and again.
        connection.cursor().execute("PRAGMA cache_size = -64000")
    write_editions(plan)
    due = [provision for provision in plan.provisions.values() if provision not in plan.put_off]
    stored = [provision for provision in due if provision.pk and provision in plan.touched]
    added = [provision for provision in due if not provision.pk]
    forget_periods(provision for provision in plan.redated if provision.pk)
    # Ids are unique at every moment, so those that pass to another provision are first given up.
    renamed = [provision for provision in stored if provision.key != plan.stored_keys[provision]]
    bulk.update(Provision, ["key"], [(f" {provision.pk}", provision.pk) for provision in renamed])
    for batch in in_batches(added):
        add(plan.jurisdiction, batch)
    bulk.update(Provision, COLUMNS, [(*_values(provision), provision.pk) for provision in stored])
    reworded = [provision for provision in stored if provision in plan.reworded]
    bulk.update(Provision, Words._fields, [(*provision.words, provision.pk) for provision in reworded])
    shifted = plan.shifted - plan.touched
    bulk.update(Provision, Place._fields, [(*(provision.place or ()), provision.pk) for provision in shifted])
    write_history([provision for provision in due if provision in plan.redated])
    flipped = [provision for provision in stored if provision.repealed != (provision in plan.stored_as_repealed)]
    forget([provision.pk for provision in {*reworded, *flipped} if provision.pk])
    return added


def _claim(plan: StoredLaw) -> Jurisdiction:
    planned = plan.jurisdiction
    jurisdiction = plan.staged or (planned if planned.pk else Jurisdiction.objects.get_or_create(key=planned.key)[0])
    row = Jurisdiction._base_manager.filter(pk=jurisdiction.pk, revision=planned.revision)
    # A staged jurisdiction is published by getting its name, which another import may have taken.
    with suppress(IntegrityError):
        if row.update(key=planned.key, is_hidden=False, revision=F("revision") + 1):
            jurisdiction.key = planned.key
            jurisdiction.is_hidden = False
            if not planned.revision:
                fill_in_names()
            return jurisdiction
    raise Overtaken(planned)


def _values(provision: Planned) -> tuple[Any, ...]:
    return (
        provision.key,
        provision.code.pk,
        provision.since.pk,
        provision.edition.pk,
        provision.parent and provision.parent.pk,
        provision.repealed,
        *(provision.place or ()),
    )
