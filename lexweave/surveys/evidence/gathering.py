"""Finding the evidence for a question's cells. Nothing is stored here."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from lexweave.alignment.embeddings import StoredVectors
from lexweave.ml.evidence import models
from lexweave.ml.evidence.base import Asked, Found, Searched, Section, Settled
from lexweave.ml.evidence.corpus import Corpus, content_words
from lexweave.ml.evidence.proposers.base import Findings
from lexweave.ml.evidence.retrieval import Search
from lexweave.ml.evidence.shortlisting import SHARED_WORDS, Code, Shortlist
from lexweave.ml.evidence.subjects import has_law_on, subject_of
from lexweave.ml.monitor import Monitor, Stage
from lexweave.ml.text.encoder import BY_LANGUAGE, fingerprint_if_present
from lexweave.ml.text.quotations import locate
from lexweave.ml.text.tokens import is_chinese
from lexweave.retrieval.documents import read_documents
from lexweave.retrieval.indexes import index_of
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Jurisdiction, Provision
from lexweave.surveys.evidence.related_law import behind
from lexweave.surveys.evidence.scope import Scope
from lexweave.surveys.evidence.strength import is_strong
from lexweave.surveys.models import Cell, Decision, Question, Survey

# The last corpus that this worker read whole, by what it was made of. Each confirmed cell asks for it again.
_kept: dict[object, Corpus] = {}


class Gathered(NamedTuple):
    cell: Cell
    # None where there is no law to search.
    findings: Findings | None = None
    # The ranked sections and then those that they lead to, and the same as `Cell.found` holds them.
    evidence: Sequence[Found] = ()
    rows: Sequence[dict[str, Any]] = ()


class Gatherer:
    def __init__(self, survey: Survey, monitor: Monitor) -> None:
        self.survey = survey
        self.scope = Scope(survey)
        self._monitor = monitor
        self.reranker = cache(partial(models.reranker, monitor))
        self.reader = cache(partial(models.reader, monitor))

    def gather(self, question: Question, cells: Sequence[Cell], monitor: Monitor) -> Iterator[Gathered]:
        """It learns from the decisions in the question's other cells, and never from those in `cells`."""
        others = question.cells.filter(jurisdiction__in=self.survey.selection.jurisdictions)
        settled = {
            cell.jurisdiction_id: _settled(cell.decision, cell.answer)
            for cell in others.select_related("latest__original")
            if cell.decision and cell not in cells
        }
        is_searched = any(cell.jurisdiction in self.scope.sections for cell in cells)
        corpus = self._corpus(question.asked, settled, Stage(monitor, 0, 0.5)) if is_searched else None
        if corpus is None:
            yield from map(Gathered, cells)
            return
        uses_models = _can_use_models(corpus, question.asked)
        search = Search(corpus, question.asked, settled, self.reranker() if uses_models else None, StoredVectors())
        reader = self.reader if uses_models else lambda: None
        for cell in Stage(monitor, 0.5, 1).each(cells, "Searching for"):
            if cell.jurisdiction not in self.scope.sections:
                yield Gathered(cell)
                continue
            scored = search.scored(cell.jurisdiction_id)
            ranked = [found for found, _ in scored]
            evidence = [*((found, "") for found in ranked), *behind(ranked, search)]
            rows = [{"provision": found.section.pk, "span": found.deciding, "via": via} for found, via in evidence]
            if scored:
                rows[0] |= {"strong": is_strong(scored, search.key_term), "words_alone": not corpus.encoder}
            searched = self._searched(cell.jurisdiction, search)
            findings = Findings(search, ranked, list(settled.values()), reader, searched)
            yield Gathered(cell, findings, [found for found, _ in evidence], rows)

    def _corpus(self, asked: Asked, settled: Mapping[int, Settled], monitor: Monitor) -> Corpus | None:
        encoder = "" if self.survey.words_alone else BY_LANGUAGE
        if not self.scope.is_read_whole:
            return Shortlist(asked, self._codes, read_documents, encoder, StoredVectors()).corpus(settled, monitor)
        cited = (found.section.pk for cell in settled.values() for found in cell.evidence)
        pks = frozenset(chain(cited, *self.scope.sections.values()))
        key = (encoder, self.survey.created_at, pks, *(jurisdiction.revision for jurisdiction in self.scope.sections))
        # Questions are encoded afresh, so a corpus is of no use once its encoder has other weights.
        if key not in _kept or _kept[key].fingerprint != fingerprint_if_present(_kept[key].encoder):
            _kept.clear()
            if not (sections := _sections(pks)):
                return None
            corpus = Corpus(sections, encoder, monitor, StoredVectors())
            # An encoder that could not be loaded gets another chance.
            if encoder and not corpus.encoder:
                return corpus
            _kept[key] = corpus
        return _kept[key]

    @cached_property
    def _codes(self) -> dict[int, Code]:
        return {
            jurisdiction.pk: Code(index_of(jurisdiction, Stage(self._monitor, 0, 0)), np.array(pks))
            for jurisdiction, pks in self.scope.sections.items()
        }

    def _searched(self, jurisdiction: Jurisdiction, search: Search) -> Searched | None:
        """None where a law could be missed only because it is outside the survey, or is not loaded."""
        if not (search.asked.is_yes_no and search.reranker and jurisdiction in self.scope.whole):
            return None
        subject = subject_of(search.asked.core, [code.index for code in self._codes.values()])
        if not has_law_on(subject, self._codes[jurisdiction.pk].index):
            return None
        words = dict.fromkeys([*content_words(search.asked.core), *search.shared_words(SHARED_WORDS)])
        return Searched(len(self.scope.sections[jurisdiction]), tuple(words))


def _can_use_models(corpus: Corpus, asked: Asked) -> bool:
    return bool(corpus.encoder) and not (is_chinese(asked.text) or is_chinese(corpus.text(0)))


def _sections(pks: Collection[int]) -> list[Section]:
    """In document order."""
    texts = Provision.objects.exclude(text="").values_list("jurisdiction", "position", "pk", "heading", "text")
    rows = sorted(row for chunk in chunks(pks) for row in texts.filter(pk__in=chunk))
    return [Section(pk, jurisdiction, heading, text) for jurisdiction, _, pk, heading, text in rows if text.strip()]


def _settled(decision: Decision, answer: Sequence[str]) -> Settled:
    evidence = []
    for support in decision.supports.select_related("provision"):
        provision = support.provision
        span = locate(support.quote, provision.text) or (0, len(provision.text))
        section = Section(provision.pk, provision.jurisdiction_id, provision.heading, provision.text)
        evidence.append(Found(section, span, span))
    return Settled(tuple(answer), evidence)
