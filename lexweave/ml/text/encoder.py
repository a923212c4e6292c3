"""A pretrained sentence encoder, where one can be had."""

import hashlib
import math
import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np

from lexweave.errors import InvalidInput
from lexweave.ml.monitor import Monitor, Stage
from lexweave.ml.text.downloads import download_if_missing
from lexweave.ml.text.model_files import digest_of_model, encoder_cache
from lexweave.ml.text.passages import equal_parts
from lexweave.ml.text.pretrained import CPU_BATCH, device_name, loaded, on_each_core
from lexweave.ml.text.tokens import is_chinese

BY_LANGUAGE = "auto"
ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CHUNK = 128


class VectorCache:
    """Keeps nothing. `get` and `put` are for each text's vector; the other two for a few large results."""

    def get(self, keys: Collection[str]) -> dict[str, bytes]:
        return {}

    def put(self, vectors: Mapping[str, bytes]) -> None:
        pass

    def recall(self, key: str) -> bytes | None:
        return None

    def remember(self, key: str, content: bytes) -> None:
        pass


NO_CACHE = VectorCache()


@dataclass(frozen=True)
class Embedded:
    encoder: str
    # A row of unit length for each text.
    vectors: np.ndarray


def embed(name: str, texts: Sequence[str], monitor: Monitor, cache: VectorCache = NO_CACHE) -> Embedded | None:
    """`name` is a model on the Hugging Face hub or a folder, empty for none, or `BY_LANGUAGE` for the site's own.

    One that was asked for by name must load. Without the site's own, the caller goes on with words alone. None is
    loaded if the cache has every text.
    """
    encoder = chosen_encoder(name, texts)
    if not (encoder and texts):
        monitor.log("This uses words alone, with no encoder.")
        return None
    download_if_missing(encoder, Stage(monitor, 0, 0), encoder_cache())
    try:
        monitor.progress(0, "Loading the encoder")
        keys, known, missing = _looked_up(fingerprint(encoder), texts, cache)
        model = load_encoder(encoder) if missing else None
    except (OSError, ValueError) as error:
        if name != BY_LANGUAGE:
            raise InvalidInput(f"The encoder {name} cannot be loaded: {str(error).splitlines()[0]}") from error
        monitor.log(f"The encoder {encoder} cannot be loaded, so this uses words alone.")
        return None
    monitor.log(f"Using the encoder {encoder}; {len(missing):,} of {len(keys):,} texts are new to it.")
    lengths = np.cumsum([0, *map(len, missing)])
    for start in range(0, len(missing), CHUNK):
        monitor.progress(lengths[start] / lengths[-1], f"Encoding {len(missing):,} texts")
        chunk = missing[start : start + CHUNK]
        fresh = dict(zip(map(keys.__getitem__, chunk), _encoded(model, chunk), strict=True))
        # At once, so that a job that is stopped has not worked in vain.
        cache.put(fresh)
        known |= fresh
    vectors = np.frombuffer(b"".join(known[keys[text]] for text in texts), "<f2").reshape(len(texts), -1)
    return Embedded(encoder, vectors)


def chosen_encoder(name: str, texts: Sequence[str]) -> str:
    if name != BY_LANGUAGE:
        return name
    sample = texts[:: len(texts) // 500 + 1]
    chinese = sum(map(is_chinese, sample)) > len(sample) / 20
    return os.environ.get("LEXWEAVE_ENCODER", MULTILINGUAL if chinese else ENGLISH)


def fingerprint(name: str) -> str:
    """What an encoder is, by its weights, tokenizer and settings: vectors are comparable only if this is the same.

    It is empty for no encoder. A model that is not on this machine is fetched, and if that fails this raises `OSError`
    or `ValueError`. Files are read once in a process, and again when they change.
    """
    if not name:
        return ""
    if (digest := digest_of_model(name)) is None:
        _load(name, "")
        digest = digest_of_model(name)
    if digest is None:
        raise OSError(f"The files of {name} were not found.")
    return digest


def fingerprint_if_present(name: str) -> str:
    """Empty for an encoder that cannot be had, with which everything goes on with words alone."""
    try:
        return fingerprint(name)
    except (OSError, ValueError):
        return ""


def load_encoder(name: str) -> Any:
    """A `SentenceTransformer`, which stays in memory until its files change or another is asked for."""
    return _load(name, fingerprint(name))


def _looked_up(
    identity: str, texts: Sequence[str], cache: VectorCache
) -> tuple[dict[str, str], dict[str, bytes], list[str]]:
    """Each text's key, the vectors that are kept, and the texts without one, shortest first."""
    keys = {text: hashlib.blake2b(f"{identity}\n{text}".encode(), digest_size=16).hexdigest() for text in texts}
    known = cache.get(keys.values())
    return keys, known, sorted((text for text, key in keys.items() if key not in known), key=len)


def _encoded(model: Any, texts: Sequence[str]) -> list[bytes]:
    """A text that is longer than the model reads is the mean of its pieces, weighted by their lengths."""
    pieces = [(row, piece) for row, text in enumerate(texts) for piece in readable_pieces(model, text)]
    pieces.sort(key=lambda entry: len(entry[1]))
    vectors = unit_vectors(model, [piece for _, piece in pieces])
    sums = np.zeros((len(texts), vectors.shape[1]), np.float32)
    for (row, piece), vector in zip(pieces, vectors, strict=True):
        sums[row] += vector * max(len(piece), 1)
    sums /= np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-12)
    return [vector.astype("<f2").tobytes() for vector in sums]


def readable_pieces(model: Any, text: str) -> list[str]:
    """The whole text, in as few pieces as the model reads to their ends."""
    limit = model.max_seq_length
    # A static model has no limit.
    if limit is None or math.isinf(limit):
        return [text]
    tokens = len(model.tokenizer(text, verbose=False)["input_ids"])
    if tokens <= limit or len(text) < 2:
        return [text]
    return [piece for part in equal_parts(text, math.ceil(tokens / limit)) for piece in readable_pieces(model, part)]


def unit_vectors(model: Any, texts: list[str], cpu_batch: int = CPU_BATCH) -> np.ndarray:
    """A batch is padded to its longest text, so the texts should be in order of length."""
    import torch

    def forward(features: dict[str, Any]) -> np.ndarray:
        with torch.inference_mode():
            return torch.nn.functional.normalize(model(features)["sentence_embedding"].float()).numpy()

    if model.device.type != "cpu":
        return model.encode(texts, batch_size=CHUNK, normalize_embeddings=True, show_progress_bar=False)
    batches = (model.preprocess(texts[start : start + cpu_batch]) for start in range(0, len(texts), cpu_batch))
    return np.vstack(on_each_core(forward, batches))


@lru_cache(maxsize=1)
def _load(name: str, digest: str) -> Any:
    """`digest` is that of the files which are here, or empty if there are none yet."""
    from sentence_transformers import SentenceTransformer

    # Left to itself it would take a GPU, even in a process that was told to use the CPU.
    load = partial(SentenceTransformer, device=device_name())
    # The hub may have newer weights, which are not the ones that the fingerprint stands for.
    return loaded(partial(load, local_files_only=bool(digest)), name)
