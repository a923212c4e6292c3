"""Tagging many provisions in one request."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import JSONParser
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.annotation.api.judgments import MAX_ID, StandingSerializer, tags_field
from lexweave.annotation.judging import ranges
from lexweave.annotation.judging.searching import tag_found
from lexweave.annotation.tags.tag_references import DeletedTags
from lexweave.annotation.team.projects import project_or_404
from lexweave.pages import serializers as fields
from lexweave.pages.error_codes import TAGS_DELETED
from lexweave.statutes.models import Provision


class PlacedStandingSerializer(StandingSerializer):
    provision = serializers.IntegerField(help_text="Its `pk`.")
    ids_by_name = serializers.DictField(
        child=serializers.IntegerField(min_value=1, max_value=MAX_ID),
        required=False,
        help_text="Names in `tags` that stand for these ids.",
    )


class SeveralJudgmentsSerializer(serializers.Serializer):
    judgments = serializers.ListField(child=PlacedStandingSerializer(), max_length=ranges.MAX_RANGE)


class SavedSerializer(serializers.Serializer):
    saved = serializers.IntegerField()
    stale = serializers.ListField(child=serializers.IntegerField(), help_text="Provisions that were left alone.")


class RangeSerializer(serializers.Serializer):
    first = serializers.PrimaryKeyRelatedField(queryset=Provision.objects.all())
    last = serializers.PrimaryKeyRelatedField(queryset=Provision.objects.all(), help_text="With all below it.")
    tags = tags_field(help_text="Added to what is there. If empty, unread provisions become “nothing applies”.")


class AdditionSerializer(serializers.Serializer):
    provisions = serializers.ListField(child=serializers.IntegerField(min_value=1), max_length=ranges.MAX_RANGE)
    tags = tags_field(min_length=1)


class _BulkTagging(Endpoint):
    access = {"POST": Access.TAGGING}
    parser_classes = [JSONParser]

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, DeletedTags):
            return Response({"detail": str(exc), "code": TAGS_DELETED, "deleted_tags": exc.ids}, status=409)
        return super().handle_exception(exc)


class OwnJudgments(_BulkTagging):
    @extend_schema(request=SeveralJudgmentsSerializer, responses=SavedSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Set your tags on many provisions."""
        project = project_or_404(user := user_of(request), pk)
        return Response(
            ranges.save_several(project, user, **fields.validated(SeveralJudgmentsSerializer, request.data))
        )


class OwnRange(_BulkTagging):
    @extend_schema(request=RangeSerializer, responses=SeveralJudgmentsSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Tag a range or a subtree. To undo it, post the answer to `judgments/`."""
        project = project_or_404(user := user_of(request), pk)
        return Response(
            {"judgments": ranges.tag_range(project, user, **fields.validated(RangeSerializer, request.data))}
        )


class OwnAdditions(_BulkTagging):
    @extend_schema(request=AdditionSerializer, responses=SeveralJudgmentsSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Add tags to those that the project covers. To undo it, post the answer to `judgments/`."""
        project = project_or_404(user := user_of(request), pk)
        wanted = fields.validated(AdditionSerializer, request.data)
        return Response({"judgments": tag_found(project, user, wanted["provisions"], wanted["tags"])[0]})
