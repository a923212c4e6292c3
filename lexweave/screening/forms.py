import re
from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy

from lexweave.accounts.models import Role, User
from lexweave.annotation.models import Project
from lexweave.formats.record import LIST_SEPARATOR
from lexweave.ml.screening.stopping import RECALL
from lexweave.pages.forms import name_field
from lexweave.pages.texts import Text
from lexweave.screening.models import Screening
from lexweave.screening.starting import MAX_DEFINITION_LENGTH, TARGET_RECALLS
from lexweave.statutes.forms import SelectionForm


def _lines_field(label: Text, help_text: Text, rows: int = 2, **options: Any) -> forms.CharField:
    widget = forms.Textarea(attrs={"rows": rows})
    return forms.CharField(label=label, help_text=help_text, widget=widget, required=False, **options)


def _pieces(text: str, separator: str) -> list[str]:
    return [piece.strip() for piece in re.split(separator, text) if piece.strip()]


def finds_field() -> forms.ModelChoiceField:
    """For the apps that take a screening's finds as their scope."""
    return forms.ModelChoiceField(
        Screening.objects.select_related("project"),
        label=gettext_lazy("Only the finds of a screening"),
        required=False,
        empty_label=gettext_lazy("None"),
    )


def finds_as_initial(query: Mapping[str, Any]) -> dict[str, Any]:
    """What `?screening=` fills in on a form with a `finds_field`: the screening, and the codes that it covers."""
    try:
        screening = finds_field().clean(query.get("screening"))
    except forms.ValidationError:
        screening = None
    if screening is None:
        return {}
    parts = screening.project.selection.parts
    return {
        "screening": screening,
        "jurisdictions": [part.jurisdiction.pk for part in parts if part.root is None],
        "subtrees": [part.root.pk for part in parts if part.root],
    }


class TargetForm(forms.Form):
    target_recall = forms.TypedChoiceField(
        label=gettext_lazy("Share that must be found"),
        choices=[(recall, f"{recall:.0%}") for recall in TARGET_RECALLS],
        coerce=float,
        initial=RECALL,
        help_text=gettext_lazy("Reading may stop once this is shown. A higher share takes far more reading."),
    )


class ScreeningForm(SelectionForm, TargetForm):
    name = name_field(gettext_lazy("Name"), gettext_lazy("A few words. A find is tagged with them."))
    definition = _lines_field(
        gettext_lazy("Find every provision that…"),
        gettext_lazy("Say what it does, in words that a statute might use."),
        rows=3,
        max_length=MAX_DEFINITION_LENGTH,
    )
    citations = _lines_field(gettext_lazy("Example provisions"), gettext_lazy("Optional. One citation to a line."))
    texts = _lines_field(gettext_lazy("Example texts"), gettext_lazy("Optional. Leave an empty line between two."))
    guide = forms.ModelChoiceField(
        Project.objects.all(),
        label=gettext_lazy("Learn from a project"),
        required=False,
        empty_label=gettext_lazy("None"),
        help_text=gettext_lazy("Its tags on other codes teach the ranking, and become the tags for finds."),
    )
    guide_tags = forms.CharField(
        label=gettext_lazy("Only these of its tags"),
        required=False,
        max_length=MAX_DEFINITION_LENGTH,
        help_text=gettext_lazy("Optional. Separate them with |."),
    )
    members = forms.ModelMultipleChoiceField(
        User.objects.filter(role=Role.ANNOTATOR, is_active=True),
        label=gettext_lazy("Reviewers"),
        widget=forms.CheckboxSelectMultiple,
        required=False,
        help_text=gettext_lazy("With nobody ticked, every annotator may read. Admins always may."),
    )

    field_order = ["name", "definition", "citations", "texts", "guide", "guide_tags", "target_recall", "members"]

    def clean_citations(self) -> list[str]:
        return _pieces(self.cleaned_data["citations"], r"\n")

    def clean_texts(self) -> list[str]:
        return _pieces(self.cleaned_data["texts"], r"\n\s*\n")

    def clean_guide_tags(self) -> list[str]:
        return _pieces(self.cleaned_data["guide_tags"], re.escape(LIST_SEPARATOR))

    def settings(self) -> dict[str, Any]:
        """As `start_screening` takes them."""
        entered = {field.name: self.cleaned_data[field.name] for field in self.fields_beside_picker()}
        return {**entered, "selection": self.selection()}


class SampleForm(forms.Form):
    jurisdiction = forms.CharField()
    size = forms.IntegerField()
