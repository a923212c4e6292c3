"""The predictor interface over any network: vocabulary, batching, training and storage."""

import hashlib
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import ClassVar, Self

import torch

from lexweave.ml.archive import State
from lexweave.ml.metrics.multilabel import best_threshold
from lexweave.ml.monitor import SILENT, Monitor, Stage
from lexweave.ml.predictors.base import Example, Prediction, Predictor, TrainingData, score
from lexweave.ml.predictors.drivers import Driver, strongest
from lexweave.ml.predictors.labels import LabelSpace
from lexweave.ml.predictors.neural.batches import Batch, Encoded, Vocabulary, sorted_batches
from lexweave.ml.predictors.neural.devices import best_device, mixed_precision, reproducible
from lexweave.ml.predictors.neural.network import Network, Output, Sizes
from lexweave.ml.predictors.neural.settings import GeneratorSettings, NeuralSettings
from lexweave.ml.predictors.neural.training import Trainer
from lexweave.ml.text.encoder import embed
from lexweave.ml.text.tokens import tokenize, word_spans

INFERENCE_BATCH = 32


class NeuralPredictor(Predictor):
    settings: NeuralSettings
    predicts_charges: ClassVar[bool] = True
    # For a network that scores statutes and does not choose them.
    threshold = 0.5

    @abstractmethod
    def build_network(self, sizes: Sizes) -> Network: ...

    def fit(self, data: TrainingData, monitor: Monitor = SILENT) -> Self:
        if self.settings.patience:
            data = data.with_validation(self.seed)
        cases = self.prepare(data, monitor)
        valid = [Encoded(self.vocabulary.encode(tokenize(case.fact)[: self.settings.max_words])) for case in data.valid]

        def validate() -> float:
            outputs = self._outputs(valid)
            if outputs.chosen is None:
                cited = self.statutes.matrix(case.statutes for case in data.valid).toarray()
                all_cited = sum(len(case.statutes) for case in data.valid)
                self.threshold = best_threshold(outputs.statute_scores.numpy(), cited, all_cited)
            return score(data.valid, self._predictions(outputs))["f1_micro"]

        trainer = Trainer(self.network, self.settings, self.seed, monitor)
        trainer.run(cases, validate if valid else None, self._fingerprint(data))
        if valid:
            # The threshold must be that of the weights that were kept, not of the last epoch's.
            validate()
        return self

    def prepare(self, data: TrainingData, monitor: Monitor = SILENT) -> list[Encoded]:
        """Learn the vocabulary and labels, build an untrained network, and return the training cases for it."""
        self.statutes = LabelSpace.cited_by(data.train)
        texts = []
        for case in data.train:
            monitor.progress(0, "Splitting the facts into words")
            texts.append(tokenize(case.fact))
        self.settings = self.settings.scaled_to([len(text) for text in texts])
        texts = [text[: self.settings.max_words] for text in texts]
        self.vocabulary = self.learn_vocabulary(texts, data)
        self.charges = LabelSpace.learn(case.charges for case in data.train if self.predicts_charges)
        cases = [self._encode(text, case) for text, case in zip(texts, data.train, strict=True)]
        most_statutes = max(len(case.statutes) for case in cases)
        self.sizes = Sizes(len(self.vocabulary), len(self.statutes), len(self.charges), most_statutes, data.has_uncited)
        torch.manual_seed(self.seed)
        self.network = self.build_network(self.sizes).to(best_device()).eval()
        if self.settings.word_vectors != "random" and self.vocabulary.words:
            self._start_from_word_vectors(texts, data, monitor)
        monitor.log(
            f"{len(self.vocabulary.words):,} words, {len(self.statutes):,} statutes, {len(self.charges):,} charges; "
            f"training on {best_device().type}."
        )
        return cases

    def learn_vocabulary(self, texts: Sequence[Sequence[str]], data: TrainingData) -> Vocabulary:
        return Vocabulary.learn(texts, self.settings.min_count or 1)

    def predict(self, facts: Sequence[str]) -> list[Prediction]:
        limit = self.settings.max_words or 0
        texts = [tokenize(fact) for fact in facts]
        predictions = self._predictions(
            self._outputs([Encoded(self.vocabulary.encode(text[:limit])) for text in texts])
        )
        return [
            replace(prediction, truncated_to=limit) if len(text) > limit else prediction
            for text, prediction in zip(texts, predictions, strict=True)
        ]

    def explain(self, fact: str, labels: Sequence[str]) -> dict[str, list[Driver]]:
        if not labels:
            return {}
        spans = list(word_spans(fact))[: self.settings.max_words]
        words = self.vocabulary.encode([fact[start:end].lower() for start, end in spans])
        batch = Batch.of([Encoded(words)], next(self.network.parameters()).device)
        weights = self.network.drivers(batch.words, self.statutes.encode(labels))[:, : len(spans)]
        return {label: strongest(spans, row) for label, row in zip(labels, weights.tolist(), strict=True)}

    def state(self) -> State:
        return {
            "words": self.vocabulary.words,
            "statutes": self.statutes.names,
            "charges": self.charges.names,
            "sizes": asdict(self.sizes),
            "threshold": self.threshold,
            "weights": self.network.arrays(),
        }

    def restore(self, state: State) -> Self:
        self.vocabulary, self.sizes = Vocabulary(state["words"]), Sizes(**state["sizes"])
        self.statutes, self.charges = LabelSpace(state["statutes"]), LabelSpace(state["charges"])
        self.network = self.build_network(self.sizes).to(best_device()).eval()
        self.network.load_arrays(state["weights"])
        self.threshold = state["threshold"]
        return self

    def _start_from_word_vectors(self, texts: list[list[str]], data: TrainingData, monitor: Monitor) -> None:
        from lexweave.ml.predictors.neural.word_vectors import on_principal_axes, skip_gram

        settings = self.settings
        words = self.vocabulary.words
        quiet = Stage(monitor, 0, 0)
        if embedded := settings.word_vectors == "encoder" and embed(settings.encoder, words, quiet):
            vectors = on_principal_axes(embedded.vectors, settings.width)
        else:
            corpus = [*texts, *(tokenize(data.words_of(statute)) for statute in self.statutes.names)]
            vectors = skip_gram(corpus, words, settings.width, self.seed, quiet)
        used = {"word_vectors": "encoder", "encoder": embedded.encoder} if embedded else {"word_vectors": "skip-gram"}
        self.settings = settings.model_copy(update=used)
        self.network.word_embeddings.weight.data[-len(words) :, : vectors.shape[1]] = torch.from_numpy(vectors)

    def _encode(self, words: Sequence[str], case: Example) -> Encoded:
        statutes = self.statutes.encode(case.statutes)
        if isinstance(self.settings, GeneratorSettings) and self.settings.label_order != "cited":
            statutes.sort(reverse=self.settings.label_order == "rare-first")
        return Encoded(self.vocabulary.encode(words), statutes, self.charges.encode(case.charges))

    @torch.inference_mode()
    def _outputs(self, cases: Sequence[Encoded]) -> Output:
        """On the CPU, in the order of the cases."""
        device = next(self.network.parameters()).device
        batches = sorted_batches(cases, range(len(cases)), INFERENCE_BATCH)
        with reproducible(device), mixed_precision(device, training=False):
            outputs = [self.network.infer(Batch.of([cases[row] for row in batch], device).words) for batch in batches]
        unsort = torch.tensor([index for batch in batches for index in batch]).argsort()
        choices = [output.chosen for output in outputs if output.chosen is not None]
        return Output(
            torch.cat([output.statute_scores for output in outputs]).cpu()[unsort],
            torch.cat([output.charge_scores for output in outputs]).cpu()[unsort],
            torch.cat(choices).cpu()[unsort] if choices else None,
        )

    def _predictions(self, outputs: Output) -> list[Prediction]:
        predictions = []
        for row, scores in enumerate(outputs.statute_scores.numpy()):
            if outputs.chosen is None:
                chosen = self.statutes.chosen(scores, self.threshold, self.sizes.may_be_empty)
            else:
                chosen = self.statutes.ranked(scores, outputs.chosen[row].nonzero()[:, 0].tolist())
            charges = self.charges.chosen(outputs.charge_scores[row].numpy(), self.settings.further_charge)
            predictions.append(Prediction(chosen, charges, self.statutes.runners_up(scores, chosen)))
        return predictions

    def _fingerprint(self, data: TrainingData) -> str:
        digest = hashlib.sha256(f"{type(self).__name__} {self.seed} {self.settings!r}".encode())
        for case in (*data.train, *data.valid):
            digest.update(repr(case).encode())
        return digest.hexdigest()
