"""What a reviewer is shown for a cell, and which cell comes next."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.ml.text.passages import sentence_spans
from lexweave.ml.text.quotations import locate
from lexweave.ml.text.terms import spaced_terms
from lexweave.statutes.models import Provision
from lexweave.statutes.search.finding import search
from lexweave.statutes.search.jumping import look_up
from lexweave.surveys.citing import MAX_CITED, MAX_QUOTE_LENGTH, Cited, inherited
from lexweave.surveys.grid import Entry
from lexweave.surveys.models import Action, Cell, Chooser, Decision, Draft
from lexweave.surveys.typed_evidence import law_not_loaded

KEYS = "qwertyui"
SOUGHT = 6


class Offer(NamedTuple):
    provision: Provision
    quote: str
    via: str = ""
    ticked: bool = False
    # Whose choice it will be if the reviewer confirms it as it is. A provision that is not ticked yet will be theirs.
    cited_by: str = Chooser.REVIEWER
    quoted_by: str = Chooser.PROGRAM
    key: str = ""

    @property
    def is_quote_gone(self) -> bool:
        """A draft may be older than an amendment."""
        return bool(self.quote.strip()) and locate(self.quote, self.provision.text) is None


def last_decided(cell: Cell) -> Decision | None:
    """Even if the cell has been reopened since."""
    return cell.decisions.filter(action__in=[Action.CONFIRMED, Action.SILENT]).first()


def typed_offers(evidence: Sequence[Cited]) -> list[Offer]:
    """Those of a form that was refused."""
    return [
        Offer(provision, quote, "", True, cited_by or Chooser.UNKNOWN, quoted_by or Chooser.UNKNOWN)
        for provision, quote, cited_by, quoted_by, _ in evidence
    ]


def drafted_offers(draft: Draft) -> list[Offer]:
    provisions = _provisions([card["provision"] for card in draft.evidence])
    return [
        Offer(provisions[card["provision"]], card["quote"], "", card["ticked"], card["cited_by"], card["quoted_by"])
        for card in draft.evidence
    ]


def offers(entry: Entry, user: User, entered: Sequence[Offer] | None = None) -> list[Offer]:
    """What is cited, then what was cited before it was reopened, then what was found.

    `entered` is the reviewer's own, from a draft or a refused form. Then nothing else is ticked.
    """
    found = _found(entry)
    cited = _cited_before(entry, user)
    listed: dict[Provision, Offer] = {}
    for offer in [*found[:1], *cited, *found] if entry.is_open else [*cited, *found]:
        if not offer.provision.repealed:
            listed.setdefault(offer.provision, offer._replace(quote="") if offer.is_quote_gone else offer)
    if entered is not None:
        listed = {
            provision: offer._replace(ticked=False, cited_by=Chooser.REVIEWER) for provision, offer in listed.items()
        }
        for offer in entered:
            via = listed[offer.provision].via if offer.provision in listed else ""
            listed[offer.provision] = offer._replace(via=via)
        # What they found themselves stands first, as it did. The rest keeps its place, and so its keys.
        known = {offer.provision for offer in [*found, *cited]}
        sought = [listed.pop(offer.provision) for offer in entered if offer.provision not in known]
        return [*sought, *_with_keys(listed.values())]
    return _with_keys(listed.values())


def _with_keys(listed: Iterable[Offer]) -> list[Offer]:
    return [offer._replace(key=KEYS[index : index + 1]) for index, offer in enumerate(listed)]


def _provisions(pks: Sequence[int]) -> dict[int, Provision]:
    return Provision.objects.select_related("edition", "code").in_bulk(pks)


def _found(entry: Entry) -> list[Offer]:
    """The search always finds something. Only what a proposal rests on is ticked, or else a strong first hit."""
    cell = entry.cell
    provisions = _provisions([found["provision"] for found in cell.found])
    listed = []
    if entry.method:
        listed = [Offer(cited.provision, cited.quote, cited.via, True, Chooser.PROGRAM) for cited in entry.cited]
    for found in cell.found:
        if provision := provisions.get(found["provision"]):
            offer = Offer(provision, provision.text[slice(*found["span"])], found["via"])
            if found.get("strong") and entry.is_open and not listed:
                offer = offer._replace(ticked=True, cited_by=Chooser.PROGRAM)
            listed.append(offer)
    return listed


def _cited_before(entry: Entry, user: User) -> list[Offer]:
    if (decision := last_decided(entry.cell)) is None:
        return []
    is_theirs = decision.made_by_id == user.pk
    listed = []
    for support in decision.supports.select_related("provision__edition", "provision__code"):
        offer = Offer(support.provision, support.quote, quoted_by=inherited(support.quoted_by, is_theirs))
        if entry.is_open:
            listed.append(offer._replace(via=gettext("Cited before")))
        else:
            listed.append(offer._replace(ticked=True, cited_by=inherited(support.cited_by, is_theirs)))
    return listed


def other_evidence(cell: Cell, typed: str) -> tuple[list[Offer], list[str]]:
    """By a citation or by words, anywhere in the cell's jurisdiction. It also says what is cited and not there."""
    jurisdiction, terms = cell.jurisdiction, set(spaced_terms(typed).split())
    found = look_up(typed, [jurisdiction])
    absent = gettext("{title} is not a provision in force in {jurisdiction}.")
    notices = [law_not_loaded(law, jurisdiction) for law in found.missing]
    notices += [absent.format(title=citation, jurisdiction=jurisdiction) for citation in found.absent]
    provisions = list(found.provisions[:MAX_CITED])
    # A search for the words of such a citation would offer another law in its place.
    if not (provisions or notices):
        provisions = [hit.provision for hit in search(typed, [jurisdiction])[:SOUGHT]]

    def best_sentence(text: str) -> str:
        sentences = (text[start:end][:MAX_QUOTE_LENGTH] for start, end in sentence_spans(text))
        return max(sentences, key=lambda own: len(terms.intersection(spaced_terms(own).split())), default="")

    via = gettext("Found by “{typed}”").format(typed=typed)
    return [Offer(provision, best_sentence(provision.text), via) for provision in provisions], notices


class Neighbours(NamedTuple):
    previous: Cell | None
    next: Cell | None
    next_open: Cell | None


def neighbours(cell: Cell) -> Neighbours:
    """Question by question, since each confirmed cell helps with the rest of its question."""
    survey = cell.question.survey
    cells = Cell.objects.filter(
        question__survey=survey, question__retired=False, jurisdiction__in=survey.selection.jurisdictions
    )
    light = cells.select_related("question", "latest").only("question__survey", "latest__action")
    ordered = list(light.order_by("question", "jurisdiction__key"))
    at = ordered.index(cell) if cell in ordered else len(ordered)
    before, after = ordered[:at], ordered[at + 1 :]
    still_open = next((own for own in after + before if not own.latest or own.latest.action == Action.REOPENED), None)
    return Neighbours(before[-1] if before else None, after[0] if after else None, still_open)
