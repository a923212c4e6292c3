"""The predictor interface over a pretrained encoder, which is fine-tuned together with a new head."""

import hashlib
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Self

import numpy as np
import torch

from lexweave.errors import InvalidInput
from lexweave.ml.archive import State
from lexweave.ml.metrics.multilabel import best_threshold
from lexweave.ml.monitor import SILENT, Monitor
from lexweave.ml.predictors.base import Example, Prediction, Predictor, TrainingData, score
from lexweave.ml.predictors.drivers import Driver, by_word
from lexweave.ml.predictors.labels import LabelSpace
from lexweave.ml.predictors.neural.batches import Batch, Encoded, sorted_batches
from lexweave.ml.predictors.neural.devices import best_device, mixed_precision, reproducible
from lexweave.ml.predictors.neural.network import Sizes
from lexweave.ml.predictors.neural.settings import FURTHER_CHARGE
from lexweave.ml.predictors.pretrained.architecture import Architecture
from lexweave.ml.predictors.pretrained.chunks import FIRST_TOKEN, Chunked, Chunker
from lexweave.ml.predictors.pretrained.loading import Pretrained, load_pretrained
from lexweave.ml.predictors.pretrained.networks import OnEncoder
from lexweave.ml.predictors.pretrained.reader import Reader
from lexweave.ml.predictors.pretrained.settings import FineTuningSettings
from lexweave.ml.predictors.pretrained.training import FineTuner
from lexweave.ml.text.stop_words import STOP_WORDS
from lexweave.ml.text.tokens import word_spans

INFERENCE_TOKENS = 4096


class FineTuned(Predictor):
    settings: FineTuningSettings
    # Until validation cases choose one.
    threshold = 0.4

    @abstractmethod
    def build_network(self, reader: Reader) -> OnEncoder: ...

    def fit(self, data: TrainingData, monitor: Monitor = SILENT) -> Self:
        if self.settings.patience:
            data = data.with_validation(self.seed)
        self.statutes = LabelSpace.cited_by(data.train)
        self.charges = LabelSpace.learn(case.charges for case in data.train)
        pretrained = load_pretrained(self.settings, [case.fact for case in data.train], monitor)
        cases = self._prepare(pretrained, data, monitor)
        try:
            self._train(pretrained, cases, data, monitor)
        except torch.OutOfMemoryError as error:
            raise InvalidInput("The GPU ran out of memory; set a lower batch_size, chunks or layers.") from error
        return self

    def require_encoder(self, data: TrainingData, monitor: Monitor) -> None:
        """Refuses, as `fit` would, an encoder that cannot be had or does not suit the settings."""
        load_pretrained(self.settings, [case.fact for case in data.train], monitor)

    def predict(self, facts: Sequence[str]) -> list[Prediction]:
        chunked = [self._chunked(fact) for fact in facts]
        predictions = self._predictions(*self._scores(chunked))
        return [
            replace(prediction, truncated_to=_words_read(fact, read))
            for fact, read, prediction in zip(facts, chunked, predictions, strict=True)
        ]

    def probabilities(self, facts: Sequence[str]) -> np.ndarray:
        """Facts × statutes."""
        return self._scores([self._chunked(fact) for fact in facts])[0]

    def explain(self, fact: str, labels: Sequence[str]) -> dict[str, list[Driver]]:
        if not labels:
            return {}
        tokens, spans, _ = self._chunked(fact)
        batch = Batch.of([Encoded(tokens)], self.device)
        with reproducible(self.device):
            weights = self.network.drivers(batch.words, self.statutes.encode(labels))[:, : len(tokens)].cpu().numpy()
        starts, ends = spans.T
        per_character = np.where(ends > starts, weights.clip(0) / np.maximum(ends - starts, 1), 0)
        drivers = (by_word(fact, starts, ends, row, STOP_WORDS) for row in per_character)
        return dict(zip(labels, drivers, strict=True))

    def state(self) -> State:
        return {
            "architecture": self.architecture.model_dump(),
            "chunker": self.chunker.state(),
            "statutes": self.statutes.names,
            "charges": self.charges.names,
            "most_statutes": self.sizes.most_statutes,
            "may_be_empty": self.sizes.may_be_empty,
            "threshold": self.threshold,
            "weights": {name: weight.half().cpu().numpy() for name, weight in self.network.state_dict().items()},
        }

    def restore(self, state: State) -> Self:
        """From the state alone: the setting `encoder` only tells where the weights once came from."""
        self.architecture = Architecture(**state["architecture"])
        tokens = self.settings.tokens or self.architecture.readable_tokens
        self.chunker = Chunker.restore(state["chunker"], tokens)
        self.statutes, self.charges = LabelSpace(state["statutes"]), LabelSpace(state["charges"])
        self._set_sizes(state["most_statutes"], state["may_be_empty"])
        self.threshold = float(state["threshold"])
        highest_token = max(self.chunker.highest_token, self.architecture.padding_token)
        if tokens > self.architecture.readable_tokens or highest_token >= self.architecture.vocabulary:
            raise ValueError("its tokenizer does not fit its encoder")

        def untrained() -> OnEncoder:
            return self.build_network(Reader(self.architecture, self.architecture.build(), tokens, frozen_layers=0))

        # Shapes are compared before anything is allocated, or a small file could ask for all the memory there is.
        with torch.device("meta"):
            shapes = {name: tuple(weight.shape) for name, weight in untrained().state_dict().items()}
        if shapes != {name: weight.shape for name, weight in state["weights"].items()}:
            raise ValueError("its weights do not fit its encoder")
        self.network = untrained()
        self.network.load_arrays(state["weights"])
        self.network.to(best_device()).eval()
        return self

    @property
    def device(self) -> torch.device:
        return next(self.network.parameters()).device

    def _prepare(self, pretrained: Pretrained, data: TrainingData, monitor: Monitor) -> list[Encoded]:
        """Fill the open settings, build the network, and return the training cases for it."""
        self.architecture, self.chunker = pretrained.reader.architecture, pretrained.chunker
        sample = data.train[:: len(data.train) // 1000 + 1]
        lengths = [self.chunker.length(case.fact) for case in sample]
        used = {"encoder": pretrained.name, "layers": self.architecture.layers, "tokens": self.chunker.tokens_per_chunk}
        scaled = self.settings.scaled_to(len(data.train), lengths, self.chunker.text_per_chunk)
        self.settings = scaled.model_copy(update=used)
        cases, cut_short = [], 0
        for case in data.train:
            monitor.progress(0, "Splitting the facts into tokens")
            read = self._chunked(case.fact)
            cut_short += read.stopped_at is not None
            # Rare statutes first, which is the order that JGM's decoder learns best.
            statutes = sorted(self.statutes.encode(case.statutes), reverse=True)
            cases.append(Encoded(read.tokens, statutes, self.charges.encode(case.charges)))
        self._set_sizes(max(len(case.statutes) for case in cases), data.has_uncited)
        torch.manual_seed(self.seed)
        self.network = self.build_network(pretrained.reader).to(best_device()).eval()
        monitor.log(
            f"Using {self.architecture.layers} layers of {pretrained.name} for {len(self.statutes):,} statutes and "
            f"{len(self.charges):,} charges; training on {self.device.type}. It reads {self.settings.chunks} × "
            f"{self.settings.tokens} tokens, which leaves the end of {cut_short:,} of {len(cases):,} cases unread."
        )
        if self.device.type == "cpu":
            monitor.log("Without a GPU this may take hours. Fewer layers, tokens or chunks make it faster.")
        return cases

    def _train(self, pretrained: Pretrained, cases: Sequence[Encoded], data: TrainingData, monitor: Monitor) -> None:
        trainer = FineTuner(self.network, pretrained.reader, self.settings, self.seed, monitor)
        valid = []
        for case in data.valid:
            monitor.progress(0, "Splitting the facts into tokens")
            valid.append(self._chunked(case.fact))

        def validate() -> float:
            return self._choose_threshold(data.valid, *self._scores(valid, lambda: trainer.report("Validating")))

        trainer.run(cases, validate if valid else None, self._fingerprint(pretrained, data))
        # Weights are stored in float16, which halves the file. Rounding them now makes the stored model this very one.
        with torch.no_grad():
            for weight in self.network.parameters():
                weight.copy_(weight.half())
        if valid:
            # The threshold must be that of the weights that were kept, not of the last epoch's.
            validate()

    def _choose_threshold(self, cases: Sequence[Example], statutes: np.ndarray, charges: np.ndarray) -> float:
        """Returns the micro-F1 that it gives."""
        cited = self.statutes.matrix(case.statutes for case in cases).toarray()
        self.threshold = best_threshold(statutes, cited, sum(len(set(case.statutes)) for case in cases))
        return score(cases, self._predictions(statutes, charges))["f1_micro"]

    def _set_sizes(self, most_statutes: int, may_be_empty: bool) -> None:
        statutes = len(self.statutes)
        self.sizes = Sizes(FIRST_TOKEN, statutes, len(self.charges), min(most_statutes, statutes), may_be_empty)

    def _chunked(self, fact: str) -> Chunked:
        return self.chunker.chunked(fact, self.settings.chunks or 1)

    @torch.inference_mode()
    def _scores(
        self, facts: Sequence[Chunked], before_batch: Callable[[], None] = lambda: None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Facts × statutes, and facts × charges."""
        cases = [Encoded(fact.tokens) for fact in facts]
        statutes = np.zeros((len(cases), len(self.statutes)), np.float32)
        charges = np.zeros((len(cases), len(self.charges)), np.float32)
        longest = max((len(case.words) for case in cases), default=1)
        for rows in sorted_batches(cases, range(len(cases)), max(1, INFERENCE_TOKENS // longest)):
            before_batch()
            with reproducible(self.device), mixed_precision(self.device, training=False):
                output = self.network.infer(Batch.of([cases[row] for row in rows], self.device).words)
            statutes[rows], charges[rows] = output.statute_scores.cpu().numpy(), output.charge_scores.cpu().numpy()
        return statutes, charges

    def _predictions(self, statutes: np.ndarray, charges: np.ndarray) -> list[Prediction]:
        named_charges = [self.charges.chosen(scores, FURTHER_CHARGE) for scores in charges]
        return [
            self.statutes.prediction(scores, self.threshold, named, self.sizes.may_be_empty)
            for scores, named in zip(statutes, named_charges, strict=True)
        ]

    def _fingerprint(self, pretrained: Pretrained, data: TrainingData) -> str:
        digest = hashlib.sha256(f"{type(self).__name__} {self.seed} {self.settings!r} {pretrained.digest}".encode())
        for case in (*data.train, *data.valid):
            digest.update(repr(case).encode())
        return digest.hexdigest()


def _words_read(fact: str, read: Chunked) -> int | None:
    """None if all were."""
    if read.stopped_at is None:
        return None
    return max(1, sum(1 for _ in word_spans(fact[: read.stopped_at])))
