"""JGM, the joint generative model of Feng et al. (2019), §3 and §4.2."""

from pydantic import Field, field_validator
from torch import Tensor, nn

from lexweave.ml.predictors.neural.attention import DecoderLayer, EncoderLayer, KeysAndValues, sinusoidal_positions
from lexweave.ml.predictors.neural.batches import LENGTH_STEP, PAD
from lexweave.ml.predictors.neural.devices import lowered
from lexweave.ml.predictors.neural.generation import Decoding, Generator
from lexweave.ml.predictors.neural.network import Dropout, Network, Sizes, word_table
from lexweave.ml.predictors.neural.predictor import NeuralPredictor
from lexweave.ml.predictors.neural.settings import GeneratorSettings


class JgmSettings(GeneratorSettings):
    layers: int = Field(1, ge=1, le=12)
    # Of the decoder, which gains from several. In the encoder each costs a weight for every pair of words.
    heads: int = Field(8, ge=1, le=8)
    encoder_heads: int = Field(1, ge=1, le=8)
    hidden: int = Field(256, ge=1, le=8192)
    projections: bool = True
    # By √width, as Vaswani et al. do. Equations 6 and 10 add the embeddings to the positions as they are.
    scale_embeddings: bool = True
    # Whether the decoder reads the facts through a layer norm. §4.2 has one only before each of the two predictions.
    normalise_memory: bool = True

    @field_validator("heads", "encoder_heads")
    @classmethod
    def _divide_every_width(cls, heads: int) -> int:
        if 8 % heads:
            raise ValueError("it must be 1, 2, 4 or 8")
        return heads


class JgmNetwork(Generator):
    positions: Tensor

    def __init__(self, settings: JgmSettings, sizes: Sizes) -> None:
        super().__init__(settings, sizes)
        width = settings.width
        self.scale = width**0.5 if settings.scale_embeddings else 1.0
        self.normalise_memory = settings.normalise_memory
        self.word_embeddings = word_table(sizes.words, width)
        self.statute_embeddings = word_table(sizes.statutes + 2, width)
        longest = max((settings.max_words or 0) + LENGTH_STEP, sizes.statutes + 1)
        self.register_buffer("positions", sinusoidal_positions(longest, width), persistent=False)
        shape = (width, settings.hidden, settings.projections, settings.dropout)
        self.encoder = nn.ModuleList(EncoderLayer(*shape, settings.encoder_heads) for _ in range(settings.layers))
        self.decoder = nn.ModuleList(DecoderLayer(*shape, settings.heads) for _ in range(settings.layers))
        self.memory_norm, self.output_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.dropout = Dropout(settings.dropout)

    def encode(self, words: Tensor) -> Tensor:
        """Equations 6 to 8."""
        vectors = self.dropout(lowered(self.word_embeddings(words) * self.scale + self.positions[: words.shape[1]]))
        for layer in self.encoder:
            vectors = layer(vectors, _visible(words))
        return self.memory_norm(vectors) if self.normalise_memory else vectors

    def pooled(self, memory: Tensor, words: Tensor) -> Tensor:
        pooled = super().pooled(memory, words)
        return pooled if self.normalise_memory else self.memory_norm(pooled)

    def start(self, memory: Tensor, words: Tensor) -> Decoding:
        return JgmDecoding(self, memory, words)

    def statute_table(self) -> Tensor:
        """E_o: both the decoder's input embeddings and its output layer."""
        return self.statute_embeddings.weight


class JgmDecoding(Decoding):
    """Keeps the keys and values of the facts and of the earlier steps, so that a step costs the same as the first."""

    def __init__(self, network: JgmNetwork, memory: Tensor, words: Tensor) -> None:
        self.network = network
        self.layers = [layer for layer in network.decoder if isinstance(layer, DecoderLayer)]
        self.table = network.statute_table()
        self.visible = _visible(words)
        self.memory = [layer.fact_attention.keys_and_values(memory) for layer in self.layers]
        self.past: dict[int, KeysAndValues] = {}
        self.steps = 0

    def advance(self, statutes: Tensor) -> Tensor:
        """Equations 10 to 14."""
        network, first = self.network, self.steps
        self.steps += statutes.shape[1]
        embedded = nn.functional.embedding(statutes, self.table) * network.scale
        vectors = network.dropout(embedded + network.positions[first : self.steps])
        for depth, layer in enumerate(self.layers):
            past = self.past.get(depth)
            vectors, self.past[depth], self.queries = layer(vectors, self.memory[depth], self.visible, past)
        return network.output_norm(vectors) @ self.table[:-1].T

    def keep(self, rows: Tensor) -> None:
        self.past = {depth: (keys[rows], values[rows]) for depth, (keys, values) in self.past.items()}

    def attention(self) -> Tensor:
        return self.layers[-1].fact_attention.weights(self.queries, self.memory[-1][0], self.visible).mean(1)


def _visible(words: Tensor) -> Tensor:
    return (words != PAD)[:, None, None, :]


class Jgm(NeuralPredictor):
    settings_class = JgmSettings
    settings: JgmSettings
    presets = {
        "paper": {
            "width": 128,
            "layers": 1,
            "heads": 1,
            "projections": False,
            "scale_embeddings": False,
            "normalise_memory": False,
            "min_count": 30,
            "batch_size": 64,
            "epochs": 20,
            "patience": 0,
            "learning_rate": 1e-3,
            "warmup_steps": 0,
            "weight_decay": 0,
            "max_gradient_norm": 0,
            "dropout": 0,
            "word_dropout": 0,
            "averaged_epochs": 0,
            "label_order": "cited",
            "further_charge": 1,
        }
    }

    def build_network(self, sizes: Sizes) -> Network:
        return JgmNetwork(self.settings, sizes)


class JgmNoCharge(Jgm):
    """The row "JGM" of the paper's Table 2; `Jgm` is its "+Charge Prediction"."""

    predicts_charges = False
