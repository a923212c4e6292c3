from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from lexweave.alignment import results
from lexweave.alignment.aligning import alignment_order
from lexweave.alignment.borrowing.reading import pair_rows
from lexweave.alignment.borrowing.searching import start_search
from lexweave.alignment.comparing import contest_rows, start_on_selection
from lexweave.alignment.counterparts import counterparts_order
from lexweave.alignment.guiding import suggestion_order
from lexweave.alignment.matches import counterpart_rows
from lexweave.alignment.models import Run
from lexweave.annotation.team.projects import find_project
from lexweave.errors import LexweaveError
from lexweave.formats.provisions import read_references
from lexweave.formats.sources import Source
from lexweave.jobs.launching import JobSpec, run_here
from lexweave.ml.aligners.registry import ALIGNERS, DEFAULT_ALIGNER, MATCHERS
from lexweave.pages.templatetags.figures import score
from lexweave.platform.cli.terminal import Assignments, Seed, TerminalMonitor, emit, parse_settings, say
from lexweave.statutes.lookup import find_jurisdiction, find_provisions
from lexweave.statutes.selection import Selection

Units = Annotated[Path, typer.Option(help="Rows of jurisdiction and id; nothing else in them is read.")]


def align(
    units: Units,
    method: Annotated[str, typer.Option(help=", ".join(ALIGNERS.names()))] = DEFAULT_ALIGNER,
    k: Annotated[int | None, typer.Option("--k", help="Without it, k is chosen from the data.")] = None,
    guide: Annotated[str, typer.Option(help="A project whose tags become the clusters; k then plays no part.")] = "",
    score_against: Annotated[str, typer.Option(help="A project whose tags score the result.")] = "",
    preset: Annotated[str, typer.Option(help="thesis, for the topic models.")] = "",
    assignments: Assignments = None,
    seed: Seed = 0,
) -> None:
    """Cluster provisions of several jurisdictions by subject."""
    project, guiding = (find_project(name) if name else None for name in (score_against, guide))
    order = alignment_order(_listed_in(units), method, k, seed, project, parse_settings(assignments), preset, guiding)
    run = Run.objects.get(pk=run_here(order, TerminalMonitor())["alignment"])
    emit(results.unit_rows(run))
    for row in run.expected:
        say(
            f"With {row['jurisdiction']} left out, its {row['units']:,} provisions are tagged at F1 {score(row['f1'])}."
        )
    if project:
        evaluation = results.evaluate(run, project)
        pairs = evaluation.scores.cross_jurisdiction
        say(
            f"Against {project}, over cross-jurisdiction pairs of {evaluation.units:,} provisions: "
            f"precision {score(pairs.precision)}, recall {score(pairs.recall)}, F1 {score(pairs.f1)}."
        )


def counterparts(
    jurisdiction: str,
    other: str,
    method: Annotated[str, typer.Option(help=", ".join(MATCHERS.names()))] = DEFAULT_ALIGNER,
    assignments: Assignments = None,
) -> None:
    """For each provision of one jurisdiction, its best matches in another."""
    pair = [find_jurisdiction(jurisdiction), find_jurisdiction(other)]
    run_here(counterparts_order(pair, method, parse_settings(assignments)), TerminalMonitor())
    emit(counterpart_rows(*pair))


def borrowing(jurisdiction: str, other: str) -> None:
    """The pairs of provisions of two jurisdictions that share passages, the most shared words first."""
    pair = [find_jurisdiction(jurisdiction), find_jurisdiction(other)]
    search = start_search(Selection.of(pair, []), None, partial(run_here, echo=TerminalMonitor()))
    emit(pair_rows(search, first=pair[0].key))


def suggest(project: str, assignments: Assignments = None) -> None:
    """Suggest tags for the provisions that have none, from the gold so far and the codebook."""
    emit([run_here(suggestion_order(find_project(project), parse_settings(assignments)), TerminalMonitor())])


def compare_methods(
    project: str,
    k: Annotated[int | None, typer.Option("--k", help="Without it, as many as there are tags.")] = None,
    seed: Seed = 0,
) -> None:
    """Align the project's tagged provisions with every method, and score each against its tags."""

    def run(order: JobSpec) -> None:
        try:
            run_here(order, TerminalMonitor())
        except LexweaveError as error:
            say(f"{order.params['method']} is left out: {error}")

    emit(contest_rows(start_on_selection(run, project=find_project(project), tagged_only=True, k=k, seed=seed)))


def _listed_in(path: Path) -> list[int]:
    return [provision.pk for provision in find_provisions(list(read_references(Source.at(path))))]
