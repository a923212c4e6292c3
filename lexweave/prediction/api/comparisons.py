from typing import Any

from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.ml.predictors.registry import SELF_CONTAINED
from lexweave.pages import serializers as fields
from lexweave.prediction import comparing, tables
from lexweave.prediction.models import Comparison, Dataset, Trial
from lexweave.prediction.variants import all_variants


class NewComparisonSerializer(fields.OrderSerializer):
    dataset = serializers.SlugRelatedField(slug_field="name", queryset=Dataset.objects.all())
    models = serializers.ListField(
        child=serializers.ChoiceField([str(variant) for variant in all_variants()]),
        default=SELF_CONTAINED.copy,
        help_text="A model with a preset is written as in `jgm:paper`. By default, all that need no download.",
    )
    preset = fields.optional_name(help_text="Each model that has this preset is also run with it.")
    seeds = serializers.IntegerField(default=comparing.DEFAULT_SEEDS, min_value=1, max_value=comparing.MAX_SEEDS)
    subsets = serializers.BooleanField(default=False)
    settings = serializers.DictField(
        child=serializers.DictField(), default=dict, help_text="By model, as in `jgm` or `jgm:paper`."
    )


class ComparisonSerializer(serializers.Serializer):
    pk = serializers.IntegerField()
    dataset: serializers.Field = serializers.StringRelatedField()
    created_at = serializers.DateTimeField()


class ComparisonDetailSerializer(ComparisonSerializer):
    unfinished = serializers.IntegerField(help_text="Trials that are queued or running.")
    failures = serializers.ListField(child=serializers.CharField())
    data_changed = serializers.BooleanField(help_text="The trials did not all see the same cases.")
    models = serializers.ListField(child=serializers.DictField())
    subsets = serializers.ListField(child=serializers.DictField())


def _detail(comparison: Comparison) -> dict[str, Any]:
    return {**ComparisonSerializer(comparison).data, **tables.summary(comparison)}


class Comparisons(Endpoint):
    access = {"GET": Access.RESULTS, "POST": Access.ADMIN}
    serializer_class = ComparisonSerializer

    @extend_schema(responses=ComparisonSerializer(many=True))
    def get(self, request: Request) -> HttpResponseBase:
        return self.listed(Comparison.objects.select_related("dataset"))

    @extend_schema(request=NewComparisonSerializer, responses={202: ComparisonDetailSerializer})
    def post(self, request: Request) -> Response:
        plan = fields.validated(NewComparisonSerializer, request.data)
        return Response(_detail(comparing.launch_comparison(user_of(request), **plan)), status=202)


class OneComparison(Endpoint):
    access = {"GET": Access.RESULTS}
    serializer_class = ComparisonDetailSerializer

    def get(self, request: Request, pk: int) -> Response:
        """Poll this until `unfinished` is 0."""
        return Response(_detail(get_object_or_404(Comparison, pk=pk)))


class ComparisonCancel(Endpoint):
    access = {"POST": Access.ADMIN}

    @extend_schema(request=None, responses=ComparisonDetailSerializer)
    def post(self, request: Request, pk: int) -> Response:
        comparison = get_object_or_404(Comparison, pk=pk)
        comparing.cancel_comparison(comparison)
        return Response(_detail(comparison))


class OneTrial(Endpoint):
    access = {"GET": Access.RESULTS}

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, pk: int, trial_pk: int) -> Response:
        """Scores by statute `frequency`, fact `length` and statute `count`, with the ids of the `wrong` cases."""
        charts = tables.error_breakdowns(get_object_or_404(Trial, comparison=pk, pk=trial_pk))
        return Response({chart: [bucket.as_row() for bucket in buckets] for chart, buckets in charts.items()})
