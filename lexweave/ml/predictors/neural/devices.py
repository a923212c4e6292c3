"""Where a network runs, and in what precision."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

import torch

from lexweave.ml.text.pretrained import cpu_has_bfloat16, device_name


def best_device() -> torch.device:
    return torch.device(device_name())


def gpu_names() -> list[str]:
    """Empty if this process was told to use the CPU."""
    if device_name() == "cpu":
        return []
    return [torch.cuda.get_device_name(index) for index in range(torch.cuda.device_count())]


def mixed_precision(device: torch.device, *, training: bool) -> AbstractContextManager:
    """bfloat16 for training, where the hardware has it. It has float32's range, so the loss needs no scaling.

    Answers are computed in float32, because in bfloat16 they would depend on how cases are batched.
    """
    is_gpu = device.type == "cuda"
    supported = torch.cuda.is_bf16_supported(including_emulation=False) if is_gpu else cpu_has_bfloat16()
    return torch.autocast(device.type, dtype=torch.bfloat16, enabled=training and supported)


@contextmanager
def reproducible(device: torch.device) -> Iterator[None]:
    """Make a GPU give the same numbers on every run, and compute float32 in full, as a CPU does.

    By default some CUDA kernels add up gradients in whatever order their threads finish, and cuDNN rounds the inputs
    of convolutions and recurrent layers to TF32. The switches are the whole process's, so they are put back.
    """
    if device.type != "cuda":
        yield
        return
    mode = torch.get_deterministic_debug_mode()
    torch.set_deterministic_debug_mode("error")
    try:
        with torch.backends.cudnn.flags(enabled=True, deterministic=True, allow_tf32=False):
            yield
    finally:
        torch.set_deterministic_debug_mode(mode)


def lowered(vectors: torch.Tensor) -> torch.Tensor:
    """Under mixed precision, in bfloat16 from here on. That spares a conversion at every layer that follows."""
    return vectors.bfloat16() if torch.is_autocast_enabled(vectors.device.type) else vectors
