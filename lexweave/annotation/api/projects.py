from typing import Any, cast

from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.accounts.models import Role, User
from lexweave.annotation.api.revisions import RevisedSerializer, seen_in_query
from lexweave.annotation.models import Assignment, Project, Vocabulary
from lexweave.annotation.team.assignments import assign, assignments_of, shown_assignments, take_back
from lexweave.annotation.team.progress import progress
from lexweave.annotation.team.projects import delete_project, project_or_404, save_project, shown_of
from lexweave.pages import serializers as fields
from lexweave.pages.revisions import revision_of
from lexweave.statutes.serializers import SelectionSerializer, pop_selection

PARTS = {"jurisdictions", "subtrees"}


def tagger_field(**options: Any) -> serializers.Field:
    return serializers.SlugRelatedField("username", queryset=User.objects.exclude(role=Role.ANALYST), **options)


class ProjectSettingsSerializer(SelectionSerializer):
    name = fields.name()
    guidelines = serializers.CharField(required=False, allow_blank=True)
    vocabulary = serializers.ChoiceField(Vocabulary.choices, required=False)
    blind = serializers.BooleanField(required=False, help_text="True unless given.")
    offer_suggestions = serializers.BooleanField(required=False, allow_null=True, help_text="Null: unless blind.")
    open_to_all = serializers.BooleanField(
        required=False,
        help_text="Unless it is given, naming `members` limits a project to them, and a new one without is open.",
    )
    members = tagger_field(many=True, required=False)
    gold_annotator = tagger_field(required=False, allow_null=True)


class ProjectSerializer(serializers.ModelSerializer):
    members: serializers.Field = serializers.StringRelatedField(many=True)
    gold_annotator: serializers.Field = serializers.StringRelatedField(allow_null=True)
    jurisdictions = serializers.SerializerMethodField()
    subtrees = serializers.SerializerMethodField()

    class Meta:
        model = Project
        fields = ["pk", *ProjectSettingsSerializer().fields]

    def get_jurisdictions(self, project: Project) -> list[str]:
        return [scope.jurisdiction.key for scope in project.scopes.all() if scope.root_id is None]

    def get_subtrees(self, project: Project) -> list[int]:
        return [scope.root_id for scope in project.scopes.all() if scope.root_id]


class ProjectPatchSerializer(ProjectSettingsSerializer, RevisedSerializer):
    pass


class RevisedProjectSerializer(ProjectSerializer):
    revision = serializers.SerializerMethodField()

    class Meta(ProjectSerializer.Meta):
        fields = [*ProjectSerializer.Meta.fields, "revision"]

    def get_revision(self, project: Project) -> str:
        return revision_of(shown_of(project))


class NewAssignmentsSerializer(SelectionSerializer, RevisedSerializer):
    annotators = tagger_field(many=True)
    overlap = serializers.IntegerField(min_value=1, default=1, help_text="How many of them get each provision.")


class AssignmentSerializer(serializers.ModelSerializer):
    annotator: serializers.Field = serializers.StringRelatedField()
    jurisdiction = serializers.CharField(source="jurisdiction.key", read_only=True)
    title = serializers.CharField(source="keyed_title")

    class Meta:
        model = Assignment
        fields = ["pk", "annotator", "title", "jurisdiction", "root", "first", "until"]


class ProgressSerializer(serializers.Serializer):
    annotator = serializers.CharField()
    jurisdiction = serializers.CharField()
    finished = serializers.IntegerField()
    of = serializers.IntegerField()
    assigned = serializers.BooleanField(help_text="False where `of` counts all that the project covers.")


class Projects(Endpoint):
    access = {"GET": Access.EVERY_ROLE, "POST": Access.ADMIN}
    serializer_class = ProjectSerializer

    @extend_schema(responses=ProjectSerializer(many=True))
    def get(self, request: Request) -> HttpResponseBase:
        projects = Project.objects.visible_to(user_of(request)).select_related("gold_annotator")
        return self.listed(projects.prefetch_related("members", "scopes__jurisdiction"))

    @extend_schema(request=ProjectSettingsSerializer, responses={201: ProjectSerializer})
    def post(self, request: Request) -> Response:
        # Partly, since a form that leaves out a box would otherwise say that the project is not blind.
        given = {"name": "", **fields.validated(ProjectSettingsSerializer, request.data, partial=True)}
        project = save_project(Project(open_to_all=not given.get("members")), pop_selection(given), **given)
        return Response(ProjectSerializer(project).data, status=201)


class OneProject(Endpoint):
    access = {"GET": Access.EVERY_ROLE, "PATCH": Access.ADMIN, "DELETE": Access.ADMIN}
    serializer_class = RevisedProjectSerializer

    def get(self, request: Request, pk: int) -> Response:
        return Response(RevisedProjectSerializer(project_or_404(user_of(request), pk)).data)

    @extend_schema(request=ProjectPatchSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Giving `jurisdictions` or `subtrees` replaces all that the project covers."""
        project = get_object_or_404(Project, pk=pk)
        given = fields.validated(ProjectPatchSerializer, request.data, partial=True)
        selection = pop_selection(given) if given.keys() & PARTS else None
        return Response(RevisedProjectSerializer(save_project(project, selection, **given)).data)

    @extend_schema(parameters=[RevisedSerializer])
    def delete(self, request: Request, pk: int) -> Response:
        """Only while nobody has worked in it."""
        delete_project(get_object_or_404(Project, pk=pk), seen_in_query(request))
        return Response(status=204)


class Assignments(Endpoint):
    access = {"GET": Access.EVERY_ROLE, "POST": Access.ADMIN}
    serializer_class = AssignmentSerializer

    @extend_schema(responses=AssignmentSerializer(many=True))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """An admin also gets the `revision` of the whole list, beside its `results`."""
        user = user_of(request)
        project = project_or_404(user, pk)
        revision = {"revision": revision_of(shown_assignments(project))} if user.is_admin else {}
        assignments = assignments_of(project)
        response = self.listed(assignments if project.shows_all_to(user) else assignments.filter(annotator=user))
        cast(Response, response).data.update(revision)
        return response

    @extend_schema(request=NewAssignmentsSerializer, responses=AssignmentSerializer(many=True))
    def post(self, request: Request, pk: int) -> HttpResponseBase:
        """Share out the given parts, or else the whole project. Earlier assignments within them are replaced."""
        project, given = get_object_or_404(Project, pk=pk), fields.validated(NewAssignmentsSerializer, request.data)
        selection = pop_selection(given) if any(map(given.get, PARTS)) else None
        assign(project, selection, given["annotators"], given["overlap"], given.get("seen"))
        return self.get(request, pk)


class OneAssignment(Endpoint):
    access = {"DELETE": Access.ADMIN}
    serializer_class = AssignmentSerializer

    def delete(self, request: Request, pk: int, assignment_pk: int) -> Response:
        assignment = get_object_or_404(Assignment, project=pk, pk=assignment_pk)
        take_back(assignment.project, [assignment.pk])
        return Response(status=204)


class Progress(Endpoint):
    access = {"GET": Access.EVERY_ROLE}
    serializer_class = ProgressSerializer

    @extend_schema(responses=ProgressSerializer(many=True))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        return self.listed(progress(project_or_404(user_of(request), pk), user_of(request)))
