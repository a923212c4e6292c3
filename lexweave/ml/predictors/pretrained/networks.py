"""Two heads on a pretrained encoder: a classifier that attends for each statute, and JGM's decoder."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from lexweave.ml.predictors.neural.batches import PAD, Batch
from lexweave.ml.predictors.neural.jgm import JgmNetwork, JgmSettings
from lexweave.ml.predictors.neural.network import ChargeHead, Dropout, Network, Output, Sizes, max_pool
from lexweave.ml.predictors.pretrained.reader import Reader
from lexweave.ml.predictors.pretrained.settings import DecodingSettings, FineTuningSettings


class OnEncoder(Network):
    """`arrays` leaves out the frozen weights, of which a checkpoint would otherwise hold three copies."""

    reader: nn.Module

    def arrays(self) -> dict[str, np.ndarray]:
        learning = ((name, weight) for name, weight in self.named_parameters() if weight.requires_grad)
        return {name: weight.detach().cpu().numpy().copy() for name, weight in learning}

    def load_arrays(self, arrays: dict[str, np.ndarray]) -> None:
        self.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()}, strict=False)


class AttendingClassifier(OnEncoder):
    """Each statute has its own attention over the tokens of all chunks, as in Mullenbach et al. (2018)."""

    def __init__(self, reader: Reader, settings: FineTuningSettings, sizes: Sizes) -> None:
        super().__init__()
        self.reader, self.charge_weight = reader, settings.charge_weight
        self.projection = nn.Sequential(
            nn.Linear(reader.architecture.width, settings.width),
            nn.GELU(),
            nn.LayerNorm(settings.width),
            Dropout(settings.dropout),
        )
        self.attention = nn.Linear(settings.width, sizes.statutes, bias=False)
        self.statute_head = nn.Linear(settings.width, sizes.statutes)
        # Most statutes are rare. Starting from that spares the first epochs from learning only it.
        nn.init.constant_(self.statute_head.bias, -math.log(sizes.statutes))
        self.charge_head = ChargeHead(settings.width, sizes.charges)

    def loss(self, batch: Batch) -> Tensor:
        vectors = self.projection(self.reader(batch.words))
        logits = self._logits(vectors, batch.words)
        # NO_LABEL is -1, so padding lands in a spare first column.
        cited = logits.new_zeros(len(logits), logits.shape[1] + 1).scatter_(1, batch.statutes + 1, 1)[:, 1:]
        statute_loss = nn.functional.binary_cross_entropy_with_logits(logits, cited, reduction="sum")
        return statute_loss + self.charge_weight * self.charge_head.loss(max_pool(vectors, batch.words), batch.charges)

    def infer(self, words: Tensor) -> Output:
        vectors = self.projection(self.reader(words))
        return Output(self._logits(vectors, words).sigmoid(), self.charge_head(max_pool(vectors, words)))

    @torch.no_grad()
    def drivers(self, words: Tensor, statutes: Sequence[int]) -> Tensor:
        """Each token's term in the statute's logit. With the bias, the terms add up to it."""
        vectors, rows = self.projection(self.reader(words))[0], list(statutes)
        attention = (self.attention.weight[rows] @ vectors.T).masked_fill(words == PAD, -torch.inf).softmax(-1)
        return attention * (self.statute_head.weight[rows] @ vectors.T)

    def _logits(self, vectors: Tensor, words: Tensor) -> Tensor:
        # The fused kernel never holds all of cases × statutes × tokens.
        queries = self.attention.weight.to(vectors.dtype).expand(len(words), 1, -1, -1)
        tokens, visible = vectors[:, None], (words != PAD)[:, None, None, :]
        summaries = nn.functional.scaled_dot_product_attention(queries, tokens, tokens, visible, scale=1)[:, 0]
        return (summaries.float() * self.statute_head.weight).sum(-1) + self.statute_head.bias


class JgmDecoderOnEncoder(OnEncoder, JgmNetwork):
    """JGM with its word embeddings and its encoder replaced. The decoder, the charge head and the loss are JGM's."""

    def __init__(self, reader: Reader, settings: DecodingSettings, sizes: Sizes) -> None:
        decoder = JgmSettings(
            width=settings.width,
            dropout=settings.dropout,
            charge_weight=settings.charge_weight,
            beam_width=settings.beam_width,
            beam_vote=True,
        )
        JgmNetwork.__init__(self, decoder, sizes)
        del self.word_embeddings, self.encoder
        self.reader = reader
        self.projection = nn.Sequential(nn.Linear(reader.architecture.width, settings.width), nn.GELU())

    def encode(self, words: Tensor) -> Tensor:
        return self.dropout(self.memory_norm(self.projection(self.reader(words))))
