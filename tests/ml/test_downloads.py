import time
from types import SimpleNamespace

import huggingface_hub
import pytest

from lexweave.errors import Unavailable
from lexweave.ml.monitor import Monitor
from lexweave.ml.text import downloads

SIZES = {
    "README.md": 10**6,
    "model.safetensors": 90 * 10**6,
    "pytorch_model.bin": 90 * 10**6,
    "onnx/config.json": 10**6,
    "tokenizer.json": 10 * 10**6,
}


class Recording(Monitor):
    def __init__(self):
        self.events = []

    def log(self, line):
        self.events.append(line)

    def progress(self, fraction, message):
        self.events.append((fraction, message))


@pytest.fixture
def monitor(monkeypatch):
    monitor = Recording()

    def fetch(name, file, cache_dir, tqdm_class):
        monitor.events.append(file)
        tqdm_class(total=SIZES[file]).update(SIZES[file] // 2)
        deadline = time.monotonic() + 10
        while file == "model.safetensors" and time.monotonic() < deadline:
            if any(isinstance(event, tuple) and event[0] > 0.5 for event in monitor.events):
                break
            time.sleep(0.01)

    listing = SimpleNamespace(siblings=[SimpleNamespace(rfilename=file) for file in SIZES])
    monkeypatch.setattr(downloads, "SECONDS_BETWEEN_REPORTS", 0.01)
    monkeypatch.setattr(huggingface_hub, "model_info", lambda name, timeout: listing)
    monkeypatch.setattr(huggingface_hub, "hf_hub_url", lambda name, file: file)
    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", lambda file: SimpleNamespace(size=SIZES[file]))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fetch)
    return monitor


def test_the_size_is_said_first_and_only_what_is_needed_is_fetched_with_progress(monitor):
    downloads.download("some/model", monitor)
    lines = [event for event in monitor.events if isinstance(event, str)]
    assert lines == ["Downloading some/model, which has 100 MB.", "tokenizer.json", "model.safetensors"]
    assert (0.55, "Downloading some/model: 55 of 100 MB") in monitor.events


def test_a_hub_that_does_not_answer_is_named_and_stops_only_those_who_asked_for_the_download(monitor, monkeypatch):
    def refuse(name, timeout):
        raise ConnectionError("no route\nand more")

    monkeypatch.setattr(huggingface_hub, "model_info", refuse)
    with pytest.raises(Unavailable, match=r"^some/model could not be downloaded: no route$"):
        downloads.download("some/model", monitor)
    downloads.download_if_missing("some/model", monitor)
    assert monitor.events == []
