from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy

from lexweave.accounts.access import Access, page, user_of
from lexweave.jobs.launching import launch
from lexweave.pages.errors import shown_on
from lexweave.pages.paging import page_of
from lexweave.pages.revisions import RevisedForm, revision_of
from lexweave.statutes import amendments
from lexweave.statutes.importing import redating
from lexweave.statutes.models import Change, Edition

AMENDMENTS_PER_PAGE = 25


class DateForm(RevisedForm):
    effective = forms.CharField(
        label=gettext_lazy("In force from"),
        max_length=40,
        help_text=gettext_lazy("A day such as 2021-07-01, or a year where the day is not known."),
    )


@page(Access.EVERY_ROLE)
def edition_detail(request: HttpRequest, edition_pk: int) -> HttpResponse:
    edition = redating.edition_numbered(edition_pk)
    initial = {"effective": redating.date_written(edition), "seen": revision_of(redating.date_shown(edition))}
    return _edition_page(request, edition, DateForm(initial=initial))


@page(Access.ADMIN, "POST")
def correct_date(request: HttpRequest, edition_pk: int) -> HttpResponse:
    edition, form = redating.edition_numbered(edition_pk), DateForm(request.POST)
    if form.is_valid():
        with shown_on(form):
            return redirect(launch(redating.date_correction_order(edition, **form.cleaned_data), user_of(request)))
    return _edition_page(request, edition, form)


def _edition_page(request: HttpRequest, edition: Edition, form: DateForm) -> HttpResponse:
    change = wanted if (wanted := request.GET.get("change", "")) in Change.values else ""
    shown = page_of(request, amendments.amendments_of(edition, change), AMENDMENTS_PER_PAGE)
    context = {
        "edition": edition,
        "counts": amendments.counts_of(edition),
        "change": change,
        "page": shown,
        "amendments": amendments.with_redlines(shown),
        "form": form,
    }
    return render(request, "statutes/edition.html", context)
