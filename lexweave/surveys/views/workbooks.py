from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy

from lexweave.accounts.access import Access, page, user_of
from lexweave.jobs.launching import launch
from lexweave.pages.forms import SeveralFiles, name_field, submitted
from lexweave.surveys.importing.workbooks import workbook_order


class WorkbookForm(forms.Form):
    file = SeveralFiles(
        label=gettext_lazy("Files"), help_text=gettext_lazy("A workbook, or its sheets as a CSV file each.")
    )
    survey = name_field(gettext_lazy("Survey"), gettext_lazy("It is created if it does not exist."))
    user = name_field(
        gettext_lazy("Coded by"), gettext_lazy("Without a user, the answers are in nobody's name."), required=False
    )
    day_first = forms.TypedChoiceField(
        label=gettext_lazy("How to read 03/04/2021"),
        choices=[
            ("", gettext_lazy("As the file's other dates show")),
            ("month", gettext_lazy("The month comes first")),
            ("day", gettext_lazy("The day comes first")),
        ],
        coerce=lambda first: first == "day",
        empty_value=None,
        required=False,
    )
    replace = forms.BooleanField(label=gettext_lazy("Overrule answers that were decided otherwise"), required=False)


@page(Access.ADMIN, "GET", "POST")
def import_survey(request: HttpRequest) -> HttpResponse:
    form = WorkbookForm(**submitted(request))
    if form.is_valid():
        return redirect(launch(workbook_order(**form.cleaned_data), user_of(request)))
    return render(request, "surveys/import.html", {"form": form})
