from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.db.models import prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache

from lexweave.accounts.access import Access, page, user_of
from lexweave.errors import Conflict, InvalidInput, LexweaveError
from lexweave.pages.forms import submitted
from lexweave.pages.paging import page_of
from lexweave.statutes.proper_citations import citations_of
from lexweave.surveys.coding.accepting import accept_in_bulk, bulk_version
from lexweave.surveys.coding.borrowing import offers_of
from lexweave.surveys.coding.forms import RulingForm
from lexweave.surveys.coding.periods import first_day
from lexweave.surveys.coding.reconciling import reconcile, reconciling_version, stretches_shown
from lexweave.surveys.coding.stretches import NEEDING_A_LOOK, State, Stretch, stretches_of
from lexweave.surveys.coding.work import Work, open_to
from lexweave.surveys.models import Cell, Reconciliation, Survey
from lexweave.surveys.views.lookup import cell_or_404


@page(Access.RESULTS)
def queue(request: HttpRequest, pk: int) -> HttpResponse:
    survey = get_object_or_404(Survey, pk=pk)
    jurisdictions = open_to(user_of(request), survey)
    stretches = stretches_of(Work(survey, jurisdictions=jurisdictions))
    counts = Counter(stretch.state for stretch in stretches)
    first = next((state for state in State if counts[state]), State.DIFFERS)
    state = State(request.GET["state"]) if request.GET.get("state") in list(State) else first
    listed = [stretch for stretch in stretches if stretch.state == state]
    context = {
        "survey": survey,
        "states": [(state, counts[state]) for state in State if counts[state]],
        "state": state,
        "page": page_of(request, listed),
        "bulk_version": bulk_version(listed) if listed and state in (State.AGREED, State.ONCE) else "",
        "hidden": [hidden for hidden in survey.selection.jurisdictions if hidden not in jurisdictions],
    }
    return render(request, "surveys/coding/queue.html", context)


@page(Access.RESULTS, "POST")
def accept(request: HttpRequest, pk: int) -> HttpResponse:
    survey = get_object_or_404(Survey, pk=pk)
    accepted = accept_in_bulk(survey, user_of(request), request.POST.get("state", ""), request.POST.get("seen", ""))
    messages.success(request, gettext("Answers accepted in your name: {accepted}.").format(accepted=accepted))
    return redirect("reconciling", pk)


@page(Access.RESULTS, "GET", "POST")
@never_cache
def side_by_side(request: HttpRequest, pk: int, cell_pk: int) -> HttpResponse:
    cell = cell_or_404(pk, cell_pk)
    # Read before the codings, so that one which arrives in between makes the page stale.
    version = reconciling_version(cell)
    stretches = stretches_shown(cell, user_of(request))
    stretch = _chosen(stretches, request.GET.get("from", ""))
    form = RulingForm(cell.question, initial=_initial(stretch, version), **submitted(request))
    if form.is_valid():
        try:
            if stretch is None:
                raise InvalidInput(gettext("Nobody has coded this cell for those days."))
            reconcile(cell, user_of(request), form.ruling(), first_day(stretch.days), form.cleaned_data["seen"])
        except LexweaveError as error:
            form.add_error(None, str(error))
            if isinstance(error, Conflict):
                # The page now shows what has changed, and keeps what was typed.
                form.data = request.POST.copy()
                form.data["seen"] = version
        else:
            messages.success(request, gettext("{cell} is settled.").format(cell=cell))
            return redirect(_next_url(cell))
    context = {"survey": cell.question.survey, "cell": cell, "form": form, "stretches": stretches, "stretch": stretch}
    history = Reconciliation.objects.filter(decision__cell=cell).select_related("decision__made_by").order_by("-pk")
    context["history"] = history.prefetch_related("codings__coder")
    return render(request, "surveys/coding/reconcile.html", context | (_columns(stretch) if stretch else {}))


def _chosen(stretches: Sequence[Stretch], key: str) -> Stretch | None:
    named = [stretch for stretch in stretches if stretch.key == key]
    pressing = [stretch for stretch in stretches if stretch.state in NEEDING_A_LOOK]
    return next(iter([*named, *pressing, *stretches[::-1]]), None)


def _initial(stretch: Stretch | None, version: str) -> dict[str, Any]:
    """Where coders differ nothing is chosen, so that neither is favoured."""
    if stretch and stretch.answered and not stretch.differs:
        return {"seen": version, "take": str(stretch.answered[0].step.pk)}
    return {"seen": version}


def _columns(stretch: Stretch) -> dict[str, Any]:
    codings = [period.step for period in stretch.answered]
    prefetch_related_objects(codings, "supports__provision__code__jurisdiction")
    return {
        "columns": [(period, offers_of(period.step) if period.step.is_answered else []) for period in stretch.periods],
        "citations": citations_of([support.provision for coding in codings for support in coding.supports.all()]),
    }


def _next_url(cell: Cell) -> str:
    """The next that needs a look in the same jurisdiction, whose law the supervisor has in mind. Then the list."""
    survey = cell.question.survey
    stretches = stretches_of(Work(survey, jurisdictions=[cell.jurisdiction]))
    pressing = [stretch for stretch in stretches if stretch.state in NEEDING_A_LOOK]
    later = [stretch for stretch in pressing if stretch.cell.question_id >= cell.question_id]
    if not later:
        return reverse("reconciling", args=[survey.pk])
    return f"{reverse('reconcile', args=[survey.pk, later[0].cell.pk])}?from={later[0].key}"
