from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext

from lexweave.accounts.access import Access, page, user_of
from lexweave.pages.downloads import csv_download, json_lines_download
from lexweave.pages.forms import submitted
from lexweave.pages.paging import page_of
from lexweave.prediction import batches
from lexweave.prediction.answers import issues_of
from lexweave.prediction.forms.asking import BatchForm
from lexweave.prediction.in_force import cited_in
from lexweave.prediction.outdated import changed_statutes


@page(Access.RESULTS, "GET", "POST")
def batch_list(request: HttpRequest) -> HttpResponse:
    user, form = user_of(request), BatchForm(initial={"model": request.GET.get("model")}, **submitted(request))
    if form.is_valid():
        chosen = form.cleaned_data
        return redirect(batches.start_batch(chosen["model"].serving, chosen["file"], form.columns(), user))
    context = {"form": form, "page": page_of(request, user.batches.select_related("job"), 15)}
    return render(request, "prediction/batches.html", context)


@page(Access.RESULTS)
def batch_detail(request: HttpRequest, pk: int) -> HttpResponse:
    batch = get_object_or_404(user_of(request).batches.select_related("job"), pk=pk)
    rows = batches.batch_rows(batch) if batch.file else []
    shown = page_of(request, rows)
    for _, statute, cited in cited_in(list(shown)):
        statute["cited"] = cited
    for row in shown:
        row["by_issue"] = issues_of(row, "", row["statutes"], row["near_misses"])
    context = {"batch": batch, "job": batch.job, "page": shown, "changed": changed_statutes(rows)}
    return render(request, "prediction/batch.html", context)


@page(Access.RESULTS)
def download(request: HttpRequest, pk: int) -> HttpResponseBase:
    rows = batches.batch_rows(get_object_or_404(user_of(request).batches, pk=pk))
    if request.GET.get("as") == "csv":
        return csv_download(batches.as_table(rows), f"predictions-{pk}")
    return json_lines_download(rows, f"predictions-{pk}")


@page(Access.RESULTS, "POST")
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    batches.delete_batch(get_object_or_404(user_of(request).batches, pk=pk))
    messages.success(request, gettext("The batch is deleted."))
    return redirect("batches")
