"""From written citations to the provisions that they mean. Another law is never taken for the one named."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lexweave.formats.codes.documents import SCHEDULES
from lexweave.formats.law_names import codes_named, is_chinese, name_key, proper_citation, split_state
from lexweave.formats.typed_citations import read_citations
from lexweave.formats.written_citation import WrittenCitation
from lexweave.statutes.as_of import LawOnDay
from lexweave.statutes.laws import Law, Laws, citation_of
from lexweave.statutes.models import Edition, Jurisdiction, Provision
from lexweave.statutes.numbered import Codes, Numbered, listed, load_ancestors, title_cited
from lexweave.statutes.referring import is_citable

MOST_NUMBERED = 2000
_PROTOCOL = re.compile(r"Protocol (?:No\.? ?)?(?P<number>\d+)(?: to the (?P<treaty>.+))?")


class Resolved(NamedTuple):
    written: WrittenCitation
    # Several if the citation is ambiguous.
    provisions: Sequence[Provision] = ()
    # The law named, if it is not loaded.
    missing: str = ""
    # With that number, in laws that may be the missing one under another name.
    possible: Sequence[Provision] = ()
    # Only where none in force has the number: those that had it until their repeal, and else those of other days.
    repealed: Sequence[Provision] = ()
    of_other_days: Sequence[Provision] = ()
    # The loaded laws that it names.
    laws: Sequence[Law] = ()

    @property
    def provision(self) -> Provision | None:
        return self.provisions[0] if len(self.provisions) == 1 else None

    @property
    def meant(self) -> Provision | None:
        """In force or repealed."""
        return self.repealed[0] if len(self.repealed) == 1 else self.provision

    @property
    def jurisdiction(self) -> str | None:
        keys = {provision.jurisdiction.key for provision in self.provisions or self.repealed}
        keys = keys or {law.code.jurisdiction.key for law in self.laws}
        keys = keys or {code.jurisdiction for code in codes_named(self.written.law)}
        return keys.pop() if len(keys) == 1 else None

    @property
    def citation(self) -> str:
        written = self.written
        if self.meant:
            return citation_of(self.meant, written.pinpoint)
        codes = codes_named(written.law)
        code = codes[0] if len(codes) == 1 else None
        return proper_citation(written.law, written.number, written.pinpoint, written.title, written.level, code)


def citations_in_text(
    text: str, jurisdictions: Sequence[Jurisdiction] = (), past: LawOnDay | None = None
) -> list[Resolved]:
    """In the order of the text. A range gives each loaded section in it. With `past`, numbers are those of its day."""
    laws = Laws(jurisdictions)
    return resolve(read_citations(text, lambda name: bool(laws.named(name))), laws, past)


def resolve(
    written: Sequence[WrittenCitation], laws: Laws, past: LawOnDay | None, home: Jurisdiction | None = None
) -> list[Resolved]:
    """`home` has the law of a citation that names none, and is preferred where a name fits several laws."""
    resolver = _Resolver(written, laws, past, home)
    of_versions = _of_versions([cited for cited in written if cited.year and laws.named(cited.law)], laws, past)
    resolved = [found for cited in written for found in of_versions.get(cited) or resolver.members(cited)]
    load_ancestors({id(node): node for cited in resolved for node in cited.provisions}.values(), past)
    return resolved


def _of_versions(
    written: Sequence[WrittenCitation], laws: Laws, past: LawOnDay | None
) -> dict[WrittenCitation, list[Resolved]]:
    """A citation of a version means what had that number in it. Other numbers are only offered if it is not loaded."""
    by_version = defaultdict(list)
    for cited in written:
        by_version[cited.law, cited.year].append(cited)
    resolved = {}
    for (name, year), citations in by_version.items():
        editions = Edition.objects.filter(code__in=[law.code for law in laws.named(name)]).in_order()
        days = [
            edition.starts for edition in editions if edition.is_dated and year in (edition.year, edition.starts.year)
        ]
        resolver = _Resolver(citations, laws, LawOnDay(days[-1]) if days else past, None)
        for cited in citations:
            members = list(resolver.members(cited))
            if days:
                resolved[cited] = [_on_day(member, past) for member in members]
            else:
                resolved[cited] = [
                    Resolved(member.written, (), f"{name}（{year}年）", member.provisions) for member in members
                ]
    return resolved


def _on_day(resolved: Resolved, past: LawOnDay | None) -> Resolved:
    """The same provisions as they stand on the day that is being read."""
    provisions = list(listed().filter(pk__in=[provision.pk for provision in resolved.provisions]))
    known = past.reword(provisions) if past else provisions
    return resolved._replace(
        provisions=[provision for provision in known if not provision.repealed],
        repealed=[provision for provision in known if provision.repealed],
        of_other_days=[provision for provision in provisions if provision not in known],
    )


class _Resolver:
    def __init__(
        self, written: Sequence[WrittenCitation], laws: Laws, past: LawOnDay | None, home: Jurisdiction | None
    ) -> None:
        self.laws, self.home = laws, home
        self._codes: dict[str, Codes] = {}
        self._ranges: dict[tuple[int, int], list[Provision] | None] = {}
        wanted = defaultdict(set)
        for cited in written:
            wanted[self._codes_for(cited)].update([cited.number, *(cited.ends() or ())])
            if in_treaty := _in_treaty(cited):
                wanted[self._codes_for(in_treaty)].add(in_treaty.number)
        self.numbered = Numbered(wanted, past)

    def members(self, written: WrittenCitation) -> Iterator[Resolved]:
        whole = self._one(written)
        is_found = whole.provisions or whole.repealed
        if not (numbers := written.ends()) or (is_found and not written.last):
            yield whole
            return
        first = self._one(written._replace(number=numbers[0]))
        last = self._one(written._replace(number=numbers[1], pinpoint=""))
        start, end = first.provision, last.provision
        if start and end and (start.pk, end.pk) not in self._ranges:
            self._ranges[start.pk, end.pk] = _between(start, end)
        if start and end and (between := self._ranges[start.pk, end.pk]) is not None:
            yield first
            for provision in filter(is_citable, between):
                yield Resolved(written._replace(number=provision.number, pinpoint=""), [provision], laws=first.laws)
            yield last
        elif written.last or (written.title and numbers[0].isdigit() and numbers[1].isdigit()):
            yield from (first, last)
        else:
            yield whole

    def _named(self, name: str) -> list[Law]:
        named = self.laws.named(name) if name else []
        return [law for law in named if law.code.jurisdiction == self.home] or named

    def _codes_for(self, written: WrittenCitation) -> Codes:
        # "Section 1983 of title 42" is not bare.
        if not written.law and not written.title and self.home:
            return frozenset(law.code.pk for law in self.laws.all if law.code.jurisdiction == self.home)
        if written.law not in self._codes:
            self._codes[written.law] = frozenset(law.code.pk for law in self._named(written.law) or self.laws.all)
        return self._codes[written.law]

    def _one(self, written: WrittenCitation) -> Resolved:
        numbered = self.numbered.ever(written.number, self._codes_for(written), is_part=written.level == "part")
        numbered = _unless_scheduled(_in_title(numbered, written), written)
        if named := self._named(written.law):
            return self._by_standing(written, _within(numbered, named))._replace(laws=named)
        if not written.law:
            # "Rule 6" is no statute's section 6.
            if written.level in ("rule", "regulation"):
                numbered = [node for node in numbered if node.level == written.level]
            return self._by_standing(written, numbered)
        if (in_treaty := _in_treaty(written)) and (found := self._one(in_treaty)).provisions:
            return found._replace(written=written)
        codes = codes_named(written.law)
        missing = codes[0].name if len(codes) == 1 else written.law
        states = {code.jurisdiction for code in codes} or {split_state(written.law)[0]} - {""}
        nameless = [law for law in self.laws.all if law.is_nameless and law.state in ("", *states)]
        possible = _within(numbered, [law for law in nameless if not (codes and law.is_outside_america)])
        # Initials and a number of their code's kind identify a law that was loaded under no name.
        is_distinctive = written.title or not written.number.isalnum()
        if possible and codes and is_distinctive and written.law.isupper() and len(name_key(written.law)) <= 5:
            return self._by_standing(written, possible)
        offered = self._by_standing(written, possible if states or is_chinese(written.law) else numbered)
        return Resolved(written, (), missing, offered.provisions)

    def _by_standing(self, written: WrittenCitation, provisions: Sequence[Provision]) -> Resolved:
        """A number that has passed from a repealed provision to another means the other."""
        having = [provision for provision in provisions if self.numbered.has_it(provision, written.number)]
        if in_force := [provision for provision in having if not provision.repealed]:
            return Resolved(written, in_force)
        return Resolved(written, repealed=having, of_other_days=() if having else provisions)


def _in_treaty(written: WrittenCitation) -> WrittenCitation | None:
    """A treaty may be loaded with its protocols, whose articles are then numbered as P1-2."""
    if not (protocol := _PROTOCOL.fullmatch(written.law)):
        return None
    treaty = "" if protocol["treaty"] in (None, "Convention") else protocol["treaty"]
    return written._replace(law=treaty, number=f"P{protocol['number']}-{written.number}")


def _between(start: Provision, end: Provision) -> list[Provision] | None:
    """None unless they are the ends of a range."""
    if start.code_id != end.code_id:
        return None
    if start.past:
        tree = start.past.tree(start.jurisdiction_id)
        first, last = tree.indexes.get(start.pk, 0), tree.indexes.get(end.pk, 0)
        between = start.past.fetch(tree.order[first + 1 : last][:MOST_NUMBERED], listed())
    else:
        first, last = start.position, end.position
        after = listed().filter(jurisdiction=start.jurisdiction_id, position__gt=first, position__lt=last)
        between = list(after[:MOST_NUMBERED])
    alike = [node for node in between if (node.code_id, node.level) == (start.code_id, start.level)]
    return [provision for provision in alike if not provision.repealed] if first < last else None


def _within(provisions: Sequence[Provision], laws: Sequence[Law]) -> list[Provision]:
    return [provision for provision in provisions if any(law.holds(provision) for law in laws)]


def _unless_scheduled(provisions: list[Provision], written: WrittenCitation) -> list[Provision]:
    """A schedule counts anew. Its paragraph 6 is never "section 6", but a treaty's article in it is "article 6"."""
    scheduled = {node for node in provisions if any(above.level in SCHEDULES for above in (*node.ancestors(), node))}
    alike = [node for node in provisions if node.level == written.level]
    codes_with_own = {node.code_id for node in alike if node not in scheduled}
    in_schedules = {node for node in alike if node.code_id not in codes_with_own}
    taken = {node.code_id for node in in_schedules}
    return [
        node for node in provisions if node in in_schedules or (node not in scheduled and node.code_id not in taken)
    ]


def _in_title(provisions: list[Provision], written: WrittenCitation) -> list[Provision]:
    if not written.title:
        return provisions
    levels, titles = title_cited(written)
    return [
        provision
        for provision in provisions
        if any(above.level in levels and above.number in titles for above in provision.ancestors())
    ]
