from typing import Annotated

import typer

from lexweave.platform.cli.terminal import emit
from lexweave.statutes.citing import citations_in_text


def cite(texts: Annotated[list[str], typer.Argument(metavar="TEXT...")]) -> None:
    """The provision that each citation in these texts means, and its proper form."""
    for text in texts:
        resolved = citations_in_text(text)
        for law in dict.fromkeys(cited.missing for cited in resolved if cited.missing):
            typer.echo(f"{law} is not loaded.", err=True)
        emit(
            {
                "cited": text[cited.written.start : cited.written.end],
                "jurisdiction": cited.jurisdiction,
                "id": cited.provision and cited.provision.key,
                "pinpoint": cited.written.pinpoint,
                "citation": cited.citation,
            }
            for cited in resolved
        )
