"""Choosing the device. These need no GPU."""

import pytest
import torch

from lexweave.errors import InvalidInput
from lexweave.ml.predictors.neural.devices import best_device, gpu_names, reproducible


@pytest.mark.parametrize(
    ("setting", "has_gpu", "device"),
    [("", True, "cuda"), ("", False, "cpu"), ("auto", True, "cuda"), ("cpu", True, "cpu"), ("cuda", True, "cuda")],
)
def test_a_gpu_is_used_unless_the_cpu_is_asked_for(monkeypatch, setting, has_gpu, device):
    monkeypatch.setenv("LEXWEAVE_DEVICE", setting)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: has_gpu)
    assert best_device() == torch.device(device)


@pytest.mark.parametrize(("setting", "message"), [("gpu", "choose from auto, cpu, cuda"), ("cuda", "no CUDA device")])
def test_a_device_that_cannot_be_had_is_refused(monkeypatch, setting, message):
    monkeypatch.setenv("LEXWEAVE_DEVICE", setting)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(InvalidInput, match=message):
        best_device()


def test_a_process_told_to_use_the_cpu_announces_no_gpu(monkeypatch):
    monkeypatch.setenv("LEXWEAVE_DEVICE", "cpu")
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    assert gpu_names() == []


def test_torchs_switches_are_put_back_after_a_failure():
    def switches():
        return torch.are_deterministic_algorithms_enabled(), torch.backends.cudnn.allow_tf32

    def fail():
        with reproducible(torch.device("cuda")):
            assert switches() == (True, False)
            raise TimeoutError

    before = switches()
    with pytest.raises(TimeoutError):
        fail()
    assert switches() == before
