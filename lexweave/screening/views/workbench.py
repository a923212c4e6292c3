"""The tagging screen, likeliest first."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache

from lexweave.accounts.access import Access, page, user_of
from lexweave.annotation.views.workbench import PANES_AT_ONCE, tagger_context
from lexweave.screening.models import Pool
from lexweave.screening.pools import pool_of, screening_or_404
from lexweave.screening.serving import Offer, next_pool, serve
from lexweave.screening.views.panes import ScreeningPanes
from lexweave.statutes.lookup import find_jurisdiction
from lexweave.statutes.models import Provision
from lexweave.statutes.reading import provision_or_404, wants_pane_only

# Few, so that the top of a new ranking arrives soon. The browser asks again for the rest.
PANES_WITH_QUEUE = 5
MOST_LISTED = 200
LONGEST_NUMBER = 18


@page(Access.TAGGING)
@never_cache
def resume(request: HttpRequest, pk: int) -> HttpResponse:
    """Go to the likeliest unread provision, in a `?jurisdiction=` or else where the annotator left off."""
    user = user_of(request)
    screening = screening_or_404(user, pk)
    wanted = request.GET.get("jurisdiction")
    pool = pool_of(screening, find_jurisdiction(wanted)) if wanted else next_pool(screening, user)
    if pool and (offers := _serve(request, pool)):
        return redirect("screen", pk, offers[0].provision)
    if wants_pane_only(request):
        return HttpResponse(status=204)
    messages.info(request, gettext("Nothing is left for you to read there. A colleague may be reading the last ones."))
    return redirect(screening)


@page(Access.TAGGING)
@never_cache
def screen(request: HttpRequest, pk: int, provision_pk: int) -> HttpResponse:
    panes, provision = _panes(request, pk, provision_pk)
    context = panes.context(provision)
    context["editor"]["vocabulary"] = vocabulary = panes.vocabulary()
    if wants_pane_only(request):
        return render(request, "annotation/pane.html", context)
    offers = serve(panes.pool, panes.user, taken=[provision.pk])
    context |= {
        **tagger_context(panes.project, panes.user),
        "screening": panes.pool.screening,
        "jurisdictions": panes.share.jurisdictions,
        "stretch": {"panes": [], "vocabulary": vocabulary},
        "queue": panes.queue(offers, (), PANES_AT_ONCE),
    }
    # With one tag, a find takes one key from the start.
    if len(vocabulary) == 1 and not context["recent"]["tags"]:
        context["recent"]["tags"] = [{"id": vocabulary[0]["id"], "name": vocabulary[0]["name"]}]
    return render(request, "screening/workbench.html", context)


@page(Access.TAGGING)
@never_cache
def queue(request: HttpRequest, pk: int, provision_pk: int) -> HttpResponse:
    """What comes after this provision. `?held=` lists the panes that need not be sent."""
    panes, _ = _panes(request, pk, provision_pk)
    return JsonResponse(panes.queue(_serve(request, panes.pool), _listed(request, "held"), PANES_WITH_QUEUE))


@page(Access.TAGGING)
@never_cache
def ahead(request: HttpRequest, pk: int, provision_pk: int) -> HttpResponse:
    """This provision's pane, for a browser that holds an old one."""
    panes, provision = _panes(request, pk, provision_pk)
    stretch = panes.stretch(provision.pk, 1)
    return JsonResponse({"user": panes.user.pk, "panes": stretch, "vocabulary": panes.vocabulary()})


def _panes(request: HttpRequest, pk: int, provision_pk: int) -> tuple[ScreeningPanes, Provision]:
    screening, provision = screening_or_404(user_of(request), pk), provision_or_404(provision_pk)
    if provision not in screening.project.selection:
        raise Http404
    return ScreeningPanes(request, pool_of(screening, provision.jurisdiction)), provision


def _serve(request: HttpRequest, pool: Pool) -> list[Offer]:
    queued = _listed(request, "queued") if "queued" in request.GET else None
    return serve(pool, user_of(request), queued, _listed(request, "taken"), _listed(request, "passed"))


def _listed(request: HttpRequest, name: str) -> list[int]:
    numbers = request.GET.get(name, "").split("-")[:MOST_LISTED]
    return [int(number) for number in numbers if number.isdecimal() and len(number) <= LONGEST_NUMBER]
