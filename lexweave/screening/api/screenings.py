from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.accounts.models import Role, User
from lexweave.annotation.models import Project
from lexweave.ml.screening.stopping import RECALL
from lexweave.pages import serializers as fields
from lexweave.pages.downloads import download, json_lines_download
from lexweave.screening.log import LogFormat, estimate_row, find_rows, log_file
from lexweave.screening.models import Screening
from lexweave.screening.pools import pool_of, screening_or_404
from lexweave.screening.progress import progress_of
from lexweave.screening.sampling import draw_sample
from lexweave.screening.starting import MAX_DEFINITION_LENGTH, TARGET_RECALLS, screen_project, start_screening
from lexweave.statutes.lookup import find_jurisdiction
from lexweave.statutes.serializers import SelectionSerializer, pop_selection


@extend_schema_field(OpenApiTypes.STR)
class ScreeningField(serializers.SlugRelatedField):
    """A screening by its name, for the apps that take its finds as their scope."""

    def __init__(self, help_text: str) -> None:
        screenings = Screening.objects.all()
        super().__init__("project__name", queryset=screenings, required=False, allow_null=True, help_text=help_text)


class TargetSerializer(fields.OrderSerializer):
    target_recall = serializers.ChoiceField(TARGET_RECALLS, required=False, help_text=f"Without it, {RECALL}.")


class NewScreeningSerializer(TargetSerializer, SelectionSerializer):
    name = fields.name()
    definition = serializers.CharField(default="", allow_blank=True, max_length=MAX_DEFINITION_LENGTH)
    citations = serializers.ListField(child=serializers.CharField(), default=list, help_text="Of example provisions.")
    texts = serializers.ListField(child=serializers.CharField(), default=list, help_text="Example texts.")
    guide = serializers.SlugRelatedField(
        slug_field="name", queryset=Project.objects.all(), required=False, help_text="A project to learn from."
    )
    guide_tags = serializers.ListField(child=fields.name(), default=list, help_text="Without any, all of its tags.")
    members = serializers.SlugRelatedField(
        slug_field="username", queryset=User.objects.filter(role=Role.ANNOTATOR), many=True, required=False
    )


class ScreeningSerializer(serializers.ModelSerializer):
    name = serializers.CharField(source="project.name")

    class Meta:
        model = Screening
        fields = ["project", "name", "definition", "examples", "target_recall", "started_at"]


class SampleSerializer(serializers.Serializer):
    jurisdiction = fields.name()
    size = serializers.IntegerField(default=None, help_text="Without it, the fewest that can show the target recall.")


class LogFilter(serializers.Serializer):
    format = serializers.ChoiceField(list(map(str, LogFormat)), default=LogFormat.JSONL.value)


class Screenings(Endpoint):
    access = {"GET": Access.RESULTS, "POST": Access.RESULTS}
    serializer_class = ScreeningSerializer

    @extend_schema(responses=ScreeningSerializer(many=True))
    def get(self, request: Request) -> HttpResponseBase:
        return self.listed(Screening.objects.select_related("project"))

    @extend_schema(request=NewScreeningSerializer, responses={201: ScreeningSerializer})
    def post(self, request: Request) -> Response:
        """Open a project, and screen it."""
        data = fields.validated(NewScreeningSerializer, request.data)
        screening = start_screening(user_of(request), selection=pop_selection(data), **data)
        return Response(ScreeningSerializer(screening).data, status=201)


class OneScreening(Endpoint):
    access = {"GET": Access.EVERY_ROLE, "POST": Access.ADMIN}
    serializer_class = ScreeningSerializer

    def get(self, request: Request, pk: int) -> Response:
        return Response(ScreeningSerializer(screening_or_404(user_of(request), pk)).data)

    @extend_schema(request=TargetSerializer, responses={201: ScreeningSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Screen a project that exists."""
        project = get_object_or_404(Project, pk=pk)
        screening = screen_project(user_of(request), project, **fields.validated(TargetSerializer, request.data))
        return Response(ScreeningSerializer(screening).data, status=201)


class Estimates(Endpoint):
    access = {"GET": Access.RESULTS}

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, pk: int) -> Response:
        """In `results`, each jurisdiction's row of the log, with its `curve`: the finds after each reading."""
        progress = progress_of(screening_or_404(user_of(request), pk))
        return Response({"results": [{**estimate_row(each), "curve": each.curve} for each in progress]})


class Samples(Endpoint):
    access = {"POST": Access.RESULTS}
    serializer_class = SampleSerializer

    @extend_schema(responses={201: SampleSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Draw a random sample of the unread. It is served before anything else."""
        screening = screening_or_404(user_of(request), pk)
        wanted = fields.validated(SampleSerializer, request.data)
        pool = pool_of(screening, find_jurisdiction(wanted["jurisdiction"]))
        sample = draw_sample(pool, user_of(request), wanted["size"])
        return Response({"jurisdiction": pool.jurisdiction.key, "size": len(sample.provisions)}, status=201)


class Finds(Endpoint):
    access = {"GET": Access.RESULTS}

    @extend_schema(responses=fields.JSON_LINES_RESPONSE)
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        screening = screening_or_404(user_of(request), pk)
        return json_lines_download(find_rows(screening), f"{screening}-finds")


class Log(Endpoint):
    access = {"GET": Access.RESULTS}

    @extend_schema(parameters=[LogFilter], responses=fields.JSON_LINES_RESPONSE)
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """What `lexweave export screening` writes."""
        screening = screening_or_404(user_of(request), pk)
        content, suffix = log_file(screening, LogFormat(fields.validated(LogFilter, request.query_params)["format"]))
        return download(content, f"{screening}-screening-log", suffix)
