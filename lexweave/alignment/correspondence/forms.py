from django import forms
from django.utils.translation import gettext_lazy

from lexweave.alignment.correspondence.correcting import LONGEST_NOTE
from lexweave.pages.forms import KeysField, name_field
from lexweave.pages.revisions import RevisedForm
from lexweave.statutes.forms import SelectionForm


class TableForm(SelectionForm):
    name = name_field(gettext_lazy("Name"), gettext_lazy("Leave it empty to name it after its rows."), required=False)


class CellForm(RevisedForm):
    counterparts = KeysField(required=False)
    note = forms.CharField(
        label=gettext_lazy("Note"), required=False, max_length=LONGEST_NOTE, widget=forms.Textarea({"rows": 2})
    )
