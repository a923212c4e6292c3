"""Pages that bring files in and out."""

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from lexweave.accounts.access import Access, page, user_of
from lexweave.annotation.exporting import export_file
from lexweave.annotation.file_forms import CodebookImportForm, ExportForm, LinkImportForm, TagImportForm
from lexweave.annotation.importing import Kind, import_order
from lexweave.annotation.judging.rereading import on_amended_words, on_repealed
from lexweave.annotation.links import link_rows, live_links
from lexweave.annotation.models import Project
from lexweave.annotation.tags.codebook import export_codebook
from lexweave.jobs.launching import launch
from lexweave.pages.downloads import download, json_lines_download
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import submitted

FORMS = {Kind.TAGS: TagImportForm, Kind.LINKS: LinkImportForm, Kind.CODEBOOK: CodebookImportForm}


@page(Access.ADMIN, "GET", "POST")
def import_file(request: HttpRequest, kind: Kind) -> HttpResponse:
    form = FORMS[kind](initial=request.GET.dict(), **submitted(request))
    if form.is_valid():
        return redirect(launch(import_order(kind, **form.cleaned_data), user_of(request)))
    return render(request, f"annotation/{kind.replace('-', '_')}.html", {"form": form})


@page(Access.RESULTS)
def export(request: HttpRequest, pk: int) -> HttpResponse | StreamingHttpResponse:
    project, form = get_object_or_404(Project, pk=pk), ExportForm(request.GET or None)
    if form.is_valid():
        with shown_on(form):
            content, suffix = export_file(project, form.cleaned_data["format"], form.cleaned_data["gold"])
            return download(content, f"{project}-{'gold' if form.cleaned_data['gold'] else 'tags'}", suffix)
    on_changed_law = on_amended_words(project).exists() or on_repealed(project).exists()
    context = {"project": project, "form": form, "on_changed_law": on_changed_law}
    return render(request, "annotation/export.html", context)


@page(Access.RESULTS)
def download_codebook(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    project = get_object_or_404(Project, pk=pk)
    return json_lines_download(export_codebook(project), f"{project}-codebook")


@page(Access.RESULTS)
def download_links(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    project = get_object_or_404(Project, pk=pk)
    return json_lines_download(link_rows(live_links(project)), f"{project}-links")
