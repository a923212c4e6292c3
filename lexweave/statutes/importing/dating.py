"""From which day an edition counts."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from django.utils import timezone

from lexweave.formats.provisions import ProvisionRow
from lexweave.statutes.models import Dating, Edition

_YEAR = re.compile(r"(?<!\d)(1[6-9]|20)\d\d(?!\d)")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def year_in(label: str) -> int | None:
    return int(year[0]) if (year := _YEAR.search(label)) else None


def date_stated(row: ProvisionRow) -> tuple[Dating, date] | None:
    """The file's own day, else the day or the year in the edition's name."""
    for day in _DAY.findall(f"{row.effective} {row.edition}"):
        # A timestamp is shown only as a year, but its day keeps the releases of one year in order.
        is_approximate = row.is_edition_a_timestamp and day != row.effective
        with suppress(ValueError):
            return Dating.YEAR if is_approximate else Dating.DAY, date.fromisoformat(day)
    year = year_in(row.edition)
    return (Dating.YEAR, date(year, 1, 1)) if year else None


def counted_starts(editions: Sequence[Edition]) -> list[date]:
    """For the editions of one code, in the order of their import.

    One without a date follows all that were imported before it. It also precedes those that were imported later,
    unless they are older than what it followed.
    """
    starts: list[date] = []
    latest = latest_dated = date.min
    for index, edition in enumerate(editions):
        if edition.is_dated:
            start = edition.starts
            latest_dated = max(latest_dated, start)
        else:
            start = latest
            if edition.dating == Dating.IMPORT and latest_dated > date.min:
                start = max(start, timezone.localdate(edition.imported_at))
            following = (later.starts for later in editions[index + 1 :] if later.is_dated)
            start = min([start, *(day for day in following if day >= latest_dated)])
        starts.append(start)
        latest = max(latest, start)
    return starts
