"""API fields that several apps use."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers

from lexweave.errors import InvalidInput
from lexweave.formats.days import read_day
from lexweave.formats.record import MAX_NAME_LENGTH
from lexweave.pages.downloads import JSON_LINES
from lexweave.pages.forms import MAX_SEED, is_storable

JSON_LINES_RESPONSE = {(200, JSON_LINES): OpenApiTypes.STR}


class OrderSerializer(serializers.Serializer):
    """For a long job, where a misspelt field that was ignored would be noticed only in its result."""

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if unknown := sorted(set(self.initial_data) - set(self.fields)):
            raise serializers.ValidationError({unknown[0]: f"Unknown field; there are: {', '.join(self.fields)}."})
        return attrs


class Day(serializers.DateField):
    """It takes the spellings that pages and commands take."""

    def to_internal_value(self, value: Any) -> date:
        try:
            return read_day(str(value))
        except InvalidInput as error:
            raise serializers.ValidationError(str(error)) from error


def name(**options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=MAX_NAME_LENGTH, **options)


def optional_name(**options: Any) -> serializers.CharField:
    return name(default="", allow_blank=True, **options)


def seed() -> serializers.IntegerField:
    return serializers.IntegerField(default=0, min_value=0, max_value=MAX_SEED)


def keys(**options: Any) -> serializers.ListField:
    """Primary keys."""
    return serializers.ListField(child=serializers.IntegerField(min_value=1, max_value=2**63 - 1), **options)


def files() -> serializers.ListField:
    return serializers.ListField(child=serializers.FileField(), min_length=1, help_text="Repeat it for several files.")


def columns(fields: Sequence[str]) -> serializers.DictField:
    help_text = f"What the file calls {', '.join(fields)}. In a form, send `columns.id=Number`."
    return serializers.DictField(child=name(), default=dict, help_text=help_text)


def validated(serializer: type[serializers.Serializer], data: Any, **options: Any) -> dict[str, Any]:
    if not is_storable(list(data.lists()) if isinstance(data, QueryDict) else data):
        raise InvalidInput(gettext("The request holds a null character, a broken one, or an infinite number."))
    checked = serializer(data=data, **options)
    checked.is_valid(raise_exception=True)
    return dict(checked.validated_data)
