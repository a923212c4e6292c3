from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.vary import vary_on_headers

from lexweave.accounts.access import Access, page, user_of
from lexweave.errors import InvalidInput
from lexweave.pages.downloads import json_lines_download
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import name_field
from lexweave.pages.paging import page_of
from lexweave.pages.revisions import RevisedForm, revision_of
from lexweave.statutes import tree
from lexweave.statutes.amendments import difference
from lexweave.statutes.exporting import export_code
from lexweave.statutes.headings import correct_heading, heading_shown
from lexweave.statutes.models import Jurisdiction, Provision
from lexweave.statutes.reading import PANELS, pane_context, provision_or_404, wants_pane_only
from lexweave.statutes.referring import cited_by
from lexweave.statutes.removal import delete_jurisdiction
from lexweave.statutes.selection import Part, Selection
from lexweave.statutes.statistics import shape_of

# The tree's templates append a provision's primary key to this.
LINKS = "/provisions/"


class HeadingForm(RevisedForm):
    heading = name_field(gettext_lazy("Heading"), required=False)


@page(Access.EVERY_ROLE)
def jurisdiction_list(request: HttpRequest) -> HttpResponse:
    return render(
        request, "statutes/list.html", {"jurisdictions": Jurisdiction.objects.with_sizes().prefetch_related("codes")}
    )


@page(Access.EVERY_ROLE)
def jurisdiction_detail(request: HttpRequest, pk: int) -> HttpResponse:
    jurisdiction = get_object_or_404(Jurisdiction, pk=pk)
    context = {
        "jurisdiction": jurisdiction,
        "branches": tree.branches(tree.top_level(jurisdiction)),
        "links": LINKS,
        "shape": shape_of(jurisdiction),
        "page": page_of(request, jurisdiction.editions()),
    }
    return render(request, "statutes/jurisdiction.html", context)


@page(Access.EVERY_ROLE)
@vary_on_headers("HX-Target")
def provision_detail(request: HttpRequest, pk: int) -> HttpResponse:
    provision = provision_or_404(pk)
    if provision.heading:
        return _provision_page(request, provision, None)
    initial = {"heading": provision.caption, "seen": revision_of(heading_shown(provision))}
    return _provision_page(request, provision, HeadingForm(initial=initial))


def _provision_page(request: HttpRequest, provision: Provision, heading_form: HeadingForm | None) -> HttpResponse:
    earlier = list(provision.earlier_wordings.select_related("since").order_by("-pk"))
    shown = next((wording for wording in earlier if str(wording.pk) == request.GET.get("wording")), None)
    context = {
        **pane_context(request, provision, Selection([Part(provision.jurisdiction)])),
        "jurisdiction": provision.jurisdiction,
        "links": LINKS,
        "panels": [panel(request, provision) for panel in PANELS],
        "earlier_wordings": earlier,
        "earlier": shown,
        "edits": shown and difference(shown, provision),
        "citing": cited_by(provision),
        "heading_form": heading_form,
        "corrections": [] if provision.heading else provision.heading_corrections.select_related("made_by")[:10],
    }
    if wants_pane_only(request):
        return render(request, "statutes/pane.html", context)
    context["branches"] = tree.branches(tree.top_level(provision.jurisdiction), open_to=provision)
    return render(request, "statutes/provision.html", context)


@page(Access.EVERY_ROLE)
def provision_children(request: HttpRequest, pk: int) -> HttpResponse:
    context = {"branches": tree.branches(tree.children_of(provision_or_404(pk))), "links": LINKS}
    return render(request, "statutes/branches.html", context)


@page(Access.RESULTS)
def picker_top(request: HttpRequest, pk: int) -> HttpResponse:
    top = tree.top_level(get_object_or_404(Jurisdiction, pk=pk))
    return render(request, "statutes/picker_branches.html", {"provisions": top})


@page(Access.RESULTS)
def picker_children(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "statutes/picker_branches.html", {"provisions": tree.children_of(provision_or_404(pk))})


@page(Access.EVERY_ROLE, "POST")
def heading(request: HttpRequest, pk: int) -> HttpResponse:
    provision = provision_or_404(pk)
    form = HeadingForm(request.POST)
    if form.is_valid():
        with shown_on(form):
            correct_heading(provision, user=user_of(request), **form.cleaned_data)
            return redirect(provision)
    # Such a provision's page has no form to show the refusal on.
    if provision.heading or not provision.text:
        raise InvalidInput(" ".join(str(error) for errors in form.errors.values() for error in errors))
    return _provision_page(request, provision, form)


@page(Access.RESULTS)
def download_code(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    jurisdiction = get_object_or_404(Jurisdiction, pk=pk)
    return json_lines_download(export_code(jurisdiction), jurisdiction.key)


@page(Access.ADMIN, "POST")
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    jurisdiction = get_object_or_404(Jurisdiction, pk=pk)
    delete_jurisdiction(jurisdiction, request.POST.get("seen"))
    messages.success(request, gettext("{name} has been deleted.").format(name=jurisdiction))
    return redirect("jurisdictions")
