"""A job fetches the cross-encoder, and never a query: on a network that hangs, all that `serve` does would wait."""

import os

from lexweave.ml.evidence.models import RERANKER, reranker
from lexweave.ml.monitor import Monitor
from lexweave.ml.text.model_files import is_on_this_machine


def has_reranker() -> bool:
    return is_on_this_machine(os.environ.get("LEXWEAVE_RERANKER", RERANKER))


def fetch_reranker(monitor: Monitor) -> None:
    """If it cannot be had, the job's log says so."""
    if not has_reranker():
        reranker(monitor)
