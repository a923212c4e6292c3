from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.formats.surveys import read_answers
from lexweave.pages import serializers as fields
from lexweave.pages.forms import uploaded
from lexweave.surveys.api.cells import AnswerStepSerializer, choosers, texts
from lexweave.surveys.api.questions import CountsSerializer, FileSerializer
from lexweave.surveys.coding.agreement import report
from lexweave.surveys.coding.exporting import coding_rows
from lexweave.surveys.coding.importing import import_codings
from lexweave.surveys.models import Survey


class CoderScoresSerializer(serializers.Serializer):
    cells = serializers.IntegerField(help_text="That both coded. One counts for each period that they share.")
    divergence = serializers.FloatField(allow_null=True, help_text="The share of them whose answers differ.")
    kappa = serializers.FloatField(allow_null=True, help_text="Cohen's. Null where it is undefined.")


class CoderPairSerializer(CoderScoresSerializer):
    a = serializers.CharField()
    b = serializers.CharField()


class QuestionAgreementSerializer(CoderScoresSerializer):
    question = serializers.CharField(help_text="Its id.")
    text = serializers.CharField()


class CoderAgreementSerializer(serializers.Serializer):
    overall = CoderScoresSerializer()
    pairs = CoderPairSerializer(many=True)
    questions = QuestionAgreementSerializer(many=True)


class CodingRowSerializer(serializers.Serializer):
    question = serializers.CharField()
    jurisdiction = serializers.CharField()
    answer = serializers.ListField(
        child=serializers.JSONField(), allow_null=True, help_text="In the options that the question has now."
    )
    evidence = texts(help_text="Provisions' ids.")
    state = serializers.CharField(help_text="confirmed or silent.")
    user = serializers.CharField()
    effective = serializers.CharField(allow_null=True)
    until = serializers.CharField(allow_null=True)
    dates_note = serializers.CharField()
    stand_ins = serializers.DictField(required=False, help_text="They order periods whose true day is not known.")
    quotes = texts()
    pinpoints = texts()
    cited_by = choosers("Who ticked each of `evidence`.")
    quoted_by = choosers("Who picked each of `quotes`.")
    sources = serializers.ListField(child=serializers.DictField())
    searched = texts(allow_null=True)
    note = serializers.CharField()
    coding = serializers.IntegerField()
    given = AnswerStepSerializer(help_text="What the coder was asked and answered.")
    after_reconciliation = serializers.BooleanField(help_text="Agreement leaves it out.")


class CodingFilter(serializers.Serializer):
    independent = serializers.BooleanField(default=False, help_text="As they were before reconciliation.")


class CodingFileSerializer(FileSerializer):
    replace = serializers.BooleanField(default=False, help_text="Also where the coder answered otherwise on this site.")


class Agreement(Endpoint):
    access = {"GET": Access.RESULTS}
    serializer_class = CoderAgreementSerializer

    def get(self, request: Request, pk: int) -> Response:
        """Of the codings as they were before reconciliation."""
        return Response(report(get_object_or_404(Survey, pk=pk)))


class Codings(Endpoint):
    access = {"GET": Access.RESULTS}
    serializer_class = CodingRowSerializer

    @extend_schema(parameters=[CodingFilter], responses=CodingRowSerializer(many=True))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """Without the jurisdictions that the caller has yet to finish coding."""
        wanted = fields.validated(CodingFilter, request.query_params)
        return self.listed(coding_rows(get_object_or_404(Survey, pk=pk), user_of(request), wanted["independent"]))


class CodingFile(Endpoint):
    access = {"POST": Access.ADMIN}
    parser_classes = [MultiPartParser]

    @extend_schema(request=CodingFileSerializer, responses=CountsSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Each row becomes the independent coding of its `user`."""
        survey = get_object_or_404(Survey, pk=pk)
        data = fields.validated(CodingFileSerializer, request.data)
        rows = read_answers(uploaded(data["file"]), by_user=True)
        return Response(import_codings(survey, rows, replace=data["replace"]).as_row())
