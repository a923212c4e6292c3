"""Every neural method and pretrained model on a CUDA device. The pretrained ones are tiny and made on the spot."""

import random

import numpy as np
import pytest
import torch

from lexweave.ml.evidence.models import Reader, Reranker
from lexweave.ml.monitor import SILENT
from lexweave.ml.predictors.base import Example, TrainingData, score
from lexweave.ml.predictors.registry import PREDICTORS
from lexweave.ml.predictors.trained import TrainedModel
from lexweave.ml.text import encoder
from lexweave.ml.text.pretrained import loaded
from tests.ml.test_jgm import Recorder
from tests.ml.test_predictors import DATA, FACTS, TEST, create, dumped, trained

pytestmark = [pytest.mark.gpu, pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")]
every_network = pytest.mark.parametrize("name", [entry.name for entry in PREDICTORS if entry.neural])

WORDS = sorted({word for fact in FACTS for word in fact.lower().split() if word.isalpha()})
# Attention over short facts is one block of work, whose gradients are always added up in the same order.
LONG = TrainingData(
    [
        Example(" ".join(random.Random(index).choices(WORDS, k=300 + index)), case.statutes, case.charges)
        for index, case in enumerate(DATA.train[:64])
    ],
    DATA.valid,
)


@pytest.fixture(autouse=True)
def _on_the_gpu(monkeypatch):
    monkeypatch.setenv("LEXWEAVE_DEVICE", "cuda")


def device_of(predictor):
    return next(predictor.network.parameters()).device.type


def assert_same_answers(predictions, expected):
    for prediction, other in zip(predictions, expected, strict=True):
        assert dict(prediction.statutes) == pytest.approx(dict(other.statutes), abs=1e-5)
        assert dict(prediction.charges) == pytest.approx(dict(other.charges), abs=1e-5)


@every_network
def test_a_model_trained_on_a_gpu_gives_the_same_answers_on_a_cpu(name, monkeypatch):
    on_gpu = trained(name)
    monkeypatch.setenv("LEXWEAVE_DEVICE", "cpu")
    on_cpu = TrainedModel.load(dumped(name, on_gpu)).predictor
    assert (device_of(on_gpu), device_of(on_cpu)) == ("cuda", "cpu")
    assert score(TEST, on_gpu.predict(FACTS))["f1_micro"] > 0.55
    assert_same_answers(on_cpu.predict(FACTS), on_gpu.predict(FACTS))


@every_network
def test_an_answer_on_a_gpu_does_not_depend_on_its_batch(name):
    model = trained(name)
    assert_same_answers([model.predict([fact])[0] for fact in FACTS], model.predict(FACTS))


@every_network
def test_a_resumed_run_on_a_gpu_ends_as_an_unbroken_one(name):
    first = Recorder(crash_after=2)
    with pytest.raises(TimeoutError):
        create(name, epochs=4).fit(LONG, first)
    second = Recorder(checkpoint=first.checkpoint)
    assert create(name, epochs=4).fit(LONG, second).predict(FACTS) == create(name, epochs=4).fit(LONG).predict(FACTS)
    assert second.epochs == [3, 4]


@every_network
@pytest.mark.parametrize(("before", "after"), [("cuda", "cpu"), ("cpu", "cuda")])
def test_training_goes_on_from_a_checkpoint_of_another_device(name, before, after, monkeypatch):
    monkeypatch.setenv("LEXWEAVE_DEVICE", before)
    first = Recorder(crash_after=1)
    with pytest.raises(TimeoutError):
        create(name).fit(DATA, first)
    monkeypatch.setenv("LEXWEAVE_DEVICE", after)
    second = Recorder(checkpoint=first.checkpoint)
    assert device_of(create(name).fit(DATA, second)) == after
    assert second.epochs == [2]


@every_network
@pytest.mark.filterwarnings("error:RNN module weights")
def test_no_layer_trains_in_float16(name):
    """Nothing scales the loss, so float16 would lose small gradients."""
    seen = set()

    def note(module, inputs, output):
        seen.add((output[0] if isinstance(output, tuple) else output).dtype)

    with torch.nn.modules.module.register_module_forward_hook(note):
        create(name, epochs=1).fit(DATA)
    assert torch.float32 in seen
    assert torch.float16 not in seen


@pytest.mark.parametrize("cpu_has_bfloat16", [True, False])
def test_the_cpu_does_not_decide_the_precision_of_a_pretrained_model(cpu_has_bfloat16, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": cpu_has_bfloat16})
    weight = loaded(lambda name: torch.nn.Linear(2, 2).half(), "any").weight
    assert (weight.device.type, weight.dtype) == ("cuda", torch.float32)


@pytest.fixture
def folders(tmp_path):
    import transformers

    vocabulary = {word: index for index, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS])}
    torch.manual_seed(0)
    bert = transformers.BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
        initializer_range=0.3,
        num_labels=1,
    )
    t5 = transformers.T5Config(
        vocab_size=len(vocabulary), d_model=32, d_kv=16, d_ff=32, num_layers=1, num_heads=2, decoder_start_token_id=0
    )
    transformers.BertForSequenceClassification(bert).save_pretrained(tmp_path / "bert")
    transformers.T5ForConditionalGeneration(t5).save_pretrained(tmp_path / "t5")
    tokenizer = transformers.BertTokenizer(vocab=vocabulary)
    tokenizer.save_pretrained(tmp_path / "bert")
    # A reply's first token must be its word, as with T5's own tokenizer.
    tokenizer.backend_tokenizer.post_processor = None
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer.backend_tokenizer).save_pretrained(tmp_path / "t5")
    yield {"bert": str(tmp_path / "bert"), "t5": str(tmp_path / "t5")}
    encoder._load.cache_clear()


@pytest.mark.parametrize(
    "compute",
    [
        lambda folders: encoder.embed(folders["bert"], FACTS, SILENT).vectors,
        lambda folders: Reranker(folders["bert"]).logits(FACTS[0], [case.fact for case in DATA.train]),
        lambda folders: Reader(folders["t5"]).chances(FACTS[0], tuple(WORDS[:3])),
    ],
    ids=["encoder", "reranker", "reader"],
)
def test_a_pretrained_model_gives_on_a_gpu_what_it_gives_on_a_cpu(compute, folders, monkeypatch):
    def on(device):
        monkeypatch.setenv("LEXWEAVE_DEVICE", device)
        encoder._load.cache_clear()
        allocations = torch.cuda.memory_stats().get("allocation.all.allocated", 0)
        result = compute(folders)
        assert (torch.cuda.memory_stats().get("allocation.all.allocated", 0) > allocations) == (device == "cuda")
        return result

    # Otherwise some CPUs would compute in bfloat16.
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)
    expected = on("cpu")
    assert np.ptp(expected) > 0.01
    np.testing.assert_allclose(on("cuda"), expected, atol=1e-3)
