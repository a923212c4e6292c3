"""What the publisher's notes say of a provision's past."""

from typing import NamedTuple

from django.utils.text import get_text_list
from django.utils.translation import gettext, gettext_lazy

from lexweave.formats.history_years import Event, years_in
from lexweave.formats.source_credits import credits_in
from lexweave.statutes.models import Provision

SENTENCES = {
    Event.ENACTED: gettext_lazy("Enacted {years}."),
    Event.REENACTED: gettext_lazy("Re-enacted {years}."),
    Event.AMENDED: gettext_lazy("Amended {years}."),
    Event.RENUMBERED: gettext_lazy("Renumbered {years}."),
    Event.REPEALED: gettext_lazy("Repealed {years}."),
}


class History(NamedTuple):
    notes: list[str]
    years: dict[Event, list[int]]
    # The notes stand in the provision's text, so a page need not print them again.
    is_in_text: bool = False

    @property
    def summary(self) -> str:
        """As "Enacted 1973. Amended 1993, 2004 and 2019."."""
        return " ".join(
            SENTENCES[event].format(years=get_text_list([str(year) for year in years], gettext("and")))
            for event, years in sorted(self.years.items(), key=lambda pair: pair[1][0])
        )


def history_of(provision: Provision) -> History | None:
    """By the latest edition that has notes. For a provision of another day, the latest that had begun by then."""
    stored = provision.history_notes.order_by("edition__starts", "pk")
    if provision.past:
        stored = stored.filter(edition__starts__lte=provision.past.day)
    text = stored.values_list("text", flat=True).last()
    notes = text.splitlines() if text else credits_in(provision.text)
    return History(notes, years_in(notes), is_in_text=not text) if notes else None
