from django import forms
from django.utils.translation import gettext_lazy

from lexweave.formats.codes.corrections import Action
from lexweave.pages.forms import DayField, name_field
from lexweave.statutes.importing.correcting import MAX_WORDS_LENGTH
from lexweave.statutes.importing.pasting import MAX_PASTED_LENGTH


class CorrectionForm(forms.Form):
    """Each button of the page names its action."""

    action = forms.ChoiceField(choices=[(action.value, action.value) for action in Action])
    line = forms.IntegerField(required=False)
    words = forms.CharField(
        label=gettext_lazy("Or at these words"),
        help_text=gettext_lazy("If the heading stands in the middle of a line."),
        required=False,
        max_length=MAX_WORDS_LENGTH,
    )
    level = name_field(gettext_lazy("Level"), required=False)
    number = name_field(gettext_lazy("Number"), required=False)
    heading = name_field(gettext_lazy("Heading"), required=False)


class PasteForm(forms.Form):
    jurisdiction = name_field(gettext_lazy("Jurisdiction"), gettext_lazy("Such as us-ut."))
    code = name_field(
        gettext_lazy("Code"),
        gettext_lazy("Needed unless the citation names it, or the jurisdiction has only one."),
        required=False,
    )
    citation = name_field(gettext_lazy("Number or citation"), gettext_lazy("Such as 30-3-1 or 42 U.S.C. § 1983."))
    heading = name_field(gettext_lazy("Heading"), required=False)
    text = forms.CharField(label=gettext_lazy("Text"), widget=forms.Textarea, max_length=MAX_PASTED_LENGTH)
    effective = DayField(label=gettext_lazy("In force from"), required=False)
    origin = name_field(
        gettext_lazy("Where it is from"), gettext_lazy("A publisher or an address. Readers see it beside your name.")
    )
    replace = forms.BooleanField(label=gettext_lazy("Replace the loaded wording"), required=False)

    def clean_effective(self) -> str:
        day = self.cleaned_data["effective"]
        return day.isoformat() if day else ""
