from pathlib import Path
from typing import Annotated

import typer

from lexweave.errors import InvalidInput, NotFound
from lexweave.formats.provisions import Reference
from lexweave.formats.sources import Source
from lexweave.platform.cli.terminal import ColumnNames, TerminalMonitor, emit, parse_settings
from lexweave.statutes import exporting, importing, indexing, tree
from lexweave.statutes.amendments import amendments_of, with_redlines
from lexweave.statutes.importing.preparing import prepare
from lexweave.statutes.importing.previewing import describe
from lexweave.statutes.lookup import find_jurisdiction, find_provisions
from lexweave.statutes.models import Edition, Jurisdiction, Provision
from lexweave.statutes.referring import PREVIEW_CHARACTERS, cited_by, cites
from lexweave.statutes.removal import delete_jurisdiction
from lexweave.statutes.search import finding
from lexweave.statutes.search.jumping import look_up
from lexweave.statutes.serializers import (
    AmendmentSerializer,
    JurisdictionSerializer,
    ListedEditionSerializer,
    OutlineSerializer,
    ProvisionSerializer,
    ReferencesSerializer,
)
from lexweave.statutes.statistics import shape_of

Fills = Annotated[str, typer.Option(help="Where the files name none.")]


def import_code(
    paths: list[Path],
    jurisdiction: Fills = "",
    code: Fills = "",
    edition: Fills = "",
    replace: Annotated[bool, typer.Option("--replace", help="Mark what the files leave out as repealed.")] = False,
    replace_parts: Annotated[
        bool, typer.Option("--replace-parts", help="The same, but only within the titles or books that they hold.")
    ] = False,
    column: ColumnNames = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print what it found, and store nothing.")] = False,
) -> None:
    """Add or update provisions, from files, folders or zips."""
    sources, columns, monitor = (
        [Source.at(path) for path in paths],
        parse_settings(column, "--column"),
        TerminalMonitor(),
    )
    if dry_run:
        emit([describe(prepare(sources, jurisdiction, code, edition, replace, columns, monitor, replace_parts))])
    else:
        counts = importing.import_code(sources, jurisdiction, code, edition, replace, monitor, columns, replace_parts)
        emit([counts.as_row()])


def search(
    query: str,
    jurisdiction: Annotated[list[str] | None, typer.Option()] = None,
    within: Annotated[str, typer.Option(help="The id of a title or chapter in that jurisdiction.")] = "",
    limit: Annotated[int, typer.Option(min=1)] = 20,
) -> None:
    """The provisions that a citation means, or else those that hold these words, the best first."""
    places = [find_jurisdiction(name) for name in jurisdiction or []]
    if within and len(places) != 1:
        raise InvalidInput("--within needs one --jurisdiction.")
    top = provision_named(places[0].key, within) if within else None
    found = look_up(query, places)
    for law in found.missing:
        typer.echo(f"{law} is not loaded{' there' if places else ''}.", err=True)
    if cited := [node for node in found.provisions if not top or top.position <= node.position <= top.last]:
        emit({**OutlineSerializer(node).data, "snippet": node.text[:PREVIEW_CHARACTERS]} for node in cited[:limit])
        return
    hits = finding.search(query, places, top)[:limit]
    emit(
        {**OutlineSerializer(hit.provision).data, "snippet": "".join(piece.text for piece in hit.snippet)}
        for hit in hits
    )


def index(rebuild: Annotated[bool, typer.Option("--rebuild", help="All of it anew.")] = False) -> None:
    """Finish the search index after an import that was stopped."""
    emit([{"indexed": (indexing.rebuild if rebuild else indexing.index_pending)(TerminalMonitor())}])


def levels(jurisdiction: str) -> None:
    """How many provisions each level has, and how deep it lies."""
    emit(shape_of(find_jurisdiction(jurisdiction))["levels"])


def editions(jurisdiction: str) -> None:
    """The imports of a jurisdiction, the latest first."""
    emit(ListedEditionSerializer(find_jurisdiction(jurisdiction).editions(), many=True).data)


def amendments(edition: Annotated[int, typer.Argument(help="Its pk, from `show editions`.")]) -> None:
    """What an edition added, changed, renumbered and repealed."""
    if (found := Edition.objects.filter(pk=edition).first()) is None:
        raise NotFound(f"There is no edition {edition}.")
    emit(AmendmentSerializer(with_redlines(amendments_of(found)), many=True).data)


def references(jurisdiction: str, id: str) -> None:
    """What a provision cites, and what cites it."""
    found = provision_named(jurisdiction, id)
    emit([ReferencesSerializer({"cites": cites(found), "cited_by": cited_by(found)}).data])


def export_code(jurisdiction: Annotated[str, typer.Option()]) -> None:
    """The provisions in force, in document order."""
    emit(exporting.export_code(find_jurisdiction(jurisdiction)))


def jurisdictions() -> None:
    """The loaded jurisdictions."""
    emit(JurisdictionSerializer(Jurisdiction.objects.with_sizes(), many=True).data)


def provision(jurisdiction: str, id: Annotated[str, typer.Argument()] = "") -> None:
    """A provision with its text, then its children. Without an id, the top of the tree."""
    if not id:
        emit(OutlineSerializer(tree.top_level(find_jurisdiction(jurisdiction)), many=True).data)
        return
    found = provision_named(jurisdiction, id)
    emit([ProvisionSerializer(found).data])
    if found.has_children:
        emit(OutlineSerializer(tree.children_of(found).select_related("jurisdiction"), many=True).data)


def remove_jurisdiction(jurisdiction: str) -> None:
    """Delete a jurisdiction on which nobody has worked."""
    delete_jurisdiction(find_jurisdiction(jurisdiction))
    emit([{"removed": jurisdiction}])


def provision_named(jurisdiction: str, key: str) -> Provision:
    return find_provisions([Reference(f"{jurisdiction} {key}", jurisdiction, key)])[0]
