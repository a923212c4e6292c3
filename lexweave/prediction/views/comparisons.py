from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy

from lexweave.accounts.access import Access, page, user_of
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import submitted
from lexweave.pages.paging import page_of
from lexweave.prediction import comparing, tables
from lexweave.prediction.forms.comparisons import ComparisonForm
from lexweave.prediction.in_force import statutes_of
from lexweave.prediction.models import Comparison, Dataset, Trial
from lexweave.statutes.labels import Labels

CHART_TITLES = {
    "frequency": gettext_lazy("Training cases that cite the statute"),
    "length": gettext_lazy("Words or characters in the facts"),
    "count": gettext_lazy("Statutes cited in the case"),
}


@page(Access.ADMIN, "GET", "POST")
def new_comparison(request: HttpRequest) -> HttpResponse:
    form = ComparisonForm(initial={"dataset": request.GET.get("dataset")}, **submitted(request))
    if form.is_valid():
        with shown_on(form):
            return redirect(comparing.launch_comparison(user_of(request), **form.cleaned_data))
    return render(request, "prediction/compare.html", {"form": form, "any_dataset": Dataset.objects.exists()})


@page(Access.RESULTS)
def comparison_detail(request: HttpRequest, pk: int) -> HttpResponse:
    comparison = get_object_or_404(Comparison, pk=pk)
    context = {
        "comparison": comparison,
        "trials": comparison.trials.count(),
        "job": comparing.jobs_of(comparison).unfinished().order_by("-status", "pk").first(),
        **tables.summary(comparison),
    }
    context["models"] = [(row, [row[measure] for measure in tables.MEASURES]) for row in context["models"]]
    return render(request, "prediction/comparison.html", context)


@page(Access.ADMIN, "POST")
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    comparison = get_object_or_404(Comparison, pk=pk)
    comparing.cancel_comparison(comparison)
    return redirect(comparison)


@page(Access.RESULTS)
def trial_detail(request: HttpRequest, pk: int, trial_pk: int) -> HttpResponse:
    trial = get_object_or_404(Trial, comparison=pk, pk=trial_pk)
    charts = tables.error_breakdowns(trial)
    chart = request.GET.get("by", "")
    bucket = next((bucket for bucket in charts.get(chart, []) if bucket.name == request.GET.get("bucket")), None)
    wrong = page_of(
        request, [case for name in ([bucket] if bucket else charts["count"]) for case in name.wrong.values()]
    )
    cases = {case.key: case for case in trial.comparison.dataset.cases.filter(key__in=[case.id for case in wrong])}
    labels = Labels(label for outcome in wrong for label in (*outcome.missed, *outcome.extra))
    rows = []
    for outcome in wrong:
        case = cases.get(outcome.id)
        missed, extra = (statutes_of(case, named, labels) for named in (outcome.missed, outcome.extra))
        rows.append((outcome, case, missed, extra))
    context = {
        "trial": trial,
        "withdrawn": tables.cases_withdrawn(trial),
        "others": [
            t for t in tables.finished_trials(trial.comparison) if (t.seed, t.share) == (trial.seed, trial.share)
        ],
        "charts": [(name, CHART_TITLES[name], buckets) for name, buckets in charts.items()],
        "chosen": bucket and f"{CHART_TITLES[chart]}: {bucket.name}",
        "page": wrong,
        "wrong": rows,
    }
    return render(request, "prediction/trial.html", context)
