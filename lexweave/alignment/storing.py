"""Writing and deleting runs, in transactions short enough to hold nobody up."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Model, QuerySet
from django.utils.translation import gettext

from lexweave.alignment.models import Cluster, Membership, MethodComparison, Run, Series
from lexweave.alignment.subjects.carrying import Inheritance, Subject
from lexweave.alignment.subjects.correcting import stored_name
from lexweave.alignment.subjects.passages import stored_words
from lexweave.alignment.units import jurisdictions_among
from lexweave.annotation.models import Project
from lexweave.errors import Conflict
from lexweave.jobs.batches import write_in_batches
from lexweave.jobs.models import Job
from lexweave.jobs.monitor import AfterCommit, JobMonitor, Stopped
from lexweave.pages.locks import Lock, lock
from lexweave.statutes.naming import names_by_key

RunUnit = Run.units.through


def write_hidden_run(
    monitor: JobMonitor, units: Sequence[int], texts: Sequence[str], subjects: Sequence[Subject], **fields: Any
) -> Run:
    """The members of `subjects` are indexes of `units` and of their `texts`."""
    job, names = monitor.job, names_by_key()
    jurisdictions = [names.get(key, key) for key in jurisdictions_among(units)]
    where = ", ".join(jurisdictions) if len(jurisdictions) <= 3 else f"{len(jurisdictions)} jurisdictions"
    monitor.progress(1, "Saving")
    with transaction.atomic():
        monitor.write(message="Saving")
        # An earlier attempt may have left a part of one.
        Run._base_manager.filter(job=job, is_whole=False).update(job=None)
        run = Run.objects.create(
            job=job,
            is_whole=False,
            title=f"{len(units):,} provisions of {where}",
            seed=job.params.get("seed", 0),
            project=Project.objects.filter(pk=job.params.get("project")).first(),
            contest=MethodComparison.objects.filter(pk=job.params.get("contest", 0)).first(),
            series=Series.objects.filter(pk=job.params.get("series")).first(),
            **fields,
        )
    _delete_abandoned()
    _write_rows(run, units, texts, subjects, monitor)
    return run


def publish_run(run: Run, subjects: Sequence[Subject], inheritance: Inheritance) -> bool:
    """False if the run before it was corrected meanwhile. It stays hidden then, and must be made again."""
    with transaction.atomic():
        lock(Lock.MODEL)
        if not inheritance.is_current():
            return False
        if not Run._base_manager.filter(pk=run.pk, job=run.job_id).update(is_whole=True):
            raise Stopped
        # Only now, since a merge may have deleted one of them while the rows were written.
        for number, subject in enumerate(subjects, start=1):
            if subject.kept:
                run.clusters.filter(number=number).update(kept=subject.kept)
    return True


def _write_rows(
    run: Run, units: Sequence[int], texts: Sequence[str], subjects: Sequence[Subject], monitor: JobMonitor
) -> None:
    def insert(rows: Sequence[Model]) -> None:
        lock(Lock.MODEL, shared=True)
        # Another attempt has taken over, and is deleting this run.
        if not Run._base_manager.filter(pk=run.pk, job=monitor.job).exists():
            raise Stopped
        type(rows[0])._default_manager.bulk_create(rows)

    stored = [
        Cluster(run=run, number=number, name=stored_name(run.method, number, subject.name), words=subject.found.words)
        for number, subject in enumerate(subjects, start=1)
    ]
    write_in_batches(stored, insert, monitor, start=1)
    finishing = AfterCommit(monitor, 1, 1)
    write_in_batches([RunUnit(run_id=run.pk, provision_id=pk) for pk in units], insert, finishing)
    members = [
        Membership(
            cluster_id=cluster.pk,
            provision_id=units[unit],
            score=score,
            placed_by_id=subject.placed_by.get(unit),
            **stored_words(texts[unit], subject.found.passages.get(unit)),
        )
        for cluster, subject in zip(stored, subjects, strict=True)
        for unit, score in subject.found.members
    ]
    write_in_batches(members, insert, finishing)


def delete_run(run: Run) -> None:
    """People's corrections go with the last run of their series, so the run that shows them must be the last to go."""
    with transaction.atomic():
        lock(Lock.MODEL)
        current = Run.objects.filter(pk=run.pk).first()
        series = current.series if current else None
        if current and series and series.corrections.exists() and not current.successor() and series.runs.count() > 1:
            raise Conflict(gettext("This run has people's latest corrections. Delete the earlier runs first."))
        Run.objects.filter(pk=run.pk).update(is_whole=False, job=None)
        if series and not series.runs.exists():
            series.delete()
    _delete_abandoned()


def _delete_abandoned() -> None:
    """The runs that are hidden, and that no job will finish."""
    hidden = Run._base_manager.filter(is_whole=False).exclude(job__in=Job.objects.unfinished())
    for run in list(hidden.values_list("pk", flat=True)):
        delete_rows(Membership.objects.filter(cluster__run=run))
        delete_rows(RunUnit.objects.filter(run=run))
        delete_rows(Cluster.objects.filter(run=run))
        delete_rows(Run._base_manager.filter(pk=run))


def delete_rows(rows: QuerySet[Any]) -> None:
    def delete(pks: Sequence[int]) -> None:
        lock(Lock.MODEL)
        rows.model._base_manager.filter(pk__in=pks).delete()

    write_in_batches(list(rows.values_list("pk", flat=True)), delete)
