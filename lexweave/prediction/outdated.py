"""The statutes of a stored answer that were changed after it was given."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db.models import Q

from lexweave.statutes.changes import Fate, changes_since
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Code, Provision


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
    fates: dict[str, Fate] = {}
    for names in chunks({label.partition(":")[0] for label in labels}):
        codes = Code.objects.filter(Q(name__in=names) | Q(name="", jurisdiction__key__in=names))
        for code in codes.select_related("jurisdiction"):
            # Chapter 3 and article 3 share a number; a court cites the one with text.
            for changed in changes_since(moment, Provision.objects.filter(code=code).exclude(text="")).values():
                label = f"{code}:{changed.former_number}"
                if label in labels and changed.fate != Fate.NEW:
                    fates[label] = changed.fate
    return fates
