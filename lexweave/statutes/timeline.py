"""A provision's wordings through time, and what changed between two days."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from django.utils.translation import gettext

from lexweave.errors import InvalidInput
from lexweave.ml.text.redline import Edit, redline
from lexweave.ml.text.spacing import reads_alike
from lexweave.statutes.amendments import difference
from lexweave.statutes.history_notes import History, history_of
from lexweave.statutes.models import Change, Edition, Period, Provision, Wording


@dataclass
class Version:
    """A time in which the law said the same. Other spacing or another place in the tree begins no new one."""

    # Empty for the earliest that is loaded, unless an edition is known to have added it.
    change: str
    begun_by: Edition
    # None while it was repealed.
    wording: Wording | None
    key: str
    ended_by: Edition | None = None

    @property
    def day(self) -> date | None:
        """A day on which the reader shows it. None if another edition took its place on its first."""
        first = self.begun_by.starts
        if self.ended_by is None:
            return None if first == date.min else first
        if first == self.ended_by.starts:
            return None
        return date.fromordinal(self.ended_by.starts.toordinal() - 1) if first == date.min else first


class Comparison(NamedTuple):
    # None before the earliest loaded edition that holds it.
    before: Version | None
    after: Version | None
    edits: list[Edit]

    @property
    def first_change(self) -> int | None:
        return next((index for index, edit in enumerate(self.edits) if edit.kind != "kept"), None)


def versions_of(provision: Provision) -> list[Version]:
    """The earliest first. `provision` has its latest words."""
    return versions_from(provision, provision.periods.select_related("begun_by", "ended_by", "wording").order_by("pk"))


def versions_from(provision: Provision, periods: Iterable[Period]) -> list[Version]:
    versions: list[Version] = []
    for period in periods:
        if period.change or not versions:
            if versions:
                versions[-1].ended_by = period.begun_by
            versions.append(Version(period.change, period.begun_by, period.wording or provision, period.key))
        if period.ends_in_repeal and period.ended_by:
            versions[-1].ended_by = period.ended_by
            versions.append(Version(Change.REPEALED, period.ended_by, None, period.key))
    return versions


def described(provision: Provision, start: date | None = None, end: date | None = None) -> dict[str, object]:
    """For the API and the command."""
    if (start is None) != (end is None):
        raise InvalidInput(gettext("A redline needs both of its days."))
    versions, history = versions_of(provision), history_of(provision)
    edits = compare(version_on(versions, start), version_on(versions, end)).edits if start and end else []
    history = history or History([], {})
    return {
        "versions": versions,
        "history": history.notes,
        "history_years": history.years,
        "history_summary": history.summary,
        "redline": edits,
    }


def version_on(versions: Sequence[Version], day: date) -> Version | None:
    return next((version for version in reversed(versions) if version.begun_by.starts <= day), None)


def compare(before: Version | None, after: Version | None) -> Comparison:
    """There is no redline where either day lies before the loaded editions, since that law is not known."""
    if before is None or after is None:
        return Comparison(before, after, [])
    old, new = before.wording, after.wording
    if old is None or new is None:
        return Comparison(before, after, redline(old.text if old else "", new.text if new else ""))
    if reads_alike(old.text, new.text) and reads_alike(old.heading, new.heading):
        return Comparison(before, after, difference(new, new))
    return Comparison(before, after, difference(old, new))
