"""Every method on the same provisions, scored against one project, as in Hynes's Tables 4.1, 4.3 and 4.6."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.utils.translation import gettext

from lexweave.alignment.aligning import KIND, alignment_order
from lexweave.alignment.models import MethodComparison, Run
from lexweave.alignment.outdated import changes_to
from lexweave.alignment.results import Evaluation, evaluate
from lexweave.alignment.units import choose_units, jurisdictions_among
from lexweave.annotation.gold.results import gold_tags
from lexweave.annotation.models import Project
from lexweave.errors import InvalidInput
from lexweave.jobs.launching import JobSpec, cancel_all
from lexweave.jobs.models import Job, JobQuerySet, Queue
from lexweave.ml.aligners.registry import ALIGNERS, DEFAULT_ALIGNER, PAIRWISE
from lexweave.statutes.models import Jurisdiction, Provision


def start_contest(
    start: Callable[[JobSpec], object],
    units: Sequence[int],
    project: Project | None,
    k: int | None = None,
    seed: int = 0,
    auto_settings: Mapping[str, Any] | None = None,
) -> MethodComparison:
    """`start` launches a job or runs it. Without `k`, it is the number of tags on these provisions."""
    gold = gold_tags(project) if project else {}
    if project is None or not (tags := {tag for unit in units for tag in gold.get(unit, [])}):
        raise InvalidInput(gettext("A comparison needs a project that has tagged some of these provisions."))
    k, is_pair = k or min(len(tags), len(set(units))), len(jurisdictions_among(units)) == 2
    settings = {DEFAULT_ALIGNER: auto_settings}
    orders = [
        alignment_order(
            units, entry.name, k, seed, project, settings.get(entry.name), "thesis" if entry.presets else ""
        )
        for entry in ALIGNERS
        if is_pair or entry.name != PAIRWISE
    ]
    contest = MethodComparison.objects.create(project=project)
    for order in orders:
        start(replace(order, params={**order.params, "contest": contest.pk}, queue=Queue.TRAIN))
    return contest


def start_on_selection(
    start: Callable[[JobSpec], object],
    jurisdictions: Sequence[Jurisdiction] = (),
    subtrees: Sequence[Provision] = (),
    project: Project | None = None,
    level: str = "",
    tagged_only: bool = False,
    **options: Any,
) -> MethodComparison:
    return start_contest(start, choose_units(jurisdictions, subtrees, project, level, tagged_only), project, **options)


def cancel_rest(contest: MethodComparison) -> None:
    cancel_all(jobs_of(contest).unfinished())


def jobs_of(contest: MethodComparison) -> JobQuerySet:
    return Job.objects.filter(kind=KIND, params__contest=contest.pk).defer("params")


def standings(contest: MethodComparison) -> list[tuple[Run, Evaluation]]:
    """By the project's gold as it now is."""
    return [(run, evaluate(run, contest.project)) for run in contest.runs.order_by("pk")]


def contest_rows(contest: MethodComparison) -> list[dict[str, Any]]:
    return [
        {"alignment": run.pk, "method": run.method, **scores.as_row(), "changed": changes_to(run).counts()}
        for run, scores in standings(contest)
    ]
