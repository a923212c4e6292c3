"""The job that finds each open cell's evidence and proposes its answer."""

from collections.abc import Sequence
from functools import cache, partial
from typing import Any

from django.utils.translation import gettext

from lexweave.alignment.embeddings import StoredVectors
from lexweave.errors import NotFound
from lexweave.jobs.kinds import Outcome
from lexweave.jobs.models import Job
from lexweave.jobs.monitor import JobMonitor
from lexweave.ml.evidence import models
from lexweave.ml.evidence.answering import propose
from lexweave.ml.evidence.base import Found, Proposal, Section, Settled
from lexweave.ml.evidence.corpus import Corpus
from lexweave.ml.evidence.retrieval import Search
from lexweave.ml.monitor import Monitor, Stage
from lexweave.ml.text.encoder import BY_LANGUAGE, fingerprint_if_present
from lexweave.ml.text.quotations import locate
from lexweave.ml.text.tokens import is_chinese
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Provision
from lexweave.surveys.consulting import Consultant
from lexweave.surveys.following import behind
from lexweave.surveys.grid import Grid
from lexweave.surveys.history import changing
from lexweave.surveys.models import Cell, Decision, Question, Survey
from lexweave.surveys.scope import Scope
from lexweave.surveys.strength import is_strong

# The last corpus of this worker, by what it was made of. Each confirmed cell asks for it again.
_kept: dict[object, Corpus] = {}


def run_job(job: Job, monitor: JobMonitor) -> Outcome:
    if (survey := Survey.objects.filter(pk=job.params["survey"]).first()) is None:
        raise NotFound(gettext("The survey was deleted."))
    run, asked_for = _Run(survey, monitor), job.params["questions"]
    for at, pk in enumerate(asked_for):
        if question := survey.questions.filter(pk=pk).first():
            run.answer(question, Stage(monitor, at / len(asked_for), (at + 1) / len(asked_for)))
    run.consultant.raise_if_unfinished()
    counts = Grid(survey).counts
    summary = ", ".join(f"{count:,} {state}" for state, count in counts.items() if count)
    return Outcome({"survey": survey.pk, **counts}, f"Of the survey's cells, {summary}.", survey.get_absolute_url())


class _Run:
    def __init__(self, survey: Survey, monitor: JobMonitor) -> None:
        self.survey, self.monitor, self.scope = survey, monitor, Scope(survey)
        self.consultant = Consultant(survey, monitor)
        self.reranker, self.reader = cache(partial(models.reranker, monitor)), cache(partial(models.reader, monitor))

    def answer(self, question: Question, stage: Monitor) -> None:
        stage.progress(0, f"Reading the law for {question.key}")
        cells = question.cells.filter(jurisdiction__in=self.survey.selection.jurisdictions)
        listed = list(cells.select_related("jurisdiction", "latest__original").order_by("jurisdiction__key"))
        # After a crash, the cells that this job has done are not done again.
        waiting = [cell for cell in listed if not cell.decision and cell.searched_by != self.monitor.job.pk]
        if not waiting:
            return
        settled = {cell.jurisdiction_id: _settled(cell.decision, cell.answer) for cell in listed if cell.decision}
        pks = {*self.scope.sections_for(question.asked), *(f.section.pk for s in settled.values() for f in s.evidence)}
        if (corpus := self._corpus(pks, listed, Stage(stage, 0, 0.5))) is None:
            for cell in waiting:
                self._store(cell, found=[], proposals=[])
            return
        uses_models = bool(corpus.encoder) and not (is_chinese(question.text) or is_chinese(corpus.text(0)))
        search = Search(corpus, question.asked, settled, self.reranker() if uses_models else None, StoredVectors())
        for cell in Stage(stage, 0.5, 1).each(waiting, "Searching for"):
            scored = search.scored(cell.jurisdiction_id)
            ranked = [found for found, _ in scored]
            evidence = [*((own, "") for own in ranked), *behind(ranked, search)]
            local = propose(search, ranked, settled.values(), self.reader if uses_models else lambda: None)
            remote, memory = self.consultant.consult(cell, [own for own, _ in evidence])
            proposals = [*remote, *filter(None, [local])]
            rows = [_row(found, via) for found, via in evidence]
            if scored:
                rows[0]["strong"] = is_strong(scored, search.key_term)
            self._store(cell, found=rows, proposals=list(map(_proposed, proposals)), **memory)

    def _corpus(self, pks: set[int], cells: Sequence[Cell], monitor: Monitor) -> Corpus | None:
        encoder = "" if self.survey.words_alone else BY_LANGUAGE
        key = (encoder, self.survey.created_at, frozenset(pks), *(cell.jurisdiction.revision for cell in cells))
        # Questions are encoded afresh, so a corpus is of no use once its encoder has other weights.
        if key not in _kept or _kept[key].fingerprint != fingerprint_if_present(_kept[key].encoder):
            _kept.clear()
            texts = Provision.objects.exclude(text="").values_list("position", "pk", "jurisdiction", "heading", "text")
            rows = sorted(
                (row for chunk in chunks(pks) for row in texts.filter(pk__in=chunk)), key=lambda r: (r[2], r[0])
            )
            if not (sections := [Section(*row[1:]) for row in rows if row[4].strip()]):
                return None
            corpus = Corpus(sections, encoder, monitor, StoredVectors())
            # An encoder that could not be loaded gets another chance.
            if encoder and not corpus.encoder:
                return corpus
            _kept[key] = corpus
        return _kept[key]

    def _store(self, cell: Cell, **fields: Any) -> None:
        """Not if the law or the question has changed since they were read; the cell then waits for the next search."""
        same = {"jurisdiction__revision": cell.jurisdiction.revision, "question__revision": cell.question.revision}
        with changing(self.survey.pk):
            self.monitor.write(message=f"Searched for {cell}")
            Cell.objects.filter(pk=cell.pk, **same).update(searched_by=self.monitor.job.pk, **fields)


def _settled(decision: Decision, answer: Sequence[str]) -> Settled:
    evidence = []
    for support in decision.supports.select_related("provision"):
        own = support.provision
        span = locate(support.quote, own.text) or (0, len(own.text))
        evidence.append(Found(Section(own.pk, own.jurisdiction_id, own.heading, own.text), span, span))
    return Settled(tuple(answer), evidence)


def _row(found: Found, via: str) -> dict[str, Any]:
    return {"provision": found.section.pk, "span": found.deciding, "via": via}


def _proposed(proposal: Proposal) -> dict[str, Any]:
    return {"method": proposal.method, "answer": proposal.answer, "provision": proposal.pk, "span": proposal.span}
