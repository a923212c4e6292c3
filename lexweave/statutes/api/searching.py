from typing import cast

from django.http.response import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.pages.serializers import validated
from lexweave.statutes.models import Jurisdiction, Provision
from lexweave.statutes.search.finding import FILTERS, filtered, search
from lexweave.statutes.search.jumping import look_up
from lexweave.statutes.search.parsing import parse_leniently
from lexweave.statutes.search.query import MAX_LENGTH
from lexweave.statutes.serializers import DayFilter, HitSerializer, OutlineSerializer


class CitationFilter(DayFilter):
    q = serializers.CharField(max_length=MAX_LENGTH)
    jurisdiction = serializers.SlugRelatedField(
        source="jurisdictions", slug_field="key", queryset=Jurisdiction.objects.all(), many=True, required=False
    )


class SearchFilter(CitationFilter):
    within = serializers.PrimaryKeyRelatedField(
        queryset=Provision.objects.all(), required=False, help_text="The `pk` of a subtree's top."
    )

    def get_fields(self) -> dict[str, serializers.Field]:
        added = {name: serializers.IntegerField(required=False, min_value=1, help_text="Its `pk`.") for name in FILTERS}
        return {**super().get_fields(), **added}


class Search(Endpoint):
    access = {"GET": Access.EVERY_ROLE}
    serializer_class = HitSerializer

    @extend_schema(parameters=[SearchFilter], responses=HitSerializer(many=True))
    def get(self, request: Request) -> HttpResponseBase:
        """The best first, and at most 5,000. `is_complete` is false if the hits were cut at a limit."""
        wanted = validated(SearchFilter, request.query_params)
        among = filtered(user_of(request), wanted)
        jurisdictions = wanted.get("jurisdictions", [])
        query, warning = parse_leniently(wanted["q"])
        results = search(query, jurisdictions, wanted.get("within"), among, wanted.get("as_of"))
        response = cast(Response, self.listed(results))
        response.data["is_complete"] = results.is_complete
        response.data["warning"] = warning
        return response


class Cited(Endpoint):
    access = {"GET": Access.EVERY_ROLE}
    serializer_class = OutlineSerializer

    @extend_schema(parameters=[CitationFilter], responses=OutlineSerializer(many=True))
    def get(self, request: Request) -> HttpResponseBase:
        """The provisions that a citation such as "AS 25.05.171" may mean. A repealed one is marked."""
        wanted = validated(CitationFilter, request.query_params)
        found = look_up(wanted["q"], wanted.get("jurisdictions", []), wanted.get("as_of"))
        return self.listed([*found.provisions, *found.repealed])
