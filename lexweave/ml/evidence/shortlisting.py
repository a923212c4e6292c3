"""The passages of large codes that are worth encoding for a question. The retrieval engine picks them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lexweave.ml.evidence.base import Asked, Section, Settled
from lexweave.ml.evidence.corpus import Corpus, Picked
from lexweave.ml.evidence.retrieval import Search
from lexweave.ml.evidence.subjects import subject_of, weights_of
from lexweave.ml.monitor import Monitor, Stage
from lexweave.ml.retrieval.documents import Read
from lexweave.ml.retrieval.excerpts import best_passages
from lexweave.ml.retrieval.finding import find
from lexweave.ml.retrieval.index import CodeIndex
from lexweave.ml.retrieval.queries import rarity, weighted_query
from lexweave.ml.retrieval.terms import numbers_of_stems
from lexweave.ml.text.encoder import VectorCache
from lexweave.ml.text.passages import PASSAGE_WORDS, Span, passage_spans

# Sections of each jurisdiction: for the question, for the question among the sections that name its subject, and for
# the words that the best passages everywhere have in common.
FOR_QUESTION, ON_SUBJECT, FOR_SHARED_WORDS = 6, 18, 12
SHARED_WORDS = 15
# A section gives more passages if it is among the first few of a list.
LEADING, PASSAGES_OF_LEADING, PASSAGES = 5, 4, 2
# In characters. The rest of a long definition is mostly examples and advice to coders.
DEFINITION_READ = 600


class Code(NamedTuple):
    index: CodeIndex
    # The keys of the sections that the survey covers.
    among: np.ndarray


class Shortlist:
    """For one question. `codes` are by jurisdiction."""

    def __init__(self, codes: Mapping[int, Code], read: Read, encoder: str, cache: VectorCache) -> None:
        self._codes, self._read, self._encoder, self._cache = codes, read, encoder, cache
        self._indexes = [code.index for code in codes.values()]
        self._sections: dict[int, Section] = {}
        self._naming: set[int] = set()
        self._passages: dict[int, set[Span]] = {}

    def corpus(self, asked: Asked, settled: Mapping[int, Settled], monitor: Monitor) -> Corpus | None:
        """A law seldom has the question's words, so a second round looks with those that the first has found."""
        for cell in settled.values():
            for section, _, (start, end) in cell.evidence:
                spans = passage_spans(section.text, PASSAGE_WORDS)
                self._keep(section, [span for span in spans if span[0] < end and start < span[1]])
        subject = subject_of(asked.core, self._indexes)
        covered = {jurisdiction: code.among for jurisdiction, code in self._codes.items()}
        naming = {
            jurisdiction: np.intersect1d(among, index.keys[weights_of(subject, index) > 0])
            for jurisdiction, (index, among) in self._codes.items()
        }
        # Another legislature may have another word for it.
        on_subject = covered | {jurisdiction: keys for jurisdiction, keys in naming.items() if len(keys) >= ON_SUBJECT}
        self._naming = {key for keys in naming.values() for key in keys.tolist()}
        self._add(asked.core, FOR_QUESTION, covered)
        self._add(asked.core, ON_SUBJECT, on_subject)
        if asked.options and not asked.is_yes_no:
            self._add(" ".join([asked.core, *asked.options]), FOR_QUESTION, on_subject)
        if asked.definition:
            self._add(asked.definition[:DEFINITION_READ], FOR_QUESTION, covered)
        if not self._sections:
            return None
        first = Search(self._corpus(Stage(monitor, 0, 0.8)), asked, settled, None, self._cache)
        self._add(" ".join([asked.core, *first.shared_words(SHARED_WORDS)]), FOR_SHARED_WORDS, on_subject)
        return self._corpus(Stage(monitor, 0.8, 1))

    def _add(self, text: str, limit: int, among: Mapping[int, np.ndarray]) -> None:
        query = weighted_query(text, self._indexes)
        for jurisdiction, code in self._codes.items():
            finding = find(text, [code.index], self._read, limit, among[jurisdiction], deeply=False)
            keys = [match.key for match in finding.matches]
            documents = self._read(keys)
            for rank, document in enumerate(documents[key] for key in keys if key in documents):
                count = PASSAGES_OF_LEADING if rank < LEADING else PASSAGES
                spans = best_passages(query, document, PASSAGE_WORDS, count)
                self._keep(Section(document.key, jurisdiction, document.heading, document.text), spans)

    def _keep(self, section: Section, spans: Sequence[Span]) -> None:
        if spans:
            self._sections.setdefault(section.pk, section)
            self._passages.setdefault(section.pk, set()).update(spans)

    def _corpus(self, monitor: Monitor) -> Corpus:
        sections = [self._sections[pk] for pk in sorted(self._sections)]
        return Corpus(sections, self._encoder, monitor, self._cache, Picked(self._passages, self._rarities, self._naming))

    def _rarities(self, stems: Sequence[str]) -> np.ndarray:
        """In the whole codes, since the question's subject is common in a shortlist. NaN for a stem that none has."""
        numbers = numbers_of_stems(stems)
        ranges = [index.postings.ranges(numbers) for index in self._indexes]
        holders = np.sum([ends - starts for starts, ends in ranges], axis=0)
        return np.where(holders > 0, rarity(holders, sum(len(index.keys) for index in self._indexes)), np.nan)
