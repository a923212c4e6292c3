from typing import Any

from django import forms
from django.utils.translation import gettext, gettext_lazy

from lexweave.accounts.models import User
from lexweave.formats.surveys import MAX_NOTE_LENGTH
from lexweave.pages.forms import DayField, seed_field
from lexweave.pages.revisions import RevisedForm
from lexweave.surveys.cells.citing import Outside
from lexweave.surveys.coding.reconciling import Ruling
from lexweave.surveys.models import Action, Question

OTHER_ANSWER = "other"


class DealForm(RevisedForm):
    coders = forms.ModelMultipleChoiceField(
        User.objects.filter(is_active=True), label=gettext_lazy("Coders"), widget=forms.CheckboxSelectMultiple
    )
    percent_twice = forms.IntegerField(
        label=gettext_lazy("Percent of the jurisdictions to code twice"), min_value=0, max_value=100
    )
    seed = seed_field()
    hide_proposals = forms.BooleanField(label=gettext_lazy("Hide proposals from coders"), required=False)


class CodingFileForm(forms.Form):
    file = forms.FileField(label=gettext_lazy("File"))
    replace = forms.BooleanField(label=gettext_lazy("Also replace what a coder entered on this site"), required=False)


class RulingForm(forms.Form):
    """The page draws the choice of a coding and of evidence beside the codings themselves."""

    seen = forms.CharField(widget=forms.HiddenInput)
    take = forms.RegexField(
        rf"^([0-9]{{1,18}}|{OTHER_ANSWER}|{Action.SILENT})$",
        error_messages={"required": gettext_lazy("Choose a coder's answer, or give another.")},
    )
    effective = DayField(label=gettext_lazy("Effective from"), required=False)
    until = DayField(label=gettext_lazy("Valid through"), required=False)
    reason = forms.CharField(
        label=gettext_lazy("Reason"), required=False, max_length=MAX_NOTE_LENGTH, widget=forms.Textarea({"rows": 3})
    )
    note = forms.CharField(
        label=gettext_lazy("Note on the settled answer"),
        required=False,
        max_length=MAX_NOTE_LENGTH,
        widget=forms.Textarea({"rows": 2}),
    )
    citation = forms.CharField(label=gettext_lazy("Citation"), required=False)
    url = forms.CharField(label=gettext_lazy("Link"), required=False)
    quote = forms.CharField(label=gettext_lazy("Quotation"), required=False, widget=forms.Textarea({"rows": 2}))

    def __init__(self, question: Question, **options: Any) -> None:
        super().__init__(**options)
        self.question = question

    def sent(self, name: str) -> list[str]:
        return self.data.getlist(name) if self.is_bound else []  # type: ignore[attr-defined]

    @property
    def ticked(self) -> list[str]:
        return self.sent("evidence")

    @property
    def typed_answer(self) -> list[str]:
        """An option's id becomes its words."""
        words = {str(id): option for id, option in self.question.options_by_id.items()}
        return [words.get(value, value) for value in self.sent("answer") if value.strip()]

    def clean(self) -> None:
        take = self.cleaned_data.get("take")
        if take and take != OTHER_ANSWER and self.typed_answer:
            self.add_error("take", gettext("You gave two answers: one that you chose, and another below. Give one."))
            if self.question.has_options:
                # Nobody can clear a radio button by hand.
                self.data = self.data.copy()  # type: ignore[attr-defined]
                del self.data["answer"]

    def ruling(self) -> Ruling:
        data = self.cleaned_data
        source = Outside(data["citation"], data["url"], data["quote"])
        return Ruling(
            coding=int(data["take"]) if data["take"].isdecimal() else None,
            action=Action.SILENT if data["take"] == Action.SILENT else Action.CONFIRMED,
            answer=self.typed_answer if data["take"] == OTHER_ANSWER else (),
            evidence=self.ticked,
            sources=[source] if any(source) else [],
            effective=data["effective"],
            until=data["until"],
            reason=data["reason"],
            note=data["note"],
        )
