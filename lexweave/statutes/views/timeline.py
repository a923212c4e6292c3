from datetime import date

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy

from lexweave.accounts.access import Access, page
from lexweave.pages.forms import DayField
from lexweave.statutes.history_notes import history_of
from lexweave.statutes.reading import provision_or_404
from lexweave.statutes.timeline import compare, version_on, versions_of


class DaysForm(forms.Form):
    start = DayField(label=gettext_lazy("Compare the law of"))
    end = DayField(
        label=gettext_lazy("with that of"), help_text=gettext_lazy("Leave it empty for the latest."), required=False
    )


@page(Access.EVERY_ROLE)
def timeline(request: HttpRequest, pk: int) -> HttpResponse:
    """It compares two days or, by its number, a version with the one before. Without either, it shows the latest."""
    provision = provision_or_404(pk)
    versions, comparison = versions_of(provision), None
    form = DaysForm(request.GET if request.GET.keys() & DaysForm.base_fields else None)
    if form.is_valid():
        start, end = sorted(day or date.max for day in form.cleaned_data.values())
        comparison = compare(version_on(versions, start), version_on(versions, end))
    elif not form.is_bound and len(versions) > 1:
        by_number = {str(index + 1): index for index in range(1, len(versions))}
        index = by_number.get(request.GET.get("version", ""), len(versions) - 1)
        comparison = compare(versions[index - 1], versions[index])
        form.initial = {"start": versions[index - 1].day, "end": versions[index].day}
    context = {
        "provision": provision,
        "ancestors": provision.ancestors(),
        "versions": versions,
        "form": form,
        "comparison": comparison,
        "history": history_of(provision),
    }
    return render(request, "statutes/timeline.html", context)
