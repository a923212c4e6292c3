from django import forms
from django.utils.translation import gettext_lazy

from lexweave.formats.cases import CASE_FIELDS
from lexweave.pages.forms import (
    ColumnsForm,
    SeveralFiles,
    name_field,
)
from lexweave.pages.revisions import RevisedForm
from lexweave.prediction.models import Split


class CaseImportForm(ColumnsForm):
    mapped = CASE_FIELDS
    file = SeveralFiles(
        label=gettext_lazy("Files"), help_text=gettext_lazy("JSON Lines, JSON, CSV, xlsx or CAIL2018; gzipped or not.")
    )
    dataset = name_field(gettext_lazy("Data set"), gettext_lazy("It is created if it does not exist."))
    split = forms.ChoiceField(
        label=gettext_lazy("Split"),
        choices=[("", gettext_lazy("As the rows say, or else 80/10/10 into train, valid and test")), *Split.choices],
        required=False,
    )
    keep_uncited = forms.BooleanField(
        label=gettext_lazy("Keep cases that cite no statute"),
        required=False,
        help_text=gettext_lazy("A model that learns from them may answer that no statute applies."),
    )


class DatasetDeletionForm(RevisedForm):
    shared = forms.BooleanField(
        label=gettext_lazy("Also withdraw the cases that analysts shared"),
        required=False,
        help_text=gettext_lazy("Otherwise they stay, and the data set with them."),
    )
