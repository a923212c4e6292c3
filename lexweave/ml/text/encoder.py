"""A pretrained sentence encoder, where one can be had."""

import hashlib
import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np

from lexweave.errors import InvalidInput
from lexweave.ml.monitor import Monitor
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
    keys = {text: hashlib.blake2b(f"{encoder}\n{text}".encode(), digest_size=16).hexdigest() for text in texts}
    known = cache.get(keys.values())
    missing = sorted((text for text, key in keys.items() if key not in known), key=len)
    try:
        monitor.progress(0, "Loading the encoder")
        model = _load(encoder) if missing else None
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


def _encoded(model: Any, texts: Sequence[str]) -> list[bytes]:
    import torch

    def forward(features: dict[str, Any]) -> np.ndarray:
        with torch.inference_mode():
            return torch.nn.functional.normalize(model(features)["sentence_embedding"].float()).numpy()

    if model.device.type != "cpu":
        vectors = model.encode(texts, batch_size=CHUNK, normalize_embeddings=True, show_progress_bar=False)
        return [vector.astype("<f2").tobytes() for vector in vectors]
    batches = (model.preprocess(list(texts[at : at + CPU_BATCH])) for at in range(0, len(texts), CPU_BATCH))
    return [vector.astype("<f2").tobytes() for batch in on_each_core(forward, batches) for vector in batch]


@lru_cache(maxsize=1)
def _load(name: str) -> Any:
    from sentence_transformers import SentenceTransformer

    # Left to itself it would take a GPU, even in a process that was told to use the CPU.
    return loaded(partial(SentenceTransformer, device=device_name()), name)
