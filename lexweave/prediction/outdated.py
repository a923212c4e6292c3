"""The statutes of a stored answer that were changed after it was given."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from lexweave.statutes.changes import Fate, changes_since
from lexweave.statutes.label_periods import wording_of
from lexweave.statutes.labels import Labels
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Provision


def mark_changed_statutes(answers: Sequence[dict[str, Any]], given_at: datetime) -> None:
    """Gives each such statute and near miss a `changed` field."""
    statutes = _statutes(answers)
    fates = _fates({statute["label"] for statute in statutes}, given_at)
    for statute in statutes:
        if statute["label"] in fates:
            statute["changed"] = fates[statute["label"]]


def changed_statutes(answers: Sequence[dict[str, Any]]) -> dict[str, Fate]:
    """Of answers that are marked, by label."""
    return {statute["label"]: statute["changed"] for statute in _statutes(answers) if "changed" in statute}


def _statutes(answers: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    return [statute for answer in answers for statute in (*answer["statutes"], *answer["near_misses"])]


def _fates(labels: set[str], moment: datetime) -> dict[str, Fate]:
    """A label stands for the provision that had its number then, whichever has that number now."""
    bearers = {
        (period.provision_id, wording_of(period).number, label)
        for label, periods in Labels(labels).periods.items()
        for period in periods
    }
    changes = {}
    for chunk in chunks({pk for pk, _, _ in bearers}):
        # Chapter 3 and article 3 share a number; a court cites the one with text.
        changes.update(changes_since(moment, Provision.objects.filter(pk__in=chunk).exclude(text="")))
    return {
        label: changed.fate
        for pk, number, label in sorted(bearers)
        if (changed := changes.get(pk)) and changed.former_number == number and changed.fate != Fate.NEW
    }
