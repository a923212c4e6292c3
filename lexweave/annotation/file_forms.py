"""Forms that bring a project's files in and out."""

from django import forms
from django.utils.translation import gettext_lazy

from lexweave.annotation.exporting import Format
from lexweave.errors import InvalidInput
from lexweave.formats.label_studio.accounts import read_annotators
from lexweave.formats.tags import MAX_NOTE_LENGTH
from lexweave.pages.forms import name_field
from lexweave.pages.translating import translated


class CodebookImportForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("File"), help_text=gettext_lazy("JSON Lines, JSON, CSV or xlsx; gzipped or not.")
    )
    project = name_field(gettext_lazy("Project"), gettext_lazy("It is created if it does not exist."))


class LinkImportForm(CodebookImportForm):
    user = name_field(
        gettext_lazy("Annotator"),
        gettext_lazy("For rows without a “user”. A new name is created, without a login."),
        required=False,
    )


class TagImportForm(LinkImportForm):
    gold = forms.BooleanField(label=gettext_lazy("These rows are adjudicated gold"), required=False)
    keep_private = forms.BooleanField(
        label=gettext_lazy("Keep the file's tags out of the codebook"),
        required=False,
        help_text=gettext_lazy(
            "Otherwise its new tags join the codebook, where every annotator sees them. "
            "That never happens in a blind project in which annotators have tags of their own."
        ),
    )
    annotators = forms.CharField(
        label=gettext_lazy("Names of Label Studio's annotators"),
        required=False,
        max_length=MAX_NOTE_LENGTH,
        widget=forms.Textarea(attrs={"rows": 2}),
        help_text=gettext_lazy("Its export gives only their numbers. Write one to a line, such as 7=amy."),
    )

    def clean_annotators(self) -> str:
        try:
            read_annotators(self.cleaned_data["annotators"])
        except InvalidInput as error:
            raise forms.ValidationError(translated(error)) from error
        return self.cleaned_data["annotators"]


class ExportForm(forms.Form):
    format = forms.TypedChoiceField(
        label=gettext_lazy("Format"),
        coerce=Format,
        widget=forms.RadioSelect,
        initial=Format.XLSX,
        choices=[
            (Format.XLSX, gettext_lazy("Excel")),
            (Format.CSV, "CSV"),
            (Format.JSONL, "JSON Lines"),
            (Format.LABEL_STUDIO, gettext_lazy("Label Studio: a task for each provision, tagged or not")),
            (Format.LABEL_STUDIO_CONFIG, gettext_lazy("Label Studio: the labeling interface for those tasks")),
            (Format.DOCCANO, gettext_lazy("doccano: an example for each judgment")),
        ],
    )
    gold = forms.BooleanField(label=gettext_lazy("The gold, in place of each annotator's judgments"), required=False)
