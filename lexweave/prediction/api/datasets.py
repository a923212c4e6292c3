from dataclasses import asdict

from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.formats.cases import CASE_FIELDS
from lexweave.jobs.api import JOB_ACCEPTED, accept
from lexweave.ml.correlations import RELATIONS
from lexweave.pages import serializers as fields
from lexweave.pages.downloads import json_lines_download
from lexweave.pages.revisions import revision_of
from lexweave.prediction import profiling
from lexweave.prediction.api.versions import RevisionSerializer, VersionNameSerializer
from lexweave.prediction.datasets import datasets_with_sizes, export_cases, partners_in
from lexweave.prediction.deleting import delete_dataset, shown_of_dataset
from lexweave.prediction.importing import case_import_order
from lexweave.prediction.lineage import versions_trained_on
from lexweave.prediction.models import Dataset, Split
from lexweave.prediction.versions import version_name
from lexweave.prediction.writing import unfinished_write


class CaseImportSerializer(serializers.Serializer):
    file = fields.files()
    dataset = fields.name()
    split = serializers.ChoiceField(Split.values, default="", allow_blank=True, help_text="Without one, 80/10/10.")
    columns = fields.columns(CASE_FIELDS)
    keep_uncited = serializers.BooleanField(default=False, help_text="Keep the cases that cite no statute.")


class DatasetSerializer(serializers.Serializer):
    pk = serializers.IntegerField()
    name = serializers.CharField()
    train = serializers.IntegerField()
    valid = serializers.IntegerField()
    test = serializers.IntegerField()
    unfinished = serializers.SerializerMethodField(help_text="Why its cases are only partly written, if they are.")

    def get_unfinished(self, dataset: Dataset) -> str | None:
        unfinished = unfinished_write(dataset)
        return str(unfinished) if unfinished else None


class DatasetDetailSerializer(DatasetSerializer):
    profile = serializers.DictField(
        source="current_profile", allow_null=True, help_text="Statistics and warnings; null until a worker has them."
    )
    revision = serializers.SerializerMethodField()
    learnt_by = serializers.SerializerMethodField()

    def get_revision(self, dataset: Dataset) -> str:
        return revision_of(shown_of_dataset(dataset))

    @extend_schema_field(VersionNameSerializer(many=True))
    def get_learnt_by(self, dataset: Dataset) -> list[dict]:
        return [version_name(version) for version in versions_trained_on(dataset).select_related("model")]


class DeletionFilter(RevisionSerializer):
    shared = serializers.BooleanField(default=False, help_text="Also withdraw the cases that analysts shared.")


class PartnerFilter(serializers.Serializer):
    statute = fields.name()


class PartnerSerializer(serializers.Serializer):
    label = serializers.CharField()  # type: ignore[assignment]
    relation = serializers.ChoiceField(RELATIONS)
    together = serializers.IntegerField()
    support = serializers.FloatField()
    confidence = serializers.FloatField()
    reverse_confidence = serializers.FloatField()
    base_rate = serializers.FloatField()


class CaseImport(Endpoint):
    access = {"POST": Access.ADMIN}
    parser_classes = [MultiPartParser]

    @extend_schema(request=CaseImportSerializer, responses=JOB_ACCEPTED)
    def post(self, request: Request) -> Response:
        return accept(request, case_import_order(**fields.validated(CaseImportSerializer, request.data)))


class Datasets(Endpoint):
    access = {"GET": Access.RESULTS}
    serializer_class = DatasetSerializer

    @extend_schema(responses=DatasetSerializer(many=True))
    def get(self, request: Request) -> HttpResponseBase:
        return self.listed(datasets_with_sizes())


class OneDataset(Endpoint):
    access = {"GET": Access.RESULTS, "DELETE": Access.ADMIN}
    serializer_class = DatasetDetailSerializer

    def get(self, request: Request, pk: int) -> Response:
        dataset = get_object_or_404(datasets_with_sizes(), pk=pk)
        profiling.pending_profile(dataset, user_of(request))
        return Response(self.get_serializer(dataset).data)

    @extend_schema(parameters=[DeletionFilter])
    def delete(self, request: Request, pk: int) -> Response:
        """Without `shared`, the cases that analysts added stay, and with them the data set. Models stay too."""
        dataset, asked = get_object_or_404(Dataset, pk=pk), fields.validated(DeletionFilter, request.query_params)
        delete_dataset(dataset, shared=asked["shared"], user=user_of(request), seen=asked["revision"])
        return Response(status=204)


class CaseExport(Endpoint):
    access = {"GET": Access.RESULTS}

    @extend_schema(responses=fields.JSON_LINES_RESPONSE)
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        dataset = get_object_or_404(Dataset, pk=pk)
        return json_lines_download(export_cases(dataset), dataset.name)


class Correlations(Endpoint):
    access = {"GET": Access.RESULTS}
    serializer_class = PartnerSerializer

    @extend_schema(parameters=[PartnerFilter], responses=PartnerSerializer(many=True))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        dataset, wanted = get_object_or_404(Dataset, pk=pk), fields.validated(PartnerFilter, request.query_params)
        return self.listed([asdict(partner) for partner in partners_in(dataset, wanted["statute"])])
