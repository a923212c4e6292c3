from collections import Counter
from typing import Any

from django.db.models.functions import Left
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from lexweave.accounts.access import Access, page
from lexweave.pages.errors import shown_on
from lexweave.pages.paging import page_of
from lexweave.prediction.forms.case_search import CaseSearchForm
from lexweave.prediction.in_force import with_statutes
from lexweave.prediction.models import Case, Dataset
from lexweave.prediction.search.finding import CaseFilters, search_cases

HITS_PER_PAGE = 20
CASES_FOR_SUGGESTIONS = 2000
MOST_SUGGESTIONS = 50
LONGEST_SUGGESTION = 80


@page(Access.RESULTS)
def search(request: HttpRequest) -> HttpResponse:
    form = CaseSearchForm(request.GET)
    context: dict[str, Any] = {"form": form, "any_cases": Case.objects.exists()}
    if form.is_valid():
        asked = dict(form.cleaned_data)
        words, order = asked.pop("q"), asked.pop("order")
        with shown_on(form):
            results = search_cases(words, CaseFilters(**asked), newest_first=order == "newest")
            shown = page_of(request, results, HITS_PER_PAGE)
            statutes = [statutes for _, statutes in with_statutes(hit.case for hit in shown)]
            context |= {"results": results, "page": shown, "hits": list(zip(shown, statutes, strict=True))}
    context["suggestions"] = _suggestions(form.cleaned_data.get("dataset"))
    return render(request, "prediction/case_search.html", context)


def _suggestions(dataset: Dataset | None) -> dict[str, list[str]]:
    """The usual courts and outcomes of the cases imported last. Reading all would take as long as the search."""
    cases = dataset.cases.all() if dataset else Case.objects.all()
    latest = list(cases.order_by("-pk").values_list("pk", flat=True)[:CASES_FOR_SUGGESTIONS])
    columns = ("court", "outcome")
    rows = cases.filter(pk__gte=min(latest, default=0))
    values = list(rows.values_list(*(Left(column, LONGEST_SUGGESTION + 1) for column in columns)))
    suggestions = {}
    for index, column in enumerate(columns):
        counts = Counter(row[index] for row in values if 0 < len(row[index]) <= LONGEST_SUGGESTION)
        suggestions[column] = sorted(value for value, _ in counts.most_common(MOST_SUGGESTIONS))
    return suggestions
