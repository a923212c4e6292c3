"""Codings as the rows that their import takes."""

from typing import Any

from django.db.models import QuerySet, prefetch_related_objects

from lexweave.accounts.models import User
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Provision
from lexweave.surveys.cells.answers import exported_answer
from lexweave.surveys.coding.periods import CodedPeriod
from lexweave.surveys.coding.work import Work, open_to
from lexweave.surveys.dates.period_names import dates_row, stand_ins_row
from lexweave.surveys.models import Cell, Coding, Survey


def coding_rows(survey: Survey, reader: User | None = None, independent: bool = False) -> list[dict[str, Any]]:
    """One for each period that a coder has answered. `independent` gives them as they were before reconciliation."""
    work = Work(survey, jurisdictions=open_to(reader, survey), independent=independent)
    periods = [
        (cell, period) for cell in work.coded_cells for coded in work.coded(cell).values() for period in coded.answered
    ]
    return rows_of(periods)


def step_rows(codings: QuerySet[Coding]) -> list[dict[str, Any]]:
    """Every step, also those that were overruled, with the reasons that supervisors gave for settling it."""
    steps = list(codings.select_related("cell__question", "cell__jurisdiction", "coder"))
    prefetch_related_objects(steps, "reconciliations")
    periods = [(step.cell, CodedPeriod(step=step, **step.dates)) for step in steps]
    return [
        {**row, "reasons": [made.reason for made in step.reconciliations.all()]}
        for step, row in zip(steps, rows_of(periods), strict=True)
    ]


def rows_of(periods: list[tuple[Cell, CodedPeriod]]) -> list[dict[str, Any]]:
    codings: list[Coding] = [period.step for _, period in periods]
    prefetch_related_objects(codings, "supports")
    cited = {support.provision_id for coding in codings for support in coding.supports.all()}
    keys: dict[int, str] = {}
    for chunk in chunks(cited):
        keys.update(Provision.objects.filter(pk__in=chunk).values_list("pk", "key"))
    return [_row(cell, period, keys) for cell, period in periods]


def _row(cell: Cell, period: CodedPeriod, keys: dict[int, str]) -> dict[str, Any]:
    coding = period.step
    supports = list(coding.supports.all())
    return {
        "question": cell.question.key,
        "jurisdiction": cell.jurisdiction.key,
        "answer": exported_answer(cell.question, coding.mapped_answer or []),
        "evidence": [keys[support.provision_id] for support in supports],
        "state": coding.action,
        "user": coding.coder.username,
        **dates_row(period),
        **stand_ins_row(period),
        "quotes": [support.quote for support in supports],
        "pinpoints": [support.pinpoint for support in supports],
        "cited_by": [support.cited_by for support in supports],
        "quoted_by": [support.quoted_by for support in supports],
        "sources": coding.sources,
        "searched": coding.searched,
        "note": coding.note,
        "coding": coding.pk,
        "given": {"user": coding.coder.username, "question": coding.question, "answer": coding.answer},
        "after_reconciliation": coding.after_reconciliation,
    }
