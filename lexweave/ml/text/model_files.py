"""A pretrained model's files on this machine, and a digest of what is in them."""

import hashlib
import json
import os
from functools import lru_cache
from pathlib import Path

WEIGHT_SUFFIXES = frozenset({".safetensors", ".bin"})
# Weights, tokenizers and settings. A model card or an ONNX copy beside them changes no vector.
DECIDING_SUFFIXES = WEIGHT_SUFFIXES | {".json", ".txt", ".model"}


def encoder_cache() -> str | None:
    """Where sentence-transformers looks, if that is not the hub's own cache."""
    return os.environ.get("SENTENCE_TRANSFORMERS_HOME")


def is_on_this_machine(name: str) -> bool:
    return is_downloaded(name, encoder_cache()) or is_downloaded(name, None)


def is_downloaded(name: str, cache: str | None) -> bool:
    """None is the hub's own cache."""
    return bool(name) and (Path(name).is_dir() or _downloaded_folder(name, cache) is not None)


def digest_of_model(name: str) -> str | None:
    """`name` is a folder or a model on the hub. None if this machine does not have it."""
    folder = Path(name) if Path(name).is_dir() else _downloaded_folder(name, encoder_cache())
    if folder is None:
        return None
    digest = hashlib.blake2b(digest_size=16)
    for path in sorted(folder.rglob("*")):
        relative = path.relative_to(folder)
        is_hidden = any(part.startswith(".") for part in relative.parts)
        if path.suffix in DECIDING_SUFFIXES and not is_hidden and path.is_file():
            status = path.stat()
            # Unlike the time of modification, the time of the last change cannot be carried over by a copy.
            stamp = (status.st_ino, status.st_size, status.st_ctime_ns)
            digest.update(relative.as_posix().encode() + _digest_of_file(path, stamp))
    return digest.hexdigest()


@lru_cache(maxsize=256)
def _digest_of_file(path: Path, stamp: tuple[int, ...]) -> bytes:
    """`stamp` is only a part of the cache's key: a file is read again once it has changed."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _downloaded_folder(name: str, cache: str | None) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    # This is what sentence-transformers does with a name.
    repositories = [name] if "/" in name else [f"sentence-transformers/{name}", name]
    for repository in repositories:
        for filename in ("modules.json", "config.json"):
            if isinstance(found := try_to_load_from_cache(repository, filename, cache_dir=cache), str):
                folder = Path(found).parent
                return folder if _is_complete(folder) else None
    return None


def _is_complete(folder: Path) -> bool:
    """A download that was interrupted leaves the settings without the weights, the tokenizer or the pooling."""
    files = list(folder.rglob("*"))
    modules = json.loads((folder / "modules.json").read_bytes()) if (folder / "modules.json").exists() else []
    return (
        any(file.suffix in WEIGHT_SUFFIXES for file in files)
        and any(file.name.startswith(("tokenizer", "vocab")) for file in files)
        and all((folder / module["path"]).exists() for module in modules if not module["type"].endswith("Normalize"))
    )
