from typing import Any

from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.formats.cases import FIELDS, FactRow
from lexweave.formats.facts_files import read_facts_file
from lexweave.formats.record import MAX_ID_LENGTH, MAX_TEXT_LENGTH
from lexweave.pages import serializers as fields
from lexweave.pages.downloads import CONTENT_TYPES, download, json_lines_download
from lexweave.pages.forms import uploaded
from lexweave.prediction import batches
from lexweave.prediction.asking import ORIGIN, origin_of
from lexweave.prediction.evidence import describe_similar_cases
from lexweave.prediction.in_force import marked_answers
from lexweave.prediction.memo import memo_of
from lexweave.prediction.models import Query
from lexweave.prediction.serving import ask_worker
from lexweave.prediction.versions import serving_version


class CaseId(serializers.CharField):
    def run_validation(self, data: object = serializers.empty) -> object:
        """A number stays a number, as it does in a file."""
        checked = super().run_validation(data)
        return data if isinstance(data, int) else checked


class MemoSerializer(serializers.Serializer):
    model = fields.name(help_text="The name under which it was trained.")
    fact = serializers.CharField(max_length=MAX_TEXT_LENGTH, trim_whitespace=False, allow_blank=True, required=False)
    file = serializers.FileField(required=False, help_text="Word, PDF or text, in place of `fact`. It is not kept.")
    date = fields.Day(default=None, allow_null=True, help_text="The day of the case. Without it, today.")

    def validate(self, asked: dict[str, Any]) -> dict[str, Any]:
        """`file` becomes what was read from it, or None."""
        if "file" not in asked:
            if "fact" not in asked:
                raise serializers.ValidationError({"fact": self.fields["fact"].error_messages["required"]})
            return asked | {"file": None}
        if asked.get("fact"):
            raise serializers.ValidationError({"file": gettext("Send the facts or a file, and not both.")})
        file = read_facts_file(uploaded(asked["file"]))
        return asked | {"file": file, "fact": file.text}


class FactsSerializer(MemoSerializer):
    id = CaseId(max_length=MAX_ID_LENGTH, default=None, allow_null=True, help_text="Echoed in the answer.")
    explain = serializers.BooleanField(default=False, help_text="Adds `words` to each statute, and `similar_cases`.")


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
    text_differs = serializers.BooleanField(required=False, help_text="It had another text when the model was trained.")
    unseen = serializers.BooleanField(required=False, help_text="No training case cites it; it was found in the code.")


class StatuteSerializer(MarkedSerializer):
    text = serializers.CharField(required=False, help_text="On the day asked for, with `explain`.")
    text_doubt = serializers.CharField(required=False, help_text="Why `text` may not be that of the day asked for.")
    words = DriverSerializer(many=True, required=False)


class FactsIssueSerializer(serializers.Serializer):
    start = serializers.IntegerField(help_text="In code points of the facts.")
    end = serializers.IntegerField()
    statutes = serializers.ListField(child=serializers.CharField(), help_text="Labels of statutes or near misses.")


class SimilarPassageSerializer(serializers.Serializer):
    start = serializers.IntegerField(help_text="In code points of that case's facts.")
    end = serializers.IntegerField()
    text = serializers.CharField()


class SimilarSerializer(serializers.Serializer):
    """A case that this site does not hold has only an id and a score."""

    id = serializers.CharField()
    score = serializers.FloatField()
    pk = serializers.IntegerField(required=False)
    name = serializers.CharField(required=False, allow_blank=True)
    court = serializers.CharField(required=False, allow_blank=True)
    year = serializers.IntegerField(required=False, allow_null=True)
    date = serializers.DateField(required=False, allow_null=True)
    link = serializers.CharField(required=False, allow_blank=True, help_text="As the case's file wrote it.")
    outcome = serializers.CharField(required=False, allow_blank=True)
    statutes = serializers.ListField(child=serializers.CharField(), required=False)
    passage = SimilarPassageSerializer(required=False, allow_null=True, help_text="The one most like the facts.")


class PredictionSerializer(serializers.Serializer):
    id = serializers.JSONField(allow_null=True)
    statutes = StatuteSerializer(many=True)
    charges = ScoredSerializer(many=True)
    near_misses = MarkedSerializer(many=True)
    date = serializers.DateField(required=False)
    confident = serializers.BooleanField()
    warnings = serializers.ListField(child=serializers.CharField())
    none_applies = serializers.BooleanField(
        required=False, help_text="The model's answer is that no statute applies. A refusal to answer lacks it."
    )
    issues = FactsIssueSerializer(many=True, required=False, help_text="If the facts were read in parts.")
    similar_cases = SimilarSerializer(many=True, required=False)
    fact = serializers.CharField(required=False, help_text="The text that was read from `file`.")
    file_notes = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="What was left out of `file`, or may be misread."
    )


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


def _answered(request: Request, asked: dict[str, Any]) -> Query:
    """It is never stored."""
    version = serving_version(asked["model"])
    user = user_of(request)
    day = asked["date"]
    row = ask_worker(version, FactRow(asked["id"], asked["fact"], str(day or "")), asked["explain"], user)
    return Query(owner=user, version=version, fact=asked["fact"], year=day and day.year, date=day, answer=row)


class Predictions(Endpoint):
    access = {"POST": Access.RESULTS}
    keeps_receipts = False

    @extend_schema(request=FactsSerializer, responses=PredictionSerializer)
    def post(self, request: Request) -> Response:
        """The row of `lexweave predict`, from a worker. The facts are not kept."""
        asked = fields.validated(FactsSerializer, request.data)
        query = _answered(request, asked)
        describe_similar_cases(query)
        read = {"fact": asked["file"].text, "file_notes": asked["file"].notes} if asked["file"] else {}
        return Response(next(marked_answers([query.answer])) | read)


class Memo(Endpoint):
    access = {"POST": Access.RESULTS}
    keeps_receipts = False

    @extend_schema(request=MemoSerializer, responses={(200, CONTENT_TYPES["docx"]): OpenApiTypes.BINARY})
    def post(self, request: Request) -> HttpResponseBase:
        """A prediction as a Word memo. Neither the facts nor the memo are kept."""
        asked = fields.validated(MemoSerializer, request.data)
        query = _answered(request, asked | {"id": None, "explain": True})
        assert query.version
        query.answer[ORIGIN] = origin_of(query.version, asked["file"])
        return download([memo_of(query, request.build_absolute_uri("/"))], "memo", "docx")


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
