from typing import Any

from django import forms
from django.utils.translation import gettext_lazy

from lexweave.formats.record import LIST_SEPARATOR, MAX_TEXT_LENGTH
from lexweave.pages.forms import (
    ColumnsForm,
    DayField,
)
from lexweave.pages.revisions import RevisedForm, revision_of
from lexweave.prediction.cases import shown_of
from lexweave.prediction.forms.fields import dataset_field, serving_model_field
from lexweave.prediction.models import Case, Query


class BatchForm(ColumnsForm):
    mapped = ("id", "fact", "date")
    model = serving_model_field()
    file = forms.FileField(
        label=gettext_lazy("File"),
        help_text=gettext_lazy("JSON Lines, JSON, CSV or xlsx, with an id and the facts of each case."),
    )


class FactsForm(forms.Form):
    model = serving_model_field()
    fact = forms.CharField(
        label=gettext_lazy("Facts of the case"), widget=forms.Textarea(attrs={"rows": 12}), max_length=MAX_TEXT_LENGTH
    )
    year = forms.IntegerField(
        label=gettext_lazy("Year"),
        required=False,
        min_value=1000,
        max_value=2999,
        help_text=gettext_lazy("Optional. It decides which edition of a statute opens."),
    )
    date = DayField(
        label=gettext_lazy("Date"),
        required=False,
        help_text=gettext_lazy("Optional. The statutes are shown as they stood on that day, whatever the year."),
    )


class FeedbackForm(RevisedForm):
    """Starts from the prediction, or from the case that was made of it before."""

    statutes = forms.MultipleChoiceField(
        label=gettext_lazy("Statutes that apply"), widget=forms.CheckboxSelectMultiple, required=False
    )
    others = forms.CharField(
        label=gettext_lazy("Other statutes"),
        required=False,
        help_text=gettext_lazy("As code:number or full citations, with | between them."),
    )
    charges = forms.CharField(
        label=gettext_lazy("Charges"), required=False, help_text=gettext_lazy("With | between them.")
    )
    dataset = dataset_field(gettext_lazy("Add to"))

    def __init__(self, query: Query, case: Case | None, **bound: Any) -> None:
        said = {key: [row["label"] for row in query.answer[key]] for key in ("statutes", "near_misses", "charges")}
        initial = {
            "seen": revision_of(shown_of(case)),
            "statutes": case.statutes if case else said["statutes"],
            "charges": LIST_SEPARATOR.join(case.charges if case else said["charges"]),
            "dataset": case.dataset_id if case else query.version and query.version.dataset_id,
        }
        super().__init__(initial=initial, **bound)
        # A page that was opened earlier may offer statutes that the case has since lost.
        ticked = self["statutes"].data or []
        offered = dict.fromkeys([*said["statutes"], *(case.statutes if case else []), *said["near_misses"], *ticked])
        self.fields["statutes"].choices = [(label, label) for label in offered]  # type: ignore[attr-defined]

    def labels(self) -> dict[str, list[str]]:
        others, charges = (self.cleaned_data[name].split(LIST_SEPARATOR) for name in ("others", "charges"))
        return {"statutes": [*self.cleaned_data["statutes"], *others], "charges": charges}
