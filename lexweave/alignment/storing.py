"""Writing and deleting runs, in transactions short enough to hold nobody up."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Model, QuerySet

from lexweave.alignment.models import Cluster, Contest, Membership, Run
from lexweave.alignment.units import jurisdictions_among
from lexweave.annotation.models import Project
from lexweave.jobs.batches import write_in_batches
from lexweave.jobs.models import Job
from lexweave.jobs.monitor import AfterCommit, JobMonitor, Stopped
from lexweave.ml.aligners import base
from lexweave.pages.locks import Lock, lock

RunUnit = Run.units.through


def write_hidden_run(
    monitor: JobMonitor, units: Sequence[int], clusters: Mapping[str, base.Cluster], **fields: Any
) -> Run:
    """`clusters` are by name, and their members are indexes of `units`."""
    job, jurisdictions = monitor.job, jurisdictions_among(units)
    places = ", ".join(jurisdictions) if len(jurisdictions) <= 3 else f"{len(jurisdictions)} jurisdictions"
    monitor.progress(1, "Saving")
    with transaction.atomic():
        monitor.write(message="Saving")
        # An earlier attempt may have left a part of one.
        Run._base_manager.filter(job=job, is_whole=False).update(job=None)
        run = Run.objects.create(
            job=job,
            is_whole=False,
            title=f"{len(units):,} provisions of {places}",
            seed=job.params.get("seed", 0),
            project=Project.objects.filter(pk=job.params.get("project")).first(),
            contest=Contest.objects.filter(pk=job.params.get("contest", 0)).first(),
            **fields,
        )
    _delete_abandoned()
    _write_rows(run, units, clusters, monitor)
    return run


def publish_run(run: Run) -> None:
    if not Run._base_manager.filter(pk=run.pk, job=run.job_id).update(is_whole=True):
        raise Stopped


def _write_rows(run: Run, units: Sequence[int], clusters: Mapping[str, base.Cluster], monitor: JobMonitor) -> None:
    def insert(rows: Sequence[Model]) -> None:
        lock(Lock.MODEL, shared=True)
        # Another attempt has taken over, and is deleting this run.
        if not Run._base_manager.filter(pk=run.pk, job=monitor.job).exists():
            raise Stopped
        type(rows[0])._default_manager.bulk_create(rows)

    stored = [
        Cluster(run=run, number=number, name=name, words=found.words)
        for number, (name, found) in enumerate(clusters.items(), start=1)
    ]
    write_in_batches(stored, insert, monitor, start=1)
    finishing = AfterCommit(monitor, 1, 1)
    write_in_batches([RunUnit(run_id=run.pk, provision_id=pk) for pk in units], insert, finishing)
    members = [
        Membership(cluster_id=cluster.pk, provision_id=units[unit], score=score)
        for cluster, found in zip(stored, clusters.values(), strict=True)
        for unit, score in found.members
    ]
    write_in_batches(members, insert, finishing)


def delete_run(run: Run) -> None:
    Run.objects.filter(pk=run.pk).update(is_whole=False, job=None)
    _delete_abandoned()


def _delete_abandoned() -> None:
    """The runs that are hidden, and that no job will finish."""
    hidden = Run._base_manager.filter(is_whole=False).exclude(job__in=Job.objects.unfinished())
    for run in list(hidden.values_list("pk", flat=True)):
        _delete_rows(Membership.objects.filter(cluster__run=run))
        _delete_rows(RunUnit.objects.filter(run=run))
        _delete_rows(Cluster.objects.filter(run=run))
        _delete_rows(Run._base_manager.filter(pk=run))


def _delete_rows(rows: QuerySet[Any]) -> None:
    def delete(pks: Sequence[int]) -> None:
        lock(Lock.MODEL)
        rows.model._base_manager.filter(pk__in=pks).delete()

    write_in_batches(list(rows.values_list("pk", flat=True)), delete)
