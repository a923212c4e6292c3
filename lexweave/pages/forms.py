"""Form pieces that several apps use."""

import json
from datetime import date
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest
from django.utils.text import format_lazy
from django.utils.translation import gettext, gettext_lazy

from lexweave.errors import InvalidInput
from lexweave.formats.days import read_day
from lexweave.formats.reading import Columns
from lexweave.formats.record import MAX_NAME_LENGTH
from lexweave.formats.sources import Source
from lexweave.ml.methods import Registry
from lexweave.pages.texts import Text
from lexweave.pages.translating import translated

MAX_SEED = 2**31 - 1
MAX_READ_AT_ONCE = 20 * 2**20


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


def submitted(request: HttpRequest) -> dict[str, Any]:
    """Keyword arguments that bind a form on POST and leave it blank on GET."""
    return {"data": request.POST, "files": request.FILES} if request.method == "POST" else {}


def uploaded(file: UploadedFile) -> Source:
    """For a file that is read within its request. Large ones belong in a job."""
    if (file.size or 0) > MAX_READ_AT_ONCE:
        raise InvalidInput(
            gettext("{name}: larger than {max_read_at_once} MB.").format(
                name=file.name, max_read_at_once=MAX_READ_AT_ONCE // 2**20
            )
        )
    return Source(str(file.name), file.open)


def is_storable(sent: Any) -> bool:
    """PostgreSQL takes no null character, half of a surrogate pair or infinite number, in a value or in a key."""
    try:
        encoded = json.dumps(sent, default=str, ensure_ascii=False, allow_nan=False).encode()
    except ValueError:
        return False
    return rb"\u0000" not in encoded.replace(rb"\\", b"")


def name_field(label: Text, help_text: Text = "", *, required: bool = True) -> forms.CharField:
    return forms.CharField(label=label, help_text=help_text, required=required, max_length=MAX_NAME_LENGTH)


def method_choices(methods: Registry, but: str = "") -> list[tuple[str, Text]]:
    return [
        (entry.name, format_lazy("{}: {}", gettext_lazy(entry.title), gettext_lazy(entry.summary)))
        for entry in methods
        if entry.name != but
    ]


def seed_field() -> forms.IntegerField:
    return forms.IntegerField(
        label=gettext_lazy("Seed"),
        initial=0,
        min_value=0,
        max_value=MAX_SEED,
        help_text=gettext_lazy("The same data, settings and seed give the same result."),
    )


class DayField(forms.Field):
    """The browser offers its calendar, and an address may spell the day in any way that leaves no doubt."""

    widget = forms.DateInput(format="%Y-%m-%d", attrs={"type": "date"})

    def to_python(self, value: Any) -> date | None:
        try:
            return read_day(value) if value else None
        except InvalidInput as error:
            raise forms.ValidationError(translated(error)) from error


class KeysField(forms.Field):
    """The primary keys of the boxes that are ticked. Whoever takes them checks that they may be chosen."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[int]:
        key = forms.IntegerField(min_value=1, max_value=2**63 - 1)
        return [key.clean(written) for written in value or []]


class SettingsField(forms.JSONField):
    def __init__(self, example: str) -> None:
        help_text = format_lazy(
            gettext_lazy("Optional, as JSON: {example}. The methods page of the manual lists them."), example=example
        )
        super().__init__(
            label=gettext_lazy("Settings"), required=False, initial=dict, widget=forms.TextInput, help_text=help_text
        )

    def clean(self, value: Any) -> dict[str, Any]:
        if not isinstance(settings := super().clean(value) or {}, dict) or not is_storable(settings):
            raise forms.ValidationError(gettext("Give the settings as a JSON object."))
        return settings


class ColumnsForm(forms.Form):
    """Ends with a field for what the file calls each of `mapped`."""

    mapped: tuple[str, ...]

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        for name in self.mapped:
            self.fields[f"column_{name}"] = name_field(gettext("Column for “{name}”").format(name=name), required=False)
            self.fields[f"column_{name}"].widget.attrs["placeholder"] = name

    def columns(self) -> Columns:
        return {name: self.cleaned_data.pop(f"column_{name}") for name in self.mapped}


class _SeveralFilesInput(forms.FileInput):
    allow_multiple_selected = True


class SeveralFiles(forms.FileField):
    widget = _SeveralFilesInput

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        return [forms.FileField.clean(self, upload, initial) for upload in data or [None]]
