from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.formats.codes.corrections import Action
from lexweave.jobs.api import JOB_ACCEPTED, accepted
from lexweave.pages import serializers as fields
from lexweave.statutes.importing import correcting, kept_corrections, previewing
from lexweave.statutes.importing.preview_tree import PreviewTree
from lexweave.statutes.models import KeptCorrection


class FoundNodeSerializer(serializers.Serializer):
    node = serializers.IntegerField()
    parent = serializers.IntegerField(allow_null=True)  # type: ignore[assignment]
    jurisdiction = serializers.CharField()
    code = serializers.CharField()
    level = serializers.CharField()
    number = serializers.CharField()
    heading = serializers.CharField()
    lines = serializers.ListField(child=serializers.CharField())
    page = serializers.IntegerField(help_text="0 unless the file has pages.")
    is_correctable = serializers.BooleanField()


class FoundNodeFilter(serializers.Serializer):
    q = serializers.CharField(required=False, help_text="Only the nodes that hold these words.")


class CorrectionSerializer(fields.OrderSerializer):
    action = serializers.ChoiceField([action.value for action in Action])
    node = serializers.IntegerField()
    line = serializers.IntegerField(required=False, help_text="The index of one of the node's lines.")
    words = serializers.CharField(
        required=False, max_length=correcting.MAX_WORDS_LENGTH, help_text="In place of `line`."
    )
    level = fields.optional_name()
    number = fields.optional_name()
    heading = fields.optional_name()


class TakeBackSerializer(serializers.Serializer):
    correction = serializers.IntegerField(help_text="Its index in the preview's `corrections`.")


class KeptCorrectionSerializer(serializers.ModelSerializer):
    description = serializers.CharField(source="correction")
    made_by = serializers.CharField()
    taken_back_by = serializers.CharField(allow_null=True)

    class Meta:
        model = KeptCorrection
        fields = ["pk", "jurisdiction", "code", "description", "made_by", "made_at", "taken_back_by", "taken_back_at"]


class FoundTree(Endpoint):
    access = {"GET": Access.ADMIN}
    serializer_class = FoundNodeSerializer

    @extend_schema(parameters=[FoundNodeFilter], responses=serializer_class(many=True))
    def get(self, request: Request, preview_pk: int) -> HttpResponseBase:
        """Every node that a preview found, with its lines."""
        tree = PreviewTree(previewing.waiting_preview(preview_pk))
        if words := fields.validated(FoundNodeFilter, request.query_params).get("q"):
            return self.listed(list(dict.fromkeys(hit.node for hit in tree.lines_with(words))))
        return self.listed(tree.nodes)


class Correct(Endpoint):
    access = {"POST": Access.ADMIN}

    @extend_schema(operation_id="correct_preview", request=CorrectionSerializer, responses=JOB_ACCEPTED)
    def post(self, request: Request, preview_pk: int) -> Response:
        """Read the files again with one more correction. The job's result is the preview that replaces this one."""
        sent = fields.validated(CorrectionSerializer, request.data)
        return accepted(correcting.correct(previewing.waiting_preview(preview_pk), user_of(request), **sent))


class TakeBackInPreview(Endpoint):
    access = {"POST": Access.ADMIN}

    @extend_schema(request=TakeBackSerializer, responses=JOB_ACCEPTED)
    def post(self, request: Request, preview_pk: int) -> Response:
        """Read the files again without one of the corrections."""
        sent = fields.validated(TakeBackSerializer, request.data)
        return accepted(correcting.take_back_in(previewing.waiting_preview(preview_pk), user_of(request), **sent))


class KeptCorrections(Endpoint):
    access = {"GET": Access.ADMIN}
    serializer_class = KeptCorrectionSerializer

    @extend_schema(responses=serializer_class(many=True))
    def get(self, request: Request) -> HttpResponseBase:
        return self.listed(KeptCorrection.objects.select_related("made_by", "taken_back_by"))


class OneKeptCorrection(Endpoint):
    access = {"DELETE": Access.ADMIN}
    serializer_class = KeptCorrectionSerializer

    def delete(self, request: Request, correction_pk: int) -> Response:
        """Later imports are read without it."""
        kept_corrections.take_back(get_object_or_404(KeptCorrection, pk=correction_pk), user_of(request))
        return Response(status=204)
