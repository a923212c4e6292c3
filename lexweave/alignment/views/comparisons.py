from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from lexweave.accounts.access import Access, page, user_of
from lexweave.alignment import comparing
from lexweave.alignment.forms import MethodComparisonForm
from lexweave.alignment.models import MethodComparison
from lexweave.alignment.outdated import changes_to
from lexweave.jobs.launching import launch
from lexweave.jobs.models import Status
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import submitted


@page(Access.ADMIN, "GET", "POST")
def new_contest(request: HttpRequest) -> HttpResponse:
    form = MethodComparisonForm(initial={"project": request.GET.get("project")}, **submitted(request))
    if form.is_valid():
        with shown_on(form):
            return redirect(comparing.start_on_selection(partial(launch, user=user_of(request)), **form.cleaned_data))
    return render(request, "alignment/new_contest.html", {"form": form})


@page(Access.RESULTS)
def contest_detail(request: HttpRequest, contest_pk: int) -> HttpResponse:
    contest = get_object_or_404(MethodComparison, pk=contest_pk)
    jobs = comparing.jobs_of(contest)
    context: dict[str, object] = {
        "contest": contest,
        # Before the standings, so that a run which ends between the two is not missing from both.
        "unfinished": list(jobs.unfinished().order_by("pk")),
        "standings": comparing.standings(contest),
        "failures": jobs.filter(status=Status.FAILED),
    }
    if earliest := contest.runs.order_by("law_as_of").first():
        context |= {"run": earliest, "changes": changes_to(earliest)}
    return render(request, "alignment/contest.html", context)


@page(Access.ADMIN, "POST")
def cancel_rest(request: HttpRequest, contest_pk: int) -> HttpResponse:
    contest = get_object_or_404(MethodComparison, pk=contest_pk)
    comparing.cancel_rest(contest)
    return redirect(contest)
