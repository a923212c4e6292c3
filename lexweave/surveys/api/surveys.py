from typing import Any

from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.annotation.models import Tag
from lexweave.errors import NotFound
from lexweave.jobs.api import JOB_ACCEPTED, JobDetailSerializer
from lexweave.pages import serializers as fields
from lexweave.pages.downloads import download
from lexweave.pages.revisions import revision_of
from lexweave.screening.api.screenings import ScreeningField
from lexweave.statutes.serializers import SelectionSerializer, pop_selection
from lexweave.surveys.api.dates import AsOfFilter
from lexweave.surveys.api.revisions import RevisionSerializer, revision_in_query
from lexweave.surveys.cells.progress import Progress
from lexweave.surveys.editing import delete_survey, save_survey, survey_shown
from lexweave.surveys.evidence import orders
from lexweave.surveys.exporting import Format, PanelRule, export_file
from lexweave.surveys.models import Survey


class SurveySettingsSerializer(SelectionSerializer):
    name = fields.name()
    tags = serializers.PrimaryKeyRelatedField(queryset=Tag.objects.live(), many=True, required=False)
    screening = ScreeningField("Only its finds are searched.")
    words_alone = serializers.BooleanField(required=False, help_text="Use no pretrained model.")
    ask_server = serializers.BooleanField(required=False, help_text="Send questions and evidence to the answer server.")


class SurveyChangeSerializer(SurveySettingsSerializer, RevisionSerializer):
    pass


class SurveySerializer(SurveySettingsSerializer):
    pk = serializers.IntegerField()
    counts = serializers.SerializerMethodField(help_text="Of its cells, by state.")
    revision = serializers.SerializerMethodField(help_text="Of its settings.")

    def get_revision(self, survey: Survey) -> str:
        return revision_of(survey_shown(survey))

    def get_counts(self, survey: Survey) -> dict[str, int]:
        return Progress(survey).counts


class SurveyExportFilter(AsOfFilter):
    format = serializers.ChoiceField(list(map(str, Format)), default=Format.CELLS.value)
    day = serializers.CharField(default="01-01", help_text="A panel has what was in force on this month and day.")
    first_year = serializers.IntegerField(default=None, help_text="Of a panel.")
    last_year = serializers.IntegerField(default=None, help_text="Of a panel.")


class Surveys(Endpoint):
    access = {"GET": Access.RESULTS, "POST": Access.RESULTS}
    serializer_class = SurveySerializer

    @extend_schema(responses=SurveySerializer(many=True))
    def get(self, request: Request) -> HttpResponseBase:
        return self.listed(Survey.objects.all())

    @extend_schema(request=SurveySettingsSerializer, responses={201: SurveySerializer})
    def post(self, request: Request) -> Response:
        data = fields.validated(SurveySettingsSerializer, request.data)
        return Response(SurveySerializer(save_survey(Survey(), pop_selection(data), **data)).data, status=201)


class OneSurvey(Endpoint):
    access = dict.fromkeys(["GET", "PATCH", "DELETE"], Access.RESULTS)
    serializer_class = SurveySerializer

    def get(self, request: Request, pk: int) -> Response:
        return Response(SurveySerializer(get_object_or_404(Survey, pk=pk)).data)

    @extend_schema(request=SurveyChangeSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """`jurisdictions` and `subtrees` together replace what it covers."""
        survey = get_object_or_404(Survey, pk=pk)
        data: dict[str, Any] = fields.validated(SurveyChangeSerializer, request.data, partial=True)
        selection = pop_selection(data) if {"jurisdictions", "subtrees"} & set(data) else None
        seen = data.pop("revision", None)
        return Response(SurveySerializer(save_survey(survey, selection, seen=seen, **data)).data)

    @extend_schema(parameters=[RevisionSerializer])
    def delete(self, request: Request, pk: int) -> Response:
        """Refused once anyone has reviewed a cell."""
        delete_survey(get_object_or_404(Survey, pk=pk), user_of(request), revision_in_query(request))
        return Response(status=204)


class SurveySearch(Endpoint):
    access = dict.fromkeys(["GET", "POST", "DELETE"], Access.RESULTS)
    serializer_class = JobDetailSerializer

    def get(self, request: Request, pk: int) -> Response:
        """The job that runs or is next, or else the last. Poll this until it has finished."""
        if job := orders.current_job(get_object_or_404(Survey, pk=pk)):
            return Response(JobDetailSerializer(job).data)
        raise NotFound("This survey has not been searched yet.")

    @extend_schema(request=None, responses=JOB_ACCEPTED)
    def post(self, request: Request, pk: int) -> Response:
        """Find evidence and propose answers for every open cell."""
        job = orders.launch_search(get_object_or_404(Survey, pk=pk), user_of(request))
        return Response(JobDetailSerializer(job).data, status=202, headers={"Location": request.path})

    def delete(self, request: Request, pk: int) -> Response:
        """Stop searching. The cells that are done stay."""
        orders.stop_searching(get_object_or_404(Survey, pk=pk))
        return Response(status=204)


class SurveyExport(Endpoint):
    access = {"GET": Access.RESULTS}

    @extend_schema(parameters=[SurveyExportFilter], responses={(200, "*/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        survey = get_object_or_404(Survey, pk=pk)
        asked = fields.validated(SurveyExportFilter, request.query_params)
        rule = PanelRule(asked["day"], asked["first_year"], asked["last_year"])
        content, suffix = export_file(survey, Format(asked["format"]), asked["as_of"], rule)
        return download(content, survey.name, suffix)
