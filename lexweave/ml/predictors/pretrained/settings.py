"""Settings of the predictors that fine-tune an encoder, and how the open ones follow the data."""

import math
from collections.abc import Sequence
from typing import Self

import numpy as np
from pydantic import Field

from lexweave.ml.methods import Settings
from lexweave.ml.predictors.neural.batches import LENGTH_STEP
from lexweave.ml.predictors.neural.settings import NeuralSettings
from lexweave.ml.text.encoder import BY_LANGUAGE

MOST_LAYERS = 48
MOST_TOKENS = 512
MOST_CHUNKS_BY_DEFAULT = 8
# Chunks in a training batch, which is what the memory of a GPU limits.
CHUNKS_IN_BATCH = 32


class FineTuningSettings(Settings):
    """None stands for "choose from the data and the encoder"."""

    # A model on the Hugging Face hub, or a folder.
    encoder: str = Field(BY_LANGUAGE, min_length=1)
    # How many of the encoder's layers are kept, from the bottom, and how many of those do not learn.
    layers: int | None = Field(None, ge=1, le=MOST_LAYERS)
    frozen_layers: int = Field(0, ge=0, le=MOST_LAYERS)
    # The facts are read from their start, in at most `chunks` chunks of `tokens` tokens.
    tokens: int | None = Field(None, ge=LENGTH_STEP, le=MOST_TOKENS, multiple_of=LENGTH_STEP)
    chunks: int | None = Field(None, ge=1, le=64)
    # Of the head: the new layers on top of the encoder.
    width: int = Field(128, ge=8, le=2048, multiple_of=8)
    # The head first learns alone, for `head_epochs`; then it and the encoder learn together, for `epochs`.
    head_epochs: int = Field(20, ge=1)
    epochs: int | None = Field(None, ge=0)
    # Epochs without a better validation score before stopping. With 0, all epochs run and the last is kept.
    patience: int = Field(3, ge=0)
    batch_size: int | None = Field(None, ge=1)
    learning_rate: float = Field(2e-3, gt=0, le=1)
    encoder_learning_rate: float = Field(3e-5, gt=0, le=1)
    dropout: float = Field(0.1, ge=0, lt=1)
    charge_weight: float = Field(1.0, ge=0)

    def scaled_to(self, cases: int, lengths: Sequence[int], text_per_chunk: int) -> Self:
        """Fill the open settings, given the number of tokens in some of the training cases."""
        needed = math.ceil(np.percentile(lengths, 95) / text_per_chunk)
        chunks = self.chunks or int(np.clip(needed, 1, MOST_CHUNKS_BY_DEFAULT))
        chosen = {
            "chunks": chunks,
            "batch_size": np.clip(CHUNKS_IN_BATCH // chunks, 1, 16),
            "epochs": np.clip(100_000 // cases, 4, 20),
        }
        still_open = {name: int(value) for name, value in chosen.items() if getattr(self, name) is None}
        return self.model_copy(update=still_open)

    def for_trainer(self, epochs: int, averaged_epochs: float) -> NeuralSettings:
        return NeuralSettings(
            epochs=max(epochs, 1),
            averaged_epochs=averaged_epochs,
            patience=self.patience,
            batch_size=self.batch_size,
            learning_rate=self.learning_rate,
            warmup_steps=20,
            word_dropout=0,
        )


class DecodingSettings(FineTuningSettings):
    # So many sequences vote on each statute.
    beam_width: int = Field(16, ge=2, le=64)
