"""Reading a search for borrowed text: its ranked pairs, its matrix and its families."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet
from django.utils.translation import gettext

from lexweave.alignment.borrowing.searching import digest_of
from lexweave.alignment.models import BorrowingSearch, SharedText
from lexweave.errors import Conflict
from lexweave.ml.text.pinpoints import pinpoint_of_span
from lexweave.ml.text.redline import Edit, redline
from lexweave.statutes.changes import Fate, changes_since
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Jurisdiction, Provision
from lexweave.statutes.proper_citations import citations_of

SHADES = 3


class MatrixCell(NamedTuple):
    other: Jurisdiction
    words: int
    share: float
    shade: int


class Family(NamedTuple):
    number: int
    # The one that shares the most with the others comes first.
    members: list[Provision]

    @property
    def name(self) -> str:
        headings = Counter(member.heading for member in self.members if member.heading)
        return headings.most_common(1)[0][0] if headings else self.members[0].title

    @property
    def jurisdictions(self) -> list[Jurisdiction]:
        return sorted({member.jurisdiction for member in self.members}, key=str)


class Passage(NamedTuple):
    pinpoint: str
    counterpart_pinpoint: str
    edits: list[Edit]


def require_whole(search: BorrowingSearch) -> None:
    if search.law_as_of is None:
        raise Conflict(gettext("This search has not finished."))


def fates_of(search: BorrowingSearch, provisions: Sequence[int] | None = None) -> dict[int, Fate]:
    """Of these provisions, or of all in its jurisdictions."""
    if search.law_as_of is None:
        return {}
    among = Q(jurisdiction__in=search.jurisdictions.all()) if provisions is None else Q(pk__in=provisions)
    return {pk: change.fate for pk, change in changes_since(search.law_as_of, Provision.objects.filter(among)).items()}


def pairs_of(search: BorrowingSearch, jurisdictions: Sequence[str] = ()) -> QuerySet[SharedText]:
    """Those that have each of the `jurisdictions` on one side."""
    pairs = search.pairs.all()
    for key in jurisdictions:
        pairs = pairs.filter(Q(provision__jurisdiction__key=key) | Q(counterpart__jurisdiction__key=key))
    return pairs


def pair_rows(search: BorrowingSearch, first: str = "") -> Iterator[dict[str, Any]]:
    """The most shared words first. The jurisdiction `first` is on the left wherever it takes part."""
    require_whole(search)
    return _rows(search, first)


def _rows(search: BorrowingSearch, first: str) -> Iterator[dict[str, Any]]:
    fates = fates_of(search)
    outlines = Provision.objects.defer("text").select_related("jurisdiction")
    for pairs in chunks(search.pairs.order_by("-words", "-distinctive", "pk"), 450):
        provisions = outlines.in_bulk([pk for pair in pairs for pk in (pair.provision_id, pair.counterpart_id)])
        citations = citations_of(list(provisions.values()))
        for pair in pairs:
            left, right = provisions[pair.provision_id], provisions[pair.counterpart_id]
            shares = [pair.share, pair.counterpart_share]
            if right.jurisdiction.key == first:
                left, right = right, left
                shares.reverse()
            row = {
                "jurisdiction": left.jurisdiction.key,
                "id": left.key,
                "other": right.jurisdiction.key,
                "counterpart": right.key,
                "words": pair.words,
                "distinctive": pair.distinctive,
                "share": round(shares[0], 3),
                "counterpart_share": round(shares[1], 3),
                "family": pair.family,
                "citation": str(citations[left.pk]),
                "counterpart_citation": str(citations[right.pk]),
            }
            changed = {"changed": fates.get(left.pk), "counterpart_changed": fates.get(right.pk)}
            yield row | {name: str(fate) for name, fate in changed.items() if fate}


def matrix_of(search: BorrowingSearch) -> list[tuple[Jurisdiction, list[MatrixCell]]]:
    """How much of each row's text lies in passages that it shares with each column."""
    jurisdictions = [each for each in search.jurisdictions.all() if str(each.pk) in search.totals]
    totals = {each: search.totals[str(each.pk)] for each in jurisdictions}
    words = {(row, column): totals[row]["shared"].get(str(column.pk), 0) for row in totals for column in totals}
    shares = {(row, column): count / max(totals[row]["words"], 1) for (row, column), count in words.items()}
    most = max(shares.values(), default=0) or 1

    def cell(row: Jurisdiction, column: Jurisdiction) -> MatrixCell:
        share = shares[row, column]
        return MatrixCell(column, words[row, column], share, ceil(SHADES * share / most))

    return [(row, [cell(row, column) for column in jurisdictions]) for row in jurisdictions]


def family_numbers(search: BorrowingSearch) -> QuerySet[SharedText, Any]:
    return search.pairs.exclude(family=None).order_by("family").values_list("family", flat=True).distinct()


def families(search: BorrowingSearch, numbers: Sequence[int]) -> list[Family]:
    closeness: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    pairs = search.pairs.filter(family__in=numbers).order_by("family", "pk")
    for number, *ends, share, other_share in pairs.values_list(
        "family", "provision", "counterpart", "share", "counterpart_share"
    ):
        assert number is not None
        for pk in ends:
            closeness[number][pk] += min(share, other_share)
    provisions = Provision.objects.select_related("jurisdiction", "edition").in_bulk(
        [pk for members in closeness.values() for pk in members]
    )
    return [
        Family(number, [provisions[pk] for pk in sorted(members, key=members.__getitem__, reverse=True)])
        for number, members in closeness.items()
    ]


def passages_of(pair: SharedText) -> list[Passage] | None:
    """None if either text has changed since, so that the offsets no longer fit."""
    text, other = pair.provision.text, pair.counterpart.text
    if pair.digest != digest_of(text) + digest_of(other):
        return None
    return [
        Passage(
            pinpoint_of_span(text, (start, end)),
            pinpoint_of_span(other, (other_start, other_end)),
            redline(text[start:end], other[other_start:other_end]),
        )
        for start, end, other_start, other_end in pair.passages
    ]
