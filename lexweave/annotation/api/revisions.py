"""The revision that a request to change something may name."""

from rest_framework import serializers
from rest_framework.request import Request

from lexweave.pages.serializers import validated


class RevisedSerializer(serializers.Serializer):
    revision = serializers.CharField(
        source="seen", required=False, help_text="Send the one you last got, and newer changes are not overwritten."
    )


def seen_in_query(request: Request) -> str | None:
    """For a DELETE, which has no body."""
    return validated(RevisedSerializer, request.query_params).get("seen")
