"""Going on without a model that cannot be loaded."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar

from safetensors import SafetensorError

M = TypeVar("M")

# A failed download can take many seconds, which every query would pay again.
RETRY_AFTER_SECONDS = 600
_failed_at: dict[str, float] = {}


def attempt(load: Callable[[], M], name: str) -> M | None:
    if not name or time.monotonic() < _failed_at.get(name, -RETRY_AFTER_SECONDS) + RETRY_AFTER_SECONDS:
        return None
    try:
        return load()
    except (OSError, ValueError, SafetensorError) as error:
        logging.getLogger(__name__).warning("The model %s cannot be loaded: %s", name, str(error).partition("\n")[0])
        _failed_at[name] = time.monotonic()
        return None
