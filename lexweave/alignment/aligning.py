"""Ordering and running an alignment."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.utils.translation import gettext

from lexweave.alignment import guiding
from lexweave.alignment.embeddings import StoredVectors
from lexweave.alignment.models import Run
from lexweave.alignment.outdated import changes_to
from lexweave.alignment.storing import publish_run, write_hidden_run
from lexweave.alignment.subjects.carrying import Inheritance
from lexweave.alignment.subjects.correcting import series_of
from lexweave.alignment.units import checked_units, choose_units, queue_for, read_units
from lexweave.annotation.models import Project
from lexweave.errors import InvalidInput, NotFound
from lexweave.jobs.kinds import Outcome
from lexweave.jobs.launching import JobSpec
from lexweave.jobs.models import Job
from lexweave.jobs.monitor import JobMonitor
from lexweave.ml.aligners.registry import ALIGNERS, DEFAULT_ALIGNER
from lexweave.pages.locks import Lock, lock
from lexweave.screening.models import Screening
from lexweave.screening.pools import only_finds
from lexweave.statutes.changes import Fate, law_as_of
from lexweave.statutes.models import Jurisdiction, Provision

KIND = "align"
MAX_K = 2000
WORDS_IN_NAME = 3


def alignment_order(
    units: Sequence[int],
    method: str = DEFAULT_ALIGNER,
    k: int | None = None,
    seed: int = 0,
    project: Project | None = None,
    settings: Mapping[str, Any] | None = None,
    preset: str = "",
    guide: Project | None = None,
) -> JobSpec:
    """`units` are the primary keys of provisions. `project` scores the clusters; `guide` gives them its tags."""
    ALIGNERS.entry(method, preset)
    units = checked_units(units)
    if guide:
        if method != DEFAULT_ALIGNER:
            raise InvalidInput(
                gettext("A guided alignment has a method of its own, so it cannot use {method}.").format(method=method)
            )
        return guiding.guided_order(guide, units, seed, project, settings)
    if len(units) < 2:
        raise InvalidInput(gettext("An alignment needs at least two provisions, and 1 was chosen."))
    if k is not None and not 1 <= k <= min(len(units), MAX_K):
        raise InvalidInput(
            gettext("k must lie between 1 and {count:,} for {units:,} provisions.").format(
                count=min(len(units), MAX_K), units=len(units)
            )
        )
    params = {
        "units": units,
        "method": method,
        "k": k,
        "seed": seed,
        "project": project.pk if project else None,
        "settings": dict(settings or {}),
        "preset": preset,
    }
    return JobSpec(KIND, f"Align {len(units):,} provisions ({ALIGNERS.entry(method).title})", params, queue_for(units))


def selection_order(
    jurisdictions: Sequence[Jurisdiction] = (),
    subtrees: Sequence[Provision] = (),
    project: Project | None = None,
    level: str = "",
    tagged_only: bool = False,
    screening: Screening | None = None,
    **options: Any,
) -> JobSpec:
    covering = project or options.get("guide")
    if screening and not tagged_only:
        covering = screening.project
    units = choose_units(jurisdictions, subtrees, covering, level, tagged_only)
    if screening:
        units = only_finds(screening, units)
    return alignment_order(units, project=project, **options)


def repeated_order(run: Run) -> JobSpec:
    """On its provisions that are still in force and the new ones among them, with today's tags and corrections."""
    if run.method == guiding.METHOD and run.guide is None:
        raise InvalidInput(gettext("The project that guided this alignment was deleted, so it cannot be run again."))
    changes = changes_to(run)
    earlier = Run.units.through.objects.filter(run=run).order_by("pk").values_list("provision", flat=True)
    units = [pk for pk in earlier if changes.fates.get(pk) != Fate.REPEALED] + changes.new
    if run.guide:
        order = guiding.guided_order(run.guide, units, run.seed, run.project, run.settings)
    else:
        k = run.requested_k and min(run.requested_k, len(units))
        order = alignment_order(units, run.method, k, run.seed, run.project, run.settings)
    if run.contest_id:
        return order
    with transaction.atomic():
        lock(Lock.MODEL)
        if (current := Run.objects.filter(pk=run.pk).first()) is None:
            raise NotFound(gettext("The alignment was deleted meanwhile."))
        return replace(order, params=order.params | {"series": series_of(current).pk})


def run_job(job: Job, monitor: JobMonitor) -> Outcome:
    run = Run.objects.filter(job=job).first()
    while run is None:
        run = _align(job.params, monitor)
    return Outcome({"alignment": run.pk}, f"Found {run.clusters.count():,} subjects.", run.get_absolute_url())


def _align(params: Mapping[str, Any], monitor: JobMonitor) -> Run | None:
    """None if someone corrected the earlier run meanwhile."""
    aligner = ALIGNERS.create(params["method"], params["seed"], params.get("preset", ""), params["settings"])
    monitor.progress(0, "Reading the provisions")
    read_as_of = law_as_of()
    units = read_units(params["units"], params["seed"])
    texts = [unit.text for unit in units]
    inheritance = Inheritance.of(params.get("series"), params["units"], texts)
    aligner.cache = StoredVectors()
    aligner.hints = inheritance.hints
    aligner.fit(units, params["k"], monitor)
    named = [replace(found, name=found.name or ", ".join(found.words[:WORDS_IN_NAME])) for found in aligner.clusters]
    subjects = inheritance.subjects(named)
    run = write_hidden_run(
        monitor,
        params["units"],
        texts,
        subjects,
        law_as_of=read_as_of,
        method=params["method"],
        settings=aligner.settings.model_dump(),
        requested_k=params["k"],
        encoder=aligner.encoder,
        topics=[topic._asdict() for topic in aligner.topics],
    )
    return run if publish_run(run, subjects, inheritance) else None
