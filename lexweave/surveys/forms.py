from typing import Any

from django import forms
from django.utils.html import escape
from django.utils.translation import gettext, gettext_lazy

from lexweave.accounts.models import User
from lexweave.annotation.judging.searching import tag_choices
from lexweave.annotation.models import Tag
from lexweave.pages.forms import name_field
from lexweave.pages.revisions import RevisedForm
from lexweave.screening.forms import finds_field
from lexweave.statutes.forms import SelectionForm
from lexweave.surveys.evidence.server import EFFORTS, MAX_PARALLEL, MAX_RETRIES, MAX_SEARCHES, MAX_TIMEOUT
from lexweave.surveys.models import AnswerServer


class SurveyForm(RevisedForm, SelectionForm):
    name = name_field(gettext_lazy("Name"))
    tags = forms.ModelMultipleChoiceField(
        Tag.objects.live(),
        label=gettext_lazy("Only provisions with these tags"),
        required=False,
        help_text=gettext_lazy("Optional. Anyone's tags count, and so do a guided alignment's suggestions."),
    )
    screening = finds_field()
    words_alone = forms.BooleanField(
        label=gettext_lazy("Search by words alone"),
        required=False,
        help_text=gettext_lazy("Quick from the start and needs no pretrained model, but finds less and proposes less."),
    )
    ask_server = forms.BooleanField(label=gettext_lazy("Ask the answer server too"), required=False)

    def __init__(self, user: User, **options: Any) -> None:
        super().__init__(**options)
        if choices := tag_choices(user):
            self.fields["tags"].widget.choices = choices
        else:
            del self.fields["tags"]
        if server := AnswerServer.objects.first():
            self.fields["ask_server"].help_text = escape(
                gettext("Questions and evidence are sent to {server}.").format(server=server)
            )
        else:
            del self.fields["ask_server"]

    def settings(self) -> dict[str, Any]:
        entered = {field.name: self.cleaned_data[field.name] for field in self.fields_beside_picker()}
        return {"tags": [], "ask_server": False, **entered, "selection": self.selection()}


class QuestionFileForm(forms.Form):
    file = forms.FileField(label=gettext_lazy("File"))


class ServerForm(RevisedForm):
    url = forms.CharField(
        label=gettext_lazy("Address"), help_text=gettext_lazy("Such as http://localhost:11434/v1 for Ollama.")
    )
    model = name_field(gettext_lazy("Model"), gettext_lazy("As the server names it."))
    key = forms.CharField(
        label=gettext_lazy("Key"),
        required=False,
        widget=forms.PasswordInput({"autocomplete": "off"}),
        help_text=gettext_lazy("If it needs one. Left empty, the stored key is kept while the address stays the same."),
    )
    timeout = forms.IntegerField(
        label=gettext_lazy("Time-out in seconds"), initial=120, min_value=1, max_value=MAX_TIMEOUT
    )
    retries = forms.IntegerField(label=gettext_lazy("Retries"), initial=2, min_value=0, max_value=MAX_RETRIES)
    parallel = forms.IntegerField(
        label=gettext_lazy("Cells at once"),
        initial=4,
        required=False,
        min_value=1,
        max_value=MAX_PARALLEL,
        help_text=gettext_lazy("No more than the server works on together, or the others wait towards the time-out."),
    )
    searches = forms.IntegerField(
        label=gettext_lazy("Further searches"),
        initial=2,
        required=False,
        min_value=0,
        max_value=MAX_SEARCHES,
        help_text=gettext_lazy("How many it may ask for before it answers a cell. Each is one more request."),
    )
    reasoning_effort = forms.ChoiceField(
        label=gettext_lazy("Reasoning effort"),
        required=False,
        choices=[("", gettext_lazy("The model's default")), *zip(EFFORTS, EFFORTS, strict=True)],
        help_text=gettext_lazy("Only for a reasoning model. Not every model takes every level."),
    )
