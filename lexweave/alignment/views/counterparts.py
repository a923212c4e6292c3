from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string

from lexweave.accounts.access import Access, page, user_of
from lexweave.alignment.counterparts import counterparts_order
from lexweave.alignment.forms import CounterpartsForm
from lexweave.alignment.matches import Search, searches_for, searches_of
from lexweave.alignment.views.nearest import picker_context
from lexweave.jobs.launching import launch
from lexweave.ml.text.redline import redline
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import submitted
from lexweave.statutes.changes import Fate
from lexweave.statutes.models import Provision
from lexweave.statutes.proper_citations import citations_of
from lexweave.statutes.reading import provision_or_404


def panel(request: HttpRequest, provision: Provision) -> str:
    """Not for annotators, whose own links are what these are judged by."""
    if not (provision.text and user_of(request).reads_results):
        return ""
    searches, pairs = searches_of(provision), list(searches_for(provision.jurisdiction_id))
    context = {
        "provision": provision,
        "searches": searches,
        "citations": citations_of([search.matches[0].provision for search in searches if search.matches]),
        "was_searched": any(pair.is_whole for pair in pairs),
        "is_unfinished": not all(pair.is_whole for pair in pairs),
        "among": [provision.jurisdiction_id, *(pair.other_id for pair in pairs)],
        **_changes(searches),
        **picker_context(request, provision),
    }
    return render_to_string("alignment/panel.html", context, request)


def _changes(searches: Sequence[Search]) -> dict[str, Any]:
    counts: Counter[Fate] = sum((search.changed_in_other for search in searches), Counter())
    return {
        "counts": {fate: counts[fate] for fate in Fate if counts[fate]},
        "changed": next((search.changed for search in searches if search.changed), None),
    }


@page(Access.ADMIN, "GET", "POST")
def find(request: HttpRequest) -> HttpResponse:
    form = CounterpartsForm(initial={"jurisdictions": request.GET.getlist("jurisdiction")}, **submitted(request))
    if form.is_valid():
        with shown_on(form):
            return redirect(launch(counterparts_order(**form.cleaned_data), user_of(request)))
    return render(request, "alignment/find_counterparts.html", {"form": form})


@page(Access.RESULTS)
def compare(request: HttpRequest, pk: int, provision_pk: int) -> HttpResponse:
    provision, other = provision_or_404(pk), provision_or_404(provision_pk)
    edits, searches = redline(provision.text, other.text), searches_of(provision)
    search = next((search for search in searches if search.stored.other_id == other.jurisdiction_id), None)
    changes = _changes([search] if search else [])
    fate = next((match.changed for match in search.matches if match.provision == other), None) if search else None
    context = {
        **changes,
        "among": [provision.jurisdiction_id, other.jurisdiction_id],
        "provision": provision,
        "other": other,
        "both": [(provision, changes["changed"]), (other, fate)],
        "citations": citations_of([provision, other]),
        "edits": edits,
        "kept": sum(len(edit.text) for edit in edits if edit.kind == "kept") / max(len(other.text), 1),
        "searches": searches,
        "search": search,
    }
    return render(request, "alignment/redline.html", context)
