from typing import Any

from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.accounts.users import find_user
from lexweave.pages import serializers as fields
from lexweave.pages.revisions import revision_of
from lexweave.statutes.lookup import find_jurisdiction
from lexweave.surveys.api.revisions import RevisionSerializer
from lexweave.surveys.coding.assignments import (
    MAX_CODERS,
    assignments_shown,
    deal_jurisdictions,
    plan_of,
    set_assignments,
    surveys_coded_by,
)
from lexweave.surveys.coding.work import Work, progress_of
from lexweave.surveys.models import Survey

MAX_ASSIGNMENTS = 5000


class CoderAssignmentSerializer(serializers.Serializer):
    jurisdiction = fields.name()
    coder = fields.name()


class CoderProgressSerializer(CoderAssignmentSerializer):
    questions = serializers.IntegerField(help_text="Without those that the coder's own answers rule out.")
    coded = serializers.IntegerField()
    flagged = serializers.IntegerField(help_text="To code again, since the law or the question has changed.")


class CoderWorkSerializer(CoderProgressSerializer):
    survey = serializers.IntegerField()
    name = serializers.CharField()
    next_cell = serializers.IntegerField(allow_null=True)


class CodingPlanSerializer(serializers.Serializer):
    percent_twice = serializers.IntegerField(help_text="As it was last dealt.")
    seed = serializers.IntegerField()
    hide_proposals = serializers.BooleanField()
    assignments = CoderProgressSerializer(many=True)
    revision = serializers.CharField()


class DealSerializer(fields.OrderSerializer, RevisionSerializer):
    coders = serializers.ListField(child=fields.name(), max_length=MAX_CODERS)
    percent_twice = serializers.IntegerField(min_value=0, max_value=100, default=100)
    seed = fields.seed()
    hide_proposals = serializers.BooleanField(required=False)


class AssignmentsByHandSerializer(fields.OrderSerializer, RevisionSerializer):
    assignments = serializers.ListField(child=CoderAssignmentSerializer(), max_length=MAX_ASSIGNMENTS)
    hide_proposals = serializers.BooleanField(required=False)


class WorkList(Endpoint):
    access = {"GET": Access.EVERY_ROLE}
    serializer_class = CoderWorkSerializer

    @extend_schema(responses=CoderWorkSerializer(many=True))
    def get(self, request: Request) -> HttpResponseBase:
        """The jurisdictions that are assigned to the caller, in all surveys."""
        user = user_of(request)
        rows: list[dict[str, Any]] = [
            {"survey": survey.pk, "name": survey.name, "next_cell": row.next_cell and row.next_cell.pk, **row.as_row()}
            for survey in surveys_coded_by(user)
            for row in progress_of(user, survey)
        ]
        return self.listed(rows)


class Assignments(Endpoint):
    access = dict.fromkeys(["GET", "POST", "PUT"], Access.RESULTS)
    serializer_class = CodingPlanSerializer

    def get(self, request: Request, pk: int) -> Response:
        return _shown(get_object_or_404(Survey, pk=pk))

    @extend_schema(request=DealSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Deal all jurisdictions out anew. These coders keep what they have begun."""
        survey = get_object_or_404(Survey, pk=pk)
        data = fields.validated(DealSerializer, request.data)
        coders = [find_user(name) for name in data.pop("coders")]
        deal_jurisdictions(survey, coders, seen=data.pop("revision", None), **data)
        return _shown(survey)

    @extend_schema(request=AssignmentsByHandSerializer)
    def put(self, request: Request, pk: int) -> Response:
        """Replace the assignments. All codings stay."""
        survey = get_object_or_404(Survey, pk=pk)
        data = fields.validated(AssignmentsByHandSerializer, request.data)
        pairs = [(find_jurisdiction(row["jurisdiction"]).pk, find_user(row["coder"]).pk) for row in data["assignments"]]
        set_assignments(survey, pairs, data.get("hide_proposals"), data.get("revision"))
        return _shown(survey)


def _shown(survey: Survey) -> Response:
    plan = plan_of(survey)
    return Response(
        {
            **{name: getattr(plan, name) for name in ("percent_twice", "seed", "hide_proposals")},
            "revision": revision_of(assignments_shown(survey)),
            "assignments": [row.as_row() for row in Work(survey).all_progress()],
        }
    )
