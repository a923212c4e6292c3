from django import forms
from django.utils.translation import gettext_lazy

from lexweave.annotation.models import Project
from lexweave.ml.aligners.registry import ALIGNERS, MATCHERS
from lexweave.pages.forms import SettingsField, method_choices, name_field, seed_field
from lexweave.pages.revisions import RevisedForm
from lexweave.pages.texts import Text
from lexweave.screening.forms import finds_field
from lexweave.statutes.forms import SelectionForm
from lexweave.statutes.models import Jurisdiction

TAGGED_ONLY = gettext_lazy("Only the provisions tagged in that project")


def level_field() -> forms.CharField:
    return name_field(
        gettext_lazy("Level"),
        gettext_lazy("Such as title or chapter. Leave it empty for every provision that has text."),
        required=False,
    )


def k_field(help_text: Text) -> forms.IntegerField:
    return forms.IntegerField(
        label=gettext_lazy("Number of clusters"), min_value=1, required=False, help_text=help_text
    )


class AlignmentForm(SelectionForm):
    method_settings = ("method", "preset", "settings", "seed")

    guide = forms.ModelChoiceField(
        Project.objects.all(),
        label=gettext_lazy("Guided by"),
        required=False,
        empty_label=gettext_lazy("Nothing: find the subjects in the text"),
        help_text=gettext_lazy("A project's tags become the subjects, and are suggested to its annotators."),
    )
    level = level_field()
    method = forms.ChoiceField(label=gettext_lazy("Method"), choices=method_choices(ALIGNERS))
    k = k_field(gettext_lazy("Leave it empty to choose from the data."))
    project = forms.ModelChoiceField(
        Project.objects.all(),
        label=gettext_lazy("Project"),
        required=False,
        empty_label=gettext_lazy("None"),
        help_text=gettext_lazy(
            "Its tags score the clusters. With nothing ticked in the tree, all that it covers is aligned."
        ),
    )
    tagged_only = forms.BooleanField(label=TAGGED_ONLY, required=False)
    screening = finds_field()
    preset = forms.ChoiceField(
        label=gettext_lazy("Preset"),
        choices=[("", gettext_lazy("Scaled to the data")), ("thesis", gettext_lazy("The thesis's own"))],
        required=False,
        help_text=gettext_lazy("The thesis's 2,000 sweeps, for LDA and the cluster topic model."),
    )
    settings = SettingsField('{"topics": 50}')
    seed = seed_field()


class MethodComparisonForm(SelectionForm):
    method_settings = ("seed",)

    project = forms.ModelChoiceField(
        Project.objects.all(),
        label=gettext_lazy("Project"),
        empty_label=None,
        help_text=gettext_lazy(
            "Its tags score every method. With nothing ticked in the tree, all that it covers is aligned."
        ),
    )
    tagged_only = forms.BooleanField(label=TAGGED_ONLY, required=False, initial=True)
    level = level_field()
    k = k_field(gettext_lazy("Leave it empty for as many as there are tags."))
    seed = seed_field()


class ScoreForm(forms.Form):
    project = forms.ModelChoiceField(
        Project.objects.all(), label=gettext_lazy("Score against the tags of"), empty_label=None
    )


class SuggestionForm(forms.Form):
    project = forms.ModelChoiceField(Project.objects.all(), label=gettext_lazy("Project"), empty_label=None)


class AdoptionForm(RevisedForm):
    project = forms.ModelChoiceField(Project.objects.all(), label=gettext_lazy("Project"), empty_label=None)
    name = name_field(gettext_lazy("Tag"))


class CounterpartsForm(forms.Form):
    method_settings = ("method",)

    jurisdictions = forms.ModelMultipleChoiceField(
        Jurisdiction.objects.all(), label=gettext_lazy("Jurisdictions"), widget=forms.CheckboxSelectMultiple
    )
    method = forms.ChoiceField(label=gettext_lazy("Method"), choices=method_choices(MATCHERS))
