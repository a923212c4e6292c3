from typing import Any

from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.accounts.models import User
from lexweave.errors import NotFound
from lexweave.jobs.api import JOB_ACCEPTED, JobDetailSerializer
from lexweave.pages import serializers as fields
from lexweave.pages.revisions import revision_of
from lexweave.publishing import protocols, releasing
from lexweave.publishing.files import Part, download_part
from lexweave.publishing.licences import LICENCES
from lexweave.publishing.models import Protocol, Release
from lexweave.publishing.readiness import readiness_of
from lexweave.screening.models import Screening
from lexweave.surveys.models import Survey


def _prose() -> serializers.CharField:
    return serializers.CharField(allow_blank=True, required=False)


class ProtocolSerializer(fields.OrderSerializer):
    title = serializers.CharField(required=False)
    authors = serializers.ListField(child=serializers.CharField(), required=False)
    publisher = _prose()
    abstract = _prose()
    scope = _prose()
    inclusion = _prose()
    exclusion = _prose()
    coding_rules = _prose()
    licence = serializers.CharField(allow_blank=True, required=False, help_text=f"One of {', '.join(LICENCES)}.")
    valid_through = fields.Day(allow_null=True, required=False)
    names_coders = serializers.BooleanField(required=False, help_text="Publish the coders' login names.")
    searches = serializers.ListField(child=serializers.IntegerField(), required=False, help_text="Of saved searches.")
    screenings = serializers.ListField(child=serializers.IntegerField(), required=False, help_text="Of their projects.")
    revision = serializers.CharField(required=False, help_text="As it was last read. A stale one is refused with 409.")


class ReleaseSerializer(serializers.Serializer):
    pk = serializers.IntegerField()
    survey = serializers.CharField(help_text="Its name.")
    number = serializers.IntegerField()
    title = serializers.CharField()
    citation = serializers.CharField()
    made_at = serializers.DateTimeField()
    made_by = serializers.CharField(allow_null=True)
    sha256 = serializers.DictField(child=serializers.CharField(), help_text="Of each download, by its format.")
    withdrawn = serializers.CharField(allow_null=True, help_text="The reason.")

    def to_representation(self, release: Release) -> dict[str, Any]:
        return releasing.release_row(release)


class ReleaseGapSerializer(serializers.Serializer):
    jurisdiction = serializers.CharField()
    question = serializers.CharField()
    reason = serializers.CharField(help_text="unanswered, unreconciled or amended.")


class ReleaseOrderSerializer(fields.OrderSerializer):
    accept_gaps = serializers.BooleanField(default=False, help_text="Release it although something is missing.")


class ReleaseWithdrawalSerializer(serializers.Serializer):
    reason = serializers.CharField()


class ReleaseExportFilter(serializers.Serializer):
    format = serializers.ChoiceField(list(map(str, Part)), default=Part.PACKAGE.value)


def _protocol_row(protocol: Protocol, user: User) -> dict[str, Any]:
    return protocols.protocol_fields(protocol) | {
        "searches": [search.pk for search in protocols.searches_of(protocol, user)],
        "screenings": [screening.project_id for screening in protocols.screenings_of(protocol)],
        "revision": revision_of(protocols.protocol_shown(protocol, user)),
    }


def _chosen(pks: list[int], offered: dict[int, Any], noun: str) -> list[Any]:
    if unknown := set(pks) - offered.keys():
        raise NotFound(f"There is no {noun} {min(unknown)}.")
    return [offered[pk] for pk in pks]


class SurveyProtocol(Endpoint):
    access = dict.fromkeys(["GET", "PATCH"], Access.RESULTS)
    serializer_class = ProtocolSerializer

    def get(self, request: Request, pk: int) -> Response:
        return Response(_protocol_row(protocols.protocol_of(get_object_or_404(Survey, pk=pk)), user_of(request)))

    def patch(self, request: Request, pk: int) -> Response:
        survey, user = get_object_or_404(Survey, pk=pk), user_of(request)
        data = fields.validated(ProtocolSerializer, request.data, partial=True)
        if "searches" in data:
            data["searches"] = _chosen(data["searches"], protocols.searches_offered(user).in_bulk(), "saved search")
        if "screenings" in data:
            screenings = {screening.project_id: screening for screening in Screening.objects.all()}
            data["screenings"] = _chosen(data["screenings"], screenings, "screening")
        seen = data.pop("revision", None)
        return Response(_protocol_row(protocols.save_protocol(survey, user, seen, **data), user))


class SurveyGaps(Endpoint):
    access = {"GET": Access.RESULTS}
    serializer_class = ReleaseGapSerializer

    @extend_schema(responses=ReleaseGapSerializer(many=True))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """The cells that a release made now would list as not settled."""
        gaps = readiness_of(get_object_or_404(Survey, pk=pk), user_of(request)).gaps
        return self.listed([gap.frozen() for gap in gaps])


class SurveyReleases(Endpoint):
    access = dict.fromkeys(["GET", "POST"], Access.RESULTS)
    serializer_class = ReleaseSerializer

    @extend_schema(responses=ReleaseSerializer(many=True))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        return self.listed(get_object_or_404(Survey, pk=pk).releases.all())

    @extend_schema(request=ReleaseOrderSerializer, responses=JOB_ACCEPTED)
    def post(self, request: Request, pk: int) -> Response:
        """Freeze the survey. If nothing has changed since its latest release, the job's result is that one."""
        survey, data = get_object_or_404(Survey, pk=pk), fields.validated(ReleaseOrderSerializer, request.data)
        job = releasing.launch_release(survey, user_of(request), data["accept_gaps"])
        return Response(JobDetailSerializer(job).data, status=202, headers={"Location": f"{request.path}job/"})


class ReleaseJob(Endpoint):
    access = {"GET": Access.RESULTS}
    serializer_class = JobDetailSerializer

    def get(self, request: Request, pk: int) -> Response:
        """The survey's latest job that makes a release. Poll this until it has finished."""
        if job := releasing.jobs_of(get_object_or_404(Survey, pk=pk)).first():
            return Response(JobDetailSerializer(job).data)
        raise NotFound("Nobody has asked for a release of this survey.")


class Releases(Endpoint):
    access = {"GET": Access.RESULTS}
    serializer_class = ReleaseSerializer

    @extend_schema(responses=ReleaseSerializer(many=True))
    def get(self, request: Request) -> HttpResponseBase:
        """Those of deleted surveys too."""
        return self.listed(Release.objects.select_related("survey"))


class OneRelease(Endpoint):
    access = {"GET": Access.RESULTS}
    serializer_class = ReleaseSerializer

    def get(self, request: Request, pk: int) -> Response:
        return Response(releasing.release_row(get_object_or_404(Release, pk=pk)))


class ReleaseWithdrawal(Endpoint):
    access = {"POST": Access.RESULTS}

    @extend_schema(request=ReleaseWithdrawalSerializer, responses=ReleaseSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Mark it as withdrawn, for good. Its files stay."""
        release = get_object_or_404(Release, pk=pk)
        reason = fields.validated(ReleaseWithdrawalSerializer, request.data)["reason"]
        return Response(releasing.release_row(releasing.withdraw(release, user_of(request), reason)))


class ReleaseExport(Endpoint):
    access = {"GET": Access.RESULTS}

    @extend_schema(parameters=[ReleaseExportFilter], responses={(200, "*/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        part = Part(fields.validated(ReleaseExportFilter, request.query_params)["format"])
        return download_part(get_object_or_404(Release, pk=pk), part)
