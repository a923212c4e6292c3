"""JGM against the paper."""

import math
from dataclasses import replace

import pytest
import torch

from lexweave.ml.monitor import Monitor
from lexweave.ml.predictors.base import Example, TrainingData
from lexweave.ml.predictors.neural.attention import Attention, sinusoidal_positions
from lexweave.ml.predictors.neural.batches import Batch
from lexweave.ml.predictors.neural.generation import Decoding, beam_search, greedy_decode
from lexweave.ml.predictors.neural.jgm import Jgm, JgmNetwork, JgmSettings
from lexweave.ml.predictors.neural.network import Dropout, Sizes
from lexweave.ml.predictors.registry import PREDICTORS
from tests.ml.test_predictors import DATA, FACTS, create, trained

SIZES = Sizes(words=20, statutes=4, charges=3, most_statutes=4)
WORDS = torch.tensor([[5, 6, 7, 0], [8, 9, 10, 11]])


def network(**settings):
    torch.manual_seed(0)
    return JgmNetwork(JgmSettings(width=16, max_words=8, **settings), SIZES).eval()


def test_positions_follow_equation_5():
    table = sinusoidal_positions(10, 8)
    assert table[7, 4].item() == pytest.approx(math.sin(7 / 10_000 ** (4 / 8)))
    assert table[7, 5].item() == pytest.approx(math.cos(7 / 10_000 ** (4 / 8)))


def test_attention_without_projections_is_equation_4():
    attention, vectors = Attention(8, heads=1, projections=False), torch.randn(1, 5, 8)
    expected = (vectors @ vectors.mT / math.sqrt(8)).softmax(-1) @ vectors
    assert torch.allclose(attention(vectors, attention.keys_and_values(vectors), None), expected, atol=1e-6)


def test_the_paper_preset_computes_equations_6_to_14():
    jgm = network(**{name: value for name, value in Jgm.presets["paper"].items() if name != "width"})
    words, statutes = torch.tensor([8, 9, 10, 11]), torch.tensor([5, 2])
    positions, table = sinusoidal_positions(4, 16), jgm.statute_embeddings.weight

    def attended(queries, source):
        return queries + (queries @ source.T / math.sqrt(16)).softmax(-1) @ source

    def normalised(vector):
        return torch.nn.functional.layer_norm(vector, (16,))

    embedded = jgm.word_embeddings.weight[words] + positions
    mixed = attended(embedded, embedded)
    memory = mixed + jgm.encoder[0].feed_forward(mixed)
    history = table[statutes] + positions[:2]
    read = attended(attended(history[-1], history), memory)
    logits = normalised(read + jgm.decoder[0].feed_forward(read)) @ table[:-1].T
    charges = jgm.charge_head(normalised(memory.max(0).values))

    decoding = jgm.start(jgm.encode(words[None]), words[None])
    assert torch.allclose(decoding.advance(statutes[None])[0, -1], logits, atol=1e-5)
    assert torch.allclose(jgm.infer(words[None]).charge_scores[0], charges, atol=1e-5)


def test_under_the_paper_preset_a_word_starts_by_attending_to_others_too():
    torch.manual_seed(0)
    jgm = JgmNetwork(JgmSettings(**Jgm.presets["paper"], max_words=256), replace(SIZES, words=300)).eval()
    layer, seen = jgm.encoder[0], []
    layer.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0]))
    jgm.encode(torch.arange(2, 258)[None])
    weights = layer.attention.weights(seen[0], layer.attention.keys_and_values(seen[0])[0], None)[0, 0]
    # With embeddings scaled by √width, a word kept 0.998 of its attention.
    assert weights.diagonal().mean() < 0.1


def test_the_output_layer_is_the_statute_embeddings():
    jgm = network()
    with torch.no_grad():
        jgm.statute_embeddings.weight[2] = 0
    logits = jgm.start(jgm.encode(WORDS), WORDS).advance(torch.tensor([[5], [5]]))
    assert logits[..., 2].abs().max() == 0 < logits[..., 1].abs().min()


def test_decoding_step_by_step_equals_decoding_at_once():
    jgm, statutes = network(layers=2), torch.tensor([[5, 0, 3], [5, 2, 1]])
    memory = jgm.encode(WORDS)
    stepping = jgm.start(memory, WORDS)
    steps = torch.cat([stepping.advance(statutes[:, [step]]) for step in range(3)], dim=1)
    assert torch.allclose(steps, jgm.start(memory, WORDS).advance(statutes), atol=1e-5)


def test_lambda_weighs_the_charge_loss():
    batch = Batch(WORDS, torch.tensor([[0, 1], [2, -1]]), torch.tensor([[1], [-1]]))
    plain, once, thrice = (network(charge_weight=weight).loss(batch).item() for weight in (0, 1, 3))
    assert once - plain == pytest.approx(-network().infer(WORDS).charge_scores[0, 1].log().item(), abs=1e-4)
    assert thrice - plain == pytest.approx(3 * (once - plain), abs=1e-4)


class Chain(Decoding):
    """The next statute depends on the last one alone. Rows: four statutes, end, start."""

    table = torch.tensor(
        [
            [0.2, 0.2, 0.2, 0.2, 0.2],
            [0.01, 0.01, 0.96, 0.01, 0.01],
            [0.01, 0.01, 0.01, 0.01, 0.96],
            [0.01, 0.01, 0.01, 0.01, 0.96],
            [0.2, 0.2, 0.2, 0.2, 0.2],
            [0.3, 0.2, 0.01, 0.01, 0.48],
        ]
    ).log()

    def advance(self, statutes):
        return self.table[statutes]

    def keep(self, rows):
        pass

    def attention(self):
        raise NotImplementedError


def test_greedy_decoding_repeats_no_statute_is_never_empty_and_stops_at_the_end_token():
    _, chosen = greedy_decode(Chain(), 1, SIZES, torch.device("cpu"))
    assert chosen.tolist() == [[True, True, True, False]]


def test_beam_search_finds_the_likelier_sequence_that_greedy_decoding_misses():
    shares, chosen = beam_search(Chain(), 1, SIZES, torch.device("cpu"), width=4)
    assert chosen.tolist() == [[False, True, True, False]]
    assert shares[0, 2] > shares[0, 0] > shares[0, 3]


def test_after_uncited_cases_decoding_may_end_at_once():
    sizes, cpu = replace(SIZES, may_be_empty=True), torch.device("cpu")
    scores, chosen = greedy_decode(Chain(), 1, sizes, cpu)
    assert not chosen.any()
    assert scores[0].tolist() == pytest.approx([0.3, 0.2, 0.01, 0.01])
    assert not beam_search(Chain(), 1, sizes, cpu, width=4)[1].any()


def test_statutes_with_the_same_words_start_alike_in_jgm_text():
    texts = {"a:1": "theft of cattle", "a:2": "theft of cattle", "a:3": "custody of children"}
    model = PREDICTORS.create("jgm-text", settings={"word_vectors": "random"})
    model.prepare(TrainingData([Example("facts", [label]) for label in texts], statute_texts=texts))
    table = torch.nn.functional.normalize(model.network.statute_table())
    assert table[0] @ table[1] > table[0] @ table[2] + 0.3


def test_dropout_drops_its_share_and_keeps_the_mean():
    dropped = Dropout(0.2)(torch.ones(100_001))
    assert (dropped == 0).float().mean().item() == pytest.approx(0.2, abs=0.01)
    assert dropped.mean().item() == pytest.approx(1, abs=0.01)


def test_the_paper_preset_has_the_settings_of_section_4_2():
    settings = PREDICTORS.create("jgm", preset="paper").settings.scaled_to([100] * 10)
    assert (settings.width, settings.min_count, settings.batch_size, settings.epochs) == (128, 30, 64, 20)


def test_the_paper_preset_names_one_charge_where_the_default_names_two():
    data = TrainingData([Example("theft and fraud", ["a:1"], ["theft", "fraud"])] * 4)
    models = [PREDICTORS.create("jgm", 0, preset, {"width": 8, "learning_rate": 0.05}) for preset in ("paper", "")]
    assert [len(model.fit(data).predict(["theft and fraud"])[0].charges) for model in models] == [1, 2]


def test_defaults_reach_the_papers_at_the_papers_size():
    small, large = (JgmSettings().scaled_to([263] * cases) for cases in (500, 66_000))
    assert (large.min_count, large.batch_size, large.epochs) == (pytest.approx(30, abs=1), 64, 20)
    assert small.min_count < 3 < small.batch_size < 16 < large.epochs < small.epochs


class Recorder(Monitor):
    def __init__(self, crash_after=None, checkpoint=None):
        self.epochs, self.crash_after, self.checkpoint = [], crash_after, checkpoint

    def record(self, step, **values):
        self.epochs.append(step)

    def save_checkpoint(self, content):
        self.checkpoint = content
        if self.epochs[-1] == self.crash_after:
            raise TimeoutError

    def load_checkpoint(self):
        return self.checkpoint


def test_a_resumed_run_ends_as_an_unbroken_one():
    first = Recorder(crash_after=2)
    with pytest.raises(TimeoutError):
        create("jgm", epochs=4).fit(DATA, first)
    second = Recorder(checkpoint=first.checkpoint)
    assert create("jgm", epochs=4).fit(DATA, second).predict(FACTS) == create("jgm", epochs=4).fit(DATA).predict(FACTS)
    assert second.epochs == [3, 4]


def test_a_checkpoint_from_other_cases_is_ignored():
    first = Recorder()
    create("jgm").fit(DATA, first)
    second = Recorder(checkpoint=first.checkpoint)
    create("jgm").fit(TrainingData(DATA.train[1:], DATA.valid), second)
    assert second.epochs == [1, 2]


def test_training_stops_once_validation_stops_improving():
    hopeless, recorder = TrainingData(DATA.train, [Example("married", ["never seen"])]), Recorder()
    create("jgm", epochs=100).fit(hopeless, recorder)
    assert len(recorder.epochs) < 25


def test_truncation_is_reported():
    short, long = trained("jgm").predict(["divorce", "divorce " * 300])
    assert (short.truncated_to, long.truncated_to) == (None, 256)
