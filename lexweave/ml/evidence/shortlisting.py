"""The passages of large codes that are worth encoding for a question. The retrieval engine picks them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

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
from lexweave.ml.retrieval.ranking import ranked
from lexweave.ml.retrieval.shortlist import Scope
from lexweave.ml.retrieval.terms import numbers_of_stems
from lexweave.ml.text.encoder import VectorCache
from lexweave.ml.text.passages import PASSAGE_WORDS, Span, passage_spans

# Sections of each jurisdiction: for the question, for the question among the sections that name its subject, and for
# the words that the best passages everywhere have in common.
FOR_QUESTION = 6
ON_SUBJECT = 18
FOR_SHARED_WORDS = 12
SHARED_WORDS = 15
# A section gives more passages if it is among the first few of a list.
LEADING = 5
PASSAGES_OF_LEADING = 4
PASSAGES = 2
# In characters. The rest of a long definition is mostly examples and advice to coders.
DEFINITION_READ = 600


@dataclass(frozen=True)
class Code:
    index: CodeIndex
    # The keys of the sections that the survey covers.
    among: np.ndarray


class Shortlist:
    """For one question. `codes` are by jurisdiction."""

    def __init__(self, asked: Asked, codes: Mapping[int, Code], read: Read, encoder: str, cache: VectorCache) -> None:
        self._asked = asked
        self._codes = codes
        self._read = read
        self._encoder = encoder
        self._cache = cache
        self._indexes = [code.index for code in codes.values()]
        self._subject = subject_of(asked.core, self._indexes)
        self._naming = {
            jurisdiction: np.intersect1d(code.among, code.index.keys[weights_of(self._subject, code.index) > 0])
            for jurisdiction, code in codes.items()
        }
        self._sections: dict[int, Section] = {}
        self._passages: dict[int, set[Span]] = {}

    def corpus(self, settled: Mapping[int, Settled], monitor: Monitor) -> Corpus | None:
        """A law seldom has the question's words, so a second round looks with those that the first has found."""
        asked = self._asked
        for cell in settled.values():
            for section, _, (start, end) in cell.evidence:
                spans = passage_spans(section.text, PASSAGE_WORDS)
                self._keep(section, [span for span in spans if span[0] < end and start < span[1]])
        covered = {jurisdiction: code.among for jurisdiction, code in self._codes.items()}
        # Another legislature may have another word for it.
        on_subject = covered | {pk: keys for pk, keys in self._naming.items() if len(keys) >= ON_SUBJECT}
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
        # A code in another language has only chance matches, which would lead the other codes astray.
        in_language = {pk: code for pk, code in self._codes.items() if code.index.is_chinese == query.is_chinese}
        for jurisdiction, code in (in_language or self._codes).items():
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
        # One that is in no index, such as a repealed one that a decision cites, is far from all the others.
        positions = dict.fromkeys(self._sections, -(2**31))
        is_picked = [np.isin(index.keys, list(self._sections)) for index in self._indexes]
        for index, rows in zip(self._indexes, map(np.flatnonzero, is_picked), strict=True):
            positions.update(zip(index.keys[rows].tolist(), rows.tolist(), strict=True))
        ranking = ranked(self._asked.core, Scope(self._indexes, is_picked), len(sections))
        scores = dict(zip(ranking.keys, ranking.scores.tolist(), strict=True))
        on_subject = {key for keys in self._naming.values() for key in keys.tolist()}
        picked = Picked(self._passages, positions, self._rarities, self._subject, on_subject, scores)
        return Corpus(sections, self._encoder, monitor, self._cache, picked)

    def _rarities(self, stems: Sequence[str]) -> np.ndarray:
        """In the whole codes, since the question's subject is common in a shortlist. NaN for a stem that none has."""
        numbers = numbers_of_stems(stems)
        ranges = [index.postings.ranges(numbers) for index in self._indexes]
        holders = np.sum([ends - starts for starts, ends in ranges], axis=0)
        return np.where(holders > 0, rarity(holders, sum(len(index.keys) for index in self._indexes)), np.nan)
