from itertools import groupby

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext

from lexweave.accounts.access import Access, page
from lexweave.alignment import results
from lexweave.alignment.adopting import cluster_to_tag, shown_of_run
from lexweave.alignment.forms import AdoptionForm
from lexweave.alignment.models import Cluster
from lexweave.alignment.outdated import changes_to
from lexweave.alignment.subjects.forms import CorrectionForm
from lexweave.alignment.subjects.reading import entries_of
from lexweave.errors import InvalidInput
from lexweave.pages.paging import page_of
from lexweave.pages.revisions import revision_of
from lexweave.statutes.naming import names_by_key

MEMBERS_PER_PAGE = 300
COLUMNS_UNASKED = 3
MOST_COLUMNS = 6
MEMBERS_PER_COLUMN = 30


def cluster_or_404(pk: int, number: int) -> Cluster:
    return get_object_or_404(Cluster.objects.select_related("run"), run=pk, run__is_whole=True, number=number)


@page(Access.RESULTS)
def cluster_detail(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    return cluster_page(request, cluster_or_404(pk, number))


def cluster_page(request: HttpRequest, cluster: Cluster, refused: CorrectionForm | None = None) -> HttpResponse:
    """A form that was `refused` is shown again, with its ticks."""
    run = cluster.run
    members = page_of(request, results.members_of(cluster), MEMBERS_PER_PAGE)
    present = results.sizes_of(cluster)
    changes = changes_to(run)
    names = names_by_key()
    groups = groupby(entries_of(members, changes), lambda entry: entry.provision.jurisdiction)
    initial = {"project": run.project_id, "name": cluster.subject, "seen": revision_of(shown_of_run(changes))}
    correction = refused or CorrectionForm(cluster)
    context = {
        "cluster": cluster,
        "changes": changes,
        "page": members,
        "groups": [(jurisdiction, present[jurisdiction.key], list(group)) for jurisdiction, group in groups],
        "absent": [names.get(key, key) for key in results.jurisdictions_of(run) if not present[key]],
        "previous": run.clusters.filter(number__lt=cluster.number).last(),
        "next": run.clusters.filter(number__gt=cluster.number).first(),
        "form": AdoptionForm(initial=initial),
        "correction": correction,
        "ticked": correction.ticked(),
        "successor": run.successor(),
    }
    return render(request, "alignment/cluster.html", context)


@page(Access.RESULTS)
def side_by_side(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    cluster = cluster_or_404(pk, number)
    keys, sizes = results.jurisdictions_of(cluster.run), results.sizes_of(cluster)
    wanted = [key for key in keys if key in request.GET.getlist("jurisdiction")]
    chosen = wanted[:MOST_COLUMNS] or [key for key in keys if sizes[key]][:COLUMNS_UNASKED]
    members, changes = results.members_of(cluster), changes_to(cluster.run)
    shown = {key: list(members.filter(provision__jurisdiction__key=key)[:MEMBERS_PER_COLUMN]) for key in chosen}
    context = {
        "changes": changes,
        "cluster": cluster,
        "places": [(key, sizes[key], key in chosen) for key in keys],
        "too_many": len(wanted) > MOST_COLUMNS and MOST_COLUMNS,
        "columns": [(key, sizes[key], entries_of(column, changes)) for key, column in shown.items()],
    }
    return render(request, "alignment/side_by_side.html", context)


@page(Access.ADMIN, "POST")
def adopt(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    cluster, form = cluster_or_404(pk, number), AdoptionForm(request.POST)
    if not form.is_valid():
        raise InvalidInput(gettext("Choose a project, and give the tag a name."))
    tag, covered, outdated = cluster_to_tag(cluster, **form.cleaned_data)
    told = gettext(
        "“{tag}” is in the codebook of {project}, and suggested for the {covered:,} of these that it covers."
    ).format(tag=tag, project=tag.project, covered=covered)
    if outdated:
        left_out = gettext("Left out, as they were repealed or rewritten since the run: {outdated:,}.")
        told += f" {left_out.format(outdated=outdated)}"
    if not tag.project.shows_suggestions:
        told += gettext(" Annotators see that only if the project's settings say so.")
    messages.success(request, told)
    return redirect(cluster)
