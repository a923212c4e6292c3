"""Settings that all neural predictors share, and how the open ones follow the data."""

from collections.abc import Sequence
from typing import Literal, Self

import numpy as np
from pydantic import Field

from lexweave.ml.methods import Settings
from lexweave.ml.text.encoder import BY_LANGUAGE

# Charges share one softmax, so each of two that both apply gets a little under half.
FURTHER_CHARGE = 0.35


class NeuralSettings(Settings):
    """None stands for "choose from the data"."""

    width: int = Field(128, ge=8, le=2048, multiple_of=8)
    # What the word embeddings start from. Without an encoder, skip-gram stands in for it.
    word_vectors: Literal["random", "skip-gram", "encoder"] = "random"
    encoder: str = BY_LANGUAGE
    min_count: int | None = Field(None, ge=1)
    max_words: int | None = Field(None, ge=1, le=8192)
    batch_size: int | None = Field(None, ge=1)
    epochs: int | None = Field(None, ge=1)
    # Epochs without a better validation score before stopping. With 0, all epochs run and the last is kept.
    patience: int = Field(12, ge=0)
    learning_rate: float = Field(2e-3, gt=0, le=1)
    warmup_steps: int = Field(50, ge=0)
    weight_decay: float = Field(0.05, ge=0)
    # Longer gradients are scaled down to this. With 0, none is.
    max_gradient_norm: float = Field(5.0, ge=0)
    dropout: float = Field(0.2, ge=0, lt=1)
    word_dropout: float = Field(0.2, ge=0, lt=1)
    # The weights that serve are a moving average over about this many epochs. With 0, they are the last step's.
    averaged_epochs: float = Field(3, ge=0)
    # λ of Feng et al., equation 17.
    charge_weight: float = Field(1.0, ge=0)
    # The probability from which a charge is named beside the likeliest. Above a half, none is.
    further_charge: float = Field(FURTHER_CHARGE, gt=0, le=1)

    def scaled_to(self, lengths: Sequence[int]) -> Self:
        """Fill the open settings, given the number of words in each training case."""
        cases = len(lengths)
        chosen = {
            # Reaches the paper's 30 at about the size of its corpus.
            "min_count": np.clip(np.sqrt(sum(lengths)) / 140, 1, 30),
            "max_words": np.clip(np.percentile(lengths, 99), 256, 512),
            "batch_size": np.clip(cases // 64, 8, 64),
            "epochs": np.clip(120_000 // cases, 20, 60),
        }
        return self.model_copy(update={k: int(v) for k, v in chosen.items() if getattr(self, k) is None})


class GeneratorSettings(NeuralSettings):
    # The order in which the network learns to give the statutes of a case.
    label_order: Literal["frequent-first", "rare-first", "cited"] = "rare-first"
    # 1 is greedy decoding.
    beam_width: int = Field(1, ge=1, le=64)
    # Whether the sequences of the beam vote on each statute, in place of the best one winning outright.
    beam_vote: bool = False
