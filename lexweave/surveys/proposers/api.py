from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.jobs.api import JOB_ACCEPTED, accepted
from lexweave.pages import serializers as fields
from lexweave.surveys.cells.entries import METHODS
from lexweave.surveys.models import Survey
from lexweave.surveys.proposers.orders import DEFAULT_LIMIT, launch_scoring, record_rows


class AgreementWithProposerSerializer(serializers.Serializer):
    checked = serializers.IntegerField()
    agreed = serializers.IntegerField()
    accuracy = serializers.FloatField()
    interval = serializers.ListField(child=serializers.FloatField(), help_text="Wilson's, at 95%.")
    withheld = serializers.BooleanField()


class ProposerOnQuestionSerializer(AgreementWithProposerSerializer):
    question = serializers.CharField()


class ProposerRecordSerializer(AgreementWithProposerSerializer):
    proposer = serializers.CharField()
    model = serializers.CharField()
    questions = ProposerOnQuestionSerializer(many=True)


class ProposersSerializer(serializers.Serializer):
    proposers = serializers.ListField(child=serializers.CharField(), help_text="Those that can be scored.")
    records = ProposerRecordSerializer(many=True)


class ProposerScoringSerializer(serializers.Serializer):
    proposer = fields.name()
    limit = serializers.IntegerField(default=DEFAULT_LIMIT, help_text="With more confirmed cells, a sample is taken.")


class Proposers(Endpoint):
    access = {"GET": Access.RESULTS}
    serializer_class = ProposersSerializer

    def get(self, request: Request, pk: int) -> Response:
        """How often reviewers agreed with each proposer."""
        return Response({"proposers": list(METHODS), "records": record_rows(get_object_or_404(Survey, pk=pk))})


class ProposerScores(Endpoint):
    access = {"POST": Access.RESULTS}

    @extend_schema(request=ProposerScoringSerializer, responses=JOB_ACCEPTED)
    def post(self, request: Request, pk: int) -> Response:
        """Score a proposer against the confirmed cells. The job's result is the score."""
        survey = get_object_or_404(Survey, pk=pk)
        job = launch_scoring(survey, user_of(request), **fields.validated(ProposerScoringSerializer, request.data))
        return accepted(job)
