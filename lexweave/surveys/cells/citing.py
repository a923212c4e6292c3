"""The provisions that a decision cites, and who chose each and its quotation."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import zip_longest
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.utils.translation import gettext

from lexweave.errors import InvalidInput
from lexweave.ml.text.passages import Span
from lexweave.ml.text.pinpoints import pinpoint_of_quotation, span_of_pinpoint
from lexweave.ml.text.quotations import locate
from lexweave.statutes.as_of import LawOnDay
from lexweave.statutes.cited_subsections import Outline
from lexweave.statutes.models import Provision
from lexweave.surveys.models import Cell, Chooser, Support

MAX_CITED, MAX_QUOTE_LENGTH = 20, 5000
MAX_CITATION_LENGTH = 500
MAX_URL_LENGTH = 2000
MAX_PINPOINT_LENGTH = 100
MAX_SEARCHES, MAX_SEARCH_LENGTH = 100, 2000
# Markers, and what joins them into a list or a range.
_PINPOINTS = re.compile(
    r"(?:\([^()\s]+\)|and|to|through|[§\d\s,&–—-]|[第款项、，和及至到（）零一二三四五六七八九十百])+"
)


class Cited(NamedTuple):
    provision: Provision
    quote: str = ""
    # Each is a `Chooser`, or empty where the caller does not say.
    cited_by: str = ""
    quoted_by: str = ""
    # Such as "(c)(2)". Without one, it is the subsection that the quotation stands in.
    pinpoint: str = ""


class Outside(NamedTuple):
    """A regulation, a case, or law that is not loaded. Nothing can check its quotation."""

    citation: str
    url: str = ""
    quote: str = ""


def cited_by_id(
    cell: Cell,
    ids: Sequence[str],
    quotes: Sequence[str] = (),
    cited_by: Sequence[str | None] = (),
    quoted_by: Sequence[str | None] = (),
    provisions: Mapping[str, Provision] | None = None,
) -> list[Cited]:
    """`provisions` are those of the cell's jurisdiction by id, if they have been read already."""
    if provisions is None:
        provisions = {provision.key: provision for provision in cell.jurisdiction.provisions.filter(key__in=ids)}
    if (missing := next((id for id in ids if id not in provisions), None)) is not None:
        raise InvalidInput(
            gettext("{jurisdiction} has no provision {missing!r}.").format(
                jurisdiction=cell.jurisdiction, missing=missing
            )
        )
    if quotes and len(quotes) != len(ids):
        raise InvalidInput(gettext("Give one quotation, which may be empty, for each provision."))
    if any(choosers and len(choosers) != len(ids) for choosers in (cited_by, quoted_by)):
        raise InvalidInput(gettext("Say who chose it for each provision, or for none."))
    return [
        Cited(provisions[id], quote or "", citer or "", quoter or "")
        for id, quote, citer, quoter in zip_longest(ids, quotes, cited_by, quoted_by)
    ]


def checked_supports(cell: Cell, evidence: Sequence[Cited]) -> list[Support]:
    """Not yet saved. A chooser that is not named is unknown."""
    if len(evidence) > MAX_CITED:
        raise InvalidInput(gettext("Cite at most {max_cited} provisions.").format(max_cited=MAX_CITED))
    supports = {}
    for provision, quote, cited_by, quoted_by, pinpoint in evidence:
        if provision.jurisdiction_id != cell.jurisdiction_id or provision.repealed:
            raise InvalidInput(
                gettext("{title} is not a provision in force in {jurisdiction}.").format(
                    title=provision.title, jurisdiction=cell.jurisdiction
                )
            )
        quote, pinpoint = _as_it_stands(quote, provision), pinpoint.strip()
        _check_pinpoint(pinpoint, quote, provision)
        if provision.past and quote and not pinpoint:
            # Later it would be looked for in the latest words, which may be numbered otherwise.
            pinpoint = pinpoint_of_quotation(provision.text, quote)
        supports[provision.pk, pinpoint, quote] = Support(
            provision_id=provision.pk,
            edition_id=provision.edition_id,
            quote=quote,
            pinpoint=pinpoint,
            cited_by=_chooser(cited_by),
            quoted_by=_chooser(quoted_by),
        )
    return list(supports.values())


def as_in_period(evidence: Sequence[Cited], until: date | None) -> list[Cited]:
    """Read afresh, with the words of the period's last day. A period without an end has the latest law."""
    provisions = Provision.objects.in_bulk([cited.provision.pk for cited in evidence])
    if until:
        loaded = LawOnDay(until).reword(provisions.values())
        if missing := next((provision for provision in provisions.values() if provision not in loaded), None):
            refusal = gettext("No text of {title} is loaded for {day}. Give the law of that time as an outside source.")
            raise InvalidInput(refusal.format(title=missing.title, day=until))
    return [cited._replace(provision=provisions[cited.provision.pk]) for cited in evidence]


def checked_sources(sources: Sequence[Outside]) -> list[dict[str, str]]:
    """As they are stored."""
    if len(sources) > MAX_CITED:
        raise InvalidInput(gettext("Give at most {most} outside sources.").format(most=MAX_CITED))
    stripped = dict.fromkeys(Outside(*(part.strip() for part in source)) for source in sources)
    for citation, url, quote in stripped:
        if not citation or len(citation) > MAX_CITATION_LENGTH:
            refusal = gettext("An outside source needs a citation of at most {most} characters.")
            raise InvalidInput(refusal.format(most=MAX_CITATION_LENGTH))
        if url and not is_web_link(url):
            refusal = gettext("The link of {citation} must be an address that begins with http:// or https://.")
            raise InvalidInput(refusal.format(citation=citation))
        _check_length(quote)
    return [source._asdict() for source in stripped]


def is_web_link(url: str) -> bool:
    try:
        URLValidator(["http", "https"])(url)
    except ValidationError:
        return False
    return len(url) <= MAX_URL_LENGTH


def checked_searches(searched: Sequence[str] | None) -> list[str] | None:
    if searched is None:
        return None
    if len(searched) > MAX_SEARCHES or any(len(search) > MAX_SEARCH_LENGTH for search in searched):
        refusal = gettext("List at most {most} searches, of at most {length:,} characters each.")
        raise InvalidInput(refusal.format(most=MAX_SEARCHES, length=MAX_SEARCH_LENGTH))
    return list(dict.fromkeys(search.strip() for search in searched if search.strip()))


def check_grounds(evidence: Sequence[Cited], sources: Sequence[Outside], searched: Sequence[str] | None) -> None:
    """What a person's answer must rest on. `searched` is None unless they say that the code has no such law."""
    if not (evidence or sources) and searched is None:
        raise InvalidInput(
            gettext("Cite at least one provision or outside source, or say that the code has no such law.")
        )


def spans_of_pinpoint(text: str, pinpoint: str) -> list[Span]:
    """Of one subsection, or of a list or a range of them. It is empty unless the text has them all."""
    if not pinpoint or len(pinpoint) > MAX_PINPOINT_LENGTH:
        return []
    if span := span_of_pinpoint(text, pinpoint):
        return [span]
    cited = Outline(text).cited(pinpoint) if _PINPOINTS.fullmatch(pinpoint) else []
    spans = [subsection.span for subsection in cited if subsection.span]
    return spans if len(spans) == len(cited) else []


def inherited(chooser: str, is_same_reviewer: bool) -> str:
    """Whose choice it is when a reviewer keeps what an earlier decision chose."""
    return Chooser.COLLEAGUE if chooser == Chooser.REVIEWER and not is_same_reviewer else chooser


def with_choosers(cell: Cell, user_pk: int, evidence: Sequence[Cited]) -> list[Cited]:
    """For a caller of the API who does not say. Words that they merely send back stay the choice of whoever made it."""
    offered: dict[tuple[int, str], str] = {}
    for cited in evidence:
        for found in [*cell.found, *cell.proposals]:
            if found["provision"] == cited.provision.pk:
                offered[cited.provision.pk, cited.provision.text[slice(*found["span"])].strip()] = Chooser.PROGRAM
    for support in Support.objects.filter(decision__cell=cell).select_related("decision"):
        chooser = inherited(support.quoted_by, support.decision.made_by_id == user_pk)
        offered[support.provision_id, support.quote] = chooser
    return [
        cited._replace(
            cited_by=cited.cited_by or Chooser.REVIEWER,
            quoted_by=cited.quoted_by
            or offered.get((cited.provision.pk, _as_it_stands(cited.quote, cited.provision)), Chooser.REVIEWER),
        )
        for cited in evidence
    ]


def _check_pinpoint(pinpoint: str, quote: str, provision: Provision) -> None:
    if not pinpoint or (quote and pinpoint == pinpoint_of_quotation(provision.text, quote)):
        return
    if not (spans := spans_of_pinpoint(provision.text, pinpoint)):
        refusal = gettext("{title} has no subsection {pinpoint}.")
        raise InvalidInput(refusal.format(title=provision.title, pinpoint=pinpoint[:MAX_PINPOINT_LENGTH]))
    if quote not in provision.text[min(spans)[0] : max(end for _, end in spans)]:
        refusal = gettext("The quotation does not stand in subsection {pinpoint} of {title}.")
        raise InvalidInput(refusal.format(title=provision.title, pinpoint=pinpoint))


def _check_length(quote: str) -> None:
    if len(quote) > MAX_QUOTE_LENGTH:
        raise InvalidInput(
            gettext("A quotation has at most {max_quote_length:,} characters.").format(
                max_quote_length=MAX_QUOTE_LENGTH
            )
        )


def _as_it_stands(quote: str, provision: Provision) -> str:
    _check_length(quote)
    # Most are exact, and `locate` compiles a pattern for each, which a large file would feel.
    if quote.strip() in provision.text:
        return quote.strip()
    if (span := locate(quote, provision.text)) is None:
        raise InvalidInput(gettext("The quotation does not stand in {title}.").format(title=provision.title))
    return provision.text[slice(*span)]


def _chooser(name: str) -> Chooser:
    try:
        return Chooser(name or Chooser.UNKNOWN)
    except ValueError as error:
        refusal = gettext("Evidence is chosen by one of {choosers}, not by {name!r}.")
        raise InvalidInput(refusal.format(choosers=", ".join(Chooser.values), name=name)) from error
