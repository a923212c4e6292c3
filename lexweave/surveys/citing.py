"""The provisions that a decision cites, and who chose each and its quotation."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from django.utils.translation import gettext

from lexweave.errors import InvalidInput
from lexweave.ml.text.quotations import locate
from lexweave.statutes.models import Provision
from lexweave.surveys.models import Cell, Chooser, Support

MAX_CITED, MAX_QUOTE_LENGTH = 20, 5000


class Cited(NamedTuple):
    provision: Provision
    quote: str = ""
    # Each is a `Chooser`, or empty where the caller does not say.
    cited_by: str = ""
    quoted_by: str = ""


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
    for provision, quote, cited_by, quoted_by in evidence:
        if provision.jurisdiction_id != cell.jurisdiction_id or provision.repealed:
            raise InvalidInput(
                gettext("{title} is not a provision in force in {jurisdiction}.").format(
                    title=provision.title, jurisdiction=cell.jurisdiction
                )
            )
        supports[provision.pk] = Support(
            provision_id=provision.pk,
            edition_id=provision.edition_id,
            quote=_as_it_stands(quote, provision),
            cited_by=_chooser(cited_by),
            quoted_by=_chooser(quoted_by),
        )
    return list(supports.values())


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


def _as_it_stands(quote: str, provision: Provision) -> str:
    if len(quote) > MAX_QUOTE_LENGTH:
        raise InvalidInput(
            gettext("A quotation has at most {max_quote_length:,} characters.").format(
                max_quote_length=MAX_QUOTE_LENGTH
            )
        )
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
