from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from lexweave.accounts.access import Access, page, user_of
from lexweave.pages.errors import shown_on
from lexweave.pages.paging import page_of
from lexweave.statutes.forms import SearchForm
from lexweave.statutes.laws import citation_of
from lexweave.statutes.models import Jurisdiction
from lexweave.statutes.proper_citations import citations_of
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
            has_notices = found.missing or found.absent or found.repealed
            if len(found.provisions) == 1 and not has_notices and "page" not in request.GET:
                return redirect(found.address_of(found.provisions[0]))
            offered = [*found.provisions, *found.repealed] or found.possible
            context.update(missing=found.missing, absent=found.absent, repealed=map(citation_of, found.repealed))
            context["cited"] = [(provision, found.address_of(provision)) for provision in offered]
            context["results"] = results = form.search()
            context["page"] = hits = page_of(request, results, HITS_PER_PAGE)
            context["citations"] = citations_of([*offered, *(provision for provision, _, _ in hits)])
            # People tag the latest words, so they must not do that from a list that shows other ones.
            if not results.day:
                context["actions"] = list(filter(None, (action(request, results) for action in ACTIONS)))
    return render(request, "statutes/search.html", context)
