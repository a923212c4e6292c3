from django import forms
from django.utils.translation import gettext_lazy

from lexweave.pages.texts import Text
from lexweave.prediction.models import Dataset, NamedModel


def serving_model_field() -> forms.ModelChoiceField:
    return forms.ModelChoiceField(
        NamedModel.objects.exclude(serving=None), label=gettext_lazy("Model"), empty_label=None
    )


DATASET_LABEL = gettext_lazy("Data set")


def dataset_field(label: Text = DATASET_LABEL) -> forms.ModelChoiceField:
    return forms.ModelChoiceField(Dataset.objects.all(), label=label, empty_label=None)


def promote_field() -> forms.BooleanField:
    return forms.BooleanField(
        label=gettext_lazy("Serve this version when it is ready"),
        required=False,
        help_text=gettext_lazy("A name's first version always does."),
    )
