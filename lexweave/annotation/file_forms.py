"""Forms that bring a project's files in and out."""

from django import forms
from django.utils.translation import gettext_lazy

from lexweave.annotation.exporting import Format
from lexweave.pages.forms import name_field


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
