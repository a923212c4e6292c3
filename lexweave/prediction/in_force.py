"""The statutes of cases and answers, each as it stood at the case's time."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import islice
from typing import Any

from lexweave.formats.days import read_day
from lexweave.prediction.memo_law import doubt_about_text
from lexweave.prediction.models import Case
from lexweave.statutes.labels import Cited, Labels

ROWS_AT_ONCE = 500


def with_statutes(cases: Iterable[Case]) -> list[tuple[Case, list[dict[str, Any]]]]:
    """Each statute has its `label` and, if its law is loaded, what that `cited` and any `doubt` about its text."""
    cases = list(cases)
    labels = Labels(label for case in cases for label in case.statutes)
    return [(case, statutes_of(case, case.statutes, labels)) for case in cases]


def statutes_of(case: Case | None, named: Iterable[str], labels: Labels) -> list[dict[str, Any]]:
    time = (case.year, case.date) if case else (None, None)
    statutes = [(label, labels.cited(label, *time)) for label in named]
    return [{"label": label, "cited": cited, "doubt": doubt_about_text(cited, *time)} for label, cited in statutes]


def cited_in(rows: Sequence[dict[str, Any]]) -> Iterator[tuple[dict[str, Any], dict[str, Any], Cited]]:
    """The statutes and near misses of answers whose law is loaded, each after its row."""
    statutes = [(row, statute) for row in rows for statute in (*row["statutes"], *row["near_misses"])]
    labels = Labels(statute["label"] for _, statute in statutes)
    times = {written: _time(written) for written in {row.get("date", "") for row in rows}}
    for row, statute in statutes:
        if cited := labels.cited(statute["label"], *times[row.get("date", "")]):
            yield row, statute, cited


def marked_answers(rows: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """A statute that was no law then gets `not_in_force`. One that is explained for a date gets its `text`."""
    remaining = iter(rows)
    while some := list(islice(remaining, ROWS_AT_ONCE)):
        for row, statute, cited in cited_in(some):
            if cited.not_in_force:
                statute["not_in_force"] = cited.not_in_force
            elif cited.provision.repealed and row.get("date"):
                statute["repealed_later"] = True
            if "words" in statute and row.get("date"):
                statute["text"] = cited.wording.text
                if doubt := doubt_about_text(cited, *_time(row["date"])):
                    statute["text_doubt"] = doubt
        yield from some


def _time(written: str) -> tuple[int | None, date | None]:
    if written.isdigit():
        return int(written), None
    return None, read_day(written) if written else None
