from django import forms
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy

from lexweave.ml.predictors.registry import PREDICTORS
from lexweave.pages.forms import method_choices
from lexweave.pages.texts import Text
from lexweave.prediction.comparing import BASELINE, DEFAULT_SEEDS, MAX_SEEDS
from lexweave.prediction.forms.fields import dataset_field
from lexweave.prediction.variants import Variant


def variant_choices() -> list[tuple[str, Text]]:
    choices = []
    for method, label in method_choices(PREDICTORS, but=BASELINE):
        choices.append((method, label))
        for preset in PREDICTORS.entry(method).presets:
            variant = str(Variant(method, preset))
            words = gettext_lazy("{variant}: the same with the paper's own settings")
            choices.append((variant, format_lazy(words, variant=gettext_lazy(PREDICTORS.entry(method).title))))
    return choices


class ComparisonForm(forms.Form):
    dataset = dataset_field()
    models = forms.MultipleChoiceField(
        label=gettext_lazy("Methods"),
        choices=variant_choices(),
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
