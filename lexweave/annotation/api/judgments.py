from dataclasses import asdict
from typing import Any

from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.parsers import JSONParser
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.annotation.judging import judgment_states, judgments
from lexweave.annotation.judging.passages import with_pinpoints
from lexweave.annotation.judging.rereading import outdated
from lexweave.annotation.judging.suggestions import live_suggestions, suggestions_shown
from lexweave.annotation.models import Revision
from lexweave.annotation.tags.tag_references import GivenTag, TagReference
from lexweave.annotation.team.projects import project_or_404
from lexweave.formats.record import MAX_LIST_LENGTH
from lexweave.formats.tags import MAX_NOTE_LENGTH, MAX_PASSAGES, MAX_QUOTE_LENGTH
from lexweave.pages import serializers as fields
from lexweave.pages.error_codes import STALE, TAGS_DELETED
from lexweave.statutes.models import Provision
from lexweave.statutes.reading import provision_or_404
from lexweave.statutes.serializers import OutlineSerializer

MAX_ID = 2**63 - 1


class TagReferenceSerializer(serializers.Serializer):
    id = serializers.IntegerField(min_value=1, max_value=MAX_ID, allow_null=True, default=None)
    name = fields.optional_name()


@extend_schema_field(
    {
        "oneOf": [
            {"type": "string"},
            {"type": "object", "properties": {"id": {"type": "integer", "nullable": True}, "name": {"type": "string"}}},
        ],
        "description": "A name or, in a request, an object. Its id decides, and outlasts a rename or a merge.",
    }
)
class TagField(serializers.Field):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._name = fields.name()
        self._reference = TagReferenceSerializer()

    def to_internal_value(self, data: Any) -> GivenTag:
        if not isinstance(data, dict):
            return self._name.run_validation(data)
        return TagReference(**self._reference.run_validation(data))

    def to_representation(self, value: str) -> str:
        return value


def tags_field(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=TagField(), max_length=MAX_LIST_LENGTH, **options)


class PassageSerializer(serializers.Serializer):
    tag = TagField()
    quote = serializers.CharField(max_length=MAX_QUOTE_LENGTH)
    pinpoint = serializers.CharField(
        required=False,
        allow_blank=True,
        help_text="The subsection that it stands in, such as `(8)(b)`, if there is one. It is ignored in a request.",
    )


class StandingSerializer(serializers.Serializer):
    """A flag, note or passages that are left out stay as they are."""

    tags = tags_field(allow_null=True, help_text="Empty for “read, nothing applies”; null for unread.")
    tag_ids = serializers.ListField(
        child=serializers.IntegerField(), read_only=True, allow_null=True, help_text="In the order of `tags`."
    )
    wording = serializers.IntegerField(
        required=False,
        write_only=True,
        min_value=1,
        max_value=MAX_ID,
        help_text="The edition in which the words that you read were first seen, if they may have been amended since.",
    )
    revision = serializers.IntegerField(
        required=False, min_value=0, help_text="Send the one you last saw, and newer work is not overwritten."
    )
    flagged = serializers.BooleanField(required=False)
    note = serializers.CharField(required=False, allow_blank=True, max_length=MAX_NOTE_LENGTH)
    passages = serializers.ListField(child=PassageSerializer(), required=False, max_length=MAX_PASSAGES)
    suggestions_visible = serializers.BooleanField(required=False, help_text="Once true, it stays true.")


class ConflictSerializer(serializers.Serializer):
    detail = serializers.CharField()
    current = StandingSerializer(required=False)
    deleted_tags = serializers.ListField(child=serializers.IntegerField(), required=False)


class AnnotatorsStandingSerializer(StandingSerializer):
    user = serializers.CharField()


class RevisionSerializer(serializers.ModelSerializer):
    made_by: serializers.Field = serializers.StringRelatedField(allow_null=True)

    class Meta:
        model = Revision
        fields = ["number", "tags", "extras", "cause", "made_by", "made_at"]


class SuggestionSerializer(serializers.Serializer):
    provision = serializers.IntegerField(source="provision_id")
    jurisdiction = serializers.CharField(source="provision.jurisdiction.key")
    id = serializers.CharField(source="provision.key")
    tag = serializers.CharField()
    score = serializers.FloatField()


def conflict(stale: judgments.StaleRevision) -> Response:
    deleted = {"deleted_tags": stale.deleted_tags} if stale.deleted_tags else {}
    code = TAGS_DELETED if deleted else STALE
    return Response({"detail": str(stale), "code": code, "current": asdict(stale.current), **deleted}, status=409)


def state_row(state: judgment_states.JudgmentState, provision: Provision) -> dict[str, Any]:
    return asdict(state) | {"passages": with_pinpoints(state.passages, provision.text)}


class OwnJudgment(Endpoint):
    access = {"GET": Access.TAGGING, "PUT": Access.TAGGING}
    serializer_class = StandingSerializer
    parser_classes = [JSONParser]

    def get(self, request: Request, pk: int, provision_pk: int) -> Response:
        project, provision = project_or_404(user_of(request), pk), provision_or_404(provision_pk)
        return Response(
            state_row(judgment_states.states_of(project, user_of(request), [provision.pk])[provision.pk], provision)
        )

    @extend_schema(responses={200: StandingSerializer, 409: ConflictSerializer})
    def put(self, request: Request, pk: int, provision_pk: int) -> Response:
        """Set your tags on a provision. Unknown tags are created."""
        user = user_of(request)
        project, provision = project_or_404(user, pk), get_object_or_404(Provision, pk=provision_pk)
        wanted = fields.validated(StandingSerializer, request.data)
        try:
            return Response(state_row(judgments.save_judgment(project, user, provision, **wanted), provision))
        except judgments.StaleRevision as stale:
            return conflict(stale)


class OutdatedSerializer(serializers.Serializer):
    provision = OutlineSerializer()
    user = serializers.CharField(source="annotator", allow_null=True, help_text="Null for the gold.")


class Outdated(Endpoint):
    access = {"GET": Access.EVERY_ROLE}
    serializer_class = OutdatedSerializer

    @extend_schema(responses=OutdatedSerializer(many=True))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """Judgments whose provision was amended after they were made. Saving one again takes it off."""
        waiting = outdated(project_or_404(user_of(request), pk), user_of(request))
        return self.listed(waiting.select_related("annotator", "provision__jurisdiction"))


class OwnHistory(Endpoint):
    access = {"GET": Access.TAGGING}
    serializer_class = RevisionSerializer

    @extend_schema(responses=RevisionSerializer(many=True))
    def get(self, request: Request, pk: int, provision_pk: int) -> HttpResponseBase:
        user = user_of(request)
        return self.listed(judgment_states.history(project_or_404(user, pk), user, provision_or_404(provision_pk)))


class EveryonesJudgments(Endpoint):
    access = {"GET": Access.EVERY_ROLE}
    serializer_class = AnnotatorsStandingSerializer

    @extend_schema(responses=AnnotatorsStandingSerializer(many=True))
    def get(self, request: Request, pk: int, provision_pk: int) -> HttpResponseBase:
        """In a blind project, an annotator gets only their own."""
        project = project_or_404(user := user_of(request), pk)
        provision = provision_or_404(provision_pk)
        rows = [
            {"user": judgment.annotator, **state_row(state, provision)}
            for judgment, state in judgment_states.judgments_on(project, provision)
            if project.shows_all_to(user) or judgment.annotator == user
        ]
        return self.listed(rows)


class Suggestions(Endpoint):
    access = {"GET": Access.EVERY_ROLE}
    serializer_class = SuggestionSerializer

    @extend_schema(responses=SuggestionSerializer(many=True))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """An annotator gets none unless the project offers them."""
        project = project_or_404(user := user_of(request), pk)
        visible = live_suggestions(project) if user.reads_results else suggestions_shown(project)
        return self.listed(visible.select_related("tag", "provision__jurisdiction").order_by("provision", "-score"))
