from collections.abc import Collection

from django.db import models
from django.urls import reverse

from lexweave.formats.questions import CHOICE_KINDS, QuestionRow
from lexweave.formats.record import MAX_NAME_LENGTH
from lexweave.ml.evidence.base import Asked
from lexweave.surveys.models.surveys import Survey


class Question(models.Model):
    survey = models.ForeignKey(Survey, models.CASCADE, related_name="questions")
    key = models.CharField(max_length=MAX_NAME_LENGTH)
    text = models.TextField()
    kind = models.CharField(max_length=10)
    options = models.JSONField()
    # One for each option. An id follows its option through edits, and is never given to another.
    option_ids = models.JSONField(default=list)
    last_option_id = models.PositiveIntegerField(default=0)
    # The options that cannot be chosen together with another.
    exclusive_ids = models.JSONField(default=list)
    unit = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    definition = models.TextField(blank=True)
    # A child applies only where its parent's answer has one of the options whose ids are in `applies_after`.
    parent = models.ForeignKey("self", models.RESTRICT, null=True, related_name="children")
    applies_after = models.JSONField(default=list)
    # It puts children after their parent.
    position = models.PositiveIntegerField(default=0)
    # Left out of searches, tables and exports. Its decisions stay.
    retired = models.BooleanField(default=False)
    # It counts the changes, so that nobody confirms an answer to words that they have not seen.
    revision = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["position", "pk"]
        constraints = [models.UniqueConstraint(fields=["survey", "key"], name="one_question_per_id")]

    def __str__(self) -> str:
        return self.text

    def get_absolute_url(self) -> str:
        return reverse("question", args=[self.survey_id, self.pk])

    @property
    def asked(self) -> Asked:
        value_kind = "" if self.has_options else self.kind
        return Asked(
            self.text,
            tuple(self.options),
            self.kind == "multi",
            value_kind=value_kind,
            unit=self.unit,
            definition=self.definition,
            exclusive=tuple(self.exclusive_options),
        )

    @property
    def row(self) -> QuestionRow:
        return QuestionRow(
            self.key,
            self.text,
            self.kind,
            tuple(self.options),
            unit=self.unit,
            definition=self.definition,
            parent=self.parent.key if self.parent else "",
            applies_after=tuple(self.parent_options),
            exclusive=tuple(self.exclusive_options),
        )

    @property
    def has_options(self) -> bool:
        return self.kind in CHOICE_KINDS

    @property
    def exclusive_options(self) -> list[str]:
        return self.options_of(self.exclusive_ids)

    @property
    def parent_options(self) -> list[str]:
        """The parent's answers after which this question applies."""
        return self.parent.options_of(self.applies_after) if self.parent else []

    @property
    def options_by_id(self) -> dict[int, str]:
        return dict(zip(self.option_ids, self.options, strict=True))

    def ids_of(self, answer: Collection[str]) -> list[int]:
        return [id for id, option in self.options_by_id.items() if option in answer]

    def options_of(self, ids: Collection[int]) -> list[str]:
        return [option for id, option in self.options_by_id.items() if id in ids] if ids else []
