from typing import Any

from django.contrib import messages
from django.db.models.functions import Left
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache

from lexweave.accounts.access import Access, page, user_of
from lexweave.formats.cases import FactRow
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import submitted
from lexweave.pages.paging import page_of
from lexweave.pages.revisions import revision_of
from lexweave.prediction import evidence, feedback
from lexweave.prediction.cases import shown_of
from lexweave.prediction.forms.asking import FactsForm, FeedbackForm
from lexweave.prediction.in_force import with_statutes
from lexweave.prediction.models import Case, NamedModel, Query
from lexweave.prediction.outdated import changed_statutes, mark_changed_statutes
from lexweave.prediction.serving import ask_worker, store_query
from lexweave.statutes.labels import resolve_labels


@page(Access.RESULTS, "GET", "POST")
@never_cache
def predict(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    form = FactsForm(initial={"model": request.GET.get("model")}, **submitted(request))
    # The link to "Predict for a file" follows the choice.
    form.fields["model"].widget.attrs |= {
        "hx-get": request.path,
        "hx-select": "#for-file",
        "hx-target": "#for-file",
        "hx-swap": "outerHTML",
    }
    if form.is_valid():
        with shown_on(form):
            # Browsers send a text area's line breaks as CRLF.
            version, fact = form.cleaned_data["model"].serving, form.cleaned_data["fact"].replace("\r\n", "\n")
            answer = ask_worker(version, FactRow(None, fact), True, user)
            return redirect(
                store_query(user, version, fact, form.cleaned_data["year"], answer, form.cleaned_data["date"])
            )
    context = {
        "form": form,
        "shared": Case.objects.filter(added_by=user).order_by("-pk").only("key").annotate(opening=Left("fact", 120)),
        "any_model": NamedModel.objects.exists(),
        "page": page_of(request, user.queries.only("owner", "created_at").annotate(opening=Left("fact", 120)), 15),
    }
    return render(request, "prediction/predict.html", context)


@page(Access.RESULTS, "GET", "POST")
@never_cache
def query_detail(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    query = get_object_or_404(user.queries, pk=pk)
    case = feedback.case_made_of(query)
    form = FeedbackForm(query, case, **submitted(request))
    if form.is_valid():
        with shown_on(form):
            dataset = form.cleaned_data["dataset"]
            feedback.share_query(query, dataset, seen=form.cleaned_data["seen"], **form.labels())
            messages.success(
                request,
                gettext("This is now a training case of {dataset}. The next version learns from it.").format(
                    dataset=dataset
                ),
            )
            return redirect(query)
    mark_changed_statutes([query.answer], query.created_at)
    statutes, near_misses = query.answer["statutes"], query.answer["near_misses"]
    cited = resolve_labels((row["label"] for row in statutes + near_misses), query.year, query.date)
    for row in statutes + near_misses:
        row |= {"cited": cited.get(row["label"]), "drivers": evidence.strongest_words(row.get("words", []))}
    marked = next((row for row in statutes if row["label"] == request.GET.get("statute")), None)
    marked = marked or (statutes[0] if statutes else {})
    context = {
        "query": query,
        "case": case,
        "revision": revision_of(shown_of(case)),
        "changed": changed_statutes([query.answer]),
        "form": form,
        "statutes": statutes,
        "predicted": [row["label"] for row in statutes],
        "near_misses": near_misses,
        "marked": marked,
        "pieces": evidence.marked_facts(query.fact, marked.get("words", [])),
        "similar": _similar(query),
    }
    return render(request, "prediction/query.html", context)


def _similar(query: Query) -> list[tuple[Case, list[dict[str, Any]], float]]:
    scores = dict(evidence.similar_cases(query))
    return [(case, statutes, scores[case]) for case, statutes in with_statutes(scores)]


@page(Access.RESULTS, "POST")
def delete_query(request: HttpRequest, pk: int) -> HttpResponse:
    query = get_object_or_404(user_of(request).queries, pk=pk)
    if case := feedback.delete_query(query, request.POST.get("seen")):
        messages.success(request, gettext("The query is deleted; its training case stays."))
        return redirect(case)
    messages.success(request, gettext("The query is deleted, facts and all."))
    return redirect("predict")
