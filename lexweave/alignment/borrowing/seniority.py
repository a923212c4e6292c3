"""Who had the words first, as far as the publishers' history notes tell. That is evidence, and never proof."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.utils.translation import gettext

from lexweave.formats.history_years import Event
from lexweave.statutes.history_notes import history_of
from lexweave.statutes.models import Provision


class Years(NamedTuple):
    # None if the notes give only amendments, or a re-enactment of something older.
    enacted: int | None
    # It has had its present words since then at the latest.
    last_changed: int
    summary: str


def years_of(provision: Provision) -> Years | None:
    history = history_of(provision)
    if history is None or not history.years:
        return None
    enacted = min(history.years.get(Event.ENACTED, ()), default=None)
    return Years(enacted, max(year for years in history.years.values() for year in years), history.summary)


def who_was_first(provisions: Sequence[Provision], years: Mapping[int, Years | None]) -> str:
    """A sentence. An older provision may have got the words by a later amendment, so age alone settles nothing."""
    dated = [(provision, found) for provision in provisions if (found := years[provision.pk])]
    if len({provision.jurisdiction_id for provision, _ in dated}) < 2:
        return gettext("The history notes give years for too few of these to say who had the words first.")
    first, settled = min(dated, key=lambda pair: pair[1].last_changed)
    others = [found for provision, found in dated if provision.jurisdiction_id != first.jurisdiction_id]
    if all(found.enacted and found.enacted > settled.last_changed for found in others):
        sentence = gettext(
            "By the history notes, {jurisdiction} had these words by {year}, before any other dated provision here "
            "was enacted."
        )
        return sentence.format(jurisdiction=first.jurisdiction, year=settled.last_changed)
    sentence = gettext(
        "By the history notes, {jurisdiction} had these words by {year}. Another provision here may be as old, so the "
        "notes do not show who had them first."
    )
    return sentence.format(jurisdiction=first.jurisdiction, year=settled.last_changed)
