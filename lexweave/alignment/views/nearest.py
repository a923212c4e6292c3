"""Counterparts on demand: the picker under a provision, and a row of the answer for each jurisdiction."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext

from lexweave.accounts.access import Access, page, user_of
from lexweave.alignment.nearest import nearest_in, wording_changed
from lexweave.errors import LexweaveError, NotFound
from lexweave.statutes.models import Jurisdiction, Provision
from lexweave.statutes.proper_citations import citations_of
from lexweave.statutes.reading import provision_or_404

# People compare the same few jurisdictions section after section, so the browser keeps their choice.
COOKIE = "lexweave_compared"
COOKIE_SECONDS = 365 * 24 * 3600
# More than this are folded away, so that the list does not push the answer out of sight.
MOST_UNFOLDED = 8


def picker_context(request: HttpRequest, provision: Provision) -> dict[str, Any]:
    """A provision's address with `?other=` looks for its counterparts as soon as it opens."""
    others = _others(provision)
    asked = _asked(request, others)
    remembered = request.COOKIES.get(COOKIE, "").split("-")
    ticked = asked or [other for other in others if str(other.pk) in remembered]
    return {
        "others": others,
        "ticked": ticked,
        "is_folded": len(others) > MOST_UNFOLDED,
        **_waiting(provision, asked),
    }


@page(Access.RESULTS)
def table(request: HttpRequest, pk: int) -> HttpResponse:
    """It comes at once, and its rows then load one after another."""
    provision = provision_or_404(pk)
    asked = _asked(request, _others(provision))
    context = {"was_asked": True, **_waiting(provision, asked, request.GET.get("since"))}
    response = render(request, "alignment/nearest_table.html", context)
    if asked and "all" not in request.GET:
        chosen = "-".join(str(other.pk) for other in asked)
        response.set_cookie(
            COOKIE, chosen, COOKIE_SECONDS, secure=bool(request.is_secure()), httponly=True, samesite="Lax"
        )
    return response


@page(Access.RESULTS)
def row(request: HttpRequest, pk: int) -> HttpResponse:
    """The answer for the first jurisdiction, and a row that fetches the next. A failure ends the chain."""
    provision = provision_or_404(pk)
    asked, since = _asked(request, _others(provision)), request.GET.get("since")
    try:
        if not asked:
            raise NotFound(gettext("There is nothing at this address. It may have been deleted."))
        if since is not None and since != _wording(provision):
            raise wording_changed()
        nearest = nearest_in(provision, asked[0], user_of(request))
    except LexweaveError as error:
        # htmx would not show a response with an error's status.
        return render(request, "alignment/nearest_row.html", {"error": error})
    context = {
        "provision": provision,
        "nearest": nearest,
        "citations": citations_of([match.provision for match in nearest.matches]),
        **_waiting(provision, asked[1:], since),
    }
    return render(request, "alignment/nearest_row.html", context)


def _others(provision: Provision) -> list[Jurisdiction]:
    return sorted(Jurisdiction.objects.exclude(pk=provision.jurisdiction_id), key=lambda other: str(other).casefold())


def _asked(request: HttpRequest, others: Sequence[Jurisdiction]) -> list[Jurisdiction]:
    keys = request.GET.getlist("other")
    return [other for other in others if other.key in keys or "all" in request.GET]


def _waiting(provision: Provision, others: Sequence[Jurisdiction], since: str | None = None) -> dict[str, Any]:
    wording = _wording(provision) if since is None else since
    query = urlencode({"other": [other.key for other in others], "since": wording}, doseq=True)
    return {"waiting": others, "since": wording, "next_row": f"{reverse('nearest-row', args=[provision.pk])}?{query}"}


def _wording(provision: Provision) -> str:
    """Each request names the wording that its reader has before them, since a tab may outlive an amendment."""
    return str(provision.since_id)
