from typing import Any

from django.contrib import messages
from django.db.models.functions import Left
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache

from lexweave.accounts.access import Access, page, user_of
from lexweave.pages.downloads import download
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import submitted
from lexweave.pages.paging import page_of
from lexweave.pages.revisions import revision_of
from lexweave.prediction import asking, evidence, feedback
from lexweave.prediction.answers import lay_out
from lexweave.prediction.cases import shown_of
from lexweave.prediction.forms.asking import FactsForm, FeedbackForm
from lexweave.prediction.in_force import with_statutes
from lexweave.prediction.memo import memo_of
from lexweave.prediction.models import Case, NamedModel, Query
from lexweave.prediction.outdated import changed_statutes


@page(Access.RESULTS, "GET", "POST")
@never_cache
def predict(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    earlier = _edited_query(request)
    initial = _as_asked(earlier) if earlier else {"model": request.GET.get("model")}
    form = FactsForm(initial=initial, **submitted(request))
    # The link to "Predict for a file" follows the choice.
    form.fields["model"].widget.attrs |= {
        "hx-get": request.path,
        "hx-select": "#for-file",
        "hx-target": "#for-file",
        "hx-swap": "outerHTML",
    }
    if form.is_valid() and not form.is_joined and "read" not in request.POST:
        with shown_on(form):
            asked = form.cleaned_data
            return redirect(
                asking.ask_and_keep(
                    user,
                    asked["model"].serving,
                    asked["fact"],
                    asked["year"],
                    asked["date"],
                    asked["file"],
                    asked["earlier"],
                )
            )
    context = {
        "form": form,
        "file": form.cleaned_data.get("file") if form.is_bound else None,
        "earlier": earlier,
        "shared": Case.objects.filter(added_by=user).order_by("-pk").only("key").annotate(opening=Left("fact", 120)),
        "any_model": NamedModel.objects.exists(),
        "page": page_of(request, user.queries.only("owner", "created_at").annotate(opening=Left("fact", 120)), 15),
    }
    return render(request, "prediction/predict.html", context)


def _edited_query(request: HttpRequest) -> Query | None:
    if request.method == "POST" or "edit" not in request.GET:
        return None
    pk = request.GET["edit"]
    return get_object_or_404(user_of(request).queries, pk=pk if pk.isdecimal() and len(pk) < 19 else 0)


def _as_asked(query: Query) -> dict[str, Any]:
    model = asking.model_asked(query)
    return {
        "model": model and model.pk,
        "fact": query.fact,
        # The year was taken from the date, and would outlast it if the analyst cleared that.
        "year": None if query.date else query.year,
        "date": query.date,
        "earlier": query.pk,
    }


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
    answer = lay_out(query)
    statutes = answer.statutes
    marked = next((row for row in statutes if row["label"] == request.GET.get("statute")), None)
    marked = marked or (statutes[0] if statutes else {})
    context = {
        "query": query,
        "case": case,
        "revision": revision_of(shown_of(case)),
        "changed": changed_statutes([query.answer]),
        "form": form,
        "answer": answer,
        "origin": asking.origin(query),
        "has_probabilities": asking.has_probabilities(query),
        "difference": asking.difference_from_earlier(query),
        "predicted": [row["label"] for row in statutes],
        "marked": marked,
        "pieces": evidence.marked_facts(query.fact, marked.get("words", [])),
        "similar": [
            (precedent, cited)
            for precedent, (_, cited) in zip(
                answer.similar, with_statutes(each.case for each in answer.similar), strict=True
            )
        ],
    }
    return render(request, "prediction/query.html", context)


@page(Access.RESULTS)
@never_cache
def download_memo(request: HttpRequest, pk: int) -> HttpResponseBase:
    query = get_object_or_404(user_of(request).queries, pk=pk)
    return download([memo_of(query, request.build_absolute_uri("/"))], f"memo-{pk}", "docx")


@page(Access.RESULTS, "POST")
def delete_query(request: HttpRequest, pk: int) -> HttpResponse:
    query = get_object_or_404(user_of(request).queries, pk=pk)
    if case := feedback.delete_query(query, request.POST.get("seen")):
        messages.success(request, gettext("The query is deleted; its training case stays."))
        return redirect(case)
    messages.success(request, gettext("The query is deleted, facts and all."))
    return redirect("predict")
