from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from lexweave.errors import InvalidInput, NotFound
from lexweave.formats.days import read_day
from lexweave.formats.provisions import Reference
from lexweave.formats.sources import Source
from lexweave.platform.cli.terminal import AsOf, ColumnNames, TerminalMonitor, emit, parse_settings
from lexweave.prediction.indexing import index_pending_cases
from lexweave.statutes import exporting, importing, indexing, tree
from lexweave.statutes.amendments import amendments_of, editions_of, with_redlines
from lexweave.statutes.as_of import LawOnDay
from lexweave.statutes.importing.describing import describe
from lexweave.statutes.importing.preparing import prepare
from lexweave.statutes.importing.redating import correct_date, edition_numbered
from lexweave.statutes.laws import citation_of
from lexweave.statutes.lookup import find_jurisdiction, find_provisions
from lexweave.statutes.models import Edition, Jurisdiction, Provision
from lexweave.statutes.referring import PREVIEW_CHARACTERS, cited_by, cites
from lexweave.statutes.removal import delete_jurisdiction
from lexweave.statutes.search import finding
from lexweave.statutes.search.jumping import look_up
from lexweave.statutes.search.parsing import parse_leniently
from lexweave.statutes.serializers import (
    AmendmentSerializer,
    EditionSerializer,
    JurisdictionSerializer,
    ListedEditionSerializer,
    OutlineSerializer,
    ProvisionSerializer,
    ReferencesSerializer,
    TimelineSerializer,
)
from lexweave.statutes.statistics import shape_of
from lexweave.statutes.timeline import described

Fills = Annotated[str, typer.Option(help="Where the files name none.")]
Jurisdictions = Annotated[list[str] | None, typer.Option(help="Repeat it for several. Without it, all.")]
Within = Annotated[str, typer.Option(help="The id of a title or chapter in that jurisdiction.")]
RedlineDay = Annotated[date | None, typer.Option(parser=read_day, metavar="DATE", help="One of the two days.")]


def import_code(
    paths: list[Path],
    jurisdiction: Fills = "",
    code: Fills = "",
    edition: Fills = "",
    effective: Annotated[str, typer.Option(metavar="DATE", help="The day from which this text is law.")] = "",
    replace: Annotated[bool, typer.Option("--replace", help="Mark what the files leave out as repealed.")] = False,
    replace_parts: Annotated[
        bool, typer.Option("--replace-parts", help="The same, but only within the titles or books that they hold.")
    ] = False,
    column: ColumnNames = None,
    ignore_corrections: Annotated[
        bool, typer.Option("--ignore-corrections", help="Read the files without the corrections kept for their code.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print what it found, and store nothing.")] = False,
) -> None:
    """Add or update provisions, from files, folders or zips."""
    sources = [Source.at(path) for path in paths]
    columns = parse_settings(column, "--column")
    monitor = TerminalMonitor()
    names = (sources, jurisdiction, code, edition)
    if dry_run:
        emit([describe(prepare(*names, replace, columns, monitor, replace_parts, effective, ignore_corrections))])
    else:
        emit(
            [
                importing.import_code(
                    *names, replace, monitor, columns, replace_parts, effective, ignore_corrections
                ).as_row()
            ]
        )


def search(
    query: str,
    jurisdiction: Jurisdictions = None,
    within: Within = "",
    limit: Annotated[int, typer.Option(min=1)] = 20,
    as_of: AsOf = None,
) -> None:
    """The provisions that a citation means, or else those that hold these words, the best first."""
    jurisdictions, top = search_scope(jurisdiction, within, as_of)
    found = look_up(query, jurisdictions, as_of)
    for law in found.missing:
        typer.echo(f"{law} is not loaded{' there' if jurisdictions else ''}.", err=True)
    if cited := [node for node in (*found.provisions, *found.repealed) if not top or top in (*node.ancestors(), node)]:
        for node in cited[:limit]:
            if node.repealed:
                typer.echo(f"{citation_of(node)} is repealed.", err=True)
        emit({**OutlineSerializer(node).data, "snippet": node.text[:PREVIEW_CHARACTERS]} for node in cited[:limit])
        return
    parsed, warning = parse_leniently(query)
    if warning:
        typer.echo(warning, err=True)
    results = finding.search(parsed, jurisdictions, top, as_of=as_of)
    if not results.is_complete and limit >= len(results):
        typer.echo(f"The hits were cut at a limit: more than these {len(results):,} may match.", err=True)
    hits = results[:limit]
    emit(
        {**OutlineSerializer(hit.provision).data, "snippet": "".join(piece.text for piece in hit.snippet)}
        for hit in hits
    )


def search_scope(
    keys: list[str] | None, within: str, as_of: date | None
) -> tuple[list[Jurisdiction], Provision | None]:
    chosen = [find_jurisdiction(key) for key in keys or []]
    if within and len(chosen) != 1:
        raise InvalidInput("--within needs one --jurisdiction.")
    return chosen, provision_named(chosen[0].key, within, as_of=as_of) if within else None


def index(rebuild: Annotated[bool, typer.Option("--rebuild", help="All of it anew.")] = False) -> None:
    """Finish the search index after an import that was stopped."""
    index_pending_cases(TerminalMonitor())
    emit([{"indexed": (indexing.rebuild if rebuild else indexing.index_pending)(TerminalMonitor())}])


def levels(jurisdiction: str) -> None:
    """How many provisions each level has, and how deep it lies."""
    emit(shape_of(find_jurisdiction(jurisdiction))["levels"])


def editions(jurisdiction: str) -> None:
    """The imports of a jurisdiction, the latest first."""
    emit(ListedEditionSerializer(editions_of(find_jurisdiction(jurisdiction)), many=True).data)


def amendments(edition: Annotated[int, typer.Argument(help="Its pk, from `show editions`.")]) -> None:
    """What an edition added, changed, renumbered and repealed."""
    emit(AmendmentSerializer(with_redlines(amendments_of(edition_numbered(edition))), many=True).data)


def date_edition(
    edition: Annotated[int, typer.Argument(help="Its pk, from `show editions`.")],
    effective: Annotated[str, typer.Argument(help="A day, or a year where the day is not known.")],
) -> None:
    """Correct the date from which an edition is law."""
    emit([EditionSerializer(correct_date(edition, effective, monitor=TerminalMonitor())).data])


def timeline(jurisdiction: str, id: str, start: RedlineDay = None, end: RedlineDay = None) -> None:
    """A provision's wordings and history notes, and a redline between two days."""
    emit([TimelineSerializer(described(provision_named(jurisdiction, id), start, end)).data])


def references(jurisdiction: str, id: str, as_of: AsOf = None) -> None:
    """What a provision cites, and what cites it."""
    found = provision_named(jurisdiction, id, as_of=as_of)
    emit([ReferencesSerializer({"cites": cites(found), "cited_by": cited_by(found)}).data])


def export_code(jurisdiction: Annotated[str, typer.Option()], as_of: AsOf = None) -> None:
    """The provisions in force, in document order."""
    found = find_jurisdiction(jurisdiction)
    if as_of and not Edition.objects.filter(code__jurisdiction=found).begun(as_of).exists():
        typer.echo(f"No loaded edition of {found.key} is as old as {as_of}.", err=True)
    emit(exporting.export_code(found, as_of))


def jurisdictions() -> None:
    """The loaded jurisdictions."""
    emit(JurisdictionSerializer(Jurisdiction.objects.with_sizes(), many=True).data)


def provision(jurisdiction: str, id: Annotated[str, typer.Argument()] = "", as_of: AsOf = None) -> None:
    """A provision with its text, then its children. Without an id, the top of the tree."""
    loaded = find_jurisdiction(jurisdiction)
    found = provision_named(jurisdiction, id, as_of=as_of) if id else None
    if found:
        emit([ProvisionSerializer(found).data])
    if as_of:
        branches = tree.branches_on(LawOnDay(as_of), loaded.pk, found.pk if found else None)
        children = [branch.provision for branch in branches]
    else:
        children = list((tree.children_of(found) if found else tree.top_level(loaded)).select_related("jurisdiction"))
    if children:
        emit(OutlineSerializer(children, many=True).data)


def remove_jurisdiction(jurisdiction: str) -> None:
    """Delete a jurisdiction on which nobody has worked."""
    delete_jurisdiction(find_jurisdiction(jurisdiction))
    emit([{"removed": jurisdiction}])


def provision_named(jurisdiction: str, key: str, *, as_of: date | None = None) -> Provision:
    if as_of is None:
        return find_provisions([Reference(f"{jurisdiction} {key}", jurisdiction, key)])[0]
    if found := LawOnDay(as_of).with_id(find_jurisdiction(jurisdiction), key):
        return found
    raise NotFound(f"No loaded edition of {jurisdiction} has a provision {key!r} on {as_of}.")
