from functools import partial

from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.alignment import comparing
from lexweave.alignment.api.runs import EvaluationSerializer, UnitsSerializer
from lexweave.alignment.models import MethodComparison
from lexweave.jobs.launching import launch
from lexweave.pages import serializers as fields


class MethodScoresSerializer(EvaluationSerializer):
    alignment = serializers.IntegerField()
    method = serializers.CharField()


class ContestSerializer(serializers.ModelSerializer):
    project: serializers.Field = serializers.StringRelatedField()

    class Meta:
        model = MethodComparison
        fields = ["pk", "project", "created_at"]


class ContestResultSerializer(ContestSerializer):
    unfinished = serializers.SerializerMethodField()
    methods = serializers.SerializerMethodField()

    class Meta(ContestSerializer.Meta):
        fields = [*ContestSerializer.Meta.fields, "unfinished", "methods"]

    def get_unfinished(self, contest: MethodComparison) -> int:
        return comparing.jobs_of(contest).unfinished().count()

    @extend_schema_field(MethodScoresSerializer(many=True))
    def get_methods(self, contest: MethodComparison) -> list[dict]:
        return comparing.contest_rows(contest)


class Contests(Endpoint):
    access = {"GET": Access.RESULTS, "POST": Access.ADMIN}
    serializer_class = ContestSerializer

    @extend_schema(responses=ContestSerializer(many=True))
    def get(self, request: Request) -> HttpResponseBase:
        return self.listed(MethodComparison.objects.select_related("project").order_by("-pk"))

    @extend_schema(request=UnitsSerializer, responses={202: ContestSerializer})
    def post(self, request: Request) -> Response:
        """Run every method on the same provisions."""
        start = partial(launch, user=user_of(request))
        contest = comparing.start_on_selection(start, **fields.validated(UnitsSerializer, request.data))
        return Response(ContestSerializer(contest).data, status=202)


class OneContest(Endpoint):
    access = {"GET": Access.RESULTS}
    serializer_class = ContestResultSerializer

    def get(self, request: Request, contest_pk: int) -> Response:
        return Response(ContestResultSerializer(get_object_or_404(MethodComparison, pk=contest_pk)).data)
