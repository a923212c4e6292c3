from collections import defaultdict
from math import ceil
from typing import Any

from django.db.models import Count
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from lexweave.accounts.access import Access, page
from lexweave.alignment import results
from lexweave.alignment.exporting import run_download
from lexweave.alignment.forms import ScoreForm
from lexweave.alignment.models import Membership, MethodComparison, Run
from lexweave.alignment.outdated import changes_to, fates_by_cluster, in_all
from lexweave.alignment.storing import delete_run
from lexweave.alignment.strips import COLOURS, strips
from lexweave.alignment.subjects.reading import matching_subjects
from lexweave.annotation.models import Project
from lexweave.pages.errors import shown_on
from lexweave.pages.paging import page_of
from lexweave.statutes.models import Provision

CLUSTERS_PER_PAGE = 200
SHADES = 3


@page(Access.RESULTS)
def run_list(request: HttpRequest) -> HttpResponse:
    runs = Run.objects.filter(contest=None).select_related("project", "guide").annotate(k=Count("clusters"))
    contests = MethodComparison.objects.select_related("project").order_by("-pk")[:20]
    return render(
        request, "alignment/list.html", {"page": page_of(request, runs.order_by("-pk")), "contests": contests}
    )


@page(Access.RESULTS)
def run_detail(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    jurisdictions, sizes = results.jurisdictions_of(run), results.sizes_by_jurisdiction(run)
    query = request.GET.get("q", "")
    clusters = page_of(request, matching_subjects(run, query), CLUSTERS_PER_PAGE)
    rows = []
    changes = changes_to(run)
    changed = fates_by_cluster(run, changes)
    for cluster in clusters:
        counts = sizes[cluster.pk]
        most = max(counts.values(), default=1)
        cells = [
            (key, counts[key], ceil(SHADES * counts[key] / most), changed[cluster.pk][key].total())
            for key in jurisdictions
        ]
        rows.append((cluster, counts.total(), len(jurisdictions) - len(counts), cells))
    unplaced = results.unplaced_by_jurisdiction(run)
    context = {
        "run": run,
        "changes": changes,
        "jurisdictions": jurisdictions,
        "page": clusters,
        "rows": rows,
        "query": query,
        "unplaced": unplaced.total(),
        "unplaced_cells": [unplaced[key] for key in jurisdictions],
        "uncovered": run.guide and run.units.exclude(pk__in=run.guide.selection.provisions()).count(),
    }
    return render(request, "alignment/run.html", context)


@page(Access.RESULTS)
def run_scores(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    project = request.GET.get("project") or run.project_id
    form = ScoreForm({"project": project} if project else None)
    changes = changes_to(run)
    context: dict[str, Any] = {"run": run, "changes": changes, "form": form, "any_project": Project.objects.exists()}
    if form.is_valid():
        with shown_on(form):
            context["project"] = form.cleaned_data["project"]
            context["evaluation"] = results.evaluate(run, context["project"])
            changed = fates_by_cluster(run, changes)
            context["tags"] = [
                (cluster, size, tags, in_all(changed[cluster.pk]).total())
                for cluster, size, tags in results.tags_by_cluster(run, context["project"])[:CLUSTERS_PER_PAGE]
            ]
    return render(request, "alignment/scores.html", context)


@page(Access.RESULTS)
def run_strips(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    clusters, wanted = list(run.clusters.all()), request.GET.getlist("subject")
    coloured = ([cluster for cluster in clusters if str(cluster.number) in wanted] or clusters)[:COLOURS]
    changes = changes_to(run)
    context = {
        "run": run,
        "changes": changes,
        "clusters": clusters,
        "coloured": coloured,
        "chosen": wanted,
        "strips": strips(run, coloured, changes.fates),
    }
    return render(request, "alignment/strips.html", context)


@page(Access.RESULTS)
def run_topics(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    return render(request, "alignment/topics.html", {"run": run, "changes": changes_to(run)})


@page(Access.RESULTS)
def run_changes(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    changes = changes_to(run)
    shown = page_of(request, changes.listed(), CLUSTERS_PER_PAGE)
    provisions = Provision.objects.outline().select_related("jurisdiction").in_bulk([pk for pk, _ in shown])
    subjects = defaultdict(list)
    for member in Membership.objects.filter(cluster__run=run, provision__in=provisions).select_related("cluster"):
        subjects[member.provision_id].append(member.cluster)
    rows = [(provisions[pk], fate, subjects[pk]) for pk, fate in shown]
    return render(request, "alignment/changes.html", {"run": run, "changes": changes, "page": shown, "rows": rows})


@page(Access.RESULTS)
def download_run(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    return run_download(get_object_or_404(Run, pk=pk), request.GET.get("format", "jsonl"), "matrix" in request.GET)


@page(Access.ADMIN, "POST")
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    delete_run(get_object_or_404(Run, pk=pk))
    return redirect("alignments")
