from django import forms
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext, gettext_lazy

from lexweave.accounts.access import Access, page
from lexweave.errors import InvalidInput
from lexweave.pages.downloads import download
from lexweave.pages.errors import shown_on
from lexweave.statutes.reading import day_asked
from lexweave.surveys.exporting import PANELS, Format, PanelRule, export_file
from lexweave.surveys.models import Decision, Survey


class PanelForm(forms.Form):
    day = forms.CharField(
        label=gettext_lazy("In force on"), help_text=gettext_lazy("A month and a day."), initial="01-01", required=False
    )
    first_year = forms.IntegerField(label=gettext_lazy("First year"), required=False)
    last_year = forms.IntegerField(
        label=gettext_lazy("Last year"), help_text=gettext_lazy("Without years, all that are covered."), required=False
    )

    def rule(self) -> PanelRule:
        return PanelRule(**{name: value for name, value in self.cleaned_data.items() if value not in ("", None)})


@page(Access.RESULTS)
def export(request: HttpRequest, pk: int) -> HttpResponse | StreamingHttpResponse:
    survey = get_object_or_404(Survey, pk=pk)
    as_of = day_asked(request.GET)
    format = request.GET.get("format")
    if format not in (None, *Format):
        raise InvalidInput(gettext("The format is one of {format}.").format(format=", ".join(Format)))
    panel = PanelForm(request.GET if format in PANELS else None)
    if format and not panel.is_bound:
        content, suffix = export_file(survey, Format(format), as_of)
        name = survey.name if format == suffix else f"{survey} {format}"
        return download(content, f"{name} {as_of}" if as_of else name, suffix)
    if format and panel.is_valid():
        with shown_on(panel):
            content, suffix = export_file(survey, Format(format), as_of, panel.rule())
            return download(content, f"{survey} {Format.PANEL if format == suffix else format}", suffix)
    is_dated = Decision.objects.filter(cell__question__survey=survey).exclude(effective=None).exists()
    context = {"survey": survey, "as_of": as_of, "panel": panel, "is_dated": is_dated}
    return render(request, "surveys/export.html", context)
