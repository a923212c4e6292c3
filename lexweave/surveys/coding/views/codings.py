from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext

from lexweave.accounts.access import Access, page, user_of
from lexweave.formats.surveys import read_answers
from lexweave.pages.downloads import json_lines_download
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import submitted, uploaded
from lexweave.surveys.coding.agreement import report
from lexweave.surveys.coding.exporting import coding_rows
from lexweave.surveys.coding.forms import CodingFileForm
from lexweave.surveys.coding.importing import import_codings
from lexweave.surveys.models import Survey


@page(Access.RESULTS)
def agreement(request: HttpRequest, pk: int) -> HttpResponse:
    survey = get_object_or_404(Survey, pk=pk)
    return render(request, "surveys/coding/agreement.html", {"survey": survey, **report(survey)})


@page(Access.ADMIN, "GET", "POST")
def import_file(request: HttpRequest, pk: int) -> HttpResponse:
    survey = get_object_or_404(Survey, pk=pk)
    form = CodingFileForm(**submitted(request))
    if form.is_valid():
        with shown_on(form):
            rows = read_answers(uploaded(form.cleaned_data["file"]), by_user=True)
            counts = import_codings(survey, rows, replace=form.cleaned_data["replace"])
            told = gettext("Codings: {added} added, {changed} changed, {unchanged} unchanged, {skipped} skipped.")
            messages.success(request, told.format(**counts.as_row()))
            return redirect("coder-agreement", pk)
    return render(request, "surveys/coding/import.html", {"survey": survey, "form": form})


@page(Access.RESULTS)
def export(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    survey = get_object_or_404(Survey, pk=pk)
    return json_lines_download(coding_rows(survey, user_of(request)), f"{survey} codings")
