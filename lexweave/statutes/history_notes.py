"""What the publisher's notes say of a provision's past."""

from typing import NamedTuple

from lexweave.statutes.models import Provision


class History(NamedTuple):
    notes: list[str]


def history_of(provision: Provision) -> History | None:
    """By the latest edition that has notes. For a provision of another day, the latest that had begun by then."""
    notes = provision.history_notes.order_by("edition__starts", "pk")
    if provision.past:
        notes = notes.filter(edition__starts__lte=provision.past.day)
    text = notes.values_list("text", flat=True).last()
    return History(text.splitlines()) if text else None
