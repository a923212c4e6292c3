"""A survey's questions and cells as the rows that can be imported again."""

from collections.abc import Iterator
from typing import Any

from lexweave.statutes.models import Dating
from lexweave.surveys.exporting.study import Study
from lexweave.surveys.models import Question
from lexweave.surveys.period_names import dates_row


def question_row(question: Question) -> dict[str, Any]:
    """What a question does not have is left out."""
    return question.row.as_row()


def cell_rows(study: Study) -> Iterator[dict[str, Any]]:
    """One for each period of each cell."""
    for dated, entry in study.periods:
        row = entry.as_row() | dates_row(dated)
        # An import needs these to put the periods in their order again.
        ends = {"effective": (dated.effective, dated.effective_dating), "until": (dated.until, dated.until_dating)}
        stand_ins = {
            name: {"day": day.isoformat(), "dating": str(dating)}
            for name, (day, dating) in ends.items()
            if day and dating != Dating.DAY
        }
        yield row | {"stand_ins": stand_ins} if stand_ins else row
