"""The part of an index that comes from an encoder: each provision's tokens and vectors."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lexweave.ml.monitor import Monitor
from lexweave.ml.retrieval.documents import Document
from lexweave.ml.retrieval.headings import encoded, heading_line
from lexweave.ml.retrieval.token_vectors import TokenVectors

CHUNK = 1000
# In a provision's vector, a token of its heading counts as this many of its text.
HEADING_WEIGHT = 2


@dataclass(frozen=True)
class TokenSets:
    # Those of row `i` are from `starts[i]` to `starts[i + 1]`.
    tokens: np.ndarray
    starts: np.ndarray

    @classmethod
    def of(cls, sets: Sequence[np.ndarray]) -> "TokenSets":
        return cls(np.concatenate(sets, dtype=np.int32), np.cumsum([0, *map(len, sets)]))

    def __getitem__(self, row: int) -> np.ndarray:
        return self.tokens[self.starts[row] : self.starts[row + 1]]


@dataclass(frozen=True)
class Meaning:
    # A digest of each provision's wording.
    wordings: np.ndarray
    vectors: np.ndarray
    # Of the heading and the headings above, and of those with the text.
    heading_tokens: TokenSets
    all_tokens: TokenSets
    # How many provisions hold each token.
    holders: np.ndarray
    # The whole encoder's vector for each heading. It has no columns where headings were not read.
    headings: np.ndarray


def build_meaning(
    documents: Sequence[Document], encoder: TokenVectors, with_headings: bool, earlier: Meaning | None, monitor: Monitor
) -> Meaning:
    """`earlier` must be of the same encoder, and alike in `with_headings`."""
    wordings = [_digest(document) for document in documents]
    known: dict[int, tuple[np.ndarray, ...]] = {}
    if earlier is not None:
        for row, wording in enumerate(earlier.wordings.tolist()):
            known[wording] = (
                earlier.vectors[row],
                earlier.heading_tokens[row],
                earlier.all_tokens[row],
                earlier.headings[row],
            )
    new = [row for row, wording in enumerate(wordings) if wording not in known]
    monitor.log(f"Using the encoder {encoder.name}; {len(new):,} of {len(documents):,} provisions are new to it.")
    for start in range(0, len(new), CHUNK):
        monitor.progress(start / len(new), f"Indexing the meaning of {len(new):,} provisions")
        rows = new[start : start + CHUNK]
        headings = encoder.counts([documents[row].heading for row in rows])
        contexts = encoder.counts([documents[row].context for row in rows])
        counts = HEADING_WEIGHT * headings + contexts + encoder.counts([documents[row].text for row in rows])
        lines = [heading_line(documents[row]) for row in rows]
        read = encoded(encoder.name, lines) if with_headings else np.empty((len(rows), 0), np.float16)
        parts = zip(encoder.pooled(counts), _sets(headings + contexts), _sets(counts), read, strict=True)
        known.update(zip((wordings[row] for row in rows), parts, strict=True))
    vectors, heading_sets, all_sets, heading_vectors = zip(*map(known.__getitem__, wordings), strict=True)
    all_tokens = TokenSets.of(all_sets)
    holders = np.bincount(all_tokens.tokens, minlength=len(encoder.table)).astype(np.int32)
    return Meaning(
        np.array(wordings, np.uint64),
        np.stack(vectors),
        TokenSets.of(heading_sets),
        all_tokens,
        holders,
        np.stack(heading_vectors),
    )


def _sets(counts: sparse.csr_array) -> list[np.ndarray]:
    return np.split(counts.indices, counts.indptr[1:-1])


def _digest(document: Document) -> int:
    wording = "\0".join((document.context, document.heading, document.text))
    return int.from_bytes(hashlib.blake2b(wording.encode(errors="replace"), digest_size=8).digest())
