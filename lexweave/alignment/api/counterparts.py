from django.http.response import HttpResponseBase
from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.alignment.api.runs import changed_field
from lexweave.alignment.counterparts import counterparts_order
from lexweave.alignment.matches import counterpart_rows, searches_of
from lexweave.alignment.nearest import nearest_in
from lexweave.errors import InvalidInput
from lexweave.jobs.api import JOB_ACCEPTED, accept
from lexweave.ml.aligners.registry import DEFAULT_ALIGNER, MATCHERS
from lexweave.ml.text.redline import redline
from lexweave.pages import serializers as fields
from lexweave.pages.downloads import json_lines_download
from lexweave.statutes.models import Jurisdiction
from lexweave.statutes.reading import day_asked, provision_or_404
from lexweave.statutes.serializers import EditSerializer, OutlineSerializer

MATCHER_NAMES = MATCHERS.names()


class NewCounterpartsSerializer(fields.OrderSerializer):
    jurisdictions = serializers.SlugRelatedField(slug_field="key", queryset=Jurisdiction.objects.all(), many=True)
    method = serializers.ChoiceField(MATCHER_NAMES, default=DEFAULT_ALIGNER)
    settings = serializers.DictField(default=dict)


class PairFilter(serializers.Serializer):
    jurisdiction = serializers.SlugRelatedField(slug_field="key", queryset=Jurisdiction.objects.all())
    other = serializers.SlugRelatedField(slug_field="key", queryset=Jurisdiction.objects.all())


class MatchSerializer(serializers.Serializer):
    provision = OutlineSerializer()
    score = serializers.FloatField()
    changed = changed_field()


class SearchSerializer(serializers.Serializer):
    other = serializers.CharField(source="stored.other.key")
    found = serializers.BooleanField(help_text="Whether the first match is near enough to be called a counterpart.")
    matches = MatchSerializer(many=True)
    repealed_counterpart = OutlineSerializer(source="repealed", allow_null=True)
    changed = changed_field()
    changed_in_other = serializers.DictField(
        child=serializers.IntegerField(), help_text="How many provisions there were changed since, by how."
    )


class OthersFilter(serializers.Serializer):
    other = serializers.SlugRelatedField(
        slug_field="key",
        queryset=Jurisdiction.objects.all(),
        many=True,
        allow_empty=False,
        help_text="Repeat it for several jurisdictions.",
    )


class NearMatchSerializer(serializers.Serializer):
    provision = OutlineSerializer()
    score = serializers.FloatField()


class NearestSerializer(serializers.Serializer):
    other = serializers.CharField(source="other.key")
    found = serializers.BooleanField(help_text="Whether the first match is near enough to be called a counterpart.")
    matches = NearMatchSerializer(many=True)
    uses_meaning = serializers.BooleanField(help_text="False if it went by words alone.")


class AllCounterparts(Endpoint):
    access = {"GET": Access.RESULTS, "POST": Access.ADMIN}

    @extend_schema(parameters=[PairFilter], responses=fields.JSON_LINES_RESPONSE)
    def get(self, request: Request) -> HttpResponseBase:
        """The rows of `lexweave counterparts`, as the latest job found them."""
        return json_lines_download(
            counterpart_rows(**fields.validated(PairFilter, request.query_params)), "counterparts"
        )

    @extend_schema(request=NewCounterpartsSerializer, responses=JOB_ACCEPTED)
    def post(self, request: Request) -> Response:
        """Match each of these jurisdictions with every other."""
        return accept(request, counterparts_order(**fields.validated(NewCounterpartsSerializer, request.data)))


class OfProvision(Endpoint):
    access = {"GET": Access.RESULTS}
    serializer_class = SearchSerializer

    @extend_schema(responses=SearchSerializer(many=True))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        return self.listed(searches_of(provision_or_404(pk)))


class OnDemand(Endpoint):
    access = {"GET": Access.RESULTS}
    pagination_class = None

    @extend_schema(operation_id="nearest", parameters=[OthersFilter], responses=NearestSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The provision's counterparts in the latest law of other jurisdictions, found now and not stored."""
        provision = provision_or_404(pk)
        if day_asked(request.query_params):
            raise InvalidInput(gettext("Counterparts are only found for the latest law in force."))
        others = dict.fromkeys(fields.validated(OthersFilter, request.query_params)["other"])
        answers = [nearest_in(provision, other, user_of(request)) for other in others]
        return Response(NearestSerializer(answers, many=True).data)


class Redline(Endpoint):
    access = {"GET": Access.RESULTS}
    pagination_class = None

    @extend_schema(operation_id="redline", responses=EditSerializer(many=True))
    def get(self, request: Request, pk: int, provision_pk: int) -> Response:
        """The words that turn the first provision into the second."""
        edits = redline(provision_or_404(pk).text, provision_or_404(provision_pk).text)
        return Response([edit._asdict() for edit in edits])
