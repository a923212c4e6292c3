from rest_framework import serializers
from rest_framework.request import Request

from lexweave.pages.serializers import validated


class RevisionSerializer(serializers.Serializer):
    revision = serializers.CharField(
        required=False, help_text="As it was last read. The request is refused with 409 if that has changed."
    )


def revision_in_query(request: Request) -> str | None:
    return validated(RevisionSerializer, request.query_params).get("revision")
