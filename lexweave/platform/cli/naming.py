from typing import Annotated

import typer

from lexweave.errors import NotFound
from lexweave.platform.cli.terminal import emit
from lexweave.statutes import naming
from lexweave.statutes.api.naming import CodeNamesSerializer, NamesSerializer
from lexweave.statutes.lookup import find_jurisdiction


def name_jurisdiction(
    jurisdiction: str,
    name: Annotated[str | None, typer.Option(help="What pages call it.")] = None,
    place: Annotated[str | None, typer.Option(help="Its code in ISO 3166, such as KE or US-CO.")] = None,
) -> None:
    """Set a jurisdiction's name and place. Without options, print them and how its codes are cited."""
    found = find_jurisdiction(jurisdiction)
    if name is not None or place is not None:
        found = naming.name_jurisdiction(found.pk, name, place)
    emit([NamesSerializer(found).data])


def name_code(
    jurisdiction: str,
    code: Annotated[str | None, typer.Option(help="Its name, where the jurisdiction has several.")] = None,
    form: Annotated[str | None, typer.Option(help='Such as "§ {number} BGB". Empty for the usual one.')] = None,
    other_name: Annotated[list[str] | None, typer.Option(help="Repeat it. These replace those stored.")] = None,
) -> None:
    """Set a code's citation form and other names."""
    codes = list(find_jurisdiction(jurisdiction).codes.order_by("name"))
    meant = [candidate for candidate in codes if code in (None, candidate.name)]
    if len(meant) != 1:
        raise NotFound(f"Give --code as one of {', '.join(repr(candidate.name) for candidate in codes)}.")
    emit([CodeNamesSerializer(naming.name_code(meant[0], form, other_name or None)).data])
