from collections.abc import Iterable
from itertools import groupby

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext

from lexweave.accounts.access import Access, page
from lexweave.alignment import results
from lexweave.alignment.adopting import cluster_to_tag, shown_of_run
from lexweave.alignment.forms import AdoptionForm
from lexweave.alignment.models import Cluster, Membership
from lexweave.alignment.outdated import Changes, changes_to
from lexweave.errors import InvalidInput
from lexweave.pages.paging import page_of
from lexweave.pages.revisions import revision_of
from lexweave.statutes.changes import Fate
from lexweave.statutes.naming import names_by_key
from lexweave.statutes.proper_citations import citations_of

MEMBERS_PER_PAGE = 300
COLUMNS_UNASKED, MOST_COLUMNS, MEMBERS_PER_COLUMN = 3, 6, 30


def _cluster(pk: int, number: int) -> Cluster:
    return get_object_or_404(Cluster.objects.select_related("run"), run=pk, run__is_whole=True, number=number)


def _with_fates(members: Iterable[Membership], changes: Changes) -> list[tuple[Membership, Fate | None]]:
    return [(member, changes.fates.get(member.provision_id)) for member in members]


@page(Access.RESULTS)
def cluster_detail(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    cluster = _cluster(pk, number)
    members, present = page_of(request, results.members_of(cluster), MEMBERS_PER_PAGE), results.sizes_of(cluster)
    near = {near.number - number: near for near in cluster.run.clusters.filter(number__range=(number - 1, number + 1))}
    groups = groupby(members, lambda member: member.provision.jurisdiction)
    changes, names = changes_to(cluster.run), names_by_key()
    initial = {"project": cluster.run.project_id, "name": cluster.subject, "seen": revision_of(shown_of_run(changes))}
    context = {
        "cluster": cluster,
        "changes": changes,
        "page": members,
        "citations": citations_of([member.provision for member in members]),
        "groups": [(place, present[place.key], _with_fates(group, changes)) for place, group in groups],
        "absent": [names.get(key, key) for key in results.jurisdictions_of(cluster.run) if not present[key]],
        "previous": near.get(-1),
        "next": near.get(1),
        "form": AdoptionForm(initial=initial),
    }
    return render(request, "alignment/cluster.html", context)


@page(Access.RESULTS)
def side_by_side(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    cluster = _cluster(pk, number)
    places, sizes = results.jurisdictions_of(cluster.run), results.sizes_of(cluster)
    wanted = [place for place in places if place in request.GET.getlist("jurisdiction")]
    chosen = wanted[:MOST_COLUMNS] or [place for place in places if sizes[place]][:COLUMNS_UNASKED]
    members, changes = results.members_of(cluster), changes_to(cluster.run)
    shown = {key: list(members.filter(provision__jurisdiction__key=key)[:MEMBERS_PER_COLUMN]) for key in chosen}
    context = {
        "changes": changes,
        "cluster": cluster,
        "places": [(place, sizes[place], place in chosen) for place in places],
        "too_many": len(wanted) > MOST_COLUMNS and MOST_COLUMNS,
        "columns": [(key, sizes[key], _with_fates(column, changes)) for key, column in shown.items()],
        "citations": citations_of([member.provision for column in shown.values() for member in column]),
    }
    return render(request, "alignment/side_by_side.html", context)


@page(Access.ADMIN, "POST")
def adopt(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    cluster, form = _cluster(pk, number), AdoptionForm(request.POST)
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
