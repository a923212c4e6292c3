"""Finding each provision's matches in other jurisdictions."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import permutations
from typing import Any

from django.db import transaction
from django.utils.translation import gettext

from lexweave.alignment.embeddings import StoredVectors
from lexweave.alignment.models import Counterparts, CounterpartSearch
from lexweave.alignment.units import checked_units, queue_for, read_units
from lexweave.errors import InvalidInput
from lexweave.jobs.batches import write_in_batches
from lexweave.jobs.kinds import Outcome
from lexweave.jobs.launching import JobSpec
from lexweave.jobs.models import Job
from lexweave.jobs.monitor import AfterCommit, JobMonitor
from lexweave.ml.aligners.registry import DEFAULT_ALIGNER, MATCHERS
from lexweave.pages.locks import Lock, lock
from lexweave.statutes.changes import law_as_of
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Jurisdiction, Provision, ProvisionQuerySet

KIND = "counterparts"
# Provisions × other jurisdictions. A job holds its result in memory until it is whole.
MAX_SEARCHES = 1_000_000


def counterparts_order(
    jurisdictions: Sequence[Jurisdiction], method: str = DEFAULT_ALIGNER, settings: Mapping[str, Any] | None = None
) -> JobSpec:
    """Each of them is matched with every other."""
    MATCHERS.entry(method)
    if len(chosen := {jurisdiction.pk: jurisdiction for jurisdiction in jurisdictions}) < 2:
        raise InvalidInput(gettext("Counterparts need at least two different jurisdictions."))
    if bare := next(
        (jurisdiction for jurisdiction in chosen.values() if not with_text([jurisdiction.pk]).exists()), None
    ):
        raise InvalidInput(gettext("{bare} has no provision with text.").format(bare=bare))
    units = checked_units(with_text(list(chosen)).values_list("pk", flat=True))
    if len(units) * (len(chosen) - 1) > MAX_SEARCHES:
        raise InvalidInput(
            gettext("That makes more than {max_searches:,} searches; choose fewer jurisdictions at a time.").format(
                max_searches=MAX_SEARCHES
            )
        )
    params = {"units": units, "jurisdictions": list(chosen), "method": method, "settings": dict(settings or {})}
    return JobSpec(KIND, f"Find counterparts among {len(chosen)} jurisdictions", params, queue_for(units))


def run_job(job: Job, monitor: JobMonitor) -> Outcome:
    params, ids = job.params, job.params["units"]
    matcher = MATCHERS.create(params["method"], settings=params["settings"])
    matcher.cache = StoredVectors()
    monitor.progress(0, "Reading the provisions")
    read_as_of = law_as_of()
    units, places = read_units(ids, seed=0), dict(Jurisdiction.objects.values_list("key", "pk"))
    rows = [
        Counterparts(
            provision_id=ids[unit],
            other_id=places[other],
            method=params["method"],
            matches=[[ids[match], score] for match, score in matches],
            found=found,
        )
        for unit, other, matches, found in matcher.match(units, monitor)
    ]
    _store(rows, params["jurisdictions"], read_as_of, monitor)
    found = next((row for row in rows if row.found), rows[0])
    result = {"searches": len(rows), "found": sum(row.found for row in rows)}
    summary = (
        f"Found a counterpart in {result['found']:,} of {len(rows):,} searches. Each provision's page lists its own."
    )
    return Outcome(result, summary, found.provision.get_absolute_url())


def _store(rows: Sequence[Counterparts], among: Sequence[int], read_as_of: datetime, monitor: JobMonitor) -> None:
    """Nobody is shown the counterparts of a pair of jurisdictions while they are being replaced."""
    searches = CounterpartSearch.objects.filter(job=monitor.job)
    stored = Counterparts.objects.filter(provision__jurisdiction__in=among, other__in=among)
    searched = {(row.provision_id, row.other_id) for row in rows}
    jurisdiction_of = dict(Provision.objects.filter(jurisdiction__in=among).values_list("pk", "jurisdiction"))

    def take_pairs(pairs: Sequence[tuple[int, int]]) -> None:
        lock(Lock.MODEL)
        CounterpartSearch.objects.bulk_create(
            [
                CounterpartSearch(
                    jurisdiction_id=first, other_id=second, job=monitor.job, law_as_of=read_as_of, is_whole=False
                )
                for first, second in pairs
            ],
            update_conflicts=True,
            unique_fields=["jurisdiction", "other"],
            update_fields=["job", "law_as_of", "is_whole"],
        )

    def still_ours(batch: Sequence[Counterparts]) -> list[Counterparts]:
        """A later job may have taken a pair over."""
        lock(Lock.MODEL)
        pairs = set(searches.values_list("jurisdiction", "other"))
        return [row for row in batch if (jurisdiction_of[row.provision_id], row.other_id) in pairs]

    def delete(batch: Sequence[Counterparts]) -> None:
        Counterparts.objects.filter(pk__in=[row.pk for row in still_ours(batch)]).delete()

    def write(batch: Sequence[Counterparts]) -> None:
        Counterparts.objects.bulk_create(
            still_ours(batch),
            update_conflicts=True,
            unique_fields=["provision", "other"],
            update_fields=["method", "matches", "found", "searched_on"],
        )

    write_in_batches(list(permutations(among, 2)), take_pairs, monitor, start=1)
    finishing = AfterCommit(monitor, 1, 1)
    earlier = stored.only("provision", "other").iterator()
    write_in_batches([row for row in earlier if (row.provision_id, row.other_id) not in searched], delete, finishing)
    write_in_batches(rows, write, finishing)
    with transaction.atomic():
        lock(Lock.MODEL)
        searches.update(is_whole=True)


def forget_amended(amended: Sequence[int], **_: Any) -> None:
    """What was found for the old words says nothing of the new."""
    for chunk in chunks(amended):
        Counterparts.objects.filter(provision__in=chunk).delete()


def with_text(jurisdictions: Sequence[int]) -> ProvisionQuerySet:
    return Provision.objects.filter(jurisdiction__in=jurisdictions).in_force().exclude(text="").in_order()
