"""The job that finds each open cell's evidence and proposes its answer."""

from typing import Any

from django.utils.translation import gettext

from lexweave.errors import NotFound
from lexweave.jobs.kinds import Outcome
from lexweave.jobs.models import Job
from lexweave.jobs.monitor import JobMonitor
from lexweave.ml.evidence.answering import proposals_for
from lexweave.ml.monitor import Monitor, Stage
from lexweave.surveys.cells.history import changing
from lexweave.surveys.cells.progress import Progress
from lexweave.surveys.consulting.asking import after_search, with_server_proposal
from lexweave.surveys.evidence.gathering import Gatherer
from lexweave.surveys.models import Cell, Question, Survey


def run_job(job: Job, monitor: JobMonitor) -> Outcome:
    if (survey := Survey.objects.filter(pk=job.params["survey"]).first()) is None:
        raise NotFound(gettext("The survey was deleted."))
    run, asked_for = _Run(survey, monitor), job.params["questions"]
    for index, pk in enumerate(asked_for):
        if question := survey.questions.filter(pk=pk).first():
            run.answer(question, Stage(monitor, index / len(asked_for), (index + 1) / len(asked_for)))
    after_search(survey, monitor)
    counts = Progress(survey).counts
    summary = (
        f"Of the survey's cells, {counts['confirmed']:,} are confirmed, {counts['silent']:,} silent, "
        f"{counts['proposed']:,} proposed and {counts['unanswered']:,} unanswered."
    )
    return Outcome({"survey": survey.pk, **counts}, summary, survey.get_absolute_url())


class _Run:
    def __init__(self, survey: Survey, monitor: JobMonitor) -> None:
        self.survey = survey
        self.monitor = monitor
        self.gatherer = Gatherer(survey, monitor)

    def answer(self, question: Question, stage: Monitor) -> None:
        stage.progress(0, f"Reading the law for {question.key}")
        cells = question.cells.filter(jurisdiction__in=self.survey.selection.jurisdictions)
        listed = list(cells.select_related("jurisdiction", "latest__original").order_by("jurisdiction__key"))
        # After a crash, the cells that this job has done are not done again.
        waiting = [cell for cell in listed if not cell.decision and cell.searched_by != self.monitor.job.pk]
        if not waiting:
            return
        for cell, findings, _, rows in self.gatherer.gather(question, waiting, stage):
            local = proposals_for(findings) if findings else []
            self._store(cell, [proposal.as_stored() for proposal in local], found=rows)

    def _store(self, cell: Cell, proposals: list[dict[str, Any]], **fields: Any) -> None:
        """Not if the law or the question has changed since they were read; the cell then waits for the next search."""
        same = {"jurisdiction__revision": cell.jurisdiction.revision, "question__revision": cell.question.revision}
        with changing(self.survey.pk):
            self.monitor.write(message=f"Searched for {cell}")
            fields |= with_server_proposal(cell, self.survey, proposals)
            Cell.objects.filter(pk=cell.pk, **same).update(searched_by=self.monitor.job.pk, **fields)
