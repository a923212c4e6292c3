from typing import Any

from django import forms
from django.utils.translation import gettext_lazy

from lexweave.accounts.models import User
from lexweave.pages.forms import DayField
from lexweave.pages.revisions import RevisedForm
from lexweave.publishing.licences import LICENCES
from lexweave.publishing.protocols import LABELS, MAX_LINE, searches_offered
from lexweave.publishing.releasing import MAX_REASON
from lexweave.screening.models import Screening


def _lines(name: str, help_text: Any = "", rows: int = 4) -> forms.CharField:
    widget = forms.Textarea(attrs={"rows": rows})
    return forms.CharField(label=LABELS[name], required=False, help_text=help_text, widget=widget)


class ProtocolForm(RevisedForm):
    title = forms.CharField(label=LABELS["title"], max_length=MAX_LINE)
    authors = _lines("authors", gettext_lazy("One on each line: a person as “Family, Given”, or an organisation."), 3)
    publisher = forms.CharField(label=LABELS["publisher"], max_length=MAX_LINE, required=False)
    valid_through = DayField(
        label=LABELS["valid_through"],
        required=False,
        help_text=gettext_lazy("The last day for which you checked the law."),
    )
    abstract = _lines("abstract")
    scope = _lines("scope", gettext_lazy("Which jurisdictions, years and kinds of law the study covers."))
    inclusion = _lines("inclusion")
    exclusion = _lines("exclusion")
    coding_rules = _lines("coding_rules", gettext_lazy("How coders were told to decide the doubtful cases."), 8)
    licence = forms.ChoiceField(
        label=LABELS["licence"],
        required=False,
        choices=[("", gettext_lazy("None stated")), *((name, licence.title) for name, licence in LICENCES.items())],
    )
    names_coders = forms.BooleanField(
        label=LABELS["names_coders"], required=False, help_text=gettext_lazy("Otherwise they are numbered.")
    )

    def __init__(self, user: User, **options: Any) -> None:
        super().__init__(**options)
        offered: dict[str, Any] = {
            "searches": (gettext_lazy("Saved searches for the search log"), searches_offered(user)),
            "screenings": (gettext_lazy("Screenings for the search log"), Screening.objects.select_related("project")),
        }
        for name, (label, choices) in offered.items():
            if choices.exists():
                self.fields[name] = forms.ModelMultipleChoiceField(
                    choices, label=label, required=False, widget=forms.CheckboxSelectMultiple
                )

    def clean_authors(self) -> list[str]:
        return str(self.cleaned_data["authors"]).splitlines()


class WithdrawalForm(forms.Form):
    reason = forms.CharField(
        label=gettext_lazy("Why is it withdrawn?"), max_length=MAX_REASON, widget=forms.Textarea(attrs={"rows": 3})
    )
