from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache

from lexweave.accounts.access import Access, page, user_of
from lexweave.accounts.models import User
from lexweave.errors import InvalidInput
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import submitted
from lexweave.statutes.proper_citations import citations_of
from lexweave.surveys.deciding import decide, what_changed
from lexweave.surveys.drafts import OtherDraft, discard_draft, draft_revision, last_decision_by
from lexweave.surveys.forms import DecisionForm
from lexweave.surveys.grid import Entry, Grid, counts_of
from lexweave.surveys.history import version_of
from lexweave.surveys.models import Action, Cell, Draft, Survey
from lexweave.surveys.orders import learn_from
from lexweave.surveys.reviewing import drafted_offers, last_decided, neighbours, offers, other_evidence, typed_offers


def cell_or_404(pk: int, cell_pk: int) -> Cell:
    places = get_object_or_404(Survey, pk=pk).selection.jurisdictions
    cells = Cell.objects.select_related("question__survey", "jurisdiction", "latest")
    return get_object_or_404(cells, question__survey=pk, jurisdiction__in=places, pk=cell_pk)


@page(Access.RESULTS, "GET", "POST")
@never_cache
def review(request: HttpRequest, pk: int, cell_pk: int) -> HttpResponse:
    cell = cell_or_404(pk, cell_pk)
    user = user_of(request)
    if "discard" in request.POST:
        try:
            discard_draft(cell, user, request.POST["discard"])
        except OtherDraft:
            told = gettext(
                "Your draft was saved anew, perhaps in another tab or on another device, so it was not discarded."
            )
            messages.warning(request, told)
        return redirect(cell)
    form = DecisionForm(**submitted(request))
    if form.is_valid():
        with shown_on(form):
            action, note, seen = (form.cleaned_data[name] for name in ("action", "note", "seen"))
            answer, evidence = (form.answer(), form.evidence()) if action == Action.CONFIRMED else ([], [])
            if action == Action.REOPENED and cell.decision and note == cell.decision.note:
                note = ""
            decided = decide(cell, user, action, answer, evidence, note, seen)
            learn_from(cell.question, user)
            messages.success(request, gettext("Saved: {cell}, {latest}.").format(cell=cell, latest=decided.latest))
            return redirect(cell if action == Action.REOPENED else neighbours(cell).next_open or cell.question.survey)
    column = Grid(cell.question.survey, [cell.question], quotes=True).column(cell.question)
    entry = next(entry for entry in column if entry.cell == cell)
    draft = cell.drafts.filter(user=user).first()
    entered = _entered(entry, user, form, draft)
    version = version_of(entry.cell)
    history = cell.decisions.select_related("made_by", "original__made_by")
    context = {
        **entered,
        "citations": citations_of([offer.provision for offer in entered["offers"]]),
        "survey": cell.question.survey,
        # The one that the version is of.
        "question": entry.cell.question,
        "entry": entry,
        "counts": counts_of(column),
        "form": form,
        "seen": version,
        "changed": what_changed(entry.cell, entered["built_on"]) if entered["built_on"] != version else "",
        "lost_option": not set(entered["answer_ids"]) <= set(entry.cell.question.option_ids),
        "draft": draft,
        "draft_revision": draft_revision(draft),
        "own_decision": last_decision_by(user, cell),
        "around": neighbours(cell),
        "history": history.prefetch_related("supports__provision", "supports__edition"),
    }
    response = render(request, "surveys/review.html", context)
    if form.is_bound:
        # By this the page knows to keep its draft.
        response["X-Lexweave-Refused"] = "true"
    return response


def _entered(entry: Entry, user: User, form: DecisionForm, draft: Draft | None) -> dict[str, Any]:
    """What the form holds: what was just refused, or else the reviewer's draft, or else what the cell says."""
    question = entry.cell.question
    if form.is_bound:
        answer = form.answer()
        return {
            "built_on": form["seen"].value() or "",
            "answer_ids": [id for id in answer if isinstance(id, int)] or question.ids_of(list(map(str, answer))),
            "note": form["note"].value() or "",
            "offers": offers(entry, user, typed_offers(form.evidence())),
        }
    if draft:
        return {
            "built_on": draft.version,
            "answer_ids": draft.answer_ids,
            "note": draft.note,
            "offers": offers(entry, user, drafted_offers(draft)),
        }
    decision = last_decided(entry.cell)
    return {
        "built_on": version_of(entry.cell),
        "answer_ids": question.ids_of(entry.answer),
        "note": decision.note if decision else "",
        "offers": offers(entry, user),
    }


@page(Access.RESULTS)
def find(request: HttpRequest, pk: int, cell_pk: int) -> HttpResponse:
    cell, typed = cell_or_404(pk, cell_pk), request.GET.get("q", "")
    try:
        found, notices = other_evidence(cell, typed)
    except InvalidInput as error:
        found, notices = [], [str(error)]
    if not (found or notices):
        nothing = gettext("Nothing in {jurisdiction} matches “{typed}”.")
        notices = [nothing.format(jurisdiction=cell.jurisdiction, typed=typed)]
    citations = citations_of([offer.provision for offer in found])
    return render(request, "surveys/found.html", {"offers": found, "notices": notices, "citations": citations})
