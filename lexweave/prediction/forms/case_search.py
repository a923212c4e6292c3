from typing import Any

from django import forms
from django.utils.translation import gettext_lazy

from lexweave.pages.forms import name_field
from lexweave.prediction.models import Dataset
from lexweave.statutes.models import Provision
from lexweave.statutes.search.query import MAX_LENGTH


class CaseSearchForm(forms.Form):
    q = forms.CharField(
        label=gettext_lazy("Words in the name or the facts"),
        max_length=MAX_LENGTH,
        required=False,
        widget=forms.SearchInput,
    )
    order = forms.ChoiceField(
        label=gettext_lazy("Order"),
        choices=[("", gettext_lazy("Best first")), ("newest", gettext_lazy("Newest first"))],
        required=False,
    )
    dataset = forms.ModelChoiceField(
        Dataset.objects.all(), label=gettext_lazy("Data set"), empty_label=gettext_lazy("All data sets"), required=False
    )
    statute = name_field(gettext_lazy("Statute"), required=False)
    court = name_field(gettext_lazy("Court"), required=False)
    outcome = name_field(gettext_lazy("Outcome"), required=False)
    from_year = forms.IntegerField(label=gettext_lazy("From year"), min_value=1, max_value=9999, required=False)
    to_year = forms.IntegerField(label=gettext_lazy("To year"), min_value=1, max_value=9999, required=False)
    provision = forms.ModelChoiceField(Provision.objects.published(), required=False, widget=forms.HiddenInput)

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        for name in ("court", "outcome"):
            self.fields[name].widget.attrs["list"] = f"usual-{name}"
