from typing import cast

from django.http.response import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint
from lexweave.pages import serializers as fields
from lexweave.prediction.models import Dataset
from lexweave.prediction.search.finding import CaseFilters, search_cases
from lexweave.prediction.search.hits import CaseHit
from lexweave.statutes.models import Provision
from lexweave.statutes.search.query import MAX_LENGTH


class CaseSearchFilter(serializers.Serializer):
    q = serializers.CharField(max_length=MAX_LENGTH, default="", allow_blank=True)
    dataset = serializers.SlugRelatedField(slug_field="name", queryset=Dataset.objects.all(), required=False)
    statute = fields.optional_name(help_text="A label, a citation or a number.")
    provision = serializers.PrimaryKeyRelatedField(
        queryset=Provision.objects.published(),
        required=False,
        help_text="Its `pk`. Only the cases that mean this very provision.",
    )
    court = fields.optional_name(help_text="A part of its name.")
    outcome = fields.optional_name(help_text="A whole outcome if any case has just that, or else a part of one.")
    from_year = serializers.IntegerField(min_value=1, max_value=9999, required=False)
    to_year = serializers.IntegerField(min_value=1, max_value=9999, required=False)
    order = serializers.ChoiceField(["best", "newest"], default="best")


class CaseHitSerializer(serializers.Serializer):
    pk = serializers.IntegerField()
    dataset = serializers.CharField()
    id = serializers.CharField()
    name = serializers.CharField()
    court = serializers.CharField()
    date = serializers.DateField(allow_null=True)
    year = serializers.IntegerField(allow_null=True)
    outcome = serializers.CharField()
    link = serializers.CharField(help_text="As its file wrote it, so not always a web address.")
    statutes = serializers.ListField(child=serializers.CharField())
    snippet = serializers.CharField()
    matches = serializers.ListField(child=serializers.CharField(), help_text="In the name and the snippet.")

    def to_representation(self, instance: CaseHit) -> dict:
        return instance.as_row()


class CaseSearch(Endpoint):
    access = {"GET": Access.RESULTS}
    serializer_class = CaseHitSerializer

    @extend_schema(parameters=[CaseSearchFilter], responses=CaseHitSerializer(many=True))
    def get(self, request: Request) -> HttpResponseBase:
        """`is_ranked` is false if the newest come first. If `is_complete` is false, `warning` says why."""
        asked = fields.validated(CaseSearchFilter, request.query_params)
        words, order = asked.pop("q"), asked.pop("order")
        results = search_cases(words, CaseFilters(**asked), newest_first=order == "newest")
        response = cast(Response, self.listed(results))
        response.data["is_ranked"] = results.is_ranked
        response.data["is_complete"] = results.is_complete
        response.data["warning"] = " ".join(results.warnings)
        return response
