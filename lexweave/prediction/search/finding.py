"""A search of cases, with its filters. The grammar is that of the search of statutes."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.translation import gettext

from lexweave.errors import InvalidInput
from lexweave.prediction.citing import NEWEST_FIRST, citations_labelled, citations_of, labels_like
from lexweave.prediction.indexing import are_all_indexed
from lexweave.prediction.models import Case, Dataset
from lexweave.prediction.search.hits import CaseHit, hit_of
from lexweave.prediction.search.matching import best_first, offered_by, read_through
from lexweave.statutes.models import Provision
from lexweave.statutes.search.parsing import parse_leniently
from lexweave.statutes.search.query import Query

MOST_RANKED = 2000


@dataclass(frozen=True)
class CaseFilters:
    dataset: Dataset | None = None
    statute: str = ""
    provision: Provision | None = None
    court: str = ""
    outcome: str = ""
    from_year: int | None = None
    to_year: int | None = None


@dataclass
class CaseResults:
    """A sequence of hits that reads only the slice asked for."""

    query: Query | None
    pks: list[int]
    is_ranked: bool
    is_complete: bool
    warnings: list[str]

    def __len__(self) -> int:
        return len(self.pks)

    def __getitem__(self, part: slice) -> list[CaseHit]:
        found = Case.objects.select_related("dataset").in_bulk(self.pks[part])
        return [hit_of(found[pk], self.query) for pk in self.pks[part] if pk in found]


def search_cases(words: str, filters: CaseFilters, newest_first: bool = False) -> CaseResults:
    """The best first, unless there are no words, or too many hits to rank. Then the newest come first."""
    query, warning = parse_leniently(words) if words.strip() else (None, "")
    cases = _filtered(filters)
    if query:
        cases = cases.filter(offered_by(query), terms__isnull=False)
    pks, is_complete = list(cases.order_by(*NEWEST_FIRST).values_list("pk", flat=True)), True
    if query and not query.is_plain:
        pks, is_complete = read_through(query, pks)
    is_ranked = bool(query) and not newest_first and len(pks) <= MOST_RANKED
    if query and is_ranked:
        pks = best_first(query, pks)
    warnings = [warning] if warning else []
    if not is_complete:
        warnings.append(gettext("Too many cases have these words to read them all. Add a rarer word, or a filter."))
    if not are_all_indexed():
        is_complete = False
        warnings.append(gettext("Not all cases can be found yet. An admin can finish with “lexweave index”."))
    return CaseResults(query, pks, is_ranked, is_complete, warnings)


def _filtered(filters: CaseFilters) -> QuerySet[Case]:
    if filters.from_year and filters.to_year and filters.from_year > filters.to_year:
        raise InvalidInput(gettext("The first year is later than the last."))
    conditions = {
        "dataset": filters.dataset,
        "court__icontains": filters.court.strip(),
        "year__gte": filters.from_year,
        "year__lte": filters.to_year,
    }
    cases = Case.objects.filter(**{lookup: value for lookup, value in conditions.items() if value})
    if statute := filters.statute.strip():
        cases = cases.filter(pk__in=citations_labelled(labels_like(statute)).values("case"))
    if filters.provision:
        citations = citations_of(filters.provision)
        cases = cases.filter(pk__in=citations.certain.values("case")) if citations else cases.none()
    if outcome := filters.outcome.strip():
        # Where "violation" is an outcome, it must not find "no violation", whatever the other filters leave.
        is_whole = Case.objects.filter(outcome__iexact=outcome).exists()
        cases = cases.filter(outcome__iexact=outcome) if is_whole else cases.filter(outcome__icontains=outcome)
    return cases
