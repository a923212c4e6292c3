from django import forms
from django.contrib import messages
from django.db.models import Count, Max
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy

from lexweave.accounts.access import Access, page, user_of
from lexweave.errors import InvalidInput
from lexweave.pages.downloads import download
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import name_field
from lexweave.pages.paging import page_of
from lexweave.pages.revisions import RevisedForm, revision_of
from lexweave.statutes.forms import SearchForm
from lexweave.statutes.models import Jurisdiction, Provision, SavedSearch
from lexweave.statutes.saved_searches import keeping
from lexweave.statutes.saved_searches.comparing import Change
from lexweave.statutes.saved_searches.log import LogFormat, log_file
from lexweave.statutes.saved_searches.recording import run_saved
from lexweave.statutes.search.finding import FILTERS


class SavedSearchForm(RevisedForm):
    name = name_field(gettext_lazy("Name"))
    is_shared = forms.BooleanField(label=gettext_lazy("Everyone here may read and run it"), required=False)


class ShownRunForm(forms.Form):
    run = forms.IntegerField(required=False, min_value=1)
    changed = forms.BooleanField(required=False)


@page(Access.EVERY_ROLE)
def search_list(request: HttpRequest) -> HttpResponse:
    visible = SavedSearch.objects.visible_to(user_of(request))
    listed = visible.annotate(run_count=Count("runs"), last_run_at=Max("runs__run_at")).order_by("name", "pk")
    return render(request, "statutes/saved_searches.html", {"page": page_of(request, listed)})


@page(Access.EVERY_ROLE, "GET", "POST")
def save(request: HttpRequest) -> HttpResponse:
    """The address holds the search."""
    search = SearchForm(user_of(request), request.GET)
    if not (search.is_valid() and search.cleaned_data["q"]):
        raise InvalidInput(gettext("Search first, and then save the search."))
    chosen = search.cleaned_data
    filters = {name: chosen[name] for name in FILTERS if chosen[name]}
    form = SavedSearchForm(request.POST if request.method == "POST" else None)
    if filters:
        del form.fields["is_shared"]
    if form.is_valid():
        with shown_on(form):
            name, is_shared = form.cleaned_data["name"], form.cleaned_data.get("is_shared", False)
            narrowing = (search.jurisdictions(), chosen["within"], filters, chosen["as_of"])
            return redirect(keeping.save_search(user_of(request), name, chosen["q"], *narrowing, is_shared))
    return render(request, "statutes/save_search.html", {"form": form, "search": search})


@page(Access.EVERY_ROLE)
def search_detail(request: HttpRequest, pk: int) -> HttpResponse:
    saved, shown = keeping.visible_search(user_of(request), pk), ShownRunForm(request.GET)
    if not shown.is_valid():
        raise InvalidInput(gettext("This search has no such run."))
    run = keeping.numbered_run(saved, shown.cleaned_data["run"])
    only_changed = shown.cleaned_data["changed"]
    hits = page_of(request, [hit for hit in run.hits if hit["change"] or not only_changed])
    loaded = set(Provision.objects.published().filter(pk__in=[hit["pk"] for hit in hits]).values_list("pk", flat=True))
    names = {jurisdiction.key: str(jurisdiction) for jurisdiction in Jurisdiction.objects.all()}
    labels = dict(Change.choices)
    context = {
        "saved": saved,
        "run": run,
        "runs": saved.runs.defer("hits", "editions").reverse(),
        "follows_cut_run": saved.runs.filter(number=run.number - 1, is_complete=False).exists(),
        "only_changed": only_changed,
        "changed": sum(run.changes.values()),
        "page": hits,
        "hits": [(hit, labels.get(hit["change"], ""), hit["pk"] in loaded) for hit in hits],
        "jurisdictions": [names.get(key, key) for key in saved.jurisdictions],
        "editions": [
            (names.get(edition["jurisdiction"], edition["jurisdiction"]), edition) for edition in run.editions
        ],
        "search_url": _search_url(saved),
    }
    return render(request, "statutes/saved_search.html", context)


@page(Access.EVERY_ROLE, "POST")
def run_again(request: HttpRequest, pk: int) -> HttpResponse:
    run = run_saved(keeping.visible_search(user_of(request), pk), user_of(request))
    messages.success(request, gettext("Run {number} is recorded.").format(number=run.number))
    return redirect(run.get_absolute_url() + ("&changed=on" if any(run.changes.values()) else ""))


@page(Access.EVERY_ROLE, "GET", "POST")
def change(request: HttpRequest, pk: int) -> HttpResponse:
    saved = keeping.owned_search(user_of(request), pk)
    initial = {"name": saved.name, "is_shared": saved.is_shared, "seen": revision_of(keeping.shown_of(saved))}
    form = SavedSearchForm(request.POST if request.method == "POST" else None, initial=initial)
    if not saved.can_be_shared:
        del form.fields["is_shared"]
    if form.is_valid():
        with shown_on(form):
            return redirect(keeping.change_search(saved, **form.cleaned_data))
    return render(request, "statutes/change_search.html", {"form": form, "saved": saved})


@page(Access.EVERY_ROLE, "POST")
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    keeping.delete_search(keeping.owned_search(user_of(request), pk), request.POST.get("runs"))
    return redirect("saved-searches")


@page(Access.EVERY_ROLE)
def download_log(request: HttpRequest, pk: int) -> HttpResponseBase:
    saved = keeping.visible_search(user_of(request), pk)
    if (suffix := request.GET.get("format", LogFormat.XLSX)) not in list(LogFormat):
        raise InvalidInput(gettext("Choose xlsx, csv or jsonl."))
    return download(log_file(saved, LogFormat(suffix)), saved.name, suffix)


def _search_url(saved: SavedSearch) -> str:
    chosen = {"q": saved.query, "jurisdiction": saved.jurisdictions, "within": saved.within_pk, "as_of": saved.as_of}
    return reverse("search", query={name: value for name, value in chosen.items() if value} | saved.filters)
