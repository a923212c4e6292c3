"""The forms that add and edit a question."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.text import Truncator, slugify
from django.utils.translation import gettext, gettext_lazy

from lexweave.errors import InvalidInput
from lexweave.formats.questions import MAX_DEFINITION_LENGTH, MAX_QUESTION_LENGTH, QuestionRow, checked_question
from lexweave.pages.forms import name_field
from lexweave.pages.revisions import RevisedForm, revision_of
from lexweave.surveys.mapping import by_words
from lexweave.surveys.models import Question, Survey
from lexweave.surveys.questions.changing import question_revision
from lexweave.surveys.questions.children import descendants
from lexweave.surveys.questions.edits import Edit

WORDS_IN_ID = 5
PARENT_LABEL_LENGTH = 90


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
            ("number", gettext_lazy("A number")),
            ("date", gettext_lazy("A date")),
            ("text", gettext_lazy("Free text")),
        ],
    )
    options = forms.CharField(
        label=gettext_lazy("Options"),
        required=False,
        widget=forms.Textarea({"rows": 6, "data-kinds": "single multi"}),
        help_text=gettext_lazy("One on each line."),
    )
    exclusive = forms.CharField(
        label=gettext_lazy("Options that exclude the others"),
        required=False,
        widget=forms.Textarea({"rows": 1, "data-kinds": "multi"}),
        help_text=gettext_lazy("Optional. Repeat here, one on each line, options such as “None of these”."),
    )
    unit = name_field(gettext_lazy("Unit"), gettext_lazy("Optional. Such as years, days or dollars."), required=False)
    definition = forms.CharField(
        label=gettext_lazy("Definition"),
        required=False,
        max_length=MAX_DEFINITION_LENGTH,
        widget=forms.Textarea({"rows": 3}),
        help_text=gettext_lazy("Optional. What counts and what does not. Coders see it beside the question."),
    )
    parent = forms.ChoiceField(
        label=gettext_lazy("Parent question"),
        required=False,
        help_text=gettext_lazy("Optional. Where the parent has another answer, this question is not applicable."),
    )
    applies_after = forms.MultipleChoiceField(
        label=gettext_lazy("Applies only after"), required=False, widget=forms.CheckboxSelectMultiple
    )
    id = name_field(gettext_lazy("Id"), gettext_lazy("Optional. The name of its column in exports."), required=False)

    def __init__(self, survey: Survey, **options: Any) -> None:
        super().__init__(**options)
        self.fields["unit"].widget.attrs["data-kinds"] = "number"
        self.parents = {str(parent.pk): parent for parent in self.possible_parents(survey) if parent.has_options}
        if not self.parents:
            del self.fields["parent"], self.fields["applies_after"]
            return
        labels = {pk: Truncator(parent.text).chars(PARENT_LABEL_LENGTH) for pk, parent in self.parents.items()}
        self.fields["parent"].choices = [("", gettext("None: it always applies")), *labels.items()]  # type: ignore[attr-defined]
        self.fields["applies_after"].choices = [  # type: ignore[attr-defined]
            (f"{pk}-{id}", option) for pk, parent in self.parents.items() for id, option in parent.options_by_id.items()
        ]

    def possible_parents(self, survey: Survey) -> Sequence[Question]:
        return list(survey.questions.filter(retired=False))

    def row(self, taken: Collection[str] = ()) -> QuestionRow:
        """An id that is left out is made from the first words, and is none of `taken`."""
        entered = self.cleaned_data
        stem = slugify(" ".join(entered["question"].split()[:WORDS_IN_ID]), allow_unicode=True)[:40] or "question"
        id = entered["id"] or next(id for n in count(1) if (id := stem if n == 1 else f"{stem}-{n}") not in taken)
        parent = self.parents.get(entered.get("parent", ""))
        ticked = []
        if parent:
            options = parent.options_by_id.items()
            ticked = [option for number, option in options if f"{parent.pk}-{number}" in entered["applies_after"]]
            if not ticked:
                raise InvalidInput(gettext("Tick the parent's answers after which this question applies."))
        return checked_question(
            id,
            entered["question"],
            entered["kind"],
            entered["options"].splitlines(),
            unit=entered["unit"],
            definition=entered["definition"],
            parent=parent.key if parent else "",
            applies_after=ticked,
            exclusive=entered["exclusive"].splitlines(),
        )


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
        self.edited = question
        initial = {
            "id": question.key,
            "question": question.text,
            "kind": question.kind,
            "options": "\n".join(question.options),
            "exclusive": "\n".join(question.exclusive_options),
            "unit": question.unit,
            "definition": question.definition,
            "parent": question.parent_id or "",
            "applies_after": [f"{question.parent_id}-{id}" for id in question.applies_after],
            "seen": question_revision(question),
        }
        super().__init__(survey=question.survey, initial=initial, **options)

    def possible_parents(self, survey: Survey) -> Sequence[Question]:
        barred = [self.edited, *descendants(self.edited)]
        return [
            other
            for other in survey.questions.all()
            if other not in barred and (not other.retired or other.pk == self.edited.parent_id)
        ]


class MappingForm:
    """The second step of an edit that changes what the answers of a question, or its children, rest on."""

    def __init__(self, question: Question, row: QuestionRow, data: QueryDict) -> None:
        self.question = question
        self.row = row
        self.data = data
        self.edit = Edit(question, replace(row, same_meaning=True))
        self.children = list(question.children.all())
        # A mapping counts only for the question, the edit and the answers that it was shown with.
        steps = [sorted(cell.latest_id or 0 for cell in self.edit.cells), [step.pk for step in self.edit.codings]]
        edited = [row.question, row.kind, row.options, row.unit, row.exclusive]
        self.shown = revision_of({"edit": [question.revision, *edited, steps]})

    @property
    def is_needed(self) -> bool:
        if not self.edit.changes_answers:
            return bool(self.excluded)
        return bool(self.edit.answers or (self.children and self.row.options))

    @property
    def is_confirmed(self) -> bool:
        return self.data.get("mapping_shown") == self.shown and self.data.get("answers") in ("keep", "reopen")

    @property
    def silent(self) -> int:
        return self.edit.answers.count([])

    @property
    def excluded(self) -> int:
        """How many answers have an exclusive option together with another."""
        exclusive = set(self.row.exclusive) - set(self.question.exclusive_options)
        return sum(len(answer) > 1 and not exclusive.isdisjoint(answer) for answer in self.edit.answers)

    @property
    def lines(self) -> list[dict[str, Any]]:
        counts = self.edit.counts
        # Between options nothing is guessed, since the editor might accept it unread.
        suggested = by_words(self.edit.old, self.row.options) if self.row.options else self.edit.mapping
        is_same_edit = self.data.get("mapping_shown") == self.shown
        lines = []
        for id, old in (self.question.options_by_id or dict(enumerate(self.edit.old))).items():
            target = self.data.get(f"map-{id}")
            is_valid = target in ("", *self.row.options) if self.row.options else target is not None
            # A value is known only by its place in the list, which a new answer may have changed.
            if not (is_valid and (is_same_edit or (self.question.has_options and self.row.options))):
                target = suggested[old]
            lines.append({"id": id, "option": old, "count": counts[old], "target": (target or "").strip() or None})
        return lines

    def confirmed_row(self) -> QuestionRow:
        if self.data["answers"] == "reopen":
            return self.row
        return replace(self.row, same_meaning=True, mapping={line["option"]: line["target"] for line in self.lines})
