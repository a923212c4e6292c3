from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.formats.cases import FIELDS, FactRow
from lexweave.formats.record import MAX_ID_LENGTH, MAX_TEXT_LENGTH
from lexweave.pages import serializers as fields
from lexweave.pages.downloads import json_lines_download
from lexweave.prediction import batches
from lexweave.prediction.in_force import marked_answers
from lexweave.prediction.serving import ask_worker
from lexweave.prediction.versions import serving_version


class CaseId(serializers.CharField):
    def run_validation(self, data: object = serializers.empty) -> object:
        """A number stays a number, as it does in a file."""
        checked = super().run_validation(data)
        return data if isinstance(data, int) else checked


class FactsSerializer(serializers.Serializer):
    model = fields.name(help_text="The name under which it was trained.")
    fact = serializers.CharField(max_length=MAX_TEXT_LENGTH, trim_whitespace=False, allow_blank=True)
    id = CaseId(max_length=MAX_ID_LENGTH, default=None, allow_null=True, help_text="Echoed in the answer.")
    explain = serializers.BooleanField(default=False, help_text="Adds `words` to each statute, and `similar_cases`.")
    date = fields.Day(default=None, allow_null=True, help_text="The day of the case. Without it, today.")


class ScoredSerializer(serializers.Serializer):
    label = serializers.CharField()  # type: ignore[assignment]
    score = serializers.FloatField()


class DriverSerializer(serializers.Serializer):
    text = serializers.CharField()
    start = serializers.IntegerField(help_text="In code points.")
    end = serializers.IntegerField()
    weight = serializers.FloatField()


class MarkedSerializer(ScoredSerializer):
    not_in_force = serializers.CharField(required=False, help_text="repealed, renumbered or not yet in force.")
    repealed_later = serializers.BooleanField(required=False)


class StatuteSerializer(MarkedSerializer):
    text = serializers.CharField(required=False, help_text="On the day asked for, with `explain`.")
    words = DriverSerializer(many=True, required=False)


class SimilarSerializer(serializers.Serializer):
    id = serializers.CharField()
    score = serializers.FloatField()


class PredictionSerializer(serializers.Serializer):
    id = serializers.JSONField(allow_null=True)
    statutes = StatuteSerializer(many=True)
    charges = ScoredSerializer(many=True)
    near_misses = MarkedSerializer(many=True)
    date = serializers.DateField(required=False)
    confident = serializers.BooleanField()
    warnings = serializers.ListField(child=serializers.CharField())
    similar_cases = SimilarSerializer(many=True, required=False)


class NewBatchSerializer(serializers.Serializer):
    model = fields.name()
    file = serializers.FileField()
    columns = fields.columns(FIELDS)


class BatchSerializer(serializers.Serializer):
    pk = serializers.IntegerField()
    name = serializers.CharField()
    status = serializers.CharField(source="job.status")
    progress = serializers.FloatField(source="job.progress")
    result = serializers.DictField(source="job.result", allow_null=True)
    error = serializers.CharField(source="job.error")


class Predictions(Endpoint):
    access = {"POST": Access.RESULTS}
    keeps_receipts = False

    @extend_schema(request=FactsSerializer, responses=PredictionSerializer)
    def post(self, request: Request) -> Response:
        """The row of `lexweave predict`, from a worker. The facts are not kept."""
        asked = fields.validated(FactsSerializer, request.data)
        case = FactRow(asked["id"], asked["fact"], str(asked["date"] or ""))
        row = ask_worker(serving_version(asked["model"]), case, asked["explain"], user_of(request))
        return Response(next(marked_answers([row])))


class Batches(Endpoint):
    access = {"GET": Access.RESULTS, "POST": Access.RESULTS}
    serializer_class = BatchSerializer
    parser_classes = [MultiPartParser]

    @extend_schema(responses=BatchSerializer(many=True))
    def get(self, request: Request) -> HttpResponseBase:
        """Your own."""
        return self.listed(user_of(request).batches.select_related("job"))

    @extend_schema(request=NewBatchSerializer, responses={202: BatchSerializer})
    def post(self, request: Request) -> Response:
        asked = fields.validated(NewBatchSerializer, request.data)
        batch = batches.start_batch(serving_version(asked.pop("model")), **asked, owner=user_of(request))
        return Response(BatchSerializer(batch).data, status=202, headers={"Location": f"/api/v1/batches/{batch.pk}/"})


class OneBatch(Endpoint):
    access = {"GET": Access.RESULTS, "DELETE": Access.RESULTS}
    serializer_class = BatchSerializer

    def get(self, request: Request, pk: int) -> Response:
        return Response(BatchSerializer(get_object_or_404(user_of(request).batches, pk=pk)).data)

    def delete(self, request: Request, pk: int) -> Response:
        batches.delete_batch(get_object_or_404(user_of(request).batches, pk=pk))
        return Response(status=204)


class BatchExport(Endpoint):
    access = {"GET": Access.RESULTS}

    @extend_schema(responses=fields.JSON_LINES_RESPONSE)
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        batch = get_object_or_404(user_of(request).batches, pk=pk)
        return json_lines_download(batches.batch_rows(batch), f"predictions-{pk}")
