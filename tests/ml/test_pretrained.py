"""The predictors that fine-tune an encoder, beyond the contract of every predictor."""

import json
import shutil
import socket
from dataclasses import replace
from functools import cache
from pathlib import Path

import httpx
import huggingface_hub
import numpy as np
import pytest
import safetensors.torch
import torch
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError

from lexweave.errors import InvalidInput
from lexweave.ml.monitor import Monitor
from lexweave.ml.predictors.base import Example, TrainingData
from lexweave.ml.predictors.pretrained import loading, training
from lexweave.ml.predictors.pretrained.architecture import FAMILIES
from lexweave.ml.predictors.registry import PREDICTORS, SELF_CONTAINED
from lexweave.ml.predictors.trained import TrainedModel
from tests.ml.test_jgm import Recorder
from tests.ml.test_predictors import DATA, FACTS, FEW, dumped
from tests.samples import tiny_encoder

METHODS = ["transformer", "transformer-jgm"]
both = pytest.mark.parametrize("name", METHODS)
FILLER = "the court heard the parties " * 4


def create(name="transformer", **settings):
    small = {"encoder": tiny_encoder().name, "width": 32, "head_epochs": 1, "epochs": 1, "learning_rate": 0.01}
    return PREDICTORS.create(name, settings=small | settings)


@cache
def small_model():
    return create(tokens=16, chunks=2).fit(FEW)


def restored(model, state):
    return type(model)(**model.settings.model_dump()).restore(state)


def copied_encoder(tmp_path):
    return Path(shutil.copytree(tiny_encoder().name, tmp_path / "encoder"))


def test_they_run_only_when_asked_for_by_name():
    assert set(PREDICTORS.names()) - set(SELF_CONTAINED) == set(METHODS)


@pytest.mark.parametrize(
    ("facts", "encoder"),
    [
        (["被告人窃取他人财物"], loading.CHINESE),
        (FACTS, loading.ENGLISH),
        (["Der Angeklagte nahm das Fahrrad in der Nacht an sich."], loading.MULTILINGUAL),
        (["被告人窃取他人财物", FACTS[0]], loading.MULTILINGUAL),
    ],
)
def test_the_default_encoder_follows_the_language(facts, encoder):
    assert loading.encoder_for(facts) == encoder


@pytest.mark.parametrize("family", FAMILIES)
def test_an_encoder_gives_the_vectors_that_transformers_gives(family):
    import transformers

    folder = tiny_encoder(family).name
    pretrained = loading.load_pretrained(create(encoder=folder).settings, FACTS, Monitor())
    tokens = torch.tensor(pretrained.chunker.chunked(FACTS[0], 1).tokens).long()[None]
    ids = transformers.AutoTokenizer.from_pretrained(folder)(FACTS[0], truncation=True, max_length=64)["input_ids"]
    expected = transformers.AutoModel.from_pretrained(folder)(torch.tensor([ids])).last_hidden_state
    assert torch.allclose(pretrained.reader.eval()(tokens), expected, atol=1e-5)
    assert pretrained.reader.architecture.build().state_dict().keys() == pretrained.reader.model.state_dict().keys()


def test_only_the_layers_that_are_not_frozen_learn():
    original = safetensors.torch.load_file(Path(tiny_encoder().name) / "model.safetensors")

    def movements(**settings):
        weights = create(patience=0, **settings).fit(FEW).network.reader.model.state_dict()
        return {name: float((weight - original[name].half()).abs().max()) for name, weight in weights.items()}

    moved = movements(frozen_layers=1, encoder_learning_rate=0.01)
    assert {name.split(".")[2] for name, distance in moved.items() if distance} == {"1"}
    assert max(movements(encoder_learning_rate=1e-4).values()) < max(moved.values()) / 10
    assert not any(movements(frozen_layers=2).values())
    assert not any("layer.1" in name or distance for name, distance in movements(layers=1, epochs=0).items())


@both
def test_a_later_chunk_decides_and_is_pointed_to_and_no_statute_may_apply(name):
    endings = {"adultery": ["a"], "custody": ["b"], "wife": []}
    cases = [Example(FILLER + word, statutes) for word, statutes in endings.items()]
    model = create(name, tokens=16, chunks=2, head_epochs=15, batch_size=6).fit(TrainingData(cases * 10, cases))
    predictions = model.predict([case.fact for case in cases])
    assert [[label for label, _ in said.statutes] for said in predictions] == list(endings.values())
    assert model.explain(cases[0].fact, ["a"])["a"][0][:2] == (len(FILLER), len(cases[0].fact))
    assert restored(model, model.state()).predict([cases[2].fact])[0].statutes == []


def test_it_says_how_much_of_long_facts_it_read():
    whole, cut = small_model().predict(["wife " * 28, "wife " * 28 + "adultery"])
    assert (whole.truncated_to, cut.truncated_to) == (None, 28)
    assert dict(cut.statutes) == pytest.approx(dict(whole.statutes))


def test_the_names_of_special_tokens_and_broken_characters_are_only_text():
    chunker = small_model().chunker
    tokens = chunker.chunked("[SEP] \ud800 [CLS]", 1).tokens
    assert not {tokens[0], tokens[-1]} & set(tokens[1:-1])


@both
@pytest.mark.parametrize("epoch", [0, 1])
def test_a_resumed_run_ends_as_an_unbroken_one(name, epoch):
    first = Recorder(crash_after=epoch)
    with pytest.raises(TimeoutError):
        create(name, epochs=2, patience=0).fit(FEW, first)
    second, unbroken = Recorder(checkpoint=first.checkpoint), create(name, epochs=2, patience=0).fit(FEW)
    assert create(name, epochs=2, patience=0).fit(FEW, second).predict(FACTS[:5]) == unbroken.predict(FACTS[:5])
    assert second.epochs == [1, 2][epoch:]


def test_a_checkpoint_of_other_weights_under_the_same_name_is_ignored(tmp_path):
    folder, first = copied_encoder(tmp_path), Recorder()
    create(encoder=str(folder)).fit(FEW, first)
    weights = safetensors.torch.load_file(folder / "model.safetensors")
    safetensors.torch.save_file({name: -weight for name, weight in weights.items()}, folder / "model.safetensors")
    second = Recorder(checkpoint=first.checkpoint)
    create(encoder=str(folder)).fit(FEW, second)
    assert second.epochs == [0, 1]


def test_progress_never_goes_back_and_covers_each_step(monkeypatch):
    monkeypatch.setattr(training, "REMEMBERED_BYTES", 100_000)
    reports, lines = [], []

    class Watcher(Monitor):
        log = staticmethod(lines.append)

        def progress(self, fraction, message):
            reports.append((fraction, message.split()[0]))

    create(epochs=2).fit(DATA, Watcher())
    assert [fraction for fraction, _ in reports] == sorted(fraction for fraction, _ in reports)
    assert {word for _, word in reports} == {"Loading", "Splitting", "Encoding", "Training", "Epoch", "Validating"}
    (line,) = (line for line in lines if line.startswith("The head learnt alone from "))
    assert 1 < int(line.split()[5]) < len(DATA.train)


def test_a_stored_model_needs_neither_its_encoder_nor_a_network(tmp_path, monkeypatch):
    folder = copied_encoder(tmp_path)
    model = create(encoder=str(folder)).fit(FEW)
    content = dumped("transformer", model)
    shutil.rmtree(folder)
    monkeypatch.delattr(socket, "socket")
    assert TrainedModel.load(content).predictor.predict(FACTS) == model.predict(FACTS)


@pytest.mark.parametrize(
    ("part", "change"),
    [
        ("architecture", {"_attn_implementation": "someone/kernel"}),
        ("architecture", {"auto_map": {"AutoModel": "someone/model--code.Model"}}),
        ("architecture", {"family": "timm_backbone"}),
        ("architecture", {"activation": "xielu"}),
        ("architecture", {"vocabulary": 10**12}),
        ("architecture", {"padding_token": 10**6}),
        ("architecture", {"layers": 10**6}),
        ("chunker", {"tokenizer": "tokenizer.json"}),
        ("chunker", {"marks": [2, 10**6]}),
        ("weights", {"attention.weight": np.zeros((1, 1), np.float16)}),
    ],
)
def test_a_stored_model_can_name_nothing_outside_itself_and_must_fit_together(part, change):
    state = small_model().state()
    with pytest.raises(ValueError, match=r"Architecture|its (tokenizer|weights)"):
        restored(small_model(), {**state, part: state[part] | change})


def test_an_encoder_that_cannot_be_downloaded_is_named(monkeypatch):
    def offline(*arguments, **options):
        raise ConnectionError("No route to the hub.\nDetails.")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    with pytest.raises(InvalidInput, match=r"invented/encoder is no folder .*: No route to the hub\. Check its name"):
        create(encoder="invented/encoder").fit(FEW)


def test_a_misspelt_name_is_not_blamed_on_the_connection(monkeypatch):
    def refusing(*arguments, **options):
        response = httpx.Response(403, request=httpx.Request("HEAD", "http://hub.invalid"))
        raise LocalEntryNotFoundError("Check your connection.") from HfHubHTTPError("Forbidden", response=response)

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refusing)
    with pytest.raises(InvalidInput, match="the hub has no such encoder"):
        create(encoder="invented/encoder").fit(FEW)


def test_a_wrong_folder_is_called_one(tmp_path):
    with pytest.raises(InvalidInput, match="neither a folder on this machine nor a model's name"):
        create(encoder=str(tmp_path / "missing")).fit(FEW)
    with pytest.raises(InvalidInput, match=r"has no config\.json"):
        create(encoder=str(tmp_path)).fit(FEW)


def retyped(folder):
    (folder / "config.json").write_text(json.dumps({"model_type": "gpt2"}))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (retyped, "is of the type gpt2; these can be used: bert"),
        (lambda folder: (folder / "config.json").unlink(), "cannot be loaded"),
        (lambda folder: (folder / "model.safetensors").write_bytes(b"cut"), "cannot be loaded"),
        (
            lambda folder: safetensors.torch.save_file({"a": torch.ones(1)}, folder / "model.safetensors"),
            "weights lack",
        ),
        (lambda folder: (folder / "tokenizer.json").unlink(), "no vocabulary"),
    ],
)
def test_a_broken_encoder_is_refused(tmp_path, damage, message):
    folder = copied_encoder(tmp_path)
    damage(folder)
    with pytest.raises(InvalidInput, match=message):
        create(encoder=str(folder)).fit(FEW)


@pytest.mark.parametrize(
    ("chosen", "message"),
    [({"layers": 3}, "has only 2"), ({"frozen_layers": 3}, "only 2 layers"), ({"tokens": 128}, "at most 64")],
)
def test_settings_beyond_the_encoder_are_refused(chosen, message):
    with pytest.raises(InvalidInput, match=message):
        create(**chosen).fit(FEW)


def test_open_settings_follow_the_encoder_and_the_length_of_the_facts():
    data = TrainingData([replace(case, fact="wife " * 150) for case in FEW.train[:4]])
    settings = create().fit(data).settings
    assert (settings.layers, settings.tokens, settings.chunks, settings.batch_size) == (2, 64, 3, 10)
