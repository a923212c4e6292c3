from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint
from lexweave.jobs.api import JOB_ACCEPTED, accept
from lexweave.ml.predictors.registry import DEFAULT_PREDICTOR, PREDICTORS
from lexweave.pages import serializers as fields
from lexweave.pages.revisions import revision_of
from lexweave.prediction import transfer, versions
from lexweave.prediction.models import Dataset, NamedModel, Version
from lexweave.prediction.training import training_order
from lexweave.statutes.models import Jurisdiction

MODEL_NAMES = PREDICTORS.names()


class TrainingSerializer(fields.OrderSerializer):
    dataset = serializers.SlugRelatedField(
        slug_field="name",
        queryset=Dataset.objects.all(),
        allow_null=True,
        default=None,
        help_text="It may be left out if there are `jurisdictions`.",
    )
    jurisdictions = serializers.SlugRelatedField(
        slug_field="key",
        queryset=Jurisdiction.objects.all(),
        many=True,
        required=False,
        help_text="The law that `auto` searches. Without any, that which the training cases cite.",
    )
    name = fields.name()
    model = serializers.ChoiceField(MODEL_NAMES, default=DEFAULT_PREDICTOR)
    preset = fields.optional_name()
    settings = serializers.DictField(default=dict)
    seed = fields.seed()
    promote = serializers.BooleanField(default=False)


class ModelImportSerializer(serializers.Serializer):
    file = serializers.FileField()
    name = fields.name()
    promote = serializers.BooleanField(default=False)


class RevisionSerializer(serializers.Serializer):
    revision = fields.optional_name(help_text="As you last read it. If it has changed since, the answer is a 409.")


class VersionNameSerializer(serializers.Serializer):
    name = serializers.CharField()
    version = serializers.IntegerField()
    serving = serializers.BooleanField()


class NamedModelSerializer(serializers.Serializer):
    pk = serializers.IntegerField()
    name = serializers.CharField()
    serving = serializers.IntegerField(source="serving.number", allow_null=True)
    revision = serializers.SerializerMethodField()

    def get_revision(self, model: NamedModel) -> str:
        return revision_of(versions.shown_of_model(model))


class VersionSerializer(VersionNameSerializer):
    model = serializers.CharField()
    test = serializers.DictField(allow_null=True)
    valid = serializers.DictField(allow_null=True)
    trained_on = serializers.DictField()
    seed = serializers.IntegerField()
    settings = serializers.DictField()
    withdrawn_cases = serializers.IntegerField(help_text="How many of the cases that it learnt from were withdrawn.")


def _seen(request: Request) -> str:
    return str(fields.validated(RevisionSerializer, request.query_params)["revision"])


class Models(Endpoint):
    access = {"GET": Access.RESULTS, "POST": Access.ADMIN}
    serializer_class = NamedModelSerializer

    @extend_schema(responses=NamedModelSerializer(many=True))
    def get(self, request: Request) -> HttpResponseBase:
        return self.listed(NamedModel.objects.select_related("serving"))

    @extend_schema(request=TrainingSerializer, responses=JOB_ACCEPTED)
    def post(self, request: Request) -> Response:
        """Train a version. The job's result is the row of `lexweave train`."""
        return accept(request, training_order(**fields.validated(TrainingSerializer, request.data)))


class OneModel(Endpoint):
    access = {"GET": Access.RESULTS, "DELETE": Access.ADMIN}
    serializer_class = NamedModelSerializer

    def get(self, request: Request, pk: int) -> Response:
        return Response(self.get_serializer(get_object_or_404(NamedModel, pk=pk)).data)

    @extend_schema(parameters=[RevisionSerializer])
    def delete(self, request: Request, pk: int) -> Response:
        """With all its versions."""
        versions.delete_model(get_object_or_404(NamedModel, pk=pk), _seen(request))
        return Response(status=204)


class Versions(Endpoint):
    access = {"GET": Access.RESULTS}
    serializer_class = VersionSerializer

    @extend_schema(responses=VersionSerializer(many=True))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        return self.listed([versions.version_row(v) for v in get_object_or_404(NamedModel, pk=pk).versions.all()])


class OneVersion(Endpoint):
    access = {"GET": Access.RESULTS, "DELETE": Access.ADMIN}
    serializer_class = VersionSerializer

    def get(self, request: Request, pk: int, number: int) -> Response:
        return Response(versions.version_row(get_object_or_404(Version, model=pk, number=number)))

    @extend_schema(parameters=[RevisionSerializer])
    def delete(self, request: Request, pk: int, number: int) -> Response:
        """If it serves, the latest version that learnt from no withdrawn case takes over, or else the latest."""
        versions.delete_version(get_object_or_404(Version, model=pk, number=number), _seen(request))
        return Response(status=204)


class Promotion(Endpoint):
    access = {"POST": Access.ADMIN}

    @extend_schema(request=RevisionSerializer, responses=VersionSerializer)
    def post(self, request: Request, pk: int, number: int) -> Response:
        """Make this version serve. An earlier one rolls the model back."""
        seen = fields.validated(RevisionSerializer, request.data)["revision"]
        version = versions.promote(get_object_or_404(Version, model=pk, number=number), seen)
        return Response(versions.version_row(version))


class ModelExport(Endpoint):
    access = {"GET": Access.RESULTS}

    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int, number: int) -> HttpResponseBase:
        return transfer.download(get_object_or_404(Version, model=pk, number=number))


class ModelImport(Endpoint):
    access = {"POST": Access.ADMIN}
    parser_classes = [MultiPartParser]

    @extend_schema(request=ModelImportSerializer, responses=JOB_ACCEPTED)
    def post(self, request: Request) -> Response:
        return accept(request, transfer.model_import_order(**fields.validated(ModelImportSerializer, request.data)))
