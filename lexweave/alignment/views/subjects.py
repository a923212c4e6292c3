from itertools import groupby

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.utils.translation import gettext

from lexweave.accounts.access import Access, page, user_of
from lexweave.alignment.models import Correction, CorrectionKind, Run
from lexweave.alignment.outdated import changes_to, invalidated
from lexweave.alignment.subjects import correcting
from lexweave.alignment.subjects.applying import correct
from lexweave.alignment.subjects.exporting import subject_download
from lexweave.alignment.subjects.forms import AdditionForm, CorrectionForm
from lexweave.alignment.subjects.passages import passage_of
from lexweave.alignment.subjects.reading import memberships_of
from lexweave.alignment.views.clusters import cluster_or_404, cluster_page
from lexweave.errors import InvalidInput, NotFound
from lexweave.pages.errors import shown_on
from lexweave.pages.paging import page_of
from lexweave.statutes.models import Provision

RUNS_IN_PANEL = 3


@page(Access.RESULTS, "GET", "POST")
def correct_subject(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    cluster = get_object_or_404(Run, pk=pk).clusters.filter(number=number).first()
    if cluster is None:
        raise NotFound(gettext("This subject was merged or deleted meanwhile."))
    if request.method != "POST":
        # A refused correction is shown at this address, and its pager leads back here.
        return redirect(f"{cluster.get_absolute_url()}?{request.GET.urlencode()}".rstrip("?"))
    form = CorrectionForm(cluster, data=request.POST)
    if form.is_valid():
        asked = form.cleaned_data
        kind = asked["kind"]
        name = asked["new_subject"] if kind == CorrectionKind.SPLIT else asked["name"]
        with shown_on(form):
            result = correct(cluster, user_of(request), kind, asked["provisions"], name, asked["target"], asked["seen"])
            messages.success(request, gettext("Saved. The next run of this alignment keeps your correction."))
            return redirect(result if kind in (CorrectionKind.MERGE, CorrectionKind.SPLIT) else cluster)
    return cluster_page(request, cluster, form)


@page(Access.RESULTS, "POST")
def add_to_subject(request: HttpRequest, pk: int, provision_pk: int) -> HttpResponse:
    form = AdditionForm(request.POST)
    if not form.is_valid() or form.cleaned_data["cluster"].run_id != pk:
        raise InvalidInput(gettext("The other subject does not exist, or was merged meanwhile."))
    return redirect(correcting.add(form.cleaned_data["cluster"], [provision_pk], user_of(request)))


@page(Access.RESULTS)
def corrections(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    made = Correction.objects.filter(series__runs=run).select_related("made_by")
    context = {"run": run, "changes": changes_to(run), "page": page_of(request, made)}
    return render(request, "alignment/corrections.html", context)


@page(Access.RESULTS)
def download_subject(request: HttpRequest, pk: int, number: int) -> StreamingHttpResponse:
    return subject_download(cluster_or_404(pk, number), request.GET.get("format", "docx"))


def panel(request: HttpRequest, provision: Provision) -> str:
    """Not for annotators, whom a guided run would show their colleagues' tags. A run knows no law of another day."""
    if provision.past or not user_of(request).reads_results:
        return ""
    runs = Run.objects.filter(units=provision, contest=None)[: 4 * RUNS_IN_PANEL]
    latest = [run for run in runs if not run.successor()][:RUNS_IN_PANEL]
    if not latest:
        return ""
    members = memberships_of(provision).filter(cluster__run__in=latest).select_related("provision")
    by_run = {
        run: [(member, passage_of(member)) for member in group]
        for run, group in groupby(members, lambda member: member.cluster.run_id)
    }
    rows = [
        {
            "run": run,
            "members": by_run.get(run.pk, []),
            "is_outdated": bool(invalidated([provision.pk], run.law_as_of)),
            "subjects": sorted(run.clusters.defer("words"), key=lambda cluster: cluster.subject.casefold()),
        }
        for run in latest
    ]
    return render_to_string("alignment/subjects_panel.html", {"provision": provision, "rows": rows}, request)
