"""Guided alignment: a project's tags carried to other provisions, as a run and as suggestions in its workbench."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext

from lexweave.alignment.embeddings import StoredVectors
from lexweave.alignment.models import Run
from lexweave.alignment.outdated import invalidated
from lexweave.alignment.results import unplaced_units
from lexweave.alignment.storing import publish_run, write_hidden_run
from lexweave.alignment.units import checked_units, read_units
from lexweave.annotation.models import Project, Suggestion
from lexweave.annotation.results import TagsByProvision, gold_tags
from lexweave.annotation.suggestions import replace_suggestions
from lexweave.errors import InvalidInput, NotFound
from lexweave.jobs.kinds import Outcome
from lexweave.jobs.launching import Order
from lexweave.jobs.models import Job
from lexweave.jobs.monitor import AfterCommit, JobMonitor
from lexweave.ml.aligners.base import Cluster, Member
from lexweave.statutes.changes import law_as_of
from lexweave.statutes.lookup import chunks

KIND = "guide"
METHOD = "guided"


def guided_order(
    guide: Project,
    units: Sequence[int],
    seed: int = 0,
    project: Project | None = None,
    settings: Mapping[str, Any] | None = None,
) -> Order:
    _definitions(guide, gold_tags(guide))
    params = {
        "units": checked_units(units),
        "guide": guide.pk,
        "seed": seed,
        "project": project.pk if project else None,
        "settings": dict(settings or {}),
    }
    return Order(KIND, f"Carry the tags of {guide} to {len(units):,} provisions", params)


def suggestion_order(project: Project, settings: Mapping[str, Any] | None = None) -> Order:
    """For all that the project covers."""
    units = project.selection.provisions().in_force().in_order().values_list("pk", flat=True)
    return guided_order(project, list(units), settings=settings)


def run_job(job: Job, monitor: JobMonitor) -> Outcome:
    if (guide := Project.objects.filter(pk=job.params["guide"]).first()) is None:
        raise NotFound(gettext("The project was deleted."))
    run = Run.objects.filter(job=job).first() or _carry(job, guide, monitor)
    made = guide.suggestions.filter(provision__in=run.units.all(), tag__isnull=False)
    provisions = made.values("provision").distinct().count()
    summary = f"Provisions with suggestions: {provisions:,}."
    if untagged := unplaced_units(run).count():
        summary += f" Provisions to which nothing applies: {untagged:,}."
    if not guide.shows_suggestions:
        summary += " Annotators see them only if the project's settings say so."
    result = {"alignment": run.pk, "provisions": provisions, "suggestions": made.count()}
    return Outcome(result, summary, run.get_absolute_url())


def _carry(job: Job, guide: Project, monitor: JobMonitor) -> Run:
    from lexweave.ml.aligners.guided import Guided

    params, gold = job.params, gold_tags(guide)
    method, units, definitions = (
        Guided(params["seed"], **params["settings"]),
        params["units"],
        _definitions(guide, gold),
    )
    method.cache = StoredVectors()
    monitor.progress(0, "Reading the provisions")
    read_as_of = law_as_of()
    # The guide's provisions are learnt from even where they are not among those to be tagged.
    read = [*units, *sorted(gold.keys() - set(units))]
    known = {at: gold[pk] for at, pk in enumerate(read) if pk in gold}
    tagged = method.fit(read_units(read, params["seed"]), known, definitions, monitor).tagged[: len(units)]
    clusters = {tag: Cluster([], []) for tag in definitions}
    for at, own in enumerate(tagged):
        for tag, score in own.items():
            clusters[tag].members.append(Member(at, score))
    run = write_hidden_run(
        monitor,
        units,
        dict(sorted(clusters.items(), key=lambda named: -len(named[1].members))),
        law_as_of=read_as_of,
        method=METHOD,
        settings=method.settings.model_dump(),
        encoder=method.encoder,
        guide=guide,
        expected=method.expected,
    )
    # A provision that someone has finished would only be told their tags back.
    scores = {pk: tags for pk, tags in zip(units, tagged, strict=True) if pk not in gold}
    replace_suggestions(guide, scores, units, AfterCommit(monitor, 1, 1))
    # Some may have been changed while the job ran.
    if changed := [pk for chunk in chunks(scores) for pk in invalidated(chunk, read_as_of)]:
        replace_suggestions(guide, {}, changed)
    publish_run(run)
    return run


def forget_suggestions(amended: Sequence[int], repealed: Sequence[int], **_: Any) -> None:
    """What was suggested for the old words says nothing of the new."""
    for chunk in chunks([*amended, *repealed]):
        Suggestion.objects.filter(provision__in=chunk).delete()


def _definitions(guide: Project, gold: TagsByProvision) -> dict[str, str]:
    """By name, so that their order does not change with the judgments."""
    definitions = {tag: "" for tags in gold.values() for tag in tags}
    definitions |= {tag.name: f"{tag.definition}\n{tag.examples}" for tag in guide.tags.live().filter(in_codebook=True)}
    if not definitions:
        raise InvalidInput(gettext("{guide} needs a codebook or some tags to guide by.").format(guide=guide))
    return dict(sorted(definitions.items()))
