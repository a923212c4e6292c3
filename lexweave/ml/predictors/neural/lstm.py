"""The LSTM-based Seq2Seq baseline of Feng et al. §4.3."""

import torch
from pydantic import Field
from torch import Tensor, nn

from lexweave.ml.predictors.neural.batches import PAD
from lexweave.ml.predictors.neural.generation import Decoding, Generator
from lexweave.ml.predictors.neural.network import Dropout, Network, Sizes, max_pool, word_table
from lexweave.ml.predictors.neural.predictor import NeuralPredictor
from lexweave.ml.predictors.neural.recurrent import BothWays, recurrent_precision
from lexweave.ml.predictors.neural.settings import GeneratorSettings


class LstmNetwork(Generator):
    def __init__(self, settings: GeneratorSettings, sizes: Sizes) -> None:
        super().__init__(settings, sizes)
        width = settings.width
        self.scale = width**0.5
        self.word_embeddings = word_table(sizes.words, width)
        self.statute_embeddings = word_table(sizes.statutes + 2, width)
        self.encoder = BothWays(nn.LSTM, width)
        self.bridge = nn.Linear(width, width)
        self.decoder = nn.LSTM(width, width, batch_first=True)
        self.query = nn.Linear(width, width, bias=False)
        self.output = nn.Linear(2 * width, sizes.statutes + 1)
        self.dropout = Dropout(settings.dropout)

    def encode(self, words: Tensor) -> Tensor:
        return self.encoder(self.dropout(self.word_embeddings(words) * self.scale), words)

    def start(self, memory: Tensor, words: Tensor) -> Decoding:
        return LstmDecoding(self, memory, words)


class LstmDecoding(Decoding):
    def __init__(self, network: LstmNetwork, memory: Tensor, words: Tensor) -> None:
        self.network = network
        self.memory = memory
        self.padding = (words == PAD)[:, None]
        self.state: tuple[Tensor, Tensor] | None = None
        self.summary = network.bridge(max_pool(memory, words)).float()

    def advance(self, statutes: Tensor) -> Tensor:
        network = self.network
        if self.state is None:
            summary = self.summary.repeat_interleave(len(statutes) // len(self.memory), dim=0)[None]
            self.state = (summary.tanh(), summary)
        with recurrent_precision(statutes.device):
            hidden, self.state = network.decoder(network.statute_embeddings(statutes) * network.scale, self.state)
        queries = network.query(hidden).reshape(len(self.memory), -1, hidden.shape[-1])
        self.weights = (queries @ self.memory.mT).masked_fill(self.padding, -torch.inf).softmax(-1)
        context = (self.weights @ self.memory).reshape(hidden.shape)
        return network.output(network.dropout(torch.cat([hidden, context], dim=-1)))

    def keep(self, rows: Tensor) -> None:
        self.state = self.state and (self.state[0][:, rows], self.state[1][:, rows])

    def attention(self) -> Tensor:
        return self.weights


class LstmSettings(GeneratorSettings):
    learning_rate: float = Field(5e-3, gt=0, le=1)


class LstmSeq2Seq(NeuralPredictor):
    settings_class = LstmSettings
    settings: LstmSettings
    predicts_charges = False

    def build_network(self, sizes: Sizes) -> Network:
        return LstmNetwork(self.settings, sizes)
