from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_safe
from drf_spectacular.renderers import OpenApiJsonRenderer, OpenApiJsonRenderer2, OpenApiYamlRenderer

from lexweave.accounts.access import Access, page, user_of
from lexweave.alignment.models import Run
from lexweave.annotation.models import Project
from lexweave.errors import Conflict
from lexweave.jobs.models import Job, Worker
from lexweave.pages.paging import page_of
from lexweave.pages.revisions import revision_of
from lexweave.platform.audit import entries_with
from lexweave.platform.demo import removal
from lexweave.platform.demo.tour import tour
from lexweave.platform.models import AuditEntry, Sample
from lexweave.platform.next_steps import next_steps
from lexweave.platform.status import status
from lexweave.prediction.models import Dataset, NamedModel
from lexweave.statutes.models import Jurisdiction
from lexweave.surveys.models import Survey

MAX_FILTER_WORDS = 10
# JSON unless the client asks for YAML.
SCHEMA_RENDERERS = [OpenApiJsonRenderer2, OpenApiJsonRenderer, OpenApiYamlRenderer]


@page(Access.EVERY_ROLE)
def home(request: HttpRequest) -> HttpResponse:
    context = {
        "steps": next_steps(user_of(request)),
        "jurisdictions": Jurisdiction.objects.all(),
        "projects": Project.objects.visible_to(user_of(request)),
        "any_dataset": Dataset.objects.exists(),
        "models": NamedModel.objects.select_related("serving"),
        "runs": Run.objects.filter(contest=None)[:5],
        "surveys": Survey.objects.order_by("-pk")[:5],
        "jobs": Job.objects.listed().unfinished().count(),
        "any_worker": Worker.objects.alive().exists(),
        "unserved": Worker.objects.unserved_queues(),
        "sample": _sample_revision(),
        "tour": tour(user_of(request)),
    }
    return render(request, "home.html", context)


@login_not_required
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    try:
        workers = Worker.objects.alive().count()
    except DatabaseError:
        return JsonResponse({"status": "the database does not answer"}, status=503)
    return JsonResponse({"status": "ok", "workers": workers})


@page(Access.ADMIN, "POST")
def remove_sample(request: HttpRequest) -> HttpResponse:
    if not (revision := _sample_revision()):
        raise Conflict(gettext("The sample has been removed already."))
    if request.POST.get("seen", revision) != revision:
        raise Conflict(gettext("An import has changed the sample since you opened the page, so it was not removed."))
    rescued = removal.remove_sample()
    messages.success(
        request,
        gettext("The sample is removed.")
        + (gettext(" Your team's tags on it are in {rescued}.").format(rescued=rescued) if rescued else ""),
    )
    return redirect("home")


def _sample_revision() -> str:
    """Empty if it is not loaded. Law that was imported into one of its jurisdictions would be removed with it."""
    if not (sample := Sample.objects.filter(removed=False).first()):
        return ""
    jurisdictions = Jurisdiction.objects.filter(pk__in=sample.made["jurisdictions"])
    return revision_of({"jurisdictions": list(jurisdictions.values_list("pk", "revision"))})


@page(Access.ADMIN)
def site_status(request: HttpRequest) -> HttpResponse:
    return render(request, "site/status.html", {"status": status()})


@page(Access.ADMIN)
def audit_log(request: HttpRequest) -> HttpResponse:
    words = request.GET.get("q", "").strip()
    if words:
        entries = page_of(request, entries_with(words.split()[:MAX_FILTER_WORDS]))
        entries.object_list = AuditEntry.objects.filter(pk__in=entries.object_list)
    else:
        entries = page_of(request, AuditEntry.objects.all())
    return render(request, "site/audit.html", {"page": entries, "words": words})
