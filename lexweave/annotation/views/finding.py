"""Tagging what Find found. Only the form is swapped, because no address could bring the results back."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from lexweave.accounts.access import Access, page
from lexweave.annotation.views.searching import tag_ticked, tagging_form, take_back
from lexweave.errors import LexweaveError

TEMPLATE = "annotation/bulk_for_find.html"


def hits_form(request: HttpRequest) -> str:
    return tagging_form(request, TEMPLATE)


@page(Access.TAGGING, "POST")
def tag_hits(request: HttpRequest) -> HttpResponse:
    act = take_back if "undo" in request.POST else tag_ticked
    try:
        act(request)
    except LexweaveError as error:
        messages.error(request, str(error))
    return HttpResponse(tagging_form(request, TEMPLATE, told=messages.get_messages(request)))
