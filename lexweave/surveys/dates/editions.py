"""The names of the editions that a survey searches and its answers rest on."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date

from lexweave.statutes.models import Edition
from lexweave.surveys.models import Survey

NAMED_EDITIONS = 4


def edition_names(editions: Iterable[Edition]) -> str:
    names = list(dict.fromkeys(map(_edition_name, editions)))
    more = len(names) - NAMED_EDITIONS
    return "; ".join(names[:NAMED_EDITIONS]) + (f" and {more} more" if more > 0 else "")


def _edition_name(edition: Edition) -> str:
    if edition.label:
        return edition.label
    if edition.is_dated:
        return str(edition.effective or edition.starts.year)
    return f"undated, imported {edition.imported_at:%Y-%m-%d}"


def editions_in_scope(survey: Survey, day: date | None = None) -> dict[int, str]:
    """By jurisdiction: the last import of each code, or that of each chosen subtree. With `day`, the last by then."""
    return ScopeEditions(survey).on(day)


class ScopeEditions:
    def __init__(self, survey: Survey) -> None:
        self._parts = survey.selection.parts
        editions = Edition.objects.filter(code__jurisdiction__in=[part.jurisdiction for part in self._parts])
        self._editions = list(editions.select_related("code").in_order())
        self._names: dict[date | None, dict[int, str]] = {}
        # By jurisdiction, the first day of its latest law.
        self.latest_since = {edition.code.jurisdiction_id: edition.starts for edition in self._editions}

    def on(self, day: date | None) -> dict[int, str]:
        if day not in self._names:
            self._names[day] = self._names_on(day or date.max)
        return self._names[day]

    def _names_on(self, day: date) -> dict[int, str]:
        by_code = {edition.code_id: edition for edition in self._editions if edition.starts <= day}
        by_jurisdiction = defaultdict(list)
        for edition in by_code.values():
            by_jurisdiction[edition.code.jurisdiction_id].append(edition)
        editions: dict[int, list[Edition]] = defaultdict(list)
        for part in self._parts:
            pk = part.jurisdiction.pk
            if not part.root:
                editions[pk] += by_jurisdiction[pk]
            elif part.root.edition.starts <= day:
                editions[pk].append(part.root.edition)
            elif part.root.code_id in by_code:
                editions[pk].append(by_code[part.root.code_id])
        return {part.jurisdiction.pk: edition_names(editions[part.jurisdiction.pk]) for part in self._parts}
