"""Forms that make and change tags."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy

from lexweave.annotation.forms import ids_among
from lexweave.annotation.models import Tag
from lexweave.annotation.tags.codebook import shown_before_deletion, shown_of
from lexweave.formats.tags import MAX_NOTE_LENGTH
from lexweave.pages.forms import name_field
from lexweave.pages.revisions import RevisedForm, Shown, revision_of
from lexweave.pages.texts import Text


def _paragraph(label: Text, help_text: Text) -> forms.CharField:
    widget = forms.Textarea(attrs={"rows": 3})
    return forms.CharField(label=label, widget=widget, required=False, max_length=MAX_NOTE_LENGTH, help_text=help_text)


class TagForm(RevisedForm):
    """Each choice of a tag is among `kin`."""

    def __init__(self, kin: QuerySet[Tag], tag: Tag | None = None, **options: Any) -> None:
        super().__init__(**options)
        for name, field in self.fields.items():
            if isinstance(field, forms.ModelChoiceField):
                field.queryset = kin
            field.initial = None if isinstance(self, SplitForm) else getattr(tag, name, None)
        if tag is None:
            del self.fields["seen"]
        else:
            self.fields["seen"].initial = revision_of(self.shown(tag))
        if tag is None or tag.owner_id:
            self.fields.pop("in_codebook", None)

    def shown(self, tag: Tag) -> Shown:
        return shown_of(tag)


class DeleteForm(TagForm):
    def shown(self, tag: Tag) -> Shown:
        return shown_before_deletion(tag)


class MoveForm(TagForm):
    """It gives annotators another tag, and asks first if a blind project has kept that one from them."""

    reveal = forms.BooleanField(label=gettext_lazy("Show them this tag"), required=False, widget=forms.HiddenInput)

    def ask(self, question: str) -> None:
        self.add_error(None, question)
        self.fields["reveal"].widget = forms.CheckboxInput()


class DescriptionForm(TagForm):
    definition = _paragraph(gettext_lazy("Definition"), gettext_lazy("Annotators see it as they type."))
    examples = _paragraph(gettext_lazy("Examples"), gettext_lazy("What belongs under it, and what does not."))
    parent = forms.ModelChoiceField(
        Tag.objects.none(), label=gettext_lazy("Lies under"), required=False, empty_label=gettext_lazy("Nothing")
    )
    in_codebook = forms.BooleanField(label=gettext_lazy("In the codebook: offered to every annotator"), required=False)


class NewTagForm(DescriptionForm):
    name = name_field(gettext_lazy("Name"))
    field_order = ["name"]


class RenameForm(TagForm):
    name = name_field(gettext_lazy("New name"))


class MergeForm(MoveForm):
    into = forms.ModelChoiceField(Tag.objects.none(), label=gettext_lazy("Merge it into"))
    field_order = ["into"]


class SplitForm(MoveForm):
    name = name_field(
        gettext_lazy("Give the ticked provisions this tag instead"), gettext_lazy("A new tag, or one that exists.")
    )
    # The page draws the boxes, one beside each use.
    provisions = forms.Field(widget=forms.MultipleHiddenInput, required=False)

    def clean_provisions(self) -> list[int]:
        return self.ticked()

    def ticked(self) -> list[int]:
        return ids_among(self["provisions"].value() or [])
