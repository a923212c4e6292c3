"""What the training loop asks of a network, and the pieces that several networks use."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from lexweave.ml.predictors.neural.batches import NO_LABEL, PAD, Batch


@dataclass(frozen=True)
class Sizes:
    words: int
    statutes: int
    charges: int
    most_statutes: int  # in one training case
    # Whether the answer may be no statute at all.
    may_be_empty: bool = False


@dataclass(frozen=True)
class Output:
    statute_scores: Tensor  # cases × statutes
    charge_scores: Tensor  # cases × charges
    # Generative networks choose their statutes; the others leave that to a threshold.
    chosen: Tensor | None = None


class Network(nn.Module, ABC):
    word_embeddings: nn.Embedding

    @abstractmethod
    def loss(self, batch: Batch) -> Tensor:
        """Summed over the cases of the batch."""

    @abstractmethod
    def infer(self, words: Tensor) -> Output: ...

    @abstractmethod
    def drivers(self, words: Tensor, statutes: Sequence[int]) -> Tensor:
        """For one case, statutes × words: how much each word drove each of these statutes."""

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: tensor.detach().cpu().numpy().copy() for name, tensor in self.state_dict().items()}

    def load_arrays(self, arrays: dict[str, np.ndarray]) -> None:
        self.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})


class Dropout(nn.Module):
    """As torch's own, whose Bernoulli sampler takes a third of a training step on a CPU."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, values: Tensor) -> Tensor:
        if not self.training or not self.rate or values.is_cuda:
            return nn.functional.dropout(values, self.rate, self.training)
        # One 64-bit draw serves four values.
        draws = torch.empty(-(-values.numel() // 4), dtype=torch.int64).random_(-(2**63), None).view(torch.int16)
        kept = draws[: values.numel()].view(values.shape) >= round(self.rate * 2**16) - 2**15
        return values * kept.to(values.dtype).div_(1 - self.rate)


class ChargeHead(nn.Module):
    """Multi-class, as in the paper. Several charges share the target equally; a case with none adds no loss."""

    def __init__(self, width: int, charges: int) -> None:
        super().__init__()
        self.linear = nn.Linear(width, charges) if charges else None

    def forward(self, summary: Tensor) -> Tensor:
        return summary[:, :0].float() if self.linear is None else self.linear(summary).float().softmax(-1)

    def loss(self, summary: Tensor, charges: Tensor) -> Tensor:
        if self.linear is None:
            return summary.new_zeros(())
        present = charges != NO_LABEL
        log_probabilities = self.linear(summary).float().log_softmax(-1).gather(1, charges.clamp(min=0))
        return -((log_probabilities * present).sum(1) / present.sum(1).clamp(min=1)).sum()


def word_table(count: int, width: int) -> nn.Embedding:
    """Rows of about unit length, which Adam moves far sooner than torch's default. Scale them by √width to use."""
    table = nn.Embedding(count, width)
    nn.init.normal_(table.weight, std=width**-0.5)
    return table


def max_pool(vectors: Tensor, words: Tensor) -> Tensor:
    return vectors.masked_fill((words == PAD)[..., None], -torch.inf).max(1).values
