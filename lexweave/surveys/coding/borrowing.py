"""The evidence that a supervisor takes over from codings."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from lexweave.accounts.models import User
from lexweave.surveys.cells.citing import MAX_CITED, inherited
from lexweave.surveys.models import Coding, CodingSupport, Decision, Support


class Offer(NamedTuple):
    """A cited provision, an outside source, or the searches that found no law."""

    key: str
    coding: Coding
    support: CodingSupport | None = None
    source: dict[str, str] | None = None
    searched: list[str] | None = None


def offers_of(coding: Coding) -> list[Offer]:
    offers = [Offer(f"{coding.pk}.p{support.pk}", coding, support=support) for support in coding.supports.all()]
    offers += [Offer(f"{coding.pk}.s{index}", coding, source=source) for index, source in enumerate(coding.sources)]
    if coding.searched is not None:
        offers.append(Offer(f"{coding.pk}.none", coding, searched=coding.searched))
    return offers


def of_the_period(offers: Sequence[Offer], until: date | None) -> list[Offer]:
    """A coder whose period runs on has cited later words. They are left out if there is other evidence."""
    if until is None:
        return list(offers)
    in_force = [offer for offer in offers if not (offer.support and offer.support.edition.starts > until)]
    return in_force or list(offers)


def borrowed(decision: Decision, offers: Sequence[Offer], supervisor: User) -> list[Support]:
    """Adds the outside sources and searches to the decision, and returns its supports. What two cited comes once."""
    supports: list[Support] = []
    for offer in offers:
        if support := offer.support:
            decision.other_edition = decision.other_edition or offer.coding.other_edition
            is_supervisors = offer.coding.coder_id == supervisor.pk
            taken = Support(
                provision_id=support.provision_id,
                edition_id=support.edition_id,
                quote=support.quote,
                pinpoint=support.pinpoint,
                cited_by=inherited(support.cited_by, is_supervisors),
                quoted_by=inherited(support.quoted_by, is_supervisors),
            )
            if not any(_includes(kept, taken) for kept in supports):
                supports = [*(kept for kept in supports if not _includes(taken, kept)), taken]
        elif offer.source and offer.source not in decision.sources:
            decision.sources.append(offer.source)
        elif offer.searched is not None:
            decision.searched = list(dict.fromkeys([*(decision.searched or []), *offer.searched]))
    # Two coders together may have cited more than a decision holds. All of it stays with their codings.
    decision.sources = decision.sources[:MAX_CITED]
    return supports[:MAX_CITED]


def _includes(one: Support, other: Support) -> bool:
    return (one.provision_id, one.pinpoint) == (other.provision_id, other.pinpoint) and other.quote in one.quote
