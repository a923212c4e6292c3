from typing import Any

from django import forms
from django.utils.translation import gettext_lazy

from lexweave.ml.predictors.registry import PREDICTORS
from lexweave.pages.forms import (
    SettingsField,
    method_choices,
    name_field,
    seed_field,
)
from lexweave.prediction.forms.fields import DATASET_LABEL, promote_field
from lexweave.prediction.models import Dataset
from lexweave.statutes.models import Jurisdiction


class ModelImportForm(forms.Form):
    file = forms.FileField(label=gettext_lazy("File"))
    name = name_field(gettext_lazy("Name"), gettext_lazy("Importing under an existing name adds a version to it."))
    promote = promote_field()


class TrainingForm(forms.Form):
    method_settings = ("model", "preset", "settings", "seed")

    dataset = forms.ModelChoiceField(
        Dataset.objects.all(), label=DATASET_LABEL, required=False, empty_label=gettext_lazy("No cases, only the law")
    )
    jurisdictions = forms.ModelMultipleChoiceField(
        Jurisdiction.objects.all(),
        label=gettext_lazy("Law to search"),
        to_field_name="key",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=gettext_lazy(
            "The standard method also names statutes of this law that no case cites. "
            "If you tick none, it searches the jurisdictions that the cases cite."
        ),
    )
    name = name_field(
        gettext_lazy("Name"), gettext_lazy("What analysts choose. Training an existing name adds a version to it.")
    )
    model = forms.ChoiceField(label=gettext_lazy("Method"), choices=method_choices(PREDICTORS))
    preset = forms.ChoiceField(
        label=gettext_lazy("Preset"),
        choices=[("", gettext_lazy("Scaled to the data")), ("paper", gettext_lazy("The paper's own"))],
        required=False,
        help_text=gettext_lazy("The paper's settings exist for JGM, and were made for 66,000 training cases."),
    )
    settings = SettingsField('{"epochs": 10}')
    seed = seed_field()
    promote = promote_field()

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.initial.setdefault("dataset", Dataset.objects.first())
        if not Jurisdiction.objects.exists():
            del self.fields["jurisdictions"]
