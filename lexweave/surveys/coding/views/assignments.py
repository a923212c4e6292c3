import re
from collections import defaultdict
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext

from lexweave.accounts.access import Access, page, user_of
from lexweave.accounts.models import User
from lexweave.errors import InvalidInput
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import submitted
from lexweave.pages.revisions import revision_of
from lexweave.surveys.coding.assignments import (
    assignments_shown,
    deal_jurisdictions,
    plan_of,
    set_assignments,
    surveys_coded_by,
)
from lexweave.surveys.coding.forms import DealForm
from lexweave.surveys.coding.work import Work, progress_of, totals
from lexweave.surveys.models import Survey

_PAIR = re.compile(r"([0-9]{1,18})-([0-9]{1,18})")


@page(Access.EVERY_ROLE)
def work_list(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    work = [(survey, rows, totals(rows)) for survey in surveys_coded_by(user) if (rows := progress_of(user, survey))]
    return render(request, "surveys/coding/work.html", {"work": work})


@page(Access.RESULTS, "GET", "POST")
def coders(request: HttpRequest, pk: int) -> HttpResponse:
    survey = get_object_or_404(Survey, pk=pk)
    plan = plan_of(survey)
    initial = {name: getattr(plan, name) for name in ("percent_twice", "seed", "hide_proposals")}
    initial["coders"] = list(survey.assignments.values_list("coder", flat=True))
    initial["seen"] = revision_of(assignments_shown(survey))
    form = DealForm(initial=initial, **submitted(request))
    if form.is_valid():
        with shown_on(form):
            deal_jurisdictions(survey, **form.cleaned_data)
            messages.success(request, gettext("The jurisdictions are assigned."))
            return redirect("coders", pk)
    context = {"survey": survey, "form": form, "plan": plan, **_table(survey, request.GET.get("add", ""))}
    return render(request, "surveys/coding/coders.html", context)


@page(Access.RESULTS, "POST")
def assign_by_hand(request: HttpRequest, pk: int) -> HttpResponse:
    survey = get_object_or_404(Survey, pk=pk)
    ticked = [_PAIR.fullmatch(value) for value in request.POST.getlist("assigned")]
    if not all(ticked) or not request.POST.get("seen"):
        raise InvalidInput(gettext("This form is out of date. Go back, reload the page and send it again."))
    pairs = [(int(match[1]), int(match[2])) for match in ticked if match]
    set_assignments(survey, pairs, "hide_proposals" in request.POST, request.POST["seen"])
    messages.success(request, gettext("The jurisdictions are assigned."))
    return redirect("coders", pk)


def _table(survey: Survey, added_name: str) -> dict[str, Any]:
    """A column for everyone who has an assignment or a coding, and for the user who is being added."""
    work = Work(survey)
    begun = {(cell.jurisdiction_id, coder) for cell in work.coded_cells for coder in work.coded(cell)}
    assigned = {(pk, coder) for pk, team in work.assigned.items() for coder in team}
    added = User.objects.named(added_name)
    team = sorted({coder for _, coder in assigned | begun} | ({added} if added else set()), key=lambda user: user.key)
    rows = []
    by_coder = defaultdict(list)
    for jurisdiction in work.jurisdictions:
        columns = []
        for coder in team:
            pair = jurisdiction.pk, coder
            progress = work.progress(jurisdiction, coder) if pair in assigned or pair in begun else None
            columns.append((coder, pair in assigned, progress))
            if progress and pair in assigned:
                by_coder[coder].append(progress)
        rows.append((jurisdiction, columns))
    return {
        "team": [(coder, totals(by_coder[coder])) for coder in team],
        "rows": rows,
        "twice": sum(len(coders) > 1 for coders in work.assigned.values()),
        "unassigned": sum(not work.assigned[jurisdiction.pk] for jurisdiction in work.jurisdictions),
        "others": [user for user in User.objects.filter(is_active=True) if user not in team],
    }
