"""Fetching a pretrained model from the Hugging Face hub, with its size said first and its progress shown."""

from collections.abc import Sequence
from multiprocessing.pool import ThreadPool
from pathlib import PurePosixPath
from typing import Any

from lexweave.errors import Unavailable
from lexweave.ml.monitor import Monitor
from lexweave.ml.text.model_files import DECIDING_SUFFIXES, WEIGHT_SUFFIXES, is_downloaded

SECONDS_TO_ANSWER = 10
SECONDS_BETWEEN_REPORTS = 0.5
MEGABYTE = 10**6


def download(name: str, monitor: Monitor, cache: str | None = None) -> None:
    """Raises `Unavailable` if the hub does not give it."""
    import huggingface_hub as hub

    listing = _from_hub(name, hub.model_info, name, timeout=SECONDS_TO_ANSWER)
    files = _needed([file.rfilename for file in listing.siblings or ()])
    sizes = [_from_hub(name, hub.get_hf_file_metadata, hub.hf_hub_url(name, file)).size or 0 for file in files]
    megabytes = round(sum(sizes) / MEGABYTE)
    monitor.log(f"Downloading {name}, which has {megabytes:,} MB.")
    before = 0
    for file, size in zip(files, sizes, strict=True):
        # The client takes every error of its progress bar for its own, so the monitor, which raises to cancel a job,
        # is called from this thread and the file is fetched in another.
        bar = _counting_bar()
        # That one is a daemon, so Ctrl-C does not wait for the file.
        with ThreadPool(1) as pool:
            options = {"cache_dir": cache, "tqdm_class": bar}
            fetching = pool.apply_async(_from_hub, (name, hub.hf_hub_download, name, file), options)
            while not fetching.ready():
                arrived = before + min(bar.arrived, size)
                message = f"Downloading {name}: {round(arrived / MEGABYTE):,} of {megabytes:,} MB"
                monitor.progress(arrived / max(sum(sizes), 1), message)
                fetching.wait(SECONDS_BETWEEN_REPORTS)
            fetching.get()
        before += size


def download_if_missing(name: str, monitor: Monitor, cache: str | None = None) -> None:
    """A failure is left to whatever loads the model, which knows whether it can go on without."""
    try:
        if name and not is_downloaded(name, cache):
            download(name, monitor, cache)
    except (Unavailable, ValueError):
        return


def _needed(files: Sequence[str]) -> list[str]:
    """A repository also has the weights in other formats. They come last, since they mark a model as complete."""
    paths = [PurePosixPath(file) for file in files if not file.startswith(("onnx/", "openvino/"))]
    safe = {path.parent for path in paths if path.suffix == ".safetensors"}
    needed = [
        path
        for path in paths
        if path.suffix in DECIDING_SUFFIXES and not (path.suffix == ".bin" and path.parent in safe)
    ]
    return [str(path) for path in sorted(needed, key=lambda path: path.suffix in WEIGHT_SUFFIXES)]


def _from_hub(name: str, ask: Any, *arguments: Any, **options: Any) -> Any:
    try:
        return ask(*arguments, **options)
    except Exception as error:  # A failure of the network may come as the hub client's error or as its HTTP library's.
        cause = str(error).partition("\n")[0]
        raise Unavailable(f"{name} could not be downloaded: {cause}") from error


def _counting_bar() -> Any:
    """A class of progress bar that draws nothing, and whose `arrived` counts the bytes."""
    from huggingface_hub.utils.tqdm import tqdm

    class CountingBar(tqdm):
        arrived = 0

        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **{**options, "disable": True})
            self._bytes = options.get("initial", 0)

        def update(self, n: float | None = 1) -> None:
            self._bytes += int(n or 0)
            CountingBar.arrived = max(CountingBar.arrived, self._bytes)

    return CountingBar
