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
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Citation, Code, Provision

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
        for jurisdiction, depth, *own in sorted(both[0].union(both[1], all=True)):
            if (top := Division(*own)).last > top.position:
                self._tops[jurisdiction, depth].append(top)

    def _above(self, provision: Provision, depth: int) -> Division | None:
        tops = self._tops[provision.jurisdiction_id, depth]
        at = bisect_right(tops, provision.position, key=lambda top: top.position)
        return tops[at - 1] if at and provision.position <= tops[at - 1].last else None

    def top_of(self, provision: Provision) -> Division | None:
        return self._above(provision, 0)

    def is_in_title(self, provision: Provision, number: str) -> bool:
        above = (self._above(provision, depth) for depth in (0, 1))
        return any(top and top.level == "title" and top.number == number for top in above)


def resolve(asked: Iterable[Asked]) -> dict[Asked, Provision]:
    """Those that mean a loaded provision other than their own. It takes three queries, however many there are."""
    if not (asked := set(asked)):
        return {}
    names = {
        target.law[start:] for _, target in asked for start in range(1 if target.law.isascii() else len(target.law))
    }
    named = [code for chunk in chunks(filter(None, names)) for code in Code.objects.filter(name__in=chunk)]
    codes = {own: _code_meant(*own, named) for own in asked}
    numbered = defaultdict(list)
    within = Provision.objects.filter(code__in=set(codes.values())).select_related("edition").opened(PREVIEW_CHARACTERS)
    # A text of another day means the provisions that had those numbers then.
    past = next(iter(asked))[0].past
    for chunk in chunks({target.number for _, target in asked}):
        for found in past.numbered(chunk, within, MOST_NUMBERED) if past else within.filter(number__in=chunk):
            if is_citable(found) and not found.repealed:
                numbered[found.code_id, found.number].append(found)
    candidates = {own: numbered[code, own[1].number] for own, code in codes.items() if code}
    divisions = Divisions({found.jurisdiction_id for own in candidates.values() for found in own})
    chosen = {own: _choose(*own, found, divisions) for own, found in candidates.items()}
    return {own: found for own, found in chosen.items() if found and found != own[0]}


def _code_meant(source: Provision, target: Target, named: Sequence[Code]) -> int | None:
    if not target.law:
        return source.code_id
    fitting = [
        code
        for code in named
        if target.law == code.name or (target.law.endswith(code.name) and not target.law.isascii())
    ]
    at_home = [code for code in fitting if code.jurisdiction_id == source.jurisdiction_id]
    # Another jurisdiction's "Penal Code" is not the one meant; the US Code is the same for all.
    abroad = [code for code in fitting if code.name.isupper()]
    return max(at_home or abroad, key=lambda code: len(code.name)).pk if at_home or abroad else None


def _choose(source: Provision, target: Target, found: list[Provision], divisions: Divisions) -> Provision | None:
    """Where numbers repeat, the nearest. A plain one stays in its title, since each title counts from 1."""
    top = divisions.top_of(source)
    if target.is_article:
        found = [own for own in found if own.level == "article"]
    if target.title:
        found = [own for own in found if divisions.is_in_title(own, target.title)]
    elif top and top.number and not target.law:
        counts_anew = top.level == "code" or (
            top.level == "title" and target.number.isalnum() and not target.is_article
        )
        found = [own for own in found if not counts_anew or divisions.top_of(own) == top]
    return min(found, key=lambda own: (divisions.top_of(own) != top, abs(own.position - source.position)), default=None)


def linked(provisions: Sequence[Provision]) -> dict[int, list[LinkedParagraph]]:
    """The text of each, by primary key."""
    read = {own: [(line, list(references(line.text))) for line in lines_of(own.text)] for own in provisions}
    cited = resolve((own, found.target) for own, lines in read.items() for _, within in lines for found in within)

    def pieces(source: Provision, text: str, within: Sequence[Reference]) -> list[Piece]:
        result, done = [], 0
        for reference in within:
            if (meant := cited.get((source, reference.target))) and reference.start >= done:
                keys, end = pinpoint_at(text, reference.end)
                result += [Piece(text[done : reference.start]), Piece(text[reference.start : end], meant, keys)]
                done = end
        return [*result, Piece(text[done:])]

    return {
        own.pk: [LinkedParagraph(line, pieces(own, line.text, within)) for line, within in lines]
        for own, lines in read.items()
    }


def cites(provision: Provision) -> list[Provision]:
    return list(
        dict.fromkeys(piece.cited for line in linked([provision])[provision.pk] for piece in line.pieces if piece.cited)
    )


def cited_by(provision: Provision) -> list[Provision]:
    """In document order."""
    whose = Q(code=provision.code_id, law="")
    if provision.code.name:
        whose |= Q(law__endswith=provision.code.name)
    citations = list(Citation.objects.filter(whose, number=provision.number)[:MOST_CITING]) if provision.number else []
    sources = (
        Provision.objects.outline()
        .select_related("jurisdiction", "code")
        .in_bulk([own.provision_id for own in citations])
    )
    wordings: dict[int, int | None] = {}
    if provision.past:
        sources = {source.pk: source for source in provision.past.reword(sources.values())}
        wordings = {pk: provision.past.timings[pk].wording_pk for pk in sources}
    in_force = {pk for pk, source in sources.items() if not source.repealed}
    meant = resolve(
        (sources[cited.provision_id], Target(cited.number, cited.title, cited.law, cited.is_article))
        for cited in citations
        if cited.provision_id in in_force and cited.wording_id == wordings.get(cited.provision_id)
    )
    citing = {source for (source, _), found in meant.items() if found == provision}
    return sorted(citing, key=lambda own: (own.jurisdiction.key, own.position))
