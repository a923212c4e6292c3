"""The future work that Feng et al. name: JGM whose statute embeddings are built from the statutes' own text."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

import torch
from pydantic import Field
from torch import Tensor, nn

from lexweave.ml.monitor import SILENT, Monitor
from lexweave.ml.predictors.base import TrainingData
from lexweave.ml.predictors.neural.batches import Encoded, Vocabulary
from lexweave.ml.predictors.neural.jgm import JgmNetwork, JgmSettings
from lexweave.ml.predictors.neural.network import Network, Sizes
from lexweave.ml.predictors.neural.predictor import NeuralPredictor
from lexweave.ml.text.tfidf import WordTfidf

WORDS_PER_STATUTE = 32
# A statute cited this often relies on its own learnt embedding by half.
HALF_TRUST_CITATIONS = 5


class JgmTextSettings(JgmSettings):
    word_vectors: Literal["random", "skip-gram", "encoder"] = "encoder"
    beam_width: int = Field(16, ge=1, le=64)
    beam_vote: bool = True


class JgmTextNetwork(JgmNetwork):
    statute_words: Tensor
    word_weights: Tensor
    trust: Tensor

    def __init__(self, settings: JgmSettings, sizes: Sizes) -> None:
        super().__init__(settings, sizes)
        rows = sizes.statutes + 2
        self.register_buffer("statute_words", torch.zeros(rows, WORDS_PER_STATUTE, dtype=torch.int64))
        self.register_buffer("word_weights", torch.zeros(rows, WORDS_PER_STATUTE))
        self.register_buffer("trust", torch.ones(rows, 1))
        # It starts as the identity, so at first a statute is drawn to facts that use its words.
        self.text_projection = nn.Parameter(torch.eye(settings.width))

    def statute_table(self) -> Tensor:
        """The weighted sum of a statute's words, embedded as the facts are, plus the trusted part of a learnt row."""
        words = nn.functional.embedding_bag(
            self.statute_words, self.word_embeddings.weight, mode="sum", per_sample_weights=self.word_weights
        )
        return words @ self.text_projection + self.trust * self.statute_embeddings.weight


class JgmText(NeuralPredictor):
    settings_class = JgmTextSettings
    settings: JgmTextSettings
    network: JgmTextNetwork

    def build_network(self, sizes: Sizes) -> Network:
        return JgmTextNetwork(self.settings, sizes)

    def learn_vocabulary(self, texts: Sequence[Sequence[str]], data: TrainingData) -> Vocabulary:
        """Adds each statute's most telling words."""
        tfidf, vectors = WordTfidf.learn([data.words_of(statute) for statute in self.statutes.names])
        self._telling = [
            sorted(zip(row.data.tolist(), [tfidf.words[column] for column in row.indices], strict=True))[
                -WORDS_PER_STATUTE:
            ]
            for row in (vectors[[statute]] for statute in range(len(self.statutes)))
        ]
        statute_words = (word for telling in self._telling for _, word in telling)
        return Vocabulary(list(dict.fromkeys([*super().learn_vocabulary(texts, data).words, *statute_words])))

    def prepare(self, data: TrainingData, monitor: Monitor = SILENT) -> list[Encoded]:
        cases = super().prepare(data, monitor)
        monitor.log(data.describe_texts(self.statutes.names))
        citations = Counter(statute for case in cases for statute in case.statutes)
        for statute, telling in enumerate(self._telling):
            if telling:
                weights, words = zip(*telling, strict=True)
                self.network.statute_words[statute, : len(words)] = torch.tensor(self.vocabulary.encode(words))
                self.network.word_weights[statute, : len(words)] = torch.tensor(weights)
                self.network.trust[statute] = citations[statute] / (citations[statute] + HALF_TRUST_CITATIONS)
        return cases
