from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy

from lexweave.errors import InvalidInput
from lexweave.pages.forms import DayField
from lexweave.surveys.maps.data import Colours, Style
from lexweave.surveys.maps.live import Chart, FileType
from lexweave.surveys.models import Question

STYLES = [(Style.TILES, gettext_lazy("Tiles")), (Style.GEOGRAPHY, gettext_lazy("Geography"))]
COLOURS = [
    (Colours.AUTOMATIC, gettext_lazy("Automatic")),
    (Colours.ORDERED, gettext_lazy("Light to dark")),
    (Colours.DISTINCT, gettext_lazy("Distinct")),
]


class MapForm(forms.Form):
    """It is read from the address, so that every view of a map can be shared."""

    as_of = DayField(label=gettext_lazy("Law in force on"), required=False)
    style = forms.TypedChoiceField(label=gettext_lazy("Map"), choices=STYLES, required=False, empty_value=Style.TILES)
    colours = forms.TypedChoiceField(
        label=gettext_lazy("Colours"), choices=COLOURS, required=False, empty_value=Colours.AUTOMATIC
    )
    option = forms.CharField(label=gettext_lazy("Option"), required=False, strip=False, widget=forms.Select)

    def __init__(self, query: QueryDict, question: Question | None = None) -> None:
        super().__init__(query)
        options = question.options if question else []
        choices = [("", gettext_lazy("All options")), *((option, option) for option in options)]
        self.fields["option"].widget = forms.Select(choices=choices)

    def chosen(self) -> dict[str, Any]:
        if not self.is_valid():
            name, errors = next(iter(self.errors.items()))
            raise InvalidInput(f"{name}: {errors[0]}")
        return self.cleaned_data


class FigureForm(MapForm):
    chart = forms.TypedChoiceField(choices=[(chart, chart) for chart in Chart], required=False, empty_value=Chart.MAP)
    file_type = forms.TypedChoiceField(
        choices=[(suffix, suffix) for suffix in FileType], required=False, empty_value=FileType.SVG
    )
