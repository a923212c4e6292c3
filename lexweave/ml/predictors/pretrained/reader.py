"""A pretrained encoder over facts of any number of chunks."""

from torch import Tensor, nn

from lexweave.ml.predictors.neural.batches import PAD
from lexweave.ml.predictors.neural.devices import lowered
from lexweave.ml.predictors.neural.network import Dropout
from lexweave.ml.predictors.pretrained.architecture import Architecture
from lexweave.ml.predictors.pretrained.chunks import FIRST_TOKEN


class Reader(nn.Module):
    """Each chunk is encoded by itself; only the head sees them together."""

    def __init__(self, architecture: Architecture, model: nn.Module, tokens_per_chunk: int, frozen_layers: int) -> None:
        super().__init__()
        self.architecture = architecture
        self.model = model
        self.tokens_per_chunk = tokens_per_chunk
        # The embeddings never learn. They are up to two thirds of the weights, and a few cases use few of them.
        model.requires_grad_(False)
        architecture.layers_of(model)[frozen_layers:].requires_grad_(True)
        for module in list(model.modules()):
            for name, child in module.named_children():
                if isinstance(child, nn.Dropout) and child.p:
                    setattr(module, name, Dropout(child.p))

    def forward(self, tokens: Tensor) -> Tensor:
        """Cases × tokens × the encoder's width."""
        cases, length = tokens.shape
        size = min(length, self.tokens_per_chunk)
        chunks = nn.functional.pad(tokens, (0, -length % size), value=PAD).reshape(-1, size)
        # A short case in a batch of long ones ends in chunks of nothing but padding.
        has_text = chunks[:, 0] != PAD
        filled = chunks[has_text]
        ids = (filled - FIRST_TOKEN).masked_fill(filled == PAD, self.architecture.padding_token)
        encoded = lowered(self.model(input_ids=ids, attention_mask=filled != PAD).last_hidden_state)
        vectors = encoded.new_zeros(len(chunks), size, encoded.shape[-1])
        vectors[has_text] = encoded
        return vectors.view(cases, -1, encoded.shape[-1])[:, :length]
