"""Reading a survey into the content of a release. The caller holds a snapshot of the database."""

from importlib.metadata import version
from typing import Any

from django.utils import timezone

from lexweave.accounts.models import User
from lexweave.publishing import content
from lexweave.publishing.freezing.answers import FrozenAnswers, keep_only_settled
from lexweave.publishing.freezing.exports import Exports, exports_of
from lexweave.publishing.freezing.logs import logs_of
from lexweave.publishing.freezing.names import PublicNames
from lexweave.publishing.protocols import protocol_fields, protocol_of, require_complete
from lexweave.publishing.readiness import readiness_of
from lexweave.surveys.coding.agreement import by_pair, by_question, comparisons
from lexweave.surveys.coding.work import Work
from lexweave.surveys.exporting.study import Study
from lexweave.surveys.models import Question, Survey


def freeze(survey: Survey, user: User | None, number: int, accept_gaps: bool) -> tuple[content.Content, Exports]:
    """`user` decides which private searches may be in the log."""
    stored = protocol_of(survey)
    require_complete(stored)
    study = Study(survey)
    readiness = readiness_of(survey, user, study.rows)
    readiness.require(accept_gaps)
    protocol = content.Protocol(**protocol_fields(stored))
    names = PublicNames(protocol.names_coders)
    reliability = _reliability(survey, readiness.applying, names)
    keep_only_settled(study.rows, names)
    answers = FrozenAnswers()
    rows = [answers.row(row) for row in study.rows]
    made_at = timezone.now().replace(microsecond=0)
    frozen = content.Content(
        number=number,
        made_at=made_at,
        made_with=f"Lexweave {version('lexweave')}",
        citation=suggested_citation(protocol, number, made_at.year),
        protocol=protocol,
        jurisdictions=[
            content.Jurisdiction(
                key=jurisdiction.key, name=str(jurisdiction), place=jurisdiction.place, editions=editions
            )
            for jurisdiction, editions, _ in study.grid.rows
        ],
        questions=list(map(_question, study.questions)),
        rows=rows,
        laws=answers.laws,
        gaps=[gap.frozen() for gap in readiness.gaps],
        reliability=reliability,
        logs=logs_of(study, stored, user, names),
    )
    return frozen, exports_of(study, frozen)


def suggested_citation(protocol: content.Protocol, number: int, year: int) -> str:
    parts = [
        f"{'; '.join(protocol.authors)} ({year})",
        f"{protocol.title} (Version {number}) [Data set]",
        protocol.publisher.removesuffix("."),
    ]
    return ". ".join(filter(None, parts)) + "."


def _question(question: Question) -> content.Question:
    return content.Question(
        key=question.key,
        text=question.text,
        kind=question.kind,
        options=question.options,
        unit=question.unit,
        definition=question.definition,
        parent=question.parent.key if question.parent else None,
        applies_after=question.parent_options,
        exclusive=question.exclusive_options,
    )


def _reliability(survey: Survey, applying: set[int], names: PublicNames) -> content.Reliability:
    work = Work(survey, independent=True)
    cells = [cell for cell in work.coded_cells if cell.pk in applying]
    coders = (sum(bool(coded.answered) for coded in work.coded(cell).values()) for cell in cells)
    compared = comparisons(survey)
    pairs: list[dict[str, Any]] = [
        row | {"a": names.of(row["a"]), "b": names.of(row["b"])} for row in by_pair(compared)
    ]
    return content.Reliability(
        cells=len(applying),
        coded_twice=sum(count > 1 for count in coders),
        pairs=pairs,
        questions=by_question(compared),
    )
