"""Guided alignment: a project's tags carried to other provisions, as a run and as suggestions in its workbench."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext

from lexweave.alignment.embeddings import StoredVectors
from lexweave.alignment.models import Run
from lexweave.alignment.outdated import invalidated
from lexweave.alignment.results import unplaced_units
from lexweave.alignment.storing import publish_run, write_hidden_run
from lexweave.alignment.subjects.carrying import Inheritance
from lexweave.alignment.subjects.correcting import GUIDED
from lexweave.alignment.units import checked_units, read_units
from lexweave.annotation.gold.results import TagsByProvision, gold_tags
from lexweave.annotation.judging.suggestions import replace_suggestions
from lexweave.annotation.models import Project, Suggestion
from lexweave.errors import InvalidInput, NotFound
from lexweave.jobs.kinds import Outcome
from lexweave.jobs.launching import JobSpec
from lexweave.jobs.models import Job
from lexweave.jobs.monitor import AfterCommit, JobMonitor
from lexweave.ml.aligners.base import Cluster, Member
from lexweave.ml.text.passages import Span
from lexweave.statutes.changes import law_as_of
from lexweave.statutes.lookup import chunks

if TYPE_CHECKING:
    from lexweave.ml.aligners.guided import Guided

KIND = "guide"
METHOD = GUIDED


def guided_order(
    guide: Project,
    units: Sequence[int],
    seed: int = 0,
    project: Project | None = None,
    settings: Mapping[str, Any] | None = None,
) -> JobSpec:
    _definitions(guide, gold_tags(guide))
    params = {
        "units": checked_units(units),
        "guide": guide.pk,
        "seed": seed,
        "project": project.pk if project else None,
        "settings": dict(settings or {}),
    }
    return JobSpec(KIND, f"Carry the tags of {guide} to {len(units):,} provisions", params)


def suggestion_order(project: Project, settings: Mapping[str, Any] | None = None) -> JobSpec:
    """For all that the project covers."""
    units = project.selection.provisions().in_force().in_order().values_list("pk", flat=True)
    return guided_order(project, list(units), settings=settings)


def run_job(job: Job, monitor: JobMonitor) -> Outcome:
    if (guide := Project.objects.filter(pk=job.params["guide"]).first()) is None:
        raise NotFound(gettext("The project was deleted."))
    run = Run.objects.filter(job=job).first()
    while run is None:
        run = _carry(job, guide, monitor)
    made = guide.suggestions.filter(provision__in=run.units.all(), tag__isnull=False)
    provisions = made.values("provision").distinct().count()
    summary = f"Provisions with suggestions: {provisions:,}."
    if untagged := unplaced_units(run).count():
        summary += f" Provisions to which nothing applies: {untagged:,}."
    if not guide.shows_suggestions:
        summary += " Annotators see them only if the project's settings say so."
    result = {"alignment": run.pk, "provisions": provisions, "suggestions": made.count()}
    return Outcome(result, summary, run.get_absolute_url())


def _carry(job: Job, guide: Project, monitor: JobMonitor) -> Run | None:
    """None if someone corrected the earlier run meanwhile."""
    from lexweave.ml.aligners.guided import Guided

    params, gold = job.params, gold_tags(guide)
    units = params["units"]
    method = Guided(params["seed"], **params["settings"])
    method.cache = StoredVectors()
    monitor.progress(0, "Reading the provisions")
    read_as_of = law_as_of()
    # The guide's provisions are learnt from even where they are not among those to be tagged.
    pks = [*units, *sorted(gold.keys() - set(units))]
    read = read_units(pks, params["seed"])
    tags = _definitions(guide, gold)
    texts = [unit.text for unit in read]
    inheritance = Inheritance.of(params.get("series"), units, texts)
    hint_of = _hints_by_tag(inheritance, tags)
    known = _placed_by_people(inheritance, hint_of) | {index: gold[pk] for index, pk in enumerate(pks) if pk in gold}
    method.fit(read, known, dict.fromkeys(hint_of, "") | tags, monitor)
    subjects = inheritance.subjects(_clusters(method, len(units), hint_of), by_overlap=False)
    run = write_hidden_run(
        monitor,
        units,
        texts,
        subjects,
        law_as_of=read_as_of,
        method=METHOD,
        settings=method.settings.model_dump(),
        encoder=method.encoder,
        guide=guide,
        expected=method.expected,
    )
    # A provision that someone has finished would only be told their tags back.
    scores = {
        pk: {tag: score for tag, score in found.items() if tag in tags}
        for pk, found in zip(units, method.tagged, strict=False)
        if pk not in gold
    }
    replace_suggestions(guide, scores, units, AfterCommit(monitor, 1, 1))
    # Some may have been changed while the job ran.
    if changed := [pk for chunk in chunks(scores) for pk in invalidated(chunk, read_as_of)]:
        replace_suggestions(guide, {}, changed)
    return run if publish_run(run, subjects, inheritance) else None


def _hints_by_tag(inheritance: Inheritance, tags: Collection[str]) -> dict[str, int]:
    """A subject that stands for none of the project's tags, such as one that was split off, is learnt as a tag too."""
    hint_of = {tag: index for index, kept in enumerate(inheritance.kept) for tag in kept.tags if tag in tags}
    for index, kept in enumerate(inheritance.kept):
        if index not in hint_of.values():
            hint_of.setdefault(kept.name, index)
    return hint_of


def _placed_by_people(inheritance: Inheritance, hint_of: Mapping[str, int]) -> dict[int, Collection[str]]:
    placed = defaultdict(set)
    for tag, index in hint_of.items():
        for unit in inheritance.hints[index].placed:
            placed[unit].add(tag)
    return dict(placed)


def _clusters(method: "Guided", units: int, hint_of: Mapping[str, int]) -> list[Cluster]:
    """One for each tag, of the first so many units, the largest first."""
    members: dict[str, list[Member]] = {tag: [] for tag in sorted(method.tags)}
    passages: dict[str, dict[int, Span]] = defaultdict(dict)
    for unit in range(units):
        for tag, score in method.tagged[unit].items():
            members[tag].append(Member(unit, score))
        for tag, span in method.passages[unit].items():
            passages[tag][unit] = span
    clusters = [Cluster([], found, tag, passages[tag], hint_of.get(tag)) for tag, found in members.items()]
    return sorted(clusters, key=lambda cluster: -len(cluster.members))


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
