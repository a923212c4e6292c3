"""The periods in which a provision bore the number that a statute label names."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from django.db.models import Q

from lexweave.formats.case_labels import has_other_numbers, is_coded
from lexweave.formats.law_names import codes_named
from lexweave.formats.typed_citations import read_citations
from lexweave.formats.written_citation import WrittenCitation
from lexweave.statutes.citing import citations_in_text
from lexweave.statutes.laws import Laws
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Code, EarlierWording, Period, Provision
from lexweave.statutes.numbered import spellings, title_cited


def wording_of(period: Period) -> Provision | EarlierWording:
    return period.wording or period.provision


def periods_by_code(labels: Collection[str]) -> dict[str, list[Period]]:
    """For each `code:number` whose code is loaded under that very name, or has none and that jurisdiction's key."""
    numbers = defaultdict(set)
    for label in labels:
        code, _, number = label.partition(":")
        if code and number:
            numbers[code].add(number)
    found: dict[str, list[Period]] = {}
    for names in chunks(numbers):
        codes = Code.objects.filter(Q(name__in=names) | Q(name="", jurisdiction__key__in=names))
        for loaded in codes.select_related("jurisdiction"):
            name = loaded.name or loaded.jurisdiction.key
            for number in numbers[name]:
                found.setdefault(f"{name}:{number}", [])
            for period in _periods_numbered(loaded, numbers[name]):
                found[f"{name}:{wording_of(period).number}"].append(period)
    return found


def periods_by_citation(label: str, laws: Laws) -> list[Period] | None:
    """Empty if the law that it names never had that number. None if that law is not loaded, or it is ambiguous."""
    if (cited := _citation(label, laws)) is None:
        return None
    numbers = spellings(cited.number)
    if not (named := laws.named(cited.law)):
        # The parser may still know a law that was loaded under no name by its initials, or a law by a title alone.
        is_unnamed_loaded = codes_named(cited.law) and any(law.is_nameless for law in laws.all)
        resolved = citations_in_text(label) if is_unnamed_loaded or not cited.law else []
        if len(resolved) != 1 or (provision := resolved[0].provision) is None:
            return None
        return [period for period in _periods_numbered(provision.code, numbers) if period.provision == provision]
    periods = [
        period
        for code in dict.fromkeys(law.code for law in named)
        for period in _periods_numbered(code, numbers)
        if any(law.holds(period.provision) for law in named)
    ]
    if cited.title:
        levels, title_numbers = title_cited(cited)
        titles = Provision.objects.filter(
            code__in=[law.code for law in named], level__in=levels, number__in=title_numbers
        )
        if not (loaded := set(titles.values_list("pk", flat=True))):
            return None
        periods = [period for period in periods if loaded & {above.pk for above in period.provision.ancestors()}]
    periods = [period for period in periods if wording_of(period).text] or periods
    is_ambiguous = len({period.provision.code_id for period in periods}) > 1
    return None if is_ambiguous or sum(period.ended_by is None for period in periods) > 1 else periods


def _citation(label: str, laws: Laws) -> WrittenCitation | None:
    """None unless it names a law and a single provision."""
    if is_coded(label):
        code, _, number = label.partition(":")
        if not code or not number[:1].isdigit():
            return None
        # The code may hold a title, as "42 U.S.C." does, and the number a pinpoint.
        titled = read_citations(f"{code} § {number}") if code.isascii() else []
        if len(titled) == 1 and titled[0].title and titled[0].law and not laws.named(code):
            return titled[0]
        return WrittenCitation(0, len(label), number.partition("(")[0].strip(), law=code)
    citations = read_citations(label, lambda name: bool(laws.named(name)))
    if len(citations) != 1 or citations[0].last or has_other_numbers(label, citations):
        return None
    return citations[0] if citations[0].law or citations[0].title else None


def _periods_numbered(code: Code, numbers: Iterable[str]) -> Iterator[Period]:
    periods = Period.objects.select_related("provision", "wording", "begun_by", "ended_by").order_by("pk")
    for chunk in chunks(numbers):
        latest = Provision.objects.filter(code=code, number__in=chunk).values("pk")
        earlier = EarlierWording.objects.filter(provision__code=code, number__in=chunk).values("pk")
        yield from periods.filter(wording__in=earlier)
        yield from (period for period in periods.filter(provision__in=latest) if period.wording is None)
