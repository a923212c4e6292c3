from typing import Any

from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.accounts.models import name_key
from lexweave.annotation.api.revisions import RevisedSerializer, seen_in_query
from lexweave.annotation.models import Tag, TagChange
from lexweave.annotation.tags import codebook, retagging
from lexweave.annotation.tags.vocabulary import changes_visible, tags_visible, tags_with_uses
from lexweave.annotation.team.locking import locked
from lexweave.annotation.team.projects import project_or_404
from lexweave.formats.tags import MAX_NOTE_LENGTH
from lexweave.pages import serializers as fields
from lexweave.pages.revisions import revision_of


class TagSettingsSerializer(serializers.Serializer):
    name = fields.name()
    definition = serializers.CharField(required=False, allow_blank=True, max_length=MAX_NOTE_LENGTH)
    examples = serializers.CharField(required=False, allow_blank=True, max_length=MAX_NOTE_LENGTH)
    parent = serializers.IntegerField(required=False, allow_null=True, help_text="A tag's `pk`.")  # type: ignore[assignment]
    in_codebook = serializers.BooleanField(required=False)


class TagPatchSerializer(TagSettingsSerializer, RevisedSerializer):
    pass


class TagSerializer(serializers.ModelSerializer):
    owner: serializers.Field = serializers.StringRelatedField(allow_null=True)
    uses = serializers.IntegerField()
    revision = serializers.SerializerMethodField()

    class Meta:
        model = Tag
        fields = ["pk", "name", "definition", "examples", "parent", "in_codebook", "owner", "uses", "revision"]

    def get_revision(self, tag: Tag) -> str:
        return revision_of(codebook.shown_of(tag))


class TagFilter(serializers.Serializer):
    q = serializers.CharField(default="", allow_blank=True, help_text="Only tags whose name holds this.")


class _MoveSerializer(RevisedSerializer):
    reveal = serializers.BooleanField(
        default=False, help_text="In a blind project, allow this to show annotators a tag that only others know."
    )


class MergeSerializer(_MoveSerializer):
    into = serializers.IntegerField(help_text="A tag's `pk`.")


class SplitSerializer(_MoveSerializer):
    name = fields.name(help_text="The tag that these provisions get instead.")
    provisions = serializers.ListField(child=serializers.IntegerField())


class TagChangeSerializer(serializers.ModelSerializer):
    made_by: serializers.Field = serializers.StringRelatedField(allow_null=True)

    class Meta:
        model = TagChange
        fields = ["pk", "summary", "made_by", "made_at", "undone_at", "left_alone"]


def _visible(request: Request, pk: int, tag_pk: int) -> Tag:
    user = user_of(request)
    return get_object_or_404(tags_visible(project_or_404(user, pk), user), pk=tag_pk)


def _changeable(request: Request, pk: int, tag_pk: int) -> Tag:
    codebook.require_may_change(user_of(request), (tag := _visible(request, pk, tag_pk)).owner_id)
    return tag


def _settings(request: Request, pk: int, serializer: type[TagSettingsSerializer]) -> dict[str, Any]:
    given = fields.validated(serializer, request.data, partial=True)
    return given | ({"parent": _visible(request, pk, given["parent"])} if given.get("parent") is not None else {})


def _shown(request: Request, tag: Tag, status: int = 200) -> Response:
    return Response(TagSerializer(tags_with_uses(tag.project, user_of(request)).get(pk=tag.pk)).data, status=status)


class Tags(Endpoint):
    access = {"GET": Access.EVERY_ROLE, "POST": Access.ADMIN}
    serializer_class = TagSerializer

    @extend_schema(parameters=[TagFilter], responses=TagSerializer(many=True))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        user, typed = user_of(request), fields.validated(TagFilter, request.query_params)["q"]
        return self.listed(tags_with_uses(project_or_404(user, pk), user).filter(key__contains=name_key(typed)))

    @extend_schema(request=TagSettingsSerializer, responses={201: TagSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Add a tag to the codebook."""
        project = project_or_404(user_of(request), pk)
        return _shown(
            request, codebook.add_tag(project, **{"name": "", **_settings(request, pk, TagSettingsSerializer)}), 201
        )


class OneTag(Endpoint):
    access = {"PATCH": Access.TAGGING, "DELETE": Access.TAGGING}
    serializer_class = TagSerializer

    @extend_schema(request=TagPatchSerializer)
    def patch(self, request: Request, pk: int, tag_pk: int) -> Response:
        """An annotator may change only the tags of their own free vocabulary."""
        tag, given = _changeable(request, pk, tag_pk), _settings(request, pk, TagPatchSerializer)
        name = given.pop("name", None)
        with locked(tag.project):
            tag = codebook.describe_tag(tag, **given)
            if name not in (None, tag.name):
                retagging.rename_tag(tag, name, user_of(request))
        return _shown(request, tag)

    @extend_schema(parameters=[RevisedSerializer], responses={200: TagChangeSerializer})
    def delete(self, request: Request, pk: int, tag_pk: int) -> Response:
        change = retagging.delete_tag(_changeable(request, pk, tag_pk), user_of(request), seen_in_query(request))
        return Response(TagChangeSerializer(change).data)


class Merge(Endpoint):
    access = {"POST": Access.TAGGING}

    @extend_schema(request=MergeSerializer, responses=TagChangeSerializer)
    def post(self, request: Request, pk: int, tag_pk: int) -> Response:
        tag = _changeable(request, pk, tag_pk)
        given = fields.validated(MergeSerializer, request.data)
        into = _visible(request, pk, given.pop("into"))
        return Response(TagChangeSerializer(retagging.merge_tags([tag], into, user_of(request), **given)).data)


class Split(Endpoint):
    access = {"POST": Access.TAGGING}

    @extend_schema(request=SplitSerializer, responses=TagChangeSerializer)
    def post(self, request: Request, pk: int, tag_pk: int) -> Response:
        tag, given = _changeable(request, pk, tag_pk), fields.validated(SplitSerializer, request.data)
        return Response(TagChangeSerializer(retagging.split_tag(tag, **given, user=user_of(request))).data)


class Changes(Endpoint):
    access = {"GET": Access.EVERY_ROLE}
    serializer_class = TagChangeSerializer

    @extend_schema(responses=TagChangeSerializer(many=True))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        return self.listed(changes_visible(project_or_404(user_of(request), pk), user_of(request)))


class Undo(Endpoint):
    access = {"POST": Access.TAGGING}

    @extend_schema(request=None, responses=TagChangeSerializer)
    def post(self, request: Request, pk: int, change_pk: int) -> Response:
        user = user_of(request)
        change = get_object_or_404(changes_visible(project_or_404(user, pk), user), pk=change_pk)
        codebook.require_may_change(user, change.owner_id)
        return Response(TagChangeSerializer(retagging.undo_change(change, user)).data)
