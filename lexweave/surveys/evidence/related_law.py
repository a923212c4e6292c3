"""From a cell's evidence to the rest of its rule: what it refers to, what refers to it, and its definitions."""

from collections.abc import Sequence

from lexweave.formats.references import references
from lexweave.ml.evidence.base import Found, Section
from lexweave.ml.evidence.highlights import deciding_span
from lexweave.ml.evidence.retrieval import Search
from lexweave.statutes.models import Provision
from lexweave.statutes.referring import cited_by, resolve

FOLLOWED, ADDED = 3, 3
# Of the provisions that refer to the best section, such as its exceptions and its penalty.
REFERRING = 2


def behind(ranked: Sequence[Found], search: Search) -> list[tuple[Found, str]]:
    """Each with how it was reached. What is referred to may lie outside the survey's scope."""
    sources = Provision.objects.defer("text").in_bulk([evidence.section.pk for evidence in ranked[:FOLLOWED]])
    added: dict[int, tuple[Found, str]] = {}
    for found in ranked[:FOLLOWED]:
        source = sources[found.section.pk]
        asked = [(source, reference.target) for reference in references(found.quote)]
        cited = resolve(asked)
        for provision in (cited[one] for one in asked if one in cited):
            if provision.jurisdiction_id == source.jurisdiction_id and provision.text.strip():
                span = deciding_span(provision.text, (0, len(provision.text)), search.relevance)
                section = Section(provision.pk, provision.jurisdiction_id, provision.heading, provision.text)
                added.setdefault(provision.pk, (Found(section, span, span), f"{source.designation} refers to it"))
        for definition in search.corpus.definitions.behind(found, search.asked.text)[:1]:
            added.setdefault(definition.section.pk, (definition, f"It defines a term of {source.designation}"))
    listed = {evidence.section.pk for evidence in ranked}
    kept = [entry for pk, entry in added.items() if pk not in listed][:ADDED]
    if ranked:
        listed |= {found.section.pk for found, _ in kept}
        kept += _referring(sources[ranked[0].section.pk], search, listed)
    return kept


def _referring(source: Provision, search: Search, listed: set[int]) -> list[tuple[Found, str]]:
    """Only those that the search also ranks high, since a general rule is referred to from everywhere."""
    referring = {provision.pk for provision in cited_by(source)} - listed
    found = search.runners_up(source.jurisdiction_id, referring)[:REFERRING] if referring else []
    return [(section, f"It refers to {source.designation}") for section in found]
