"""Starting a screening, and its progress, finds and log."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext

from lexweave.accounts.access import Access, page, user_of
from lexweave.annotation.models import Project
from lexweave.errors import InvalidInput
from lexweave.ml.screening.stopping import CONFIDENCE
from lexweave.pages.downloads import download
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import submitted
from lexweave.pages.paging import page_of
from lexweave.screening.chart import curve_of_finds
from lexweave.screening.forms import SampleForm, ScreeningForm, TargetForm
from lexweave.screening.log import LogFormat, log_file
from lexweave.screening.methods import rounded_down
from lexweave.screening.models import Guidance
from lexweave.screening.pools import finds_of, pool_of, screening_or_404
from lexweave.screening.progress import Progress, progress_of
from lexweave.screening.reranking import RankingState, failure_of, request_ranking
from lexweave.screening.sampling import draw_sample, size_needed
from lexweave.screening.starting import screen_project, start_screening
from lexweave.statutes.lookup import find_jurisdiction
from lexweave.statutes.models import Provision

FINDS_PER_PAGE = 25


@page(Access.RESULTS, "GET", "POST")
def start(request: HttpRequest) -> HttpResponse:
    form = ScreeningForm(**submitted(request))
    if form.is_valid():
        with shown_on(form):
            return redirect(start_screening(user_of(request), **form.settings()))
    return render(request, "screening/start.html", {"form": form})


@page(Access.ADMIN, "GET", "POST")
def start_on_project(request: HttpRequest, pk: int) -> HttpResponse:
    project = get_object_or_404(Project, pk=pk)
    form = TargetForm(**submitted(request))
    if form.is_valid():
        with shown_on(form):
            return redirect(screen_project(user_of(request), project, **form.cleaned_data))
    return render(request, "screening/start_on_project.html", {"form": form, "project": project})


@page(Access.EVERY_ROLE)
def progress(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    screening = screening_or_404(user, pk)
    context: dict[str, Any] = {"screening": screening, "project": screening.project}
    if screening.project.shows_all_to(user):
        finds = finds_of(screening)
        listed = page_of(request, list(finds), FINDS_PER_PAGE)
        provisions = Provision.objects.filter(pk__in=list(listed)).select_related("jurisdiction").outline().in_order()
        cards = [_card(each) for each in progress_of(screening)]
        unranked = screening.pools.filter(round=0, jurisdiction__in=screening.project.selection.jurisdictions).first()
        context |= {
            # There may have been no worker when it was started.
            "awaits_ranking": unranked and request_ranking(unranked) == RankingState.UNDER_WAY,
            "shows_all": True,
            "confidence": CONFIDENCE,
            "guide": Guidance.objects.filter(screening=screening).values_list("project_name", flat=True).first(),
            "cards": cards,
            "page": listed,
            "finds": [(provision, finds[provision.pk]) for provision in provisions],
        }
    return render(request, "screening/progress.html", context)


def _card(progress: Progress) -> dict[str, Any]:
    search = progress.pool.searches.last()
    is_being_sampled = progress.sample and progress.sample.read < progress.sample.size
    return {
        "progress": progress,
        "chart": curve_of_finds(progress.curve) if progress.served else None,
        "recall": rounded_down(progress.recall_at_least),
        "search": search.description if search else None,
        "failure": failure_of(progress.pool),
        "sample_size": size_needed(progress) if progress.found and not is_being_sampled else 0,
    }


@page(Access.RESULTS, "POST")
def sample(request: HttpRequest, pk: int) -> HttpResponse:
    screening = screening_or_404(user_of(request), pk)
    form = SampleForm(request.POST)
    if not form.is_valid():
        raise InvalidInput(gettext("Give a jurisdiction and the size of the sample."))
    pool = pool_of(screening, find_jurisdiction(form.cleaned_data["jurisdiction"]))
    draw_sample(pool, user_of(request), form.cleaned_data["size"])
    messages.success(request, gettext("The sample is drawn. Reviewers are served it next."))
    return redirect(screening)


@page(Access.RESULTS)
def export(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    screening = screening_or_404(user_of(request), pk)
    content, suffix = log_file(screening, LogFormat.XLSX if request.GET.get("format") == "xlsx" else LogFormat.JSONL)
    return download(content, f"{screening}-screening-log", suffix)
