"""From written citations to the provisions that they mean. Another law is never taken for the one named."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.db.models import Exists, OuterRef

from lexweave.formats.law_names import codes_named, is_chinese, name_key, proper_citation, split_state
from lexweave.formats.typed_citations import read_citations
from lexweave.formats.written_citation import WrittenCitation
from lexweave.statutes.as_of import LawOnDay
from lexweave.statutes.laws import Law, Laws, citation_of
from lexweave.statutes.models import Jurisdiction, Provision
from lexweave.statutes.models.law import ProvisionQuerySet
from lexweave.statutes.referring import is_citable

MOST_NUMBERED = 2000


class Resolved(NamedTuple):
    written: WrittenCitation
    # Several if the citation is ambiguous.
    provisions: Sequence[Provision] = ()
    # The law named, if it is not loaded.
    missing: str = ""
    # With that number, in laws that may be the missing one under another name.
    possible: Sequence[Provision] = ()

    @property
    def provision(self) -> Provision | None:
        return self.provisions[0] if len(self.provisions) == 1 else None

    @property
    def jurisdiction(self) -> str | None:
        keys = {provision.jurisdiction.key for provision in self.provisions}
        keys = keys or {code.jurisdiction for code in codes_named(self.written.law)}
        return keys.pop() if len(keys) == 1 else None

    @property
    def citation(self) -> str:
        written = self.written
        if self.provision:
            return citation_of(self.provision, written.pinpoint)
        codes = codes_named(written.law)
        code = codes[0] if len(codes) == 1 else None
        return proper_citation(written.law, written.number, written.pinpoint, written.title, written.level, code)


def citations_in_text(
    text: str, jurisdictions: Sequence[Jurisdiction] = (), past: LawOnDay | None = None
) -> list[Resolved]:
    """In the order of the text. A range gives each loaded section in it. With `past`, numbers are those of its day."""
    laws = Laws(jurisdictions)
    written = read_citations(text, lambda name: bool(laws.named(name)))
    return [resolved for cited in written for resolved in _resolve(cited, laws, past)]


def _resolve(written: WrittenCitation, laws: Laws, past: LawOnDay | None) -> Iterator[Resolved]:
    whole = _resolve_one(written, laws, past)
    if not (numbers := written.ends()) or (whole.provisions and not written.last):
        yield whole
        return
    first = _resolve_one(written._replace(number=numbers[0]), laws, past)
    last = _resolve_one(written._replace(number=numbers[1], pinpoint=""), laws, past)
    start, end = first.provision, last.provision
    if start and end and (between := _between(start, end)) is not None:
        yield first
        for provision in filter(is_citable, between):
            yield Resolved(written._replace(number=provision.number, pinpoint=""), [provision])
        yield last
    elif written.last or (written.title and numbers[0].isdigit() and numbers[1].isdigit()):
        yield from (first, last)
    else:
        yield whole


def _between(start: Provision, end: Provision) -> list[Provision] | None:
    """None unless they are the ends of a range."""
    if start.code_id != end.code_id:
        return None
    if start.past:
        tree = start.past.tree(start.jurisdiction_id)
        first, last = tree.indexes.get(start.pk, 0), tree.indexes.get(end.pk, 0)
        between = start.past.fetch(tree.order[first + 1 : last][:MOST_NUMBERED], _listed())
    else:
        first, last = start.position, end.position
        after = _listed().filter(jurisdiction=start.jurisdiction_id, position__gt=first, position__lt=last)
        between = list(after[:MOST_NUMBERED])
    alike = [node for node in between if (node.code_id, node.level) == (start.code_id, start.level)]
    return [provision for provision in alike if not provision.repealed] if first < last else None


def _resolve_one(written: WrittenCitation, laws: Laws, past: LawOnDay | None) -> Resolved:
    if named := laws.named(written.law) if written.law else []:
        return Resolved(written, _within(_numbered(written, laws.jurisdictions, past, named), named))
    numbered = _numbered(written, laws.jurisdictions, past)
    if not written.law:
        return Resolved(written, numbered)
    codes = codes_named(written.law)
    missing = codes[0].name if len(codes) == 1 else written.law
    states = {code.jurisdiction for code in codes} or {split_state(written.law)[0]} - {""}
    nameless = [law for law in laws.all if law.is_nameless and law.state in ("", *states)]
    possible = _within(numbered, nameless)
    # Initials and a number of their code's kind identify a law that was loaded under no name.
    is_distinctive = written.title or not written.number.isalnum()
    if possible and codes and is_distinctive and written.law.isupper() and len(name_key(written.law)) <= 5:
        return Resolved(written, possible)
    return Resolved(written, (), missing, possible if states or is_chinese(written.law) else numbered)


def _within(provisions: Sequence[Provision], laws: Sequence[Law]) -> list[Provision]:
    return [provision for provision in provisions if any(law.holds(provision) for law in laws)]


def _listed() -> ProvisionQuerySet:
    return Provision.objects.outline().select_related("jurisdiction", "code", "edition").in_order()


def _numbered(
    written: WrittenCitation, jurisdictions: Sequence[Jurisdiction], past: LawOnDay | None, laws: Sequence[Law] = ()
) -> list[Provision]:
    """Those in force that have this number."""
    among = _listed().filter(jurisdiction__in=jurisdictions) if jurisdictions else _listed().published()
    if laws:
        among = among.filter(code__in={law.code.pk for law in laws})
    titles = {written.title, written.title.lower(), written.title.zfill(2)}
    levels = {code.title_level for code in codes_named(written.law)} or {"title"}
    if past:
        found = past.numbered(spellings(written.number), among, MOST_NUMBERED)
        return [
            provision
            for provision in found
            if is_citable(provision) and not provision.repealed
            if not written.title or any(top.level in levels and top.number in titles for top in provision.ancestors())
        ]
    numbered = among.in_force().filter(number__in=spellings(written.number))
    if written.title:
        above = Provision.objects.filter(
            number__in=titles,
            jurisdiction=OuterRef("jurisdiction"),
            level__in=levels,
            position__lt=OuterRef("position"),
            last__gte=OuterRef("position"),
        )
        numbered = numbered.filter(Exists(above))
    return list(filter(is_citable, numbered[:MOST_NUMBERED]))


def spellings(number: str) -> set[str]:
    """Publishers differ in letter case, dashes and leading zeros, and some put the level into the number."""
    numbers = {number, number.upper(), number.lower(), re.sub(r"^(\d\.)(?=\d+\.)", r"0\1", number)}
    numbers |= {spelt.replace("-", "–") for spelt in numbers} | {spelt.replace(".", "_") for spelt in numbers}
    return numbers | {f"{level} {number}" for level in ("ART", "Art.", "Article", "Section")}
