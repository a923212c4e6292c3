"""How provisions are cited, one at a time or in bulk."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import copy
from functools import lru_cache
from typing import Any, NamedTuple

from lexweave.statutes.labels import resolve_labels
from lexweave.statutes.laws import Law, citation_in, law_of
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Code, Provision

# It holds the pinpoint's position while a citation is put together. No stored text has it.
_PINPOINT = "\0"


class ProperCitation(NamedTuple):
    """A pinpoint goes between the two parts, as in "§ 823(1) BGB"."""

    before: str
    after: str

    def __str__(self) -> str:
        return self.before + self.after

    def pinpointed(self, pinpoint: str) -> str:
        if not self.after and pinpoint.startswith("§"):
            return f"{self.before} {pinpoint}"
        return self.before + pinpoint + self.after


def citations_of(provisions: Collection[Provision], ancestors: Iterable[Provision] = ()) -> dict[int, ProperCitation]:
    """By primary key, for provisions of one day. It takes a query for each level of the tree that is not at hand."""
    nodes = {node.pk: node for node in (*ancestors, *provisions)}
    past = next((provision.past for provision in provisions), None)
    outlines = Provision.objects.defer("text")
    while missing := [pk for pk in {node.parent_id for node in nodes.values()} if pk and pk not in nodes]:
        if not (parents := past.fetch(missing, outlines) if past else list(outlines.in_bulk(missing).values())):
            break
        nodes |= {parent.pk: parent for parent in parents}
    codes = _codes_of(provisions)
    law_below = lru_cache(maxsize=None)(law_of)
    citations = {}
    for provision in provisions:
        above = _ancestors(provision, nodes)
        law: Law = law_below(codes[provision.code_id], above[0] if above else provision)
        before, _, after = citation_in(law, provision, above, _PINPOINT).partition(_PINPOINT)
        citations[provision.pk] = ProperCitation(before, after)
    return citations


def _codes_of(provisions: Collection[Provision]) -> dict[int, Code]:
    """Those that are loaded already cost no query."""
    codes = {}
    for provision in provisions:
        if Provision.code.is_cached(provision) and Provision.jurisdiction.is_cached(provision):
            provision.code.jurisdiction = provision.jurisdiction
            codes[provision.code_id] = provision.code
    missing = {provision.code_id for provision in provisions} - codes.keys()
    return codes | Code.objects.select_related("jurisdiction").in_bulk(missing)


def _ancestors(provision: Provision, nodes: dict[int, Provision]) -> list[Provision]:
    above: list[Provision] = []
    while (parent := nodes.get(provision.parent_id or 0)) and parent not in above:
        above.insert(0, parent)
        provision = parent
    return above


def citations_by_id(ids: Iterable[tuple[str, str]]) -> dict[tuple[str, str], ProperCitation]:
    """For provisions as files name them, by jurisdiction and id."""
    wanted = defaultdict(set)
    for jurisdiction, key in ids:
        wanted[jurisdiction].add(key)
    provisions = {
        (jurisdiction, provision.key): provision
        for jurisdiction, keys in wanted.items()
        for chunk in chunks(keys)
        for provision in Provision.objects.filter(jurisdiction__key=jurisdiction, key__in=chunk).defer("text")
    }
    citations = citations_of(provisions.values())
    return {names: citations[provision.pk] for names, provision in provisions.items()}


def with_citations(rows: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Gives a `citation` to each row that has a `jurisdiction` and an `id`, and to each of its `passages`."""
    listed = list(rows)
    citations = citations_by_id((row["jurisdiction"], row["id"]) for row in listed)
    for row in listed:
        citation = citations[row["jurisdiction"], row["id"]]
        cited = row | {"citation": str(citation)}
        if passages := row.get("passages"):
            cited["passages"] = [
                passage | {"citation": citation.pinpointed(passage.get("pinpoint", ""))} for passage in passages
            ]
        yield cited


def citations_of_labels(labels: Sequence[str]) -> dict[str, str]:
    """A label whose law is not loaded stands for itself."""
    numbered: dict[str, dict[str, Provision]] = defaultdict(dict)
    for label, cited in resolve_labels(set(labels)).items():
        # A case cites the number that the provision had then. Two labels may be two numbers of one provision.
        provision = copy(cited.provision)
        provision.number = cited.wording.number
        numbered["" if provision.number == cited.provision.number else label][label] = provision
    written = {label: label for label in labels}
    for provisions in numbered.values():
        citations = citations_of(provisions.values())
        written |= {label: str(citations[provision.pk]) for label, provision in provisions.items()}
    return written
