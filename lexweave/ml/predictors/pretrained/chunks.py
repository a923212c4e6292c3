"""Facts as an encoder's tokens, in chunks that it can read."""

import re
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from tokenizers import Tokenizer

from lexweave.ml.archive import State
from lexweave.ml.predictors.neural.batches import UNKNOWN

# Batches reserve their lowest numbers, which an encoder may use for anything, so its tokens are numbered from here.
FIRST_TOKEN = UNKNOWN + 1
_SURROGATE = re.compile("[\ud800-\udfff]")


class Chunked(NamedTuple):
    # The chunks end to end, each between its two marks. All but the last are full.
    tokens: np.ndarray
    # Tokens × 2: where each starts and ends in the facts. A mark covers nothing.
    spans: np.ndarray
    # The offset in the facts at which reading stopped, if they go on.
    stopped_at: int | None


@dataclass(frozen=True)
class Chunker:
    tokenizer: Tokenizer
    # The tokens that open and close a chunk: BERT's [CLS] and [SEP].
    marks: tuple[int, int]
    tokens_per_chunk: int

    def __post_init__(self) -> None:
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        # "[SEP]" in the facts is text like any other.
        self.tokenizer.encode_special_tokens = True

    @property
    def text_per_chunk(self) -> int:
        return self.tokens_per_chunk - len(self.marks)

    @property
    def highest_token(self) -> int:
        return max(*self.marks, *self.tokenizer.get_vocab().values())

    def length(self, fact: str) -> int:
        return len(self._split(fact)[0])

    def chunked(self, fact: str, most_chunks: int) -> Chunked:
        ids, offsets = self._split(fact)
        read = min(len(ids), most_chunks * self.text_per_chunk)
        opening, closing = self.marks
        tokens: list[int] = []
        spans: list[tuple[int, int]] = []
        # Facts without a token still get a chunk, because attention over nothing is undefined.
        for start in range(0, max(read, 1), self.text_per_chunk):
            end = start + self.text_per_chunk
            tokens += [opening, *ids[start:end], closing]
            spans += [(0, 0), *offsets[start:end], (0, 0)]
        stopped_at = offsets[read - 1][1] if read < len(ids) else None
        return Chunked(np.array(tokens, np.int32) + FIRST_TOKEN, np.array(spans, np.int32), stopped_at)

    def state(self) -> State:
        return {"tokenizer": self.tokenizer.to_str(), "marks": self.marks}

    @classmethod
    def restore(cls, state: State, tokens_per_chunk: int) -> Self:
        """This format holds the whole vocabulary and names no file."""
        try:
            tokenizer = Tokenizer.from_str(state["tokenizer"])
        except Exception as error:  # The library raises nothing narrower.
            raise ValueError("its tokenizer cannot be read") from error
        opening, closing = map(int, state["marks"])
        if min(opening, closing) < 0:
            raise ValueError("its tokenizer has a negative token")
        return cls(tokenizer, (opening, closing), tokens_per_chunk)

    def _split(self, fact: str) -> tuple[list[int], list[tuple[int, int]]]:
        encoding = self.tokenizer.encode(_SURROGATE.sub(" ", fact), add_special_tokens=False)
        return encoding.ids, encoding.offsets
