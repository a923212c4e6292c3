from typing import Any

from django import forms
from django.utils.translation import gettext_lazy

from lexweave.formats.cases import FIELDS
from lexweave.formats.record import LIST_SEPARATOR, MAX_TEXT_LENGTH
from lexweave.ml.predictors.registry import PREDICTORS
from lexweave.pages.forms import (
    ColumnsForm,
    DayField,
    SettingsField,
    SeveralFiles,
    method_choices,
    name_field,
    seed_field,
)
from lexweave.pages.revisions import RevisedForm, revision_of
from lexweave.pages.texts import Text
from lexweave.prediction.cases import shown_of
from lexweave.prediction.comparing import BASELINE, DEFAULT_SEEDS, MAX_SEEDS
from lexweave.prediction.models import Case, Dataset, NamedModel, Query, Split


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


class CaseImportForm(ColumnsForm):
    mapped = FIELDS
    file = SeveralFiles(
        label=gettext_lazy("Files"), help_text=gettext_lazy("JSON Lines, JSON, CSV, xlsx or CAIL2018; gzipped or not.")
    )
    dataset = name_field(gettext_lazy("Data set"), gettext_lazy("It is created if it does not exist."))
    split = forms.ChoiceField(
        label=gettext_lazy("Split"),
        choices=[("", gettext_lazy("As the rows say, or else 80/10/10 into train, valid and test")), *Split.choices],
        required=False,
    )


class DatasetDeletionForm(RevisedForm):
    shared = forms.BooleanField(
        label=gettext_lazy("Also withdraw the cases that analysts shared"),
        required=False,
        help_text=gettext_lazy("Otherwise they stay, and the data set with them."),
    )


class BatchForm(ColumnsForm):
    mapped = ("id", "fact", "date")
    model = serving_model_field()
    file = forms.FileField(
        label=gettext_lazy("File"),
        help_text=gettext_lazy("JSON Lines, JSON, CSV or xlsx, with an id and the facts of each case."),
    )


class ModelImportForm(forms.Form):
    file = forms.FileField(label=gettext_lazy("File"))
    name = name_field(gettext_lazy("Name"), gettext_lazy("Importing under an existing name adds a version to it."))
    promote = promote_field()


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
