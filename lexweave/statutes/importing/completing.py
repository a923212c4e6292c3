"""Filling in the fields that the rows of an older edition lack."""

import dataclasses
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date

from lexweave.formats.provisions import ProvisionRow
from lexweave.statutes.importing.applying import Tree
from lexweave.statutes.importing.layout import TOP
from lexweave.statutes.importing.state import Span
from lexweave.statutes.models import Edition


def completed_on_their_days(
    rows: Sequence[ProvisionRow], editions: Mapping[str, Edition], law: Tree
) -> list[ProvisionRow]:
    """They take the values of their own day, since today's would put later words into the past."""
    lacking = {row.id for row in rows if row.absent}
    spans_by_id = defaultdict[str, list[Span]](list)
    for provision in law.provisions.values():
        for span in provision.spans:
            if span.key in lacking:
                spans_by_id[span.key].append(span)

    def completed(row: ProvisionRow) -> ProvisionRow:
        if row.id not in spans_by_id:
            return law.completed(row)
        day = editions[row.id].starts
        span = _span_on(spans_by_id[row.id], day)
        parent = TOP
        if span.parent:
            parent = _span_on(span.parent.spans, day).key if span.parent.spans else span.parent.key
            if parent not in editions and parent not in law.provisions:
                parent = span.parent.key
        values = {**span.words._asdict(), "parent": parent}
        return dataclasses.replace(row, **{field: values[field] for field in row.absent})

    return [completed(row) for row in rows]


def _span_on(spans: Sequence[Span], day: date) -> Span:
    """The earliest, if all are later."""
    in_order = sorted(spans, key=lambda span: (span.begun_by.starts, span.ended_by is None))
    return next((span for span in reversed(in_order) if span.begun_by.starts <= day), in_order[0])
