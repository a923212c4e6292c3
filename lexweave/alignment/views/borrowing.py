from functools import partial
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from lexweave.accounts.access import Access, page, user_of
from lexweave.alignment.borrowing import reading
from lexweave.alignment.borrowing.exporting import search_download
from lexweave.alignment.borrowing.searching import delete_search, selection_of, start_search
from lexweave.alignment.borrowing.seniority import who_was_first, years_of
from lexweave.alignment.models import BorrowingSearch
from lexweave.jobs.launching import launch
from lexweave.ml.text.redline import redline
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import submitted
from lexweave.pages.paging import page_of
from lexweave.statutes.forms import SelectionForm
from lexweave.statutes.proper_citations import citations_of

MEMBERS_PER_PAGE = 25


def _search(pk: int) -> BorrowingSearch:
    return get_object_or_404(BorrowingSearch.objects.select_related("job", "created_by"), pk=pk)


def _render(request: HttpRequest, template: str, search: BorrowingSearch, **context: Any) -> HttpResponse:
    shown = template if search.law_as_of else "waiting"
    context |= {"search": search, "is_outdated": bool(reading.fates_of(search))}
    return render(request, f"alignment/borrowing/{shown}.html", context)


@page(Access.RESULTS, "GET", "POST")
def search_list(request: HttpRequest) -> HttpResponse:
    form, user = SelectionForm(**submitted(request)), user_of(request)
    if form.is_valid():
        with shown_on(form):
            return redirect(start_search(form.selection(), user, partial(launch, user=user)))
    searches = page_of(request, BorrowingSearch.objects.select_related("created_by").defer("totals"))
    return render(request, "alignment/borrowing/list.html", {"page": searches, "form": form})


@page(Access.RESULTS)
def ranked(request: HttpRequest, pk: int) -> HttpResponse:
    search, chosen = _search(pk), [request.GET.get("jurisdiction", ""), request.GET.get("other", "")]
    pairs = reading.pairs_of(search, [key for key in chosen if key]).order_by("-distinctive", "pk")
    shown = page_of(request, pairs.prefetch_related("provision__jurisdiction", "counterpart__jurisdiction"))
    provisions = [side for pair in shown for side in (pair.provision, pair.counterpart)]
    fates = reading.fates_of(search, [provision.pk for provision in provisions])
    rows = [(pair, [(side, fates.get(side.pk)) for side in (pair.provision, pair.counterpart)]) for pair in shown]
    filters = list(zip(("jurisdiction", "other"), chosen, strict=True))
    return _render(
        request, "ranked", search, page=shown, rows=rows, citations=citations_of(provisions), filters=filters
    )


@page(Access.RESULTS)
def matrix(request: HttpRequest, pk: int) -> HttpResponse:
    search = _search(pk)
    return _render(request, "matrix", search, matrix=reading.matrix_of(search))


@page(Access.RESULTS)
def families(request: HttpRequest, pk: int) -> HttpResponse:
    search = _search(pk)
    numbers = page_of(request, reading.family_numbers(search))
    return _render(request, "families", search, page=numbers, families=reading.families(search, list(numbers)))


@page(Access.RESULTS)
def family(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    search = _search(pk)
    if number > 2**31 - 1 or not (found := reading.families(search, [number])):
        raise Http404
    members = found[0].members
    reference = next((member for member in members if str(member.pk) == request.GET.get("from")), members[0])
    others = sorted((member for member in members if member != reference), key=lambda member: str(member.jurisdiction))
    shown = page_of(request, others, MEMBERS_PER_PAGE)
    fates = reading.fates_of(search, [member.pk for member in members])
    years = {member.pk: years_of(member) for member in members}
    rows = [
        (member, fates.get(member.pk), years[member.pk], redline(reference.text, member.text))
        for member in (reference, *shown)
    ]
    first = who_was_first(members, years)
    return _render(
        request, "family", search, family=found[0], page=shown, rows=rows, first=first, citations=citations_of(members)
    )


@page(Access.RESULTS)
def shared_text(request: HttpRequest, pk: int, pair_pk: int) -> HttpResponse:
    search = _search(pk)
    pair = get_object_or_404(search.pairs, pk=pair_pk)
    both = [pair.provision, pair.counterpart]
    fates, years = reading.fates_of(search, [side.pk for side in both]), {side.pk: years_of(side) for side in both}
    return _render(
        request,
        "pair",
        search,
        pair=pair,
        sides=[(side, fates.get(side.pk), years[side.pk]) for side in both],
        citations=citations_of(both),
        passages=reading.passages_of(pair),
        first=who_was_first(both, years),
    )


@page(Access.RESULTS)
def download_search(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    return search_download(_search(pk), request.GET.get("format", "jsonl"))


@page(Access.RESULTS, "POST")
def search_again(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    return redirect(start_search(selection_of(_search(pk)), user, partial(launch, user=user)))


@page(Access.RESULTS, "POST")
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    delete_search(_search(pk), user_of(request))
    return redirect("borrowings")
