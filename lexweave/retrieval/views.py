"""Queries come by POST and are answered with the page itself, so no address, log or receipt holds them."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from lexweave.accounts.access import Access, page, user_of
from lexweave.ml.retrieval.finding import LONGEST_QUERY
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import submitted
from lexweave.retrieval.forms import FindForm, SearchByMeaning

MORE_RESULTS = 50
# Higher apps add theirs. Each gives safe HTML for a form with the id "bulk", to which the ticked hits then belong.
ACTIONS: list[Callable[[HttpRequest], str]] = []


@page(Access.EVERY_ROLE, "GET", "POST")
@never_cache
def find_page(request: HttpRequest) -> HttpResponse:
    scope = {name: request.GET.getlist(name) for name in ("jurisdictions", "subtrees")}
    return _page(request, _answered(request, FindForm(initial=scope, **submitted(request))))


@page(Access.EVERY_ROLE, "POST")
@never_cache
def beside_search(request: HttpRequest) -> HttpResponse:
    """It takes the search page's form. That page loads it with htmx, so exact results never wait for a worker.

    A text that is too long for a search is sent here instead, and gets the whole page.
    """
    search = SearchByMeaning(user_of(request), request.POST)
    if not request.headers.get("HX-Request"):
        return _page(request, {**_answered(request, search.as_find_form()), "search": search})
    # The latest law must not stand among results that are the law of another day, or that passed a filter.
    answered = {} if search.day or search.is_filtered else _answered(request, search.as_find_form())
    return render(request, "retrieval/answer_beside_search.html", {**answered, "search": search})


def _page(request: HttpRequest, context: dict[str, Any]) -> HttpResponse:
    if (answer := context.get("answer")) and answer.hits:
        context["actions"] = list(filter(None, (action(request) for action in ACTIONS)))
        if len(answer.hits) == context["form"].cleaned_data["limit"] < MORE_RESULTS:
            context["more"] = MORE_RESULTS
    return render(request, "retrieval/find.html", {**context, "longest": LONGEST_QUERY})


def _answered(request: HttpRequest, form: FindForm) -> dict[str, Any]:
    if form.is_valid():
        with shown_on(form):
            return {"form": form, "answer": form.answer(user_of(request))}
    return {"form": form}
