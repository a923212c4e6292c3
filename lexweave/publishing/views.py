from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy

from lexweave.accounts.access import Access, page, user_of
from lexweave.errors import InvalidInput
from lexweave.jobs.models import Status
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import submitted
from lexweave.pages.paging import page_of
from lexweave.pages.revisions import revision_of
from lexweave.publishing import protocols, releasing
from lexweave.publishing.files import Part, content_of, download_part
from lexweave.publishing.forms import ProtocolForm, WithdrawalForm
from lexweave.publishing.models import Release
from lexweave.publishing.readiness import readiness_of
from lexweave.surveys.models import Survey

LISTED_GAPS = 30
KINDS = {
    "protocol": gettext_lazy("Protocol"),
    "jurisdiction": gettext_lazy("Jurisdiction"),
    "question": gettext_lazy("Question"),
    "answer": gettext_lazy("Answer"),
    "evidence": gettext_lazy("Evidence"),
}


@page(Access.RESULTS, "GET", "POST")
def protocol(request: HttpRequest, pk: int) -> HttpResponse:
    survey, user = get_object_or_404(Survey, pk=pk), user_of(request)
    stored = protocols.protocol_of(survey)
    initial = protocols.protocol_fields(stored) | {
        "authors": "\n".join(stored.authors),
        "searches": protocols.searches_of(stored, user),
        "screenings": protocols.screenings_of(stored),
        "seen": revision_of(protocols.protocol_shown(stored, user)),
    }
    form = ProtocolForm(user, initial=initial, **submitted(request))
    if form.is_valid():
        with shown_on(form):
            protocols.save_protocol(survey, user, **form.cleaned_data)
            return redirect("survey-releases", pk)
    return render(request, "publishing/protocol.html", {"survey": survey, "form": form})


@page(Access.RESULTS, "GET", "POST")
def survey_releases(request: HttpRequest, pk: int) -> HttpResponse:
    survey, user = get_object_or_404(Survey, pk=pk), user_of(request)
    if request.method == "POST":
        job = releasing.launch_release(survey, user, "accept_gaps" in request.POST, request.POST.get("seen"))
        return redirect(reverse("survey-releases", args=[pk], query={"job": job.pk}))
    jobs = releasing.jobs_of(survey)
    context: dict[str, object] = {"survey": survey, "releases": survey.releases.all()}
    if running := jobs.unfinished().last():
        return render(request, "publishing/releases.html", context | {"running": running})
    latest = jobs.first()
    if latest and request.GET.get("job") == str(latest.pk):
        context["ended"] = latest
        context["is_done"] = latest.status == Status.DONE
    readiness = readiness_of(survey, user)
    context |= {"protocol": protocols.protocol_of(survey), "readiness": readiness}
    return render(request, "publishing/releases.html", context | {"gaps": readiness.gaps[:LISTED_GAPS]})


@page(Access.RESULTS)
def release_list(request: HttpRequest) -> HttpResponse:
    return render(request, "publishing/list.html", {"page": page_of(request, Release.objects.all())})


@page(Access.RESULTS, "GET", "POST")
def release(request: HttpRequest, pk: int) -> HttpResponse:
    shown = get_object_or_404(Release, pk=pk)
    form = WithdrawalForm(**submitted(request))
    if form.is_valid():
        with shown_on(form):
            return redirect(releasing.withdraw(shown, user_of(request), form.cleaned_data["reason"]))
    content = content_of(shown)
    names = {jurisdiction.key: jurisdiction.name for jurisdiction in content.jurisdictions}
    changes = page_of(request, content.changes)
    context = {
        "release": shown,
        "content": content,
        "form": form,
        "page": changes,
        "changes": [
            (change, KINDS[change.kind], names.get(change.jurisdiction, change.jurisdiction)) for change in changes
        ],
        "latest": shown.survey.releases.filter(withdrawn_at=None, pk__gt=shown.pk).first() if shown.survey else None,
    }
    return render(request, "publishing/release.html", context)


@page(Access.RESULTS)
def export(request: HttpRequest, pk: int) -> HttpResponse:
    if (part := request.GET.get("format", Part.PACKAGE)) not in list(Part):
        raise InvalidInput(gettext("The format is one of {format}.").format(format=", ".join(Part)))
    return download_part(get_object_or_404(Release, pk=pk), Part(part))
