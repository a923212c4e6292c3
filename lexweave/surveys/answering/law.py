"""Searching and reading one jurisdiction's law while answering. A day of None stands for the latest law."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from django.http import Http404
from django.utils.translation import gettext

from lexweave.errors import InvalidInput
from lexweave.ml.text.passages import sentence_spans
from lexweave.ml.text.terms import spaced_terms
from lexweave.statutes.as_of import LawOnDay
from lexweave.statutes.models import Jurisdiction, Provision
from lexweave.statutes.search.finding import search
from lexweave.statutes.search.jumping import look_up
from lexweave.surveys.answering.offers import Offer
from lexweave.surveys.cells.citing import MAX_CITED, MAX_QUOTE_LENGTH, spans_of_pinpoint
from lexweave.surveys.cells.typed_evidence import law_not_loaded

MOST_LISTED = 1000


def other_evidence(
    jurisdiction: Jurisdiction, typed: str, day: date | None, most: int
) -> tuple[list[Offer], list[str]]:
    """By a citation or by words. It also says what is cited and not there."""
    try:
        found = look_up(typed, [jurisdiction], day)
        absent = gettext("{title} is not a provision in force in {jurisdiction}.")
        notices = [law_not_loaded(law, jurisdiction) for law in found.missing]
        notices += [absent.format(title=citation, jurisdiction=jurisdiction) for citation in found.absent]
        provisions = list(found.provisions[:MAX_CITED])
        # A search for the words of such a citation would offer another law in its place.
        if not (provisions or notices):
            provisions = [hit.provision for hit in search(typed, [jurisdiction], as_of=day)[:most]]
    except InvalidInput as error:
        return [], [str(error)]
    if not (provisions or notices):
        nothing = gettext("Nothing in {jurisdiction} matches “{typed}”.")
        notices = [nothing.format(jurisdiction=jurisdiction, typed=typed)]
    listed, via = [], gettext("Found by “{typed}”").format(typed=typed)
    for provision in provisions:
        pinpoint = found.pinpoints.get(provision.pk, "").strip()
        if spans := spans_of_pinpoint(provision.text, pinpoint):
            words = provision.text[slice(*spans[0])].strip()[:MAX_QUOTE_LENGTH]
            listed.append(Offer(provision, words, via, pinpoint=pinpoint))
            continue
        if pinpoint:
            notices.append(
                gettext("{title} has no subsection {pinpoint}.").format(title=provision.title, pinpoint=pinpoint)
            )
        listed.append(Offer(provision, _best_sentence(provision.text, typed), via))
    return listed, notices


def _best_sentence(text: str, typed: str) -> str:
    terms = set(spaced_terms(typed).split())
    sentences = (text[start:end][:MAX_QUOTE_LENGTH] for start, end in sentence_spans(text))
    return max(sentences, key=lambda sentence: len(terms.intersection(spaced_terms(sentence).split())), default="")


def opened(jurisdiction: Jurisdiction, provision_pk: int | None, day: date | None) -> dict[str, Any]:
    """A provision with what is around it, or else the top of the jurisdiction's codes."""
    outlines = jurisdiction.provisions.outline()
    law = LawOnDay(day) if day else None
    if provision_pk is None:
        children = _children(jurisdiction, None, law)
        return {"children": children[:MOST_LISTED], "is_cut": len(children) > MOST_LISTED}
    provision = jurisdiction.provisions.select_related("edition", "code").filter(pk=provision_pk).first()
    if provision is None:
        raise Http404
    around: Sequence[Provision | None]
    if law:
        tree = law.tree(jurisdiction.pk)
        if not law.reword([provision]) and provision.pk not in tree.indexes:
            absent = gettext("No text of {title} is loaded for this period.").format(title=provision.title)
            return opened(jurisdiction, None, day) | {"notices": [absent]}
        if provision.pk not in law.wording_pks:
            provision.text = ""
        beside = (tree.beside(provision.pk, step) for step in (-1, 1))
        around = [law.fetch([pk], outlines)[0] if pk else None for pk in beside]
    else:
        in_force = outlines.in_force().order_by("position")
        around = [
            in_force.filter(position__lt=provision.position).last(),
            in_force.filter(position__gt=provision.position).first(),
        ]
    children = _children(jurisdiction, provision.pk, law)
    return {
        "provision": provision,
        "ancestors": provision.ancestors(),
        "previous": around[0],
        "next": around[1],
        "children": children[:MOST_LISTED],
        "is_cut": len(children) > MOST_LISTED,
    }


def _children(jurisdiction: Jurisdiction, parent_pk: int | None, law: LawOnDay | None) -> list[Provision]:
    outlines = jurisdiction.provisions.outline()
    if law:
        pks = law.tree(jurisdiction.pk).children.get(parent_pk, [])
        return [child for child in law.fetch(pks[: MOST_LISTED + 1], outlines) if not child.repealed]
    return list(outlines.in_force().filter(parent=parent_pk).order_by("position")[: MOST_LISTED + 1])
