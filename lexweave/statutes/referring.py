"""From the references in a text to provisions, and from a provision to those that cite it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from django.db.models import Q

from lexweave.formats.codes.documents import UNITS
from lexweave.formats.references import Reference, Target, references
from lexweave.ml.text.pinpoints import pinpoint_at
from lexweave.ml.text.subsections import Line, lines_of
from lexweave.statutes.laws_meant import LawsMeant
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Citation, Provision

PREVIEW_CHARACTERS = 320
MOST_CITING = 1000
MOST_NUMBERED = 20_000

# A reference, and the provision that makes it.
Asked = tuple[Provision, Target]


class Piece(NamedTuple):
    text: str
    cited: Provision | None = None
    # Those of the subsection of `cited` that the reference names, if any.
    keys: tuple[str, ...] = ()


class LinkedParagraph(NamedTuple):
    line: Line
    pieces: list[Piece]


def is_citable(provision: Provision) -> bool:
    """For a provision that has its `opening`. Chapter 3 is not what "section 3" means."""
    is_unit, has_text = provision.level in UNITS, bool(provision.opening)
    return is_unit and has_text if provision.has_children else is_unit or has_text


class Division(NamedTuple):
    position: int
    last: int
    level: str
    number: str
    pk: int


class Divisions:
    """The top two levels of some jurisdictions, where titles lie."""

    def __init__(self, jurisdictions: Collection[int]) -> None:
        # By jurisdiction and depth, in document order.
        self._tops: dict[tuple[int, int], list[Division]] = defaultdict(list)
        tops = Provision.objects.filter(jurisdiction__in=jurisdictions)
        columns = ("jurisdiction", "depth", *Division._fields)
        both = tops.filter(depth=0).values_list(*columns), tops.filter(depth=1, level="title").values_list(*columns)
        for jurisdiction, depth, *reference in sorted(both[0].union(both[1], all=True)):
            if (top := Division(*reference)).last > top.position:
                self._tops[jurisdiction, depth].append(top)

    def _above(self, provision: Provision, depth: int) -> Division | None:
        tops = self._tops[provision.jurisdiction_id, depth]
        following = bisect_right(tops, provision.position, key=lambda top: top.position)
        return tops[following - 1] if following and provision.position <= tops[following - 1].last else None

    def top_of(self, provision: Provision) -> Division | None:
        return self._above(provision, 0)

    def is_in_title(self, provision: Provision, number: str) -> bool:
        above = (self._above(provision, depth) for depth in (0, 1))
        return any(top and top.level == "title" and top.number == number for top in above)


def resolve(asked: Iterable[Asked], meant: LawsMeant | None = None) -> dict[Asked, Provision]:
    """Those that mean a loaded provision other than their own. It takes three queries, however many there are."""
    if not (asked := set(asked)):
        return {}
    meant = meant or LawsMeant()
    at_home = {(source, target) for source, target in asked if meant.is_own_code(source.code_id, target)}
    laws = {(source, target): meant.of(source, target.law) for source, target in asked - at_home}
    codes = {reference: reference[0].code_id for reference in at_home}
    codes |= {reference: named[0].code.pk for reference, named in laws.items() if named}
    numbered = defaultdict(list)
    within = Provision.objects.filter(code__in=set(codes.values())).select_related("edition").opened(PREVIEW_CHARACTERS)
    # A text of another day means the provisions that had those numbers then.
    past = next(iter(asked))[0].past
    for chunk in chunks({target.number for _, target in asked}):
        for found in past.numbered(chunk, within, MOST_NUMBERED) if past else within.filter(number__in=chunk):
            if is_citable(found) and not found.repealed:
                numbered[found.code_id, found.number].append(found)
    candidates = {reference: numbered[code, reference[1].number] for reference, code in codes.items()}
    for reference, named in laws.items():
        if named:
            candidates[reference] = [found for found in candidates[reference] if any(law.holds(found) for law in named)]
    divisions = Divisions({found.jurisdiction_id for provisions in candidates.values() for found in provisions})
    chosen = {
        (source, target): _choose(
            source, target._replace(law="") if (source, target) in at_home else target, found, divisions
        )
        for (source, target), found in candidates.items()
    }
    return {reference: found for reference, found in chosen.items() if found and found != reference[0]}


def _choose(source: Provision, target: Target, found: list[Provision], divisions: Divisions) -> Provision | None:
    """Where numbers repeat, the nearest. A plain one stays in its title, since each title counts from 1."""
    top = divisions.top_of(source)
    if target.is_article:
        found = [candidate for candidate in found if candidate.level == "article"]
    else:
        # The paragraphs of a schedule have the same numbers as the act's sections.
        found = [provision for provision in found if provision.level in ("section", "regulation")] or found
    if target.title:
        found = [candidate for candidate in found if divisions.is_in_title(candidate, target.title)]
    elif top and top.number and not target.law:
        counts_anew = top.level == "code" or (
            top.level == "title" and target.number.isalnum() and not target.is_article
        )
        found = [candidate for candidate in found if not counts_anew or divisions.top_of(candidate) == top]
    return min(
        found,
        key=lambda candidate: (divisions.top_of(candidate) != top, abs(candidate.position - source.position)),
        default=None,
    )


def linked(provisions: Sequence[Provision], laws: LawsMeant | None = None) -> dict[int, list[LinkedParagraph]]:
    """The text of each, by primary key."""
    read = {
        provision: [(line, list(references(line.text))) for line in lines_of(provision.text)]
        for provision in provisions
    }
    asked = ((source, found.target) for source, lines in read.items() for _, within in lines for found in within)
    cited = resolve(asked, laws)

    def pieces(source: Provision, text: str, within: Sequence[Reference]) -> list[Piece]:
        result, done = [], 0
        for reference in within:
            if (meant := cited.get((source, reference.target))) and reference.start >= done:
                keys, end = pinpoint_at(text, reference.end)
                result += [Piece(text[done : reference.start]), Piece(text[reference.start : end], meant, keys)]
                done = end
        return [*result, Piece(text[done:])]

    return {
        provision.pk: [LinkedParagraph(line, pieces(provision, line.text, within)) for line, within in lines]
        for provision, lines in read.items()
    }


def cites(provision: Provision) -> list[Provision]:
    return list(
        dict.fromkeys(piece.cited for line in linked([provision])[provision.pk] for piece in line.pieces if piece.cited)
    )


def cited_by(provision: Provision) -> list[Provision]:
    """In document order."""
    laws = LawsMeant()
    numbered = Citation.objects.filter(Q(code=provision.code_id) | ~Q(law=""), number=provision.number)
    citations = [
        cited
        for cited in (numbered[:MOST_NUMBERED] if provision.number else [])
        if cited.code_id == provision.code_id or any(law.holds(provision) for law in laws.named(cited.law))
    ][:MOST_CITING]
    sources = (
        Provision.objects.outline()
        .select_related("jurisdiction", "code")
        .in_bulk([citation.provision_id for citation in citations])
    )
    wordings: dict[int, int | None] = {}
    if provision.past:
        sources = {source.pk: source for source in provision.past.reword(sources.values())}
        wordings = provision.past.wording_pks
    in_force = {pk for pk, source in sources.items() if not source.repealed}
    asked = (
        (sources[cited.provision_id], Target(cited.number, cited.title, cited.law, cited.is_article))
        for cited in citations
        if cited.provision_id in in_force and cited.wording_id == wordings.get(cited.provision_id)
    )
    meant = resolve(asked, laws)
    citing = {source for (source, _), found in meant.items() if found == provision}
    return sorted(citing, key=lambda provision: (provision.jurisdiction.key, provision.position))
