"""People's corrections to suggested headings."""

from django.db import transaction
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.errors import InvalidInput, NotFound
from lexweave.formats.record import optional_name
from lexweave.pages.locks import Lock, lock
from lexweave.pages.revisions import Shown, require_unchanged
from lexweave.statutes.models import Provision


def heading_shown(provision: Provision) -> Shown:
    """A program's suggestion is no part of it: a person's heading may replace any."""
    latest = provision.heading_corrections.first()
    return {gettext("Heading"): latest.heading if latest else "", gettext("Text"): provision.text}


@transaction.atomic
def correct_heading(provision: Provision, heading: str, user: User, seen: str | None = None) -> None:
    """An empty one goes back to the suggestion. Every correction is kept."""
    lock(Lock.JURISDICTION, provision.jurisdiction_id)
    current = Provision.objects.filter(pk=provision.pk).first()
    if current is None:
        raise NotFound(gettext("{name} has been deleted.").format(name=provision))
    if current.heading:
        raise InvalidInput(gettext("{provision} has its heading from the publisher.").format(provision=current))
    require_unchanged(seen, heading_shown(current))
    current.heading_corrections.create(heading=optional_name(heading, "heading"), made_by=user)
