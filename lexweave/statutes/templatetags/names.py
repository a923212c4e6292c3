"""Names of jurisdictions where a page has only their keys, and the proper citations of provisions."""

import json
from collections.abc import Iterable, Mapping, Sequence
from copy import copy

from django import template

from lexweave.statutes.models import EarlierWording, Provision
from lexweave.statutes.naming import names_by_key
from lexweave.statutes.proper_citations import ProperCitation, citations_of

register = template.Library()


@register.simple_tag
def jurisdiction_names() -> dict[str, str]:
    return names_by_key()


@register.filter
def named(key: str, names: Mapping[str, str]) -> str:
    """`names` are from `jurisdiction_names`."""
    return names.get(key, key)


@register.filter
def citation(provision: Provision, citations: Mapping[int, ProperCitation]) -> str:
    """`citations` are from `citations_of`, which reads those of a whole list together."""
    return str(citations[provision.pk])


@register.filter
def cited_title(provision: Provision, citations: Mapping[int, ProperCitation]) -> str:
    """Without a number, the citation has the heading already."""
    return f"{citations[provision.pk]} {provision.heading if provision.number else ''}".strip()


@register.simple_tag
def pane_citations(
    provision: Provision,
    ancestors: Sequence[Provision],
    listed: Iterable[Provision] | None,
    earlier: EarlierWording | None,
) -> dict[str, str]:
    """That of the provision, and as JSON the two parts of each in the pane."""
    if earlier:
        provision = copy(provision)
        provision.level = earlier.level
        provision.number = earlier.number
        provision.heading = earlier.heading
    citations = citations_of([provision, *(listed or [])], ancestors)
    return {"main": str(citations[provision.pk]), "json": json.dumps(citations, ensure_ascii=False)}
