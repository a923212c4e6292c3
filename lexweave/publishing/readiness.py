"""What a release of a survey would lack. People are told before they freeze it, and its readers afterwards."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.errors import Conflict, InvalidInput
from lexweave.pages.revisions import revision_of
from lexweave.publishing.content import Gap
from lexweave.publishing.protocols import hidden_searches, protocol_of
from lexweave.surveys.cells.entries import NOT_APPLICABLE
from lexweave.surveys.coding.periods import first_day, overlaps
from lexweave.surveys.coding.stretches import State, Stretch, stretches_of
from lexweave.surveys.coding.work import Work
from lexweave.surveys.dates.dated import DatedRow, dated_rows
from lexweave.surveys.models import Cause, Cell, Survey

Reason = Literal["unanswered", "unreconciled", "amended"]


class OpenCell(NamedTuple):
    cell: Cell
    reason: Reason

    @property
    def label(self) -> str:
        return {
            "unanswered": gettext("unanswered"),
            "unreconciled": gettext("not reconciled"),
            "amended": gettext("amended"),
        }[self.reason]

    def frozen(self) -> Gap:
        return Gap(jurisdiction=self.cell.jurisdiction.key, question=self.cell.question.key, reason=self.reason)


@dataclass(frozen=True)
class Readiness:
    # The primary keys of the cells that apply on some day, or are open.
    applying: set[int]
    has_answers: bool
    gaps: list[OpenCell]
    hidden_searches: int

    @property
    def warnings(self) -> list[str]:
        counted = {
            gettext("Cells without an answer for some or all days: {count:,}."): self._count("unanswered"),
            gettext("Cells with codings that nobody has reconciled: {count:,}."): self._count("unreconciled"),
            gettext("Cells not answered again since an amendment: {count:,}."): self._count("amended"),
            gettext("Private searches of colleagues, which are left out: {count:,}."): self.hidden_searches,
        }
        return [warning.format(count=count) for warning, count in counted.items() if count]

    @property
    def revision(self) -> str:
        gaps = [(gap.cell.pk, gap.reason) for gap in self.gaps]
        return revision_of({"gaps": gaps, "searches": self.hidden_searches})

    def require(self, accept_gaps: bool, seen: str | None = None) -> None:
        """With `seen`, a `revision`, only the gaps that were shown then are accepted."""
        if not self.has_answers:
            raise InvalidInput(gettext("The survey has no settled answer yet, so there is nothing to release."))
        if self.warnings and not (accept_gaps and seen in (None, self.revision)):
            advice = gettext("Settle that first, or accept the gaps to release the survey as it is.")
            raise Conflict(" ".join([*self.warnings, advice]))

    def _count(self, reason: Reason) -> int:
        return sum(gap.reason == reason for gap in self.gaps)


def readiness_of(survey: Survey, user: User | None, rows: Sequence[DatedRow] | None = None) -> Readiness:
    """`rows` are the survey's dated rows, if they have been read already."""
    rows = dated_rows(survey) if rows is None else rows
    protocol = protocol_of(survey)
    cells = {entry.cell.pk: entry.cell for row in rows for entry in row.entries}
    reasons: dict[int, Reason] = {}
    for _, of_jurisdiction in groupby(rows, lambda row: row.jurisdiction):
        for pk, reason in _open_cells(list(of_jurisdiction), protocol.valid_through):
            if reasons.get(pk) != "amended":
                reasons[pk] = reason
    for stretch in _unreconciled(survey, rows, protocol.valid_through):
        reasons[stretch.cell.pk] = "unreconciled"
    applying = {entry.cell.pk for row in rows for entry in row.entries if entry.state != NOT_APPLICABLE}
    return Readiness(
        applying=applying | reasons.keys(),
        has_answers=any(entry.cell.decision for row in rows for entry in row.entries),
        gaps=[OpenCell(cell, reasons[pk]) for pk, cell in cells.items() if pk in reasons],
        hidden_searches=len(hidden_searches(protocol, user)),
    )


def _unreconciled(survey: Survey, rows: Sequence[DatedRow], valid_through: date | None) -> Iterator[Stretch]:
    """Without codings of days after the study's last, or of a child that its parent's settled answer rules out."""
    applies_during: dict[int, list[tuple[DatedRow, bool]]] = defaultdict(list)
    for row in rows:
        for entry in row.entries:
            applies_during[entry.cell.pk].append((row, entry.state != NOT_APPLICABLE))
    for stretch in stretches_of(Work(survey)):
        if stretch.state in (State.RECONCILED, State.DECIDED) or first_day(stretch.days) > (valid_through or date.max):
            continue
        if {applies for row, applies in applies_during[stretch.cell.pk] if overlaps(row, stretch.days)} != {False}:
            yield stretch


def _open_cells(rows: Sequence[DatedRow], valid_through: date | None) -> Iterator[tuple[int, Reason]]:
    """Of one jurisdiction, from its first answer to the study's last day."""
    last_day = valid_through or date.max
    within = [row for row in rows if (row.effective or date.min) <= last_day]
    if not within or _leave_days_out(within, valid_through):
        yield from ((entry.cell.pk, "unanswered") for entry in rows[0].entries)
    for entry in (entry for row in within for entry in row.entries if entry.is_open):
        is_amended = entry.reopening and entry.reopening.cause == Cause.AMENDMENT
        yield entry.cell.pk, "amended" if is_amended else "unanswered"


def _leave_days_out(rows: Sequence[DatedRow], valid_through: date | None) -> bool:
    if valid_through and not (rows[-1].until is None or rows[-1].until >= valid_through):
        return True
    return any(
        row.until and following.effective and (following.effective - row.until).days > 1
        for row, following in pairwise(rows)
    )
