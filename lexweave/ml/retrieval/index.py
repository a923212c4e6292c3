"""The index of one jurisdiction's code."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path

import numpy as np
from scipy import sparse

from lexweave.ml.monitor import SILENT, Monitor, Stage
from lexweave.ml.retrieval.documents import Document
from lexweave.ml.retrieval.meaning import Meaning, TokenSets, build_meaning
from lexweave.ml.retrieval.postings import Postings, build_postings
from lexweave.ml.retrieval.priors import citing_laws, is_stub
from lexweave.ml.retrieval.terms import COLUMNS, term_counts
from lexweave.ml.retrieval.token_vectors import TokenVectors, token_vectors
from lexweave.ml.retrieval.weights import weights_for
from lexweave.ml.text.downloads import download_if_missing
from lexweave.ml.text.encoder import BY_LANGUAGE, chosen_encoder
from lexweave.ml.text.model_files import encoder_cache
from lexweave.ml.text.tokens import is_chinese

__all__ = ["FORMAT", "CodeIndex", "build_index", "encoder_of", "term_counts", "vectors_like"]

# Raised whenever an index that was saved before would be misread, or a weight that is built into it changes.
FORMAT = 3
# A stub keeps this share of its terms' weights, so that it is found only when little else is.
STUB_SHARE = 0.2

_COUNTS = ("counts.data", "counts.indices", "counts.indptr")
_POSTINGS = ("postings.terms", "postings.starts", "postings.rows", "postings.levels")
_COLUMNS = ("chapters", "lengths", "citers", "stubs")
_MEANING = (
    "meaning.wordings",
    "meaning.vectors",
    "meaning.heading_tokens.tokens",
    "meaning.heading_tokens.starts",
    "meaning.all_tokens.tokens",
    "meaning.all_tokens.starts",
    "meaning.holders",
    "meaning.headings",
)


@dataclass(frozen=True, eq=False)
class CodeIndex:
    keys: np.ndarray
    # The terms of each provision's heading and text.
    counts: sparse.csr_array
    postings: Postings
    # For each provision: a number that those with its context share, the terms in its text, the laws that cite its
    # law, and whether it is a stub.
    chapters: np.ndarray
    lengths: np.ndarray
    citers: np.ndarray
    stubs: np.ndarray
    is_chinese: bool
    # The encoder's fingerprint, and the name under which it was loaded.
    encoder: str = ""
    encoder_name: str = ""
    meaning: Meaning | None = None

    @property
    def vectors(self) -> np.ndarray | None:
        return self.meaning.vectors if self.meaning else None

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name in ("keys", *_COUNTS, *_POSTINGS, *_COLUMNS, *(_MEANING if self.meaning else ())):
            np.save(folder / f"{name}.npy", attrgetter(name)(self), allow_pickle=False)
        about = {"is_chinese": self.is_chinese, "encoder": self.encoder, "encoder_name": self.encoder_name}
        (folder / "index.json").write_text(json.dumps({"format": FORMAT, **about}))

    @classmethod
    def load(cls, folder: Path) -> "CodeIndex":
        def mapped(*names: str) -> list[np.ndarray]:
            # A slice of a plain array is made several times faster than one of `np.memmap`.
            return [np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in names]

        about = json.loads((folder / "index.json").read_text())
        if about.pop("format") != FORMAT:
            raise ValueError("The index was saved by another release.")
        if about["encoder"]:
            wordings, vectors, *sets, holders, headings = mapped(*_MEANING)
            about["meaning"] = Meaning(wordings, vectors, TokenSets(*sets[:2]), TokenSets(*sets[2:]), holders, headings)
        (keys,) = mapped("keys")
        counts = sparse.csr_array(tuple(mapped(*_COUNTS)), shape=(len(keys), COLUMNS))
        chapters, lengths, citers, stubs = mapped(*_COLUMNS)
        return cls(keys, counts, Postings(*mapped(*_POSTINGS)), chapters, lengths, citers, stubs, **about)


def build_index(
    documents: Sequence[Document], with_meaning: bool, earlier: CodeIndex | None = None, monitor: Monitor = SILENT
) -> CodeIndex:
    """It has no vectors if the site's encoder cannot be loaded.

    Tokens and vectors are taken from `earlier` where a wording is unchanged. The weights of terms depend on the whole
    code, so they are always made anew.
    """
    index = _of_words(documents, Stage(monitor, 0, 0.2))
    name = chosen_encoder(BY_LANGUAGE, [document.text for document in documents]) if with_meaning else ""
    if not (name and documents):
        return index
    download_if_missing(name, Stage(monitor, 0.2, 0.2), encoder_cache())
    monitor.progress(0.2, "Loading the encoder")
    if (encoder := token_vectors(name)) is None:
        monitor.log(f"The encoder {name} cannot be loaded, so this uses words alone.")
        return index
    is_alike = earlier and (earlier.encoder, earlier.is_chinese) == (encoder.fingerprint, index.is_chinese)
    reusable = earlier.meaning if earlier and is_alike else None
    with_headings = weights_for(index.is_chinese).heading_cosine > 0
    meaning = build_meaning(documents, encoder, with_headings, reusable, Stage(monitor, 0.2, 1))
    return replace(index, encoder=encoder.fingerprint, encoder_name=name, meaning=meaning)


def encoder_of(index: CodeIndex) -> TokenVectors | None:
    """None if the index has no vectors, or if the site's encoder cannot be loaded or is no longer the same."""
    encoder = token_vectors(os.environ.get("LEXWEAVE_ENCODER", index.encoder_name)) if index.meaning else None
    return encoder if encoder and encoder.fingerprint == index.encoder else None


def vectors_like(index: CodeIndex, texts: Sequence[str]) -> np.ndarray | None:
    """None where `encoder_of` is."""
    encoder = encoder_of(index)
    return encoder.pooled(encoder.counts(texts)) if encoder else None


def _of_words(documents: Sequence[Document], monitor: Monitor) -> CodeIndex:
    monitor.progress(0, "Indexing words")
    sample = documents[:: len(documents) // 500 + 1]
    chinese = sum(is_chinese(document.text) for document in sample) > len(sample) / 2
    stubs = np.array([is_stub(document) for document in documents], bool)
    shares = np.where(stubs, STUB_SHARE, 1).astype(np.float32)
    postings, lengths = build_postings(documents, weights_for(chinese), shares)
    monitor.progress(0.7, "Counting words")
    chapters: dict[str, int] = {}
    return CodeIndex(
        keys=np.array([document.key for document in documents], np.int64),
        counts=term_counts([f"{document.heading}\n{document.text}" for document in documents]),
        postings=postings,
        chapters=np.array([chapters.setdefault(document.context, len(chapters)) for document in documents], np.int32),
        lengths=lengths,
        citers=citing_laws(documents),
        stubs=stubs,
        is_chinese=chinese,
    )
