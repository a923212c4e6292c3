from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.alignment.models import Cluster, Correction, CorrectionKind, Membership, Run
from lexweave.alignment.subjects.applying import correct
from lexweave.alignment.subjects.correcting import MOST_AT_ONCE, shown_of_subject
from lexweave.alignment.subjects.exporting import FORMATS, subject_download
from lexweave.alignment.subjects.passages import passage_of
from lexweave.alignment.subjects.reading import memberships_of
from lexweave.pages import serializers as fields
from lexweave.pages.revisions import revision_of
from lexweave.statutes.reading import provision_or_404


class SubjectSerializer(serializers.Serializer):
    alignment = serializers.IntegerField(source="run_id")
    number = serializers.IntegerField()
    name = serializers.CharField()
    subject = serializers.CharField(help_text="Its name without the number.")
    revision = serializers.SerializerMethodField()

    def get_revision(self, cluster: Cluster) -> str:
        return revision_of(shown_of_subject(cluster))


class PlacedSerializer(serializers.Serializer):
    score = serializers.FloatField()
    pinpoint = serializers.SerializerMethodField()
    placed_by: serializers.Field = serializers.StringRelatedField(allow_null=True)

    def get_pinpoint(self, member: Membership) -> str:
        """The subsection that treats the subject, or empty."""
        return passage.pinpoint if (passage := passage_of(member)) else ""


class SubjectOfProvisionSerializer(PlacedSerializer):
    cluster = SubjectSerializer()


class NewCorrectionSerializer(fields.OrderSerializer):
    kind = serializers.ChoiceField(CorrectionKind.choices)
    provisions = fields.keys(default=list, max_length=MOST_AT_ONCE, help_text="To split off, move, add or remove.")
    name = fields.optional_name(help_text="The new name, or that of the subject which is split off.")
    target = serializers.IntegerField(
        default=None, min_value=1, max_value=2**31 - 1, help_text="The number of the subject to merge, move or add to."
    )
    revision = fields.optional_name(help_text="The subject's. If it has changed since, the answer is a 409.")


class SubjectCorrectionSerializer(serializers.ModelSerializer):
    made_by: serializers.Field = serializers.StringRelatedField()

    class Meta:
        model = Correction
        fields = ["kind", "subject", "target", "provisions", "made_by", "made_at"]


class SubjectExportFilter(serializers.Serializer):
    format = serializers.ChoiceField(FORMATS, default="jsonl")


def _cluster(pk: int, number: int) -> Cluster:
    return get_object_or_404(Cluster, run=pk, run__is_whole=True, number=number)


class OneSubject(Endpoint):
    access = {"GET": Access.RESULTS}
    serializer_class = SubjectSerializer

    @extend_schema(operation_id="alignments_subject_retrieve")
    def get(self, request: Request, pk: int, number: int) -> Response:
        return Response(SubjectSerializer(_cluster(pk, number)).data)


class CorrectSubject(Endpoint):
    access = {"POST": Access.RESULTS}

    @extend_schema(request=NewCorrectionSerializer, responses=SubjectSerializer)
    def post(self, request: Request, pk: int, number: int) -> Response:
        """Gives the subject that was renamed, made or given the provisions."""
        cluster = _cluster(pk, number)
        asked = fields.validated(NewCorrectionSerializer, request.data)
        seen = asked.pop("revision")
        return Response(SubjectSerializer(correct(cluster, user_of(request), seen=seen, **asked)).data)


class Corrections(Endpoint):
    access = {"GET": Access.RESULTS}
    serializer_class = SubjectCorrectionSerializer

    @extend_schema(responses=SubjectCorrectionSerializer(many=True))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """Those of all runs of this alignment, the latest first."""
        run = get_object_or_404(Run, pk=pk)
        return self.listed(Correction.objects.filter(series__runs=run).select_related("made_by"))


class SubjectExport(Endpoint):
    access = {"GET": Access.RESULTS}

    @extend_schema(parameters=[SubjectExportFilter], responses={(200, "*/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int, number: int) -> HttpResponseBase:
        """The subject's provisions, with their text and citations."""
        return subject_download(_cluster(pk, number), **fields.validated(SubjectExportFilter, request.query_params))


class SubjectsOfProvision(Endpoint):
    access = {"GET": Access.RESULTS}
    serializer_class = SubjectOfProvisionSerializer

    @extend_schema(responses=SubjectOfProvisionSerializer(many=True))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        return self.listed(memberships_of(provision_or_404(pk)))
