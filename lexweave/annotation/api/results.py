from dataclasses import asdict

from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import JSONParser
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.annotation.api.judgments import ConflictSerializer, StandingSerializer, conflict
from lexweave.annotation.gold import adjudication, settling
from lexweave.annotation.gold.agreement import Agreement
from lexweave.annotation.judging.judgment_states import states_of
from lexweave.annotation.judging.judgments import StaleRevision
from lexweave.annotation.links import link_agreement
from lexweave.annotation.models import Project
from lexweave.pages.serializers import validated
from lexweave.statutes.reading import provision_or_404


class PairScoresSerializer(serializers.Serializer):
    precision = serializers.FloatField(allow_null=True)
    recall = serializers.FloatField(allow_null=True)
    f1 = serializers.FloatField(allow_null=True)
    true_pairs = serializers.IntegerField()
    predicted_pairs = serializers.IntegerField()


class IntervalScoresSerializer(PairScoresSerializer):
    intervals = serializers.DictField(help_text="For each score its 95% interval, or null with too few units.")


class LinkAgreementSerializer(PairScoresSerializer):
    a = serializers.CharField()
    b = serializers.CharField()
    units = serializers.IntegerField()


class AgreementSerializer(LinkAgreementSerializer, IntervalScoresSerializer):
    cross_jurisdiction = IntervalScoresSerializer()


class OverlapSerializer(serializers.Serializer):
    provision = serializers.IntegerField()
    state = serializers.CharField(help_text="open, unanimous or settled.")
    agreement = serializers.FloatField()
    tags = serializers.DictField(help_text="By annotator.")
    flagged = serializers.BooleanField()
    gold = serializers.ListField(child=serializers.CharField(), allow_null=True)
    outdated = serializers.BooleanField()
    amended = serializers.BooleanField(help_text="A judgment or the gold was made on words amended since.")
    repealed = serializers.BooleanField()
    revision = serializers.CharField()


class VerdictSerializer(StandingSerializer):
    judgments_revision = serializers.CharField(
        required=False, help_text="Send the one you last got, and nothing is settled over judgments you have not seen."
    )


class AcceptanceSerializer(serializers.Serializer):
    revisions = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Accept only the overlaps that still have these."
    )


class AcceptedSerializer(serializers.Serializer):
    accepted = serializers.IntegerField()


class PairAgreement(Endpoint):
    access = {"GET": Access.RESULTS}
    serializer_class = AgreementSerializer

    @extend_schema(responses=AgreementSerializer(many=True))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """The rows of `lexweave agreement`."""
        return self.listed([pair.as_row() for pair in Agreement(get_object_or_404(Project, pk=pk)).pairs])


class TagAgreement(Endpoint):
    access = {"GET": Access.RESULTS}

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, pk: int) -> Response:
        """Alpha, kappas and confusions for a shared codebook; matching tags for free vocabularies."""
        return Response(Agreement(get_object_or_404(Project, pk=pk)).of_tags())


class LinkAgreement(Endpoint):
    access = {"GET": Access.RESULTS}
    serializer_class = LinkAgreementSerializer

    @extend_schema(responses=LinkAgreementSerializer(many=True))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        return self.listed(link_agreement(get_object_or_404(Project, pk=pk)))


class Overlaps(Endpoint):
    access = {"GET": Access.RESULTS}
    serializer_class = OverlapSerializer

    @extend_schema(responses=OverlapSerializer(many=True))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """The provisions that at least two annotators finished, the worst disagreement first."""
        return self.listed(adjudication.overlaps(get_object_or_404(Project, pk=pk)))


class AcceptUnanimous(Endpoint):
    access = {"POST": Access.ADMIN}

    @extend_schema(request=AcceptanceSerializer, responses=AcceptedSerializer)
    def post(self, request: Request, pk: int) -> Response:
        project = get_object_or_404(Project, pk=pk)
        seen = validated(AcceptanceSerializer, request.data).get("revisions")
        return Response({"accepted": settling.accept_unanimous(project, user_of(request), seen).accepted})


class Verdict(Endpoint):
    access = {"GET": Access.RESULTS, "PUT": Access.ADMIN}
    serializer_class = VerdictSerializer
    parser_classes = [JSONParser]

    def get(self, request: Request, pk: int, provision_pk: int) -> Response:
        project, provision = get_object_or_404(Project, pk=pk), provision_or_404(provision_pk)
        seen = settling.judgments_revision(project, provision)
        return Response({**asdict(states_of(project, None, [provision.pk])[provision.pk]), "judgments_revision": seen})

    @extend_schema(responses={200: StandingSerializer, 409: ConflictSerializer})
    def put(self, request: Request, pk: int, provision_pk: int) -> Response:
        """Adjudicate a provision. Null tags withdraw that."""
        project, provision = get_object_or_404(Project, pk=pk), provision_or_404(provision_pk)
        wanted = validated(VerdictSerializer, request.data)
        seen = wanted.pop("judgments_revision", None)
        try:
            return Response(
                asdict(settling.settle(project, provision, adjudicator=user_of(request), seen=seen, **wanted))
            )
        except StaleRevision as stale:
            return conflict(stale)
