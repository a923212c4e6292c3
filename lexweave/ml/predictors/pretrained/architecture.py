"""The shape of an encoder, as a stored model describes it."""

from typing import Any, Literal, Self, get_args

import pydantic
import torch
import transformers
from pydantic import Field, PositiveInt
from torch import nn

from lexweave.ml.predictors.neural.batches import LENGTH_STEP
from lexweave.ml.predictors.pretrained.settings import MOST_LAYERS, MOST_TOKENS

Family = Literal["bert", "roberta", "xlm-roberta", "camembert", "distilbert"]
FAMILIES = get_args(Family)
DROPOUT = 0.1


class Architecture(pydantic.BaseModel):
    """Numbers and fixed words only.

    A whole `transformers` configuration may name code or kernels to be fetched. Anyone may have written a model file,
    so none is ever stored or read from one.
    """

    model_config = pydantic.ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)

    family: Family
    layers: int = Field(ge=1, le=MOST_LAYERS)
    width: PositiveInt
    hidden: PositiveInt
    heads: PositiveInt
    activation: Literal["gelu", "gelu_new", "gelu_pytorch_tanh", "relu", "silu"]
    vocabulary: PositiveInt
    positions: PositiveInt
    token_types: PositiveInt
    padding_token: int = Field(ge=0)
    norm_epsilon: float = Field(gt=0)

    @classmethod
    def of(cls, config: Any) -> Self:
        is_distilled = config.model_type == "distilbert"
        return cls(
            family=config.model_type,
            layers=config.num_hidden_layers,
            width=config.hidden_size,
            hidden=config.hidden_dim if is_distilled else config.intermediate_size,
            heads=config.num_attention_heads,
            activation=config.activation if is_distilled else config.hidden_act,
            vocabulary=config.vocab_size,
            positions=config.max_position_embeddings,
            token_types=getattr(config, "type_vocab_size", 1),
            padding_token=config.pad_token_id or 0,
            norm_epsilon=getattr(config, "layer_norm_eps", 1e-12),
        )

    @property
    def readable_tokens(self) -> int:
        """The longest chunk. RoBERTa and its kin count positions from after the padding token."""
        unused = 0 if self.family in ("bert", "distilbert") else self.padding_token + 1
        return min(MOST_TOKENS, (self.positions - unused) // LENGTH_STEP * LENGTH_STEP)

    def build(self) -> nn.Module:
        """With random weights."""
        return transformers.AutoModel.from_config(self._config(), dtype=torch.float32, **self._options())

    def load(self, folder: str) -> nn.Module:
        model, report = transformers.AutoModel.from_pretrained(
            folder,
            config=self._config(),
            dtype=torch.float32,
            local_files_only=True,
            trust_remote_code=False,
            output_loading_info=True,
            **self._options(),
        )
        if report["missing_keys"]:
            raise ValueError(f"its weights lack {min(report['missing_keys'])}")
        return model

    def layers_of(self, model: Any) -> nn.ModuleList:
        return model.transformer.layer if self.family == "distilbert" else model.encoder.layer

    def _config(self) -> Any:
        # Dropout of attention weights would rule out the CPU's fused kernel.
        if self.family == "distilbert":
            particular: dict[str, Any] = {"hidden_dim": self.hidden, "activation": self.activation}
            dropout = {"dropout": DROPOUT, "attention_dropout": 0.0}
        else:
            particular = {
                "intermediate_size": self.hidden,
                "hidden_act": self.activation,
                "type_vocab_size": self.token_types,
                "layer_norm_eps": self.norm_epsilon,
            }
            dropout = {"hidden_dropout_prob": DROPOUT, "attention_probs_dropout_prob": 0.0}
        return transformers.AutoConfig.for_model(
            self.family,
            num_hidden_layers=self.layers,
            hidden_size=self.width,
            num_attention_heads=self.heads,
            vocab_size=self.vocabulary,
            max_position_embeddings=self.positions,
            pad_token_id=self.padding_token,
            **particular,
            **dropout,
        )

    def _options(self) -> dict[str, Any]:
        return {} if self.family == "distilbert" else {"add_pooling_layer": False}
