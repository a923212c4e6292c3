"""The command that fetches the pretrained models ahead of their first use."""

import os
from typing import Annotated

import typer

from lexweave.ml.evidence.models import READER, RERANKER
from lexweave.ml.text.downloads import download
from lexweave.ml.text.encoder import ENGLISH, MULTILINGUAL
from lexweave.ml.text.model_files import encoder_cache, is_downloaded
from lexweave.platform.cli.terminal import TerminalMonitor, emit


def fetch_models(
    also: Annotated[list[str] | None, typer.Option(help="Another model, such as an encoder to fine-tune.")] = None,
) -> None:
    """Download the pretrained models that this site uses, so that it can then work offline."""
    encoders = [os.environ["LEXWEAVE_ENCODER"]] if "LEXWEAVE_ENCODER" in os.environ else [ENGLISH, MULTILINGUAL]
    others = [os.environ.get("LEXWEAVE_RERANKER", RERANKER), os.environ.get("LEXWEAVE_READER", READER), *(also or [])]
    rows = []
    for name in filter(None, encoders + others):
        cache = encoder_cache() if name in encoders else None
        is_missing = not is_downloaded(name, cache)
        if is_missing:
            download(name, TerminalMonitor(), cache)
        rows.append({"model": name, "downloaded": is_missing})
    emit(rows)
