from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from lexweave.accounts.access import Access, page, user_of
from lexweave.pages.errors import shown_on
from lexweave.pages.paging import page_of
from lexweave.statutes.forms import SearchForm
from lexweave.statutes.models import Jurisdiction
from lexweave.statutes.search.finding import Results
from lexweave.statutes.search.jumping import look_up

HITS_PER_PAGE = 20
# Higher apps add theirs. Each gives safe HTML for a form with the id "bulk", to which the ticked hits then belong.
ACTIONS: list[Callable[[HttpRequest, Results], str]] = []


@page(Access.EVERY_ROLE)
def search_page(request: HttpRequest) -> HttpResponse:
    form = SearchForm(user_of(request), request.GET)
    context: dict[str, Any] = {"form": form, "unindexed": Jurisdiction.objects.unindexed()}
    if form.is_valid() and form.cleaned_data["q"]:
        with shown_on(form):
            found = look_up(form.cleaned_data["q"], form.jurisdictions(), form.cleaned_data["as_of"])
            if len(found.provisions) == 1 and not (found.missing or found.absent) and "page" not in request.GET:
                return redirect(found.provisions[0])
            context.update(cited=found.provisions or found.possible, missing=found.missing, absent=found.absent)
            context["results"] = results = form.search()
            context["page"] = page_of(request, results, HITS_PER_PAGE)
            # People tag the latest words, so they must not do that from a list that shows other ones.
            if not results.day:
                context["actions"] = list(filter(None, (action(request, results) for action in ACTIONS)))
    return render(request, "statutes/search.html", context)
