"""The index of one jurisdiction's code."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from lexweave.ml.monitor import SILENT, Monitor
from lexweave.ml.retrieval.documents import Document
from lexweave.ml.retrieval.terms import COLUMNS, term_counts

__all__ = ["FORMAT", "CodeIndex", "build_index", "term_counts", "vectors_like"]

# Raised whenever an index that was saved before would be misread. Keep it in the name of an index's folder.
FORMAT = 1


@dataclass(frozen=True, eq=False)
class CodeIndex:
    keys: np.ndarray
    counts: sparse.csr_array
    vectors: np.ndarray | None = None
    encoder: str = ""

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        np.save(folder / "keys.npy", self.keys)
        for name in ("data", "indices", "indptr"):
            np.save(folder / f"{name}.npy", getattr(self.counts, name))

    @classmethod
    def load(cls, folder: Path) -> "CodeIndex":
        keys, *parts = (np.load(folder / f"{name}.npy", "r") for name in ("keys", "data", "indices", "indptr"))
        return cls(keys, sparse.csr_array(tuple(parts), shape=(len(keys), COLUMNS)))


def build_index(
    documents: Sequence[Document], with_meaning: bool, earlier: CodeIndex | None = None, monitor: Monitor = SILENT
) -> CodeIndex:
    monitor.progress(0, "Indexing words")
    keys = np.array([document.key for document in documents], np.int64)
    return CodeIndex(keys, term_counts([f"{document.heading}\n{document.text}" for document in documents]))


def vectors_like(index: CodeIndex, texts: Sequence[str]) -> np.ndarray | None:
    """None if the index has no vectors, or if its encoder cannot be loaded."""
    return None
