"""Agreement and adjudication."""

from collections import Counter

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache

from lexweave.accounts.access import Access, page, user_of
from lexweave.annotation.forms import VerdictForm
from lexweave.annotation.gold import adjudication, settling
from lexweave.annotation.gold.agreement import Agreement
from lexweave.annotation.judging.judgment_states import JudgmentState, history, judgments_on, states_of
from lexweave.annotation.judging.judgments import StaleRevision
from lexweave.annotation.judging.rereading import on_amended_words
from lexweave.annotation.links import link_agreement
from lexweave.annotation.models import Project
from lexweave.errors import LexweaveError
from lexweave.pages.forms import submitted
from lexweave.pages.paging import page_of
from lexweave.statutes.models import Provision
from lexweave.statutes.reading import provision_or_404

STATES = ("open", "unanimous", "settled")


@page(Access.RESULTS)
def agreement(request: HttpRequest, pk: int) -> HttpResponse:
    project = get_object_or_404(Project, pk=pk)
    measured = Agreement(project)
    context = {"project": project, "pairs": measured.pairs, "links": link_agreement(project), **measured.of_tags()}
    return render(request, "annotation/agreement.html", context)


@page(Access.RESULTS)
def overlap_list(request: HttpRequest, pk: int) -> HttpResponse:
    project = get_object_or_404(Project, pk=pk)
    overlaps, state = adjudication.overlaps(project), request.GET.get("state", "open")
    shown = page_of(request, [overlap for overlap in overlaps if overlap.state == state])
    provisions = (
        Provision.objects.select_related("jurisdiction").outline().in_bulk([overlap.provision for overlap in shown])
    )
    counts = Counter(overlap.state for overlap in overlaps)
    context = {
        "project": project,
        "state": state,
        "counts": {name: counts[name] for name in STATES},
        "page": shown,
        "unanimous_revisions": " ".join(overlap.revision for overlap in overlaps if overlap.state == "unanimous"),
        "rows": [(overlap, provisions[overlap.provision]) for overlap in shown],
    }
    return render(request, "annotation/overlaps.html", context)


@page(Access.ADMIN, "POST")
def accept_unanimous(request: HttpRequest, pk: int) -> HttpResponse:
    seen = request.POST["seen"].split() if "seen" in request.POST else None
    done = settling.accept_unanimous(get_object_or_404(Project, pk=pk), user_of(request), seen)
    messages.success(request, gettext("Unanimous judgments accepted as gold: {count:,}.").format(count=done.accepted))
    if done.left_alone:
        messages.info(request, gettext("Those that changed after you opened the page were left for you to look at."))
    return redirect("overlaps", pk)


@page(Access.RESULTS, "GET", "POST")
@never_cache
def adjudicate(request: HttpRequest, pk: int, provision_pk: int) -> HttpResponse:
    user = user_of(request)
    project, provision = get_object_or_404(Project, pk=pk), provision_or_404(provision_pk)
    refusal = None
    if request.method == "POST":
        Access.ADMIN.check(user)
        try:
            if _decide(request, project, provision):
                if "withdraw" in request.POST:
                    return redirect("adjudicate", pk, provision.pk)
                following = adjudication.next_open(project, after=provision.pk)
                return redirect("adjudicate", pk, following) if following else redirect("overlaps", pk)
        except LexweaveError as error:
            refusal = error
    seen = settling.judgments_revision(project, provision)
    judgments = judgments_on(project, provision)
    gold = states_of(project, None, [provision.pk])[provision.pk]
    given = [state for _, state in judgments if state.tags is not None]
    form = VerdictForm(project, given, gold, seen, **submitted(request))
    if refusal and form.is_valid():
        # The form itself says what the gold has become.
        if not isinstance(refusal, StaleRevision) or refusal.deleted_tags:
            form.add_error(None, str(refusal))
        form.rebase(seen, gold)
    context = {
        "project": project,
        "provision": provision,
        "ancestors": provision.ancestors(),
        "below": provision.children.order_by("position").outline()[:40],
        "judgments": judgments,
        "gold": gold,
        "amended": set(on_amended_words(project).filter(provision=provision).values_list("annotator", flat=True)),
        "form": form,
        "history": history(project, None, provision),
        "codebook": project.tags.live().filter(owner=None),
    }
    return render(request, "annotation/adjudicate.html", context)


def _decide(request: HttpRequest, project: Project, provision: Provision) -> bool:
    """Settles, reopens or skips. False if the form is not valid."""
    if "skip" in request.POST:
        return True
    form = VerdictForm(project, [], JudgmentState(), "", data=request.POST)
    if not form.is_valid():
        return False
    tags = None if "withdraw" in request.POST else form.chosen()
    fields = {name: form.cleaned_data[name] for name in ("seen", "revision", "note")}
    settling.settle(project, provision, tags, user_of(request), **fields)
    return True
