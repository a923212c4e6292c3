"""The cards of evidence that someone is shown for a cell."""

from collections import Counter
from collections.abc import Iterable, Sequence
from copy import copy
from datetime import date
from typing import NamedTuple

from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.ml.text.quotations import locate
from lexweave.statutes.as_of import LawOnDay
from lexweave.statutes.models import Provision
from lexweave.surveys.answering.desks import Step
from lexweave.surveys.cells.citing import Cited, inherited
from lexweave.surveys.cells.grid import Entry
from lexweave.surveys.models import Cell, Chooser, Coding, Draft

KEYS = "qwertyui"


class Offer(NamedTuple):
    provision: Provision
    quote: str
    via: str = ""
    ticked: bool = False
    # Whose choice it will be if the reviewer confirms it as it is. A provision that is not ticked yet will be theirs.
    cited_by: str = Chooser.REVIEWER
    quoted_by: str = Chooser.PROGRAM
    pinpoint: str = ""
    key: str = ""
    # A provision has a card for each passage that is cited from it. This counts those before.
    part: int = 0
    # No text of the provision is loaded for the period, so it is shown without any.
    is_absent: bool = False

    @property
    def card(self) -> str:
        return f"{self.provision.pk}.{self.part}" if self.part else str(self.provision.pk)

    @property
    def is_quote_gone(self) -> bool:
        """A draft may be older than an amendment."""
        return bool(self.quote.strip()) and (self.is_absent or locate(self.quote, self.provision.text) is None)


def typed_offers(evidence: Sequence[Cited]) -> list[Offer]:
    """Those of a form that was refused."""
    return [
        Offer(provision, quote, "", True, cited_by or Chooser.UNKNOWN, quoted_by or Chooser.UNKNOWN, pinpoint)
        for provision, quote, cited_by, quoted_by, pinpoint in evidence
    ]


def drafted_offers(draft: Draft) -> list[Offer]:
    provisions = _provisions([card["provision"] for card in draft.evidence])
    return [
        Offer(
            provisions[card["provision"]],
            card["quote"],
            ticked=card["ticked"],
            cited_by=card["cited_by"],
            quoted_by=card["quoted_by"],
            pinpoint=card.get("pinpoint", ""),
        )
        for card in draft.evidence
    ]


def found_offers(cell: Cell) -> list[Offer]:
    provisions = _provisions([found["provision"] for found in cell.found])
    return [
        Offer(provision, provision.text[slice(*found["span"])], found["via"])
        for found in cell.found
        if (provision := provisions.get(found["provision"]))
    ]


def ticked_by_program(entry: Entry) -> list[Offer]:
    """The search always finds something. Only what a proposal rests on is ticked, or else a strong first hit."""
    cell = entry.cell
    if entry.method:
        rests_on = {each["provision"] for each in cell.proposals if each["method"] == entry.method}
        cited = [evidence for evidence in entry.cited if evidence.provision.pk in rests_on]
    else:
        strong = {found["provision"] for found in cell.found if found.get("strong") and entry.is_open}
        cited = [evidence for evidence in entry.evidence if evidence.provision.pk in strong][:1]
    return [Offer(evidence.provision, evidence.quote, evidence.via, True, Chooser.PROGRAM) for evidence in cited]


def cited_offers(step: Step, user: User, is_standing: bool) -> list[Offer]:
    is_theirs = isinstance(step, Coding) or step.made_by_id == user.pk
    listed = []
    for support in step.supports.select_related("provision__edition", "provision__code"):
        offer = Offer(support.provision, support.quote, quoted_by=inherited(support.quoted_by, is_theirs))
        if is_standing:
            cited_by = inherited(support.cited_by, is_theirs)
            listed.append(offer._replace(ticked=True, cited_by=cited_by, pinpoint=support.pinpoint))
        else:
            listed.append(offer._replace(via=gettext("Cited before")))
    return listed


def offers(
    found: Sequence[Offer], cited: Sequence[Offer], entered: Sequence[Offer] | None, day: date | None
) -> list[Offer]:
    """What is cited, then what was cited before it was reopened, then what was found, in the words of `day`.

    `entered` is the person's own, from a draft or a refused form. Then nothing else is ticked.
    """
    cited = _numbered(cited)
    is_standing = any(offer.ticked for offer in cited)
    listed: dict[str, Offer] = {}
    for offer in _on_day([*cited, *found] if is_standing else [*found[:1], *cited, *found], day):
        # What a standing answer cites is never dropped unseen, even if the dates that were typed have other law.
        if is_standing and offer.ticked:
            listed.setdefault(offer.card, offer)
        elif not (offer.provision.repealed or offer.is_absent):
            listed.setdefault(offer.card, offer._replace(quote="") if offer.is_quote_gone else offer)
    if entered is None:
        return _with_keys(listed.values())
    listed = {card: offer._replace(ticked=False, cited_by=Chooser.REVIEWER) for card, offer in listed.items()}
    # What they found themselves stands first, as it did. The rest keeps its place, and so its keys.
    sought = []
    for offer in _on_day(_numbered(entered), day):
        if offer.card in listed:
            listed[offer.card] = offer._replace(via=listed[offer.card].via)
        else:
            sought.append(offer)
    return [*sought, *_with_keys(listed.values())]


def _on_day(listed: Sequence[Offer], day: date | None) -> list[Offer]:
    if day is None:
        return list(listed)
    provisions = {offer.provision.pk: copy(offer.provision) for offer in listed}
    loaded = LawOnDay(day).reword(provisions.values())
    return [
        offer._replace(provision=provisions[offer.provision.pk], is_absent=offer.provision not in loaded)
        for offer in listed
    ]


def _numbered(listed: Iterable[Offer]) -> list[Offer]:
    before: Counter[int] = Counter()
    numbered = []
    for offer in listed:
        numbered.append(offer._replace(part=before[offer.provision.pk]))
        before[offer.provision.pk] += 1
    return numbered


def _with_keys(listed: Iterable[Offer]) -> list[Offer]:
    return [offer._replace(key=KEYS[index : index + 1]) for index, offer in enumerate(listed)]


def _provisions(pks: Sequence[int]) -> dict[int, Provision]:
    return Provision.objects.select_related("edition", "code").in_bulk(pks)
