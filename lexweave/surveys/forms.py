from collections.abc import Collection
from dataclasses import replace
from itertools import count
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.html import escape
from django.utils.text import slugify
from django.utils.translation import gettext, gettext_lazy

from lexweave.accounts.models import User
from lexweave.annotation.models import Tag
from lexweave.annotation.searching import tag_choices
from lexweave.formats.surveys import MAX_NOTE_LENGTH, MAX_QUESTION_LENGTH, QuestionRow, checked_question
from lexweave.pages.forms import name_field
from lexweave.pages.revisions import RevisedForm, revision_of
from lexweave.screening.forms import finds_field
from lexweave.statutes.forms import SelectionForm
from lexweave.statutes.models import Provision
from lexweave.surveys.citing import Cited
from lexweave.surveys.history import settled
from lexweave.surveys.mapping import answer_counts, by_words
from lexweave.surveys.models import REVIEWERS_ACTIONS, AnswerServer, Question
from lexweave.surveys.questions import question_revision
from lexweave.surveys.server import MAX_RETRIES, MAX_TIMEOUT

WORDS_IN_ID = 5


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
        entered = {field.name: self.cleaned_data[field.name] for field in self.own_fields()}
        return {"tags": [], "ask_server": False, **entered, "selection": self.selection()}


class QuestionForm(forms.Form):
    question = forms.CharField(
        label=gettext_lazy("Question"),
        max_length=MAX_QUESTION_LENGTH,
        widget=forms.Textarea({"rows": 3}),
        help_text=gettext_lazy("Use the words that a statute would. The search ignores a closing note in brackets."),
    )
    kind = forms.ChoiceField(
        label=gettext_lazy("Kind"),
        choices=[
            ("yes-no", gettext_lazy("Yes or no")),
            ("single", gettext_lazy("One of several options")),
            ("multi", gettext_lazy("All options that apply")),
        ],
    )
    options = forms.CharField(
        label=gettext_lazy("Options"),
        required=False,
        widget=forms.Textarea({"rows": 6}),
        help_text=gettext_lazy("One on each line. Not needed for yes or no."),
    )
    id = name_field(gettext_lazy("Id"), gettext_lazy("Optional. The name of its column in exports."), required=False)

    def row(self, taken: Collection[str] = ()) -> QuestionRow:
        """An id that is left out is made from the first words, and is none of `taken`."""
        own = self.cleaned_data
        stem = slugify(" ".join(own["question"].split()[:WORDS_IN_ID]), allow_unicode=True)[:40] or "question"
        id = own["id"] or next(id for n in count(1) if (id := stem if n == 1 else f"{stem}-{n}") not in taken)
        return checked_question(id, own["question"], own["kind"], own["options"].splitlines())


class QuestionChangeForm(RevisedForm, QuestionForm):
    same_meaning = forms.BooleanField(
        label=gettext_lazy("It still means the same"),
        required=False,
        help_text=gettext_lazy(
            "The answers are kept, and you are named beside them. Otherwise a change reopens every confirmed cell. "
            "If you change the options, you are first shown what becomes of their answers."
        ),
    )

    def __init__(self, question: Question, **options: Any) -> None:
        initial = {
            "id": question.key,
            "question": question.text,
            "kind": question.kind,
            "options": "\n".join(question.options),
            "seen": question_revision(question),
        }
        super().__init__(initial=initial, **options)


class MappingForm:
    """The second step of an edit that changes the options of a question with answers."""

    def __init__(self, question: Question, row: QuestionRow, data: QueryDict) -> None:
        self.question = question
        self.row = row
        self.data = data
        self.cells = list(settled(question.cells.all()))
        # A mapping counts only for the question, the edit and the answers that it was shown with.
        steps = sorted(cell.latest_id or 0 for cell in self.cells)
        self.shown = revision_of({"edit": [question.revision, row.question, row.kind, row.options, steps]})

    @property
    def is_needed(self) -> bool:
        before = (self.question.kind, tuple(self.question.options))
        return bool(self.cells) and before != (self.row.kind, self.row.options)

    @property
    def is_confirmed(self) -> bool:
        return self.data.get("mapping_shown") == self.shown and self.data.get("answers") in ("keep", "reopen")

    @property
    def silent(self) -> int:
        return sum(not cell.answer for cell in self.cells)

    @property
    def lines(self) -> list[dict[str, Any]]:
        counts = answer_counts(self.cells)
        unchanged = by_words(self.question.options, self.row.options)
        lines = []
        for id, option in self.question.options_by_id.items():
            chosen = self.data.get(f"map-{id}")
            target = chosen if chosen in ("", *self.row.options) else unchanged[option]
            lines.append({"id": id, "option": option, "count": counts[option], "target": target or None})
        return lines

    def confirmed_row(self) -> QuestionRow:
        if self.data["answers"] == "reopen":
            return self.row
        return replace(self.row, same_meaning=True, mapping={line["option"]: line["target"] for line in self.lines})


class QuestionFileForm(forms.Form):
    file = forms.FileField(label=gettext_lazy("File"))


class DecisionForm(forms.Form):
    action = forms.ChoiceField(choices=[(action.value, action.label) for action in REVIEWERS_ACTIONS])
    seen = forms.CharField()
    cite = forms.ModelMultipleChoiceField(Provision.objects.select_related("edition", "code"), required=False)
    note = forms.CharField(required=False, max_length=MAX_NOTE_LENGTH)

    def answer(self) -> list[str | int]:
        """A page sends the options' ids. One that an earlier release drew sends their words."""
        ids = [int(id) for id in self._values("option") if id.isdecimal() and len(id) < 10]
        return [*ids, *self._values("answer")]

    def evidence(self) -> list[Cited]:
        """In the order of the page."""
        provisions = {str(provision.pk): provision for provision in self.cleaned_data.get("cite", [])}
        ticked = dict.fromkeys(pk for pk in self._values("cite") if pk in provisions)
        return [
            Cited(provisions[pk], *(self.data.get(f"{name}-{pk}", "") for name in ("quote", "cited-by", "quoted-by")))
            for pk in ticked
        ]

    def _values(self, name: str) -> list[str]:
        return self.data.getlist(name)  # type: ignore[attr-defined]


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
