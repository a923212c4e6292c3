from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext

from lexweave.accounts.access import Access, page, user_of
from lexweave.errors import InvalidInput
from lexweave.formats.codes.nesting import USUAL_ORDERS
from lexweave.jobs.models import Job
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import submitted
from lexweave.pages.paging import page_of
from lexweave.statutes.import_forms import CorrectionForm
from lexweave.statutes.importing import correcting, kept_corrections, previewing
from lexweave.statutes.importing.preview_tree import FoundLine, FoundNode, PreviewTree
from lexweave.statutes.models import KeptCorrection
from lexweave.statutes.views.importing import explain_used

PER_PAGE = 100


@page(Access.ADMIN, "GET", "POST")
def preview_tree(request: HttpRequest, preview_pk: int) -> HttpResponse:
    try:
        preview = previewing.waiting_preview(preview_pk)
    except previewing.UsedPreview as used:
        return explain_used(request, used)
    tree, form = PreviewTree(preview), CorrectionForm(**submitted(request))
    node = tree.node(_index(request.GET["node"])) if request.GET.get("node") else None
    if node and form.is_valid():
        with shown_on(form):
            return _to_its_result(correcting.correct(preview, user_of(request), node=node.node, **form.cleaned_data))
    context: dict[str, Any] = {"preview": preview, "form": form, "sought": request.GET.get("q", "").strip()}
    if context["sought"]:
        context["page"] = found = page_of(request, list(tree.lines_with(context["sought"])), PER_PAGE)
        context["hits"] = [(hit, (hit.line or 0) // PER_PAGE + 1) for hit in found]
    else:
        context |= _node_context(request, tree, node)
    return render(request, "statutes/preview_node.html", context)


def _node_context(request: HttpRequest, tree: PreviewTree, node: FoundNode | None) -> dict[str, Any]:
    lines = [FoundLine(node, index, text) for index, text in enumerate(node.lines)] if node else []
    shown = page_of(request, [*lines, *tree.children(node)], PER_PAGE)
    context = {
        "page": shown,
        "lines": [line for line in shown if isinstance(line, FoundLine)],
        "children": [child for child in shown if isinstance(child, FoundNode)],
    }
    if node is None:
        return context
    return context | {
        "node": node,
        "ancestors": tree.ancestors(node),
        "warnings": tree.warnings(node),
        "previous": tree.nodes[node.node - 1] if node.node else None,
        "next": tree.nodes[node.node + 1] if node.node + 1 < len(tree.nodes) else None,
        "levels": dict.fromkeys([*(other.level for other in tree.nodes), *USUAL_ORDERS[0]]),
    }


@page(Access.ADMIN, "POST")
def take_back_in_preview(request: HttpRequest, preview_pk: int) -> HttpResponse:
    try:
        preview = previewing.waiting_preview(preview_pk)
    except previewing.UsedPreview as used:
        return explain_used(request, used)
    return _to_its_result(
        correcting.take_back_in(preview, user_of(request), _index(request.POST.get("correction", "")))
    )


@page(Access.ADMIN)
def kept_list(request: HttpRequest) -> HttpResponse:
    kept = KeptCorrection.objects.select_related("made_by", "taken_back_by").order_by("-pk")
    return render(request, "statutes/corrections.html", {"page": page_of(request, kept)})


@page(Access.ADMIN, "POST")
def take_back_kept(request: HttpRequest, correction_pk: int) -> HttpResponse:
    kept_corrections.take_back(get_object_or_404(KeptCorrection, pk=correction_pk), user_of(request))
    messages.success(request, gettext("The correction is taken back. The law changes when you import it again."))
    return redirect("kept-corrections")


def _index(written: str) -> int:
    if not (written.isdecimal() and len(written) < 10):
        raise InvalidInput(gettext("This address names no part of the preview."))
    return int(written)


def _to_its_result(job: Job) -> HttpResponse:
    return redirect(f"{job.get_absolute_url()}?open")
