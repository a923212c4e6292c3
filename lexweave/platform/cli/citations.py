from pathlib import Path
from typing import Annotated

import typer

from lexweave.errors import InvalidInput
from lexweave.formats.reading import decoded
from lexweave.formats.sources import Source
from lexweave.platform.cli.terminal import AsOf, emit
from lexweave.statutes.as_of import day_in_force, law_on
from lexweave.statutes.briefs.checking import check_brief
from lexweave.statutes.briefs.serializers import CitedStatuteSerializer
from lexweave.statutes.citing import citations_in_text
from lexweave.statutes.laws import citation_of
from lexweave.statutes.lookup import find_jurisdiction

# How PDF, Word and RTF files begin.
_DOCUMENTS = (b"%PDF", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")


def cite(texts: Annotated[list[str], typer.Argument(metavar="TEXT...")], as_of: AsOf = None) -> None:
    """The provision that each citation in these texts means, and its proper form."""
    past, rows = law_on(day_in_force(as_of)), []
    for text in texts:
        resolved = citations_in_text(text, past=past)
        notices = [f"{cited.missing} is not loaded." for cited in resolved if cited.missing]
        notices += [f"{citation_of(cited.repealed[0])} is repealed." for cited in resolved if cited.repealed]
        notices += [f"No loaded edition has {cited.citation} on that day." for cited in resolved if cited.of_other_days]
        for notice in dict.fromkeys(notices):
            typer.echo(notice, err=True)
        rows += [
            {
                "cited": text[cited.written.start : cited.written.end],
                "jurisdiction": cited.jurisdiction,
                "id": cited.meant and cited.meant.key,
                "pinpoint": cited.written.pinpoint,
                "citation": cited.citation,
                **({"repealed": True} if cited.repealed else {}),
            }
            for cited in resolved
        ]
    emit(rows)


def check_citations(
    path: Annotated[Path, typer.Argument(help="A brief or a judgment, as plain text.")],
    as_of: AsOf = None,
    jurisdiction: Annotated[str, typer.Option(help='Whose law a bare "§ 12" means.')] = "",
) -> None:
    """Each statute that a text cites, with its words on a day and what has changed since."""
    source = Source.at(path)
    if (content := source.read()).startswith(_DOCUMENTS):
        raise InvalidInput(f"{source.name} is not plain text. Save it as a .txt file.")
    checked = check_brief(
        decoded(source.name, content), as_of, find_jurisdiction(jurisdiction) if jurisdiction else None
    )
    emit(CitedStatuteSerializer(checked.statutes, many=True).data)
