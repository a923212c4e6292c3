"""The encoder's own vector for each of its tokens. Using these alone is a thousand times faster than the encoder."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, count
from typing import Any

import numpy as np
from scipy import sparse

from lexweave.ml.retrieval.loading import attempt
from lexweave.ml.text.encoder import fingerprint, load_encoder


@dataclass(frozen=True)
class TokenVectors:
    name: str
    fingerprint: str
    tokenizer: Any
    # A row for each token, less the mean of all. Common tokens have short ones, so a sum needs no other weights.
    table: np.ndarray

    def counts(self, texts: Sequence[str]) -> sparse.csr_array:
        """Of each token in each text. What stands between two spaces is tokenized only once."""
        columns: dict[str, int] = defaultdict(count().__next__)
        pieces = [list(map(columns.__getitem__, text.split())) for text in texts]
        # The tokenizer refuses half of a surrogate pair, which JSON can carry.
        spellings = [piece.encode(errors="replace").decode() for piece in columns]
        encoded = self.tokenizer.encode_batch_fast(spellings, add_special_tokens=False)
        return _counted(pieces, len(columns)) @ _counted([piece.ids for piece in encoded], len(self.table))

    def pooled(self, counts: sparse.csr_array) -> np.ndarray:
        """A vector of unit length for each row, or zeros for one without tokens."""
        used, columns = np.unique(counts.indices, return_inverse=True)
        damped = sparse.csr_array((np.sqrt(counts.data), columns, counts.indptr), shape=(counts.shape[0], len(used)))
        return _unit(damped @ self.table[used])

    def directions(self, tokens: np.ndarray) -> np.ndarray:
        return _unit(self.table[tokens])


def token_vectors(name: str) -> TokenVectors | None:
    """None if there is no such encoder, or if it cannot be loaded."""
    return attempt(lambda: _extracted(name, fingerprint(name)), name)


# One for each language.
@lru_cache(maxsize=2)
def _extracted(name: str, identity: str) -> TokenVectors:
    import torch
    from tokenizers import Tokenizer

    model = load_encoder(name)
    tokenizer = Tokenizer.from_str(getattr(model.tokenizer, "backend_tokenizer", model.tokenizer).to_str())
    tokenizer.no_padding()
    tokenizer.no_truncation()
    # The table of tokens comes before those of positions and segments.
    layer = next(layer for layer in model.modules() if isinstance(layer, torch.nn.Embedding | torch.nn.EmbeddingBag))
    table = layer.weight.detach().float().cpu().numpy()
    return TokenVectors(name, identity, tokenizer, table - table.mean(axis=0))


def _counted(rows: list[list[int]], width: int) -> sparse.csr_array:
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    columns = np.fromiter(chain.from_iterable(rows), np.int32, starts[-1])
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(rows), width))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
