from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext

from lexweave.accounts.access import Access, page, user_of
from lexweave.jobs.launching import launch
from lexweave.pages.downloads import json_lines_download
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import submitted
from lexweave.pages.paging import page_of
from lexweave.pages.revisions import revision_of
from lexweave.prediction.datasets import datasets_with_sizes, export_cases
from lexweave.prediction.deleting import delete_dataset, shown_of_dataset
from lexweave.prediction.forms.cases import CaseImportForm, DatasetDeletionForm
from lexweave.prediction.importing import case_import_order
from lexweave.prediction.in_force import with_statutes
from lexweave.prediction.lineage import versions_trained_on
from lexweave.prediction.models import Dataset, UnfinishedWrite, Withdrawal
from lexweave.prediction.profiling import pending_profile
from lexweave.prediction.writing import unfinished_write


@page(Access.RESULTS)
def dataset_list(request: HttpRequest) -> HttpResponse:
    context = {
        "datasets": datasets_with_sizes(),
        "unfinished": set(UnfinishedWrite.objects.values_list("dataset", flat=True)),
        "any_withdrawal": Withdrawal.objects.exists(),
    }
    return render(request, "prediction/datasets.html", context)


@page(Access.RESULTS)
def dataset_detail(request: HttpRequest, pk: int) -> HttpResponse:
    dataset = get_object_or_404(datasets_with_sizes(), pk=pk)
    cases = dataset.cases.order_by("pk")
    if wanted := request.GET.getlist("id"):
        cases = cases.filter(key__in=wanted)
    shared = cases.exclude(added_by=None)
    shown = page_of(request, shared if "shared" in request.GET else cases, 25)
    context = {
        "dataset": dataset,
        "unfinished": unfinished_write(dataset),
        "shared": shared.count(),
        "job": pending_profile(dataset, user_of(request)),
        "comparisons": dataset.comparisons.all()[:10],
        "filtered": bool(wanted) or "shared" in request.GET,
        "page": shown,
        "cases": with_statutes(shown),
    }
    return render(request, "prediction/dataset.html", context)


@page(Access.RESULTS)
def download_cases(request: HttpRequest, pk: int) -> HttpResponseBase:
    dataset = get_object_or_404(Dataset, pk=pk)
    return json_lines_download(export_cases(dataset), dataset.name)


@page(Access.ADMIN, "GET", "POST")
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    dataset = get_object_or_404(Dataset, pk=pk)
    form = DatasetDeletionForm(initial={"seen": revision_of(shown_of_dataset(dataset))}, **submitted(request))
    if form.is_valid():
        with shown_on(form):
            left, versions = delete_dataset(dataset, user=user_of(request), **form.cleaned_data)
            told = (
                gettext("Only the cases that analysts added are left.") if left else gettext("The data set is deleted.")
            )
            if versions:
                remaining = gettext("These versions keep words of its cases until you delete them: {versions}.")
                told = f"{told} {remaining.format(versions='; '.join(map(str, versions)))}"
            messages.success(request, told)
            return redirect("datasets")
    context = {
        "dataset": dataset,
        "form": form,
        "imported": dataset.cases.filter(added_by=None).count(),
        "shared": dataset.cases.exclude(added_by=None).count(),
        "versions": versions_trained_on(dataset).select_related("model").order_by("model__name", "number"),
    }
    return render(request, "prediction/delete_dataset.html", context)


@page(Access.ADMIN, "GET", "POST")
def import_cases(request: HttpRequest) -> HttpResponse:
    form = CaseImportForm(initial=request.GET.dict(), **submitted(request))
    if form.is_valid():
        columns = form.columns()
        return redirect(launch(case_import_order(columns=columns, **form.cleaned_data), user_of(request)))
    return render(request, "prediction/import.html", {"form": form})
