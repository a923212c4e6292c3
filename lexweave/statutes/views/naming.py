from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext, gettext_lazy

from lexweave.accounts.access import Access, page
from lexweave.pages.errors import shown_on
from lexweave.pages.forms import name_field, submitted
from lexweave.pages.revisions import RevisedForm, revision_of
from lexweave.statutes import naming
from lexweave.statutes.laws import Law, citation_of
from lexweave.statutes.models import Code, Jurisdiction


class JurisdictionForm(RevisedForm):
    name = name_field(
        gettext_lazy("Name"), gettext_lazy("If it is empty, the name of the place is taken."), required=False
    )
    place = name_field(
        gettext_lazy("Place"),
        gettext_lazy("Its code in ISO 3166, such as KE or US-CO. Maps and citation forms go by it."),
        required=False,
    )


class CodeForm(RevisedForm):
    citation_form = name_field(
        gettext_lazy("Citation form"),
        gettext_lazy("Such as “{title} Del. C. § {number}” or “§ {number} BGB”. Leave it empty for the usual one."),
        required=False,
    )
    other_names = forms.CharField(
        label=gettext_lazy("Other names"),
        help_text=gettext_lazy("One on each line. Citations and references may use any of them."),
        widget=forms.Textarea(attrs={"rows": 4}),
        required=False,
    )

    def clean_other_names(self) -> list[str]:
        return self.cleaned_data["other_names"].splitlines()


@page(Access.ADMIN, "GET", "POST")
def name_jurisdiction(request: HttpRequest, pk: int) -> HttpResponse:
    jurisdiction = get_object_or_404(Jurisdiction, pk=pk)
    seen = revision_of(naming.jurisdiction_shown(jurisdiction))
    initial = {"name": jurisdiction.name, "place": jurisdiction.place, "seen": seen}
    form = JurisdictionForm(**submitted(request), initial=initial)
    if form.is_valid():
        with shown_on(form):
            naming.name_jurisdiction(pk, **form.cleaned_data)
            messages.success(request, gettext("Saved."))
            return redirect("name-jurisdiction", pk)
    codes = [Law(code, code.name) for code in jurisdiction.codes.order_by("name")]
    return render(request, "statutes/names.html", {"jurisdiction": jurisdiction, "form": form, "laws": codes})


@page(Access.ADMIN, "GET", "POST")
def name_code(request: HttpRequest, pk: int, code_pk: int) -> HttpResponse:
    jurisdiction = get_object_or_404(Jurisdiction, pk=pk)
    code = get_object_or_404(Code, pk=code_pk, jurisdiction=jurisdiction)
    seen = revision_of(naming.code_shown(code))
    initial = {"citation_form": code.citation_form, "other_names": "\n".join(code.other_names), "seen": seen}
    form = CodeForm(**submitted(request), initial=initial)
    if form.is_valid():
        with shown_on(form):
            naming.name_code(code, **form.cleaned_data)
            messages.success(request, gettext("Saved."))
            return redirect("name-code", pk, code_pk)
    example = code.provisions.in_force().filter(below=0).exclude(number="").order_by("position").first()
    context = {"jurisdiction": jurisdiction, "code": code, "form": form, "example": example and citation_of(example)}
    return render(request, "statutes/code_names.html", context)
