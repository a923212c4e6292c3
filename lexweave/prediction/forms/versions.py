from django import forms
from django.utils.translation import gettext_lazy

from lexweave.ml.predictors.registry import PREDICTORS
from lexweave.pages.forms import (
    SettingsField,
    method_choices,
    name_field,
    seed_field,
)
from lexweave.prediction.forms.fields import dataset_field, promote_field


class ModelImportForm(forms.Form):
    file = forms.FileField(label=gettext_lazy("File"))
    name = name_field(gettext_lazy("Name"), gettext_lazy("Importing under an existing name adds a version to it."))
    promote = promote_field()


class TrainingForm(forms.Form):
    dataset = dataset_field()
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
