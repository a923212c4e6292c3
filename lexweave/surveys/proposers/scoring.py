"""The job that scores a proposer against a survey's confirmed cells. It changes no cell."""

import random
from collections.abc import Sequence
from typing import Any

from lexweave.errors import Unavailable
from lexweave.jobs.kinds import Outcome
from lexweave.jobs.models import Job
from lexweave.jobs.monitor import JobMonitor
from lexweave.ml.evidence.base import Proposal
from lexweave.ml.evidence.chat import METHOD
from lexweave.ml.monitor import Monitor, Stage
from lexweave.surveys.consulting.consultant import Consultant
from lexweave.surveys.editing import current_survey
from lexweave.surveys.evidence.records import Record
from lexweave.surveys.evidence.trials import gathered_blind, try_proposer
from lexweave.surveys.models import Cell, Survey
from lexweave.surveys.proposers.orders import cells_to_score, page_of, required_server


def run_job(job: Job, monitor: JobMonitor) -> Outcome:
    survey = current_survey(job.params["survey"])
    method = job.params["proposer"]
    cells = cells_to_score(survey)
    # The same sample each time, so that proposers can be compared.
    cells = sorted(random.Random(0).sample(cells, min(job.params["limit"], len(cells))), key=lambda cell: cell.pk)
    notes: dict[int, str] = {}
    if method == METHOD:
        model = required_server().name
        proposals, notes = _try_server(survey, cells, monitor)
    else:
        proposals = try_proposer(survey, method, cells, monitor)
        model = ", ".join(sorted({proposal.model for proposal in proposals.values() if proposal}))
    rows = [_row(cell, proposals.get(cell.pk), notes.get(cell.pk, "")) for cell in cells]
    questions = dict.fromkeys(row["question"] for row in rows)
    total = _score(rows)
    result = {
        "proposer": method,
        "model": model,
        **total,
        "questions": [
            {"question": key, **_score([row for row in rows if row["question"] == key])} for key in questions
        ],
        "misses": [row for row in rows if row["right"] is False or row["note"]],
    }
    proposed, cells, right = (total[name] for name in ("proposed", "cells", "right"))
    summary = f"It proposed an answer for {proposed:,} of {cells:,} confirmed cells, and {right:,} were right."
    return Outcome(result, summary, page_of(survey))


def _try_server(
    survey: Survey, cells: Sequence[Cell], monitor: Monitor
) -> tuple[dict[int, Proposal | None], dict[int, str]]:
    gathered = gathered_blind(survey, cells, Stage(monitor, 0, 0.3))
    evidence = [(each.cell, each.evidence) for each in gathered if each.evidence]
    consultant = Consultant(required_server(), survey, Stage(monitor, 0.3, 1))
    verdicts = {verdict.cell.pk: verdict for verdict in consultant.verdicts(evidence, len(evidence))}
    if consultant.has_given_up or (consultant.failure and not verdicts):
        raise Unavailable(consultant.failure)
    notes = {cell.pk: consultant.failure for cell, _ in evidence}
    notes |= {pk: verdict.note for pk, verdict in verdicts.items()}
    return {pk: verdict.proposal for pk, verdict in verdicts.items()}, notes


def _row(cell: Cell, proposal: Proposal | None, note: str) -> dict[str, Any]:
    return {
        "pk": cell.pk,
        "question": cell.question.key,
        "jurisdiction": cell.jurisdiction.key,
        "name": str(cell.jurisdiction),
        "confirmed": cell.answer,
        "proposed": list(proposal.answer) if proposal else None,
        "right": set(proposal.answer) == set(cell.answer) if proposal else None,
        "note": note,
    }


def _score(rows: Sequence[dict[str, Any]]) -> dict[str, Any]:
    record = Record(sum(row["right"] is not None for row in rows), sum(bool(row["right"]) for row in rows))
    return {
        "cells": len(rows),
        "proposed": record.checked,
        "right": record.agreed,
        "accuracy": round(record.share, 3) if record.checked else None,
        "interval": [round(end, 3) for end in record.interval] if record.checked else None,
        "coverage": round(record.checked / len(rows), 3) if rows else None,
    }
