"""Running pretrained models as fast as the machine allows."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from lexweave.errors import InvalidInput

T = TypeVar("T")
R = TypeVar("R")

CPU_BATCH = 4
GPU_BATCH = 64


def device_name() -> str:
    """Where models run: what LEXWEAVE_DEVICE says or, by default, on a GPU if there is one."""
    import torch

    wanted = os.environ.get("LEXWEAVE_DEVICE") or "auto"
    if wanted not in ("auto", "cpu", "cuda"):
        raise InvalidInput(f"LEXWEAVE_DEVICE is {wanted!r}; choose from auto, cpu, cuda.")
    if wanted != "cpu" and torch.cuda.is_available():
        return "cuda"
    if wanted == "cuda":
        raise InvalidInput("LEXWEAVE_DEVICE is 'cuda', but this machine has no CUDA device.")
    return "cpu"


def loaded(load: Callable[[str], Any], name: str) -> Any:
    from transformers.utils import logging

    logging.disable_progress_bar()
    logging.set_verbosity_error()
    device = device_name()
    model = load(name).eval().to(device)
    if device == "cuda":
        # Results are kept and shared between workers, and in half precision they would depend on their batch.
        return model.float()
    return model.bfloat16() if cpu_has_bfloat16() else model


def on_each_core(forward: Callable[[T], R], batches: Iterable[T]) -> list[R]:
    """Each core is faster on a small batch of its own, which fits its cache, than on a share of a large one."""
    import torch

    threads = torch.get_num_threads()
    try:
        with ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,)) as pool:
            return list(pool.map(forward, batches))
    finally:
        torch.set_num_threads(threads)


def cpu_has_bfloat16() -> bool:
    import torch

    # Older releases of torch cannot say.
    return hasattr(torch.cpu, "get_capabilities") and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
