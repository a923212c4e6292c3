"""What the predictors on word TF-IDF share."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from typing import ClassVar, NamedTuple, Self

import numpy as np
from scipy import sparse

from lexweave.ml.archive import State
from lexweave.ml.monitor import SILENT, Monitor
from lexweave.ml.predictors.base import Prediction, Predictor, TrainingData
from lexweave.ml.predictors.drivers import Driver, strongest
from lexweave.ml.predictors.labels import LabelSpace
from lexweave.ml.text.tfidf import WordTfidf
from lexweave.ml.text.tokens import word_spans


class Vectorised(NamedTuple):
    data: TrainingData
    vectors: sparse.csr_array  # training cases × words
    cited: sparse.csr_array  # training cases × statutes


class BagOfWordsPredictor(Predictor):
    # The attributes that `learn` sets, each a JSON value or an array.
    learnt: ClassVar[tuple[str, ...]]
    threshold = 0.5

    @abstractmethod
    def learn(self, cases: Vectorised, monitor: Monitor) -> None: ...

    @abstractmethod
    def statute_scores(self, vectors: sparse.csr_array) -> np.ndarray:
        """Cases × statutes. Those that reach `threshold` are chosen."""

    @abstractmethod
    def word_weights(self, vector: sparse.csr_array, statute: int) -> np.ndarray:
        """For one case, how much each word of the vocabulary speaks for the statute."""

    def fit(self, data: TrainingData, monitor: Monitor = SILENT) -> Self:
        monitor.progress(0, "Counting words")
        self.statutes, self.may_be_empty = LabelSpace.cited_by(data.train), data.has_uncited
        self.tfidf, vectors = WordTfidf.learn([case.fact for case in data.train])
        monitor.log(f"{len(self.tfidf.words):,} words, {len(self.statutes):,} statutes.")
        self.learn(Vectorised(data, vectors, self.statutes.matrix(case.statutes for case in data.train)), monitor)
        return self

    def predict(self, facts: Sequence[str]) -> list[Prediction]:
        return self.predict_vectors(self.tfidf.transform(facts))

    def predict_vectors(self, vectors: sparse.csr_array) -> list[Prediction]:
        return [
            self.statutes.prediction(scores, self.threshold, may_be_empty=self.may_be_empty)
            for scores in self.statute_scores(vectors)
        ]

    def explain(self, fact: str, labels: Sequence[str]) -> dict[str, list[Driver]]:
        vector, spans = self.tfidf.transform([fact]), list(word_spans(fact))
        words = [fact[start:end].lower() for start, end in spans]
        repeats, drivers = Counter(words), {}
        for label in labels:
            parts = vector.data * self.word_weights(vector, self.statutes.columns[label])[vector.indices]
            by_word = {
                self.tfidf.words[column]: part for column, part in zip(vector.indices, parts.tolist(), strict=True)
            }
            drivers[label] = strongest(spans, [by_word.get(word, 0) / repeats[word] for word in words])
        return drivers

    def state(self) -> State:
        learnt = {name: getattr(self, name) for name in self.learnt}
        return {
            "tfidf": self.tfidf.state(),
            "statutes": self.statutes.names,
            "may_be_empty": self.may_be_empty,
            **learnt,
        }

    def restore(self, state: State) -> Self:
        self.tfidf, self.statutes = WordTfidf(**state["tfidf"]), LabelSpace(state["statutes"])
        self.may_be_empty = state.get("may_be_empty", False)
        for name in self.learnt:
            setattr(self, name, state[name])
        return self
