from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.vary import vary_on_headers

from lexweave.accounts.access import Access, page, user_of
from lexweave.errors import InvalidInput
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import name_field
from lexweave.pages.paging import page_of
from lexweave.pages.revisions import RevisedForm, revision_of
from lexweave.statutes import tree
from lexweave.statutes.amendments import difference, editions_of
from lexweave.statutes.as_of import LawOnDay
from lexweave.statutes.exporting import code_download
from lexweave.statutes.headings import correct_heading, heading_shown
from lexweave.statutes.history_notes import history_of
from lexweave.statutes.models import Jurisdiction, Provision
from lexweave.statutes.reading import PANELS, day_asked, pane_context, provision_or_404, wants_pane_only
from lexweave.statutes.referring import cited_by
from lexweave.statutes.removal import delete_jurisdiction
from lexweave.statutes.selection import Part, Selection
from lexweave.statutes.source_files import source_page_of
from lexweave.statutes.statistics import shape_of
from lexweave.statutes.timeline import Version, version_on, versions_of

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
    jurisdiction, day = get_object_or_404(Jurisdiction, pk=pk), day_asked(request.GET)
    context = {
        "jurisdiction": jurisdiction,
        "day": day,
        "branches": tree.branches_on(LawOnDay(day), pk) if day else tree.branches(tree.top_level(jurisdiction)),
        "links": LINKS,
        "shape": shape_of(jurisdiction),
        "page": page_of(request, editions_of(jurisdiction)),
    }
    return render(request, "statutes/jurisdiction.html", context)


@page(Access.EVERY_ROLE)
@vary_on_headers("HX-Target")
def provision_detail(request: HttpRequest, pk: int) -> HttpResponse:
    provision = provision_or_404(pk)
    if day := day_asked(request.GET):
        return _past_page(request, provision, LawOnDay(day))
    if provision.heading:
        return _provision_page(request, provision, None)
    initial = {"heading": provision.caption, "seen": revision_of(heading_shown(provision))}
    return _provision_page(request, provision, HeadingForm(initial=initial))


def _provision_page(request: HttpRequest, provision: Provision, heading_form: HeadingForm | None) -> HttpResponse:
    wanted = request.GET.get("wording", "")
    earlier = provision.earlier_wordings.filter(pk=wanted).first() if wanted.isdecimal() and len(wanted) < 19 else None
    versions = versions_of(provision)
    context = {
        **_reader_context(request, provision, versions, versions[-1] if versions else None),
        "panels": [panel(request, provision) for panel in PANELS],
        "earlier": earlier,
        "edits": earlier and difference(earlier, provision),
        "heading_form": heading_form,
        "corrections": [] if provision.heading else provision.heading_corrections.select_related("made_by")[:10],
    }
    if earlier:
        context["source_page"] = source_page_of(provision, earlier)
        period = provision.periods.filter(wording=earlier).select_related("begun_by", "ended_by").first()
        context["version"] = period and Version(period.change, period.begun_by, earlier, period.key, period.ended_by)
    if wants_pane_only(request):
        return render(request, "statutes/pane.html", context)
    context["branches"] = tree.branches(tree.top_level(provision.jurisdiction), open_to=provision)
    return render(request, "statutes/provision.html", context)


def _past_page(request: HttpRequest, provision: Provision, law: LawOnDay) -> HttpResponse:
    versions = versions_of(provision)
    version = version_on(versions, law.day)
    is_in_tree = provision.pk in law.tree(provision.jurisdiction_id).indexes
    law.reword([provision])
    if version is None:
        # Its later words must not stand under this date.
        provision.text, provision.caption = "", None
    context = {
        **_reader_context(request, provision, versions, version),
        "day": law.day,
        "is_unknown": version is None and not is_in_tree,
        "is_uncertain": version and version.begun_by.is_uncertain_on(law.day),
    }
    if wants_pane_only(request):
        return render(request, "statutes/pane.html", context)
    context["branches"] = tree.branches_on(law, provision.jurisdiction_id, open_to=provision.pk)
    return render(request, "statutes/provision.html", context)


def _reader_context(
    request: HttpRequest, provision: Provision, versions: list[Version], version: Version | None
) -> dict[str, Any]:
    today = timezone.localdate()
    return {
        **pane_context(request, provision, Selection([Part(provision.jurisdiction)])),
        "jurisdiction": provision.jurisdiction,
        "links": LINKS,
        "citing": cited_by(provision) if version else [],
        "versions": versions,
        "version": version,
        "today": today,
        "is_future": version and version.begun_by.starts > today,
        "history": history_of(provision),
    }


@page(Access.EVERY_ROLE)
def provision_children(request: HttpRequest, pk: int) -> HttpResponse:
    provision = provision_or_404(pk)
    if day := day_asked(request.GET):
        branches = tree.branches_on(LawOnDay(day), provision.jurisdiction_id, top=pk)
    else:
        branches = tree.branches(tree.children_of(provision))
    return render(request, "statutes/branches.html", {"branches": branches, "links": LINKS})


@page(Access.EVERY_ROLE)
def picker_top(request: HttpRequest, pk: int) -> HttpResponse:
    top = tree.top_level(get_object_or_404(Jurisdiction, pk=pk))
    return render(request, "statutes/picker_branches.html", {"provisions": top})


@page(Access.EVERY_ROLE)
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
    return code_download(jurisdiction, day_asked(request.GET))


@page(Access.ADMIN, "POST")
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    jurisdiction = get_object_or_404(Jurisdiction, pk=pk)
    delete_jurisdiction(jurisdiction, request.POST.get("seen"))
    messages.success(request, gettext("{name} has been deleted.").format(name=jurisdiction))
    return redirect("jurisdictions")
