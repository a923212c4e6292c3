"""Finding the evidence for a question's cells. Nothing is stored here."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from lexweave.alignment.embeddings import StoredVectors
from lexweave.ml.evidence import models
from lexweave.ml.evidence.base import Found, Section, Settled
from lexweave.ml.evidence.corpus import Corpus
from lexweave.ml.evidence.proposers.base import Findings
from lexweave.ml.evidence.retrieval import Search
from lexweave.ml.monitor import Monitor, Stage
from lexweave.ml.text.encoder import BY_LANGUAGE
from lexweave.ml.text.quotations import locate
from lexweave.ml.text.tokens import is_chinese
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Provision
from lexweave.surveys.following import behind
from lexweave.surveys.models import Cell, Decision, Question, Survey
from lexweave.surveys.scope import Scope
from lexweave.surveys.strength import is_strong


class Gathered(NamedTuple):
    cell: Cell
    # None where there is no law to search.
    findings: Findings | None = None
    # The ranked sections and then those that they lead to, and the same as `Cell.found` holds them.
    evidence: Sequence[Found] = ()
    rows: Sequence[dict[str, Any]] = ()


class Gatherer:
    def __init__(self, survey: Survey, monitor: Monitor) -> None:
        self.survey, self.scope = survey, Scope(survey)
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
        if (corpus := self._corpus(question, settled, Stage(monitor, 0, 0.5))) is None:
            yield from map(Gathered, cells)
            return
        uses_models = bool(corpus.encoder) and not (is_chinese(question.text) or is_chinese(corpus.text(0)))
        search = Search(corpus, question.asked, settled, self.reranker() if uses_models else None, StoredVectors())
        for cell in Stage(monitor, 0.5, 1).each(cells, "Searching for"):
            scored = search.scored(cell.jurisdiction_id)
            ranked = [found for found, _ in scored]
            evidence = [*((found, "") for found in ranked), *behind(ranked, search)]
            rows = [{"provision": found.section.pk, "span": found.deciding, "via": via} for found, via in evidence]
            if scored:
                rows[0]["strong"] = is_strong(scored, search.key_term)
            findings = Findings(search, ranked, list(settled.values()), self.reader if uses_models else lambda: None)
            yield Gathered(cell, findings, [found for found, _ in evidence], rows)

    def _corpus(self, question: Question, settled: Mapping[int, Settled], monitor: Monitor) -> Corpus | None:
        cited = (found.section.pk for cell in settled.values() for found in cell.evidence)
        pks = {*self.scope.sections_for(question.asked), *cited}
        texts = Provision.objects.exclude(text="").values_list("position", "pk", "jurisdiction", "heading", "text")
        rows = sorted((row for chunk in chunks(pks) for row in texts.filter(pk__in=chunk)), key=lambda r: (r[2], r[0]))
        if not (sections := [Section(*row[1:]) for row in rows if row[4].strip()]):
            return None
        return Corpus(sections, "" if self.survey.words_alone else BY_LANGUAGE, monitor, StoredVectors())


def _settled(decision: Decision, answer: Sequence[str]) -> Settled:
    evidence = []
    for support in decision.supports.select_related("provision"):
        provision = support.provision
        span = locate(support.quote, provision.text) or (0, len(provision.text))
        section = Section(provision.pk, provision.jurisdiction_id, provision.heading, provision.text)
        evidence.append(Found(section, span, span))
    return Settled(tuple(answer), evidence)
