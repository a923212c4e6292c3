from django import forms
from django.utils.translation import gettext_lazy

from lexweave.ml.predictors.registry import PREDICTORS
from lexweave.pages.forms import (
    method_choices,
)
from lexweave.prediction.comparing import BASELINE, DEFAULT_SEEDS, MAX_SEEDS
from lexweave.prediction.forms.fields import dataset_field


class ComparisonForm(forms.Form):
    dataset = dataset_field()
    models = forms.MultipleChoiceField(
        label=gettext_lazy("Methods"),
        choices=method_choices(PREDICTORS, but=BASELINE),
        initial=[entry.name for entry in PREDICTORS if not entry.neural],
        widget=forms.CheckboxSelectMultiple,
        help_text=gettext_lazy("Without a GPU, a neural method takes minutes for each seed on a few thousand cases."),
    )
    seeds = forms.IntegerField(
        label=gettext_lazy("Seeds"),
        initial=DEFAULT_SEEDS,
        min_value=1,
        max_value=MAX_SEEDS,
        help_text=gettext_lazy("Runs of each."),
    )
    subsets = forms.BooleanField(
        label=gettext_lazy("Also on three subsets with fewer statutes"),
        required=False,
        help_text=gettext_lazy("As in Feng et al.'s Table 3."),
    )
