from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.ml.retrieval.finding import LONGEST_QUERY
from lexweave.pages.serializers import OrderSerializer, name, validated
from lexweave.retrieval.asking import DEFAULT_LIMIT, MAX_LIMIT, find_law
from lexweave.retrieval.hits import Hit
from lexweave.statutes.lookup import find_jurisdiction
from lexweave.statutes.models import Provision
from lexweave.statutes.selection import MAX_PARTS


class _JurisdictionKey(serializers.CharField):
    def to_representation(self, value: Any) -> str:
        return value.key


def _keys(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=_JurisdictionKey(), help_text=help_text)


class FindQuerySerializer(OrderSerializer):
    query = serializers.CharField(trim_whitespace=False, help_text=f"At most {LONGEST_QUERY:,} characters.")
    jurisdictions = serializers.ListField(
        child=name(), default=list, max_length=MAX_PARTS, help_text="Keys. Without these or subtrees, all."
    )
    subtrees = serializers.ListField(
        child=serializers.PrimaryKeyRelatedField(
            queryset=Provision.objects.published().select_related("jurisdiction"),
            pk_field=serializers.IntegerField(min_value=1, max_value=2**63 - 1),
        ),
        default=list,
        max_length=MAX_PARTS,
        help_text="The primary keys of titles or chapters to look in as well.",
    )
    limit = serializers.IntegerField(default=DEFAULT_LIMIT, min_value=1, max_value=MAX_LIMIT)


class DecidingPassageSerializer(serializers.Serializer):
    text = serializers.CharField(source="passage")
    start = serializers.SerializerMethodField(help_text="In code points of the provision's text.")
    end = serializers.SerializerMethodField()
    pinpoint = serializers.CharField()

    def get_start(self, hit: Hit) -> int:
        return hit.match.passage[0]

    def get_end(self, hit: Hit) -> int:
        return hit.match.passage[1]


class FoundProvisionSerializer(serializers.Serializer):
    pk = serializers.IntegerField(source="provision.pk")
    jurisdiction = serializers.CharField(source="provision.jurisdiction.key")
    id = serializers.CharField(source="provision.key")
    citation = serializers.CharField()
    heading = serializers.CharField(source="provision.heading")
    score = serializers.FloatField(source="match.score", help_text="It orders one answer, and is no probability.")
    passage = DecidingPassageSerializer(source="*")


class FoundIssueSerializer(serializers.Serializer):
    text = serializers.CharField()
    span = serializers.ListField(child=serializers.IntegerField(), help_text="Its start and end in the query.")
    fits_well = serializers.BooleanField()
    provisions = FoundProvisionSerializer(source="hits", many=True)


class FindAnswerSerializer(serializers.Serializer):
    provisions = FoundProvisionSerializer(source="hits", many=True)
    issues = FoundIssueSerializer(many=True, help_text="Only for long facts.")
    fits_well = serializers.BooleanField()
    uses_meaning = serializers.BooleanField()
    not_searched = _keys("Jurisdictions whose index is still being built.")
    outdated = _keys("Jurisdictions whose latest amendments and additions are not indexed yet, and were left out.")
    awaiting_meaning = _keys("Jurisdictions that were searched on words, while a job adds meaning.")


class IndexOverviewSerializer(serializers.Serializer):
    jurisdiction = serializers.CharField(source="jurisdiction.key")
    state = serializers.CharField(help_text="pending, words, adding meaning, no encoder or ready.")
    provisions = serializers.IntegerField(allow_null=True)
    bytes = serializers.IntegerField()


class Find(Endpoint):
    access = {"POST": Access.EVERY_ROLE}
    keeps_receipts = False

    @extend_schema(request=FindQuerySerializer, responses=FindAnswerSerializer)
    def post(self, request: Request) -> Response:
        """The provisions in force that best answer a question or fit some facts. The query is not kept."""
        asked = validated(FindQuerySerializer, request.data)
        jurisdictions = [find_jurisdiction(key) for key in asked["jurisdictions"]]
        answer = find_law(asked["query"], user_of(request), jurisdictions, asked["subtrees"], asked["limit"])
        return Response(FindAnswerSerializer(answer).data)
