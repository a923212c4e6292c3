"""A recurrent encoder that reads both ways, and the precision of recurrent layers."""

from contextlib import AbstractContextManager, nullcontext

import torch
from torch import Tensor, nn

from lexweave.ml.predictors.neural.batches import PAD


def recurrent_precision(device: torch.device) -> AbstractContextManager:
    """Keep recurrent layers in float32 on a GPU.

    Autocast runs cuDNN's in float16 even when asked for bfloat16, and without a loss scaler small gradients vanish.
    """
    return torch.autocast("cuda", enabled=False) if device.type == "cuda" else nullcontext()


class BothWays(nn.Module):
    """Each case is reversed within its own length, so padding comes last in both directions.

    That equals a packed bidirectional layer, which on a CPU is several times slower.
    """

    def __init__(self, cell: type[nn.LSTM] | type[nn.GRU], width: int) -> None:
        super().__init__()
        self.forwards, self.backwards = (cell(width, width // 2, batch_first=True) for _ in range(2))

    def forward(self, vectors: Tensor, words: Tensor) -> Tensor:
        lengths = (words != PAD).sum(1, keepdim=True)
        mirror = ((lengths - 1 - torch.arange(words.shape[1], device=words.device)) % words.shape[1])[..., None]
        with recurrent_precision(vectors.device):
            backwards = self.backwards(vectors.take_along_dim(mirror, dim=1))[0]
            forwards = self.forwards(vectors)[0]
        return torch.cat([forwards, backwards.take_along_dim(mirror, dim=1)], dim=-1)
