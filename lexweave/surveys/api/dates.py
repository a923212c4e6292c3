from typing import Any

from rest_framework import serializers

from lexweave.pages import serializers as fields
from lexweave.surveys.dates.period_names import dates_row


class AsOfFilter(serializers.Serializer):
    as_of = fields.Day(default=None, help_text="The answers that held on that day, such as 2021-07-01.")


class DatesSerializer(serializers.Serializer):
    effective = serializers.CharField(allow_null=True, read_only=True, help_text="The first day, if it is known.")
    until = serializers.CharField(allow_null=True, read_only=True, help_text="The last day, if it is known.")
    dates_note = serializers.CharField(read_only=True, help_text="What is known of an end that has no day.")


class StepDatesSerializer(DatesSerializer):
    def to_representation(self, instance: Any) -> dict[str, Any]:
        return super().to_representation(instance) | dates_row(instance)
