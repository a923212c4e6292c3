from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.formats.record import MAX_NAME_LENGTH
from lexweave.formats.surveys import MAX_NOTE_LENGTH
from lexweave.pages import serializers as fields
from lexweave.surveys.api.cells import option_ids
from lexweave.surveys.api.revisions import RevisionSerializer, revision_in_query
from lexweave.surveys.citing import MAX_QUOTE_LENGTH
from lexweave.surveys.drafts import OtherDraft, discard_draft, draft_revision, save_draft
from lexweave.surveys.models import Chooser, Draft
from lexweave.surveys.views.review import cell_or_404

MAX_DRAFTED = 100


class DraftedEvidenceSerializer(serializers.Serializer):
    provision = serializers.IntegerField(min_value=1, max_value=2**63 - 1, help_text="Its `pk`.")
    ticked = serializers.BooleanField(default=True)
    quote = serializers.CharField(default="", allow_blank=True, trim_whitespace=False, max_length=MAX_QUOTE_LENGTH)
    cited_by = serializers.ChoiceField(Chooser.values, default=Chooser.REVIEWER.value)
    quoted_by = serializers.ChoiceField(Chooser.values, default=Chooser.UNKNOWN.value)


class DraftChangeSerializer(serializers.Serializer):
    version = serializers.CharField(max_length=MAX_NAME_LENGTH, help_text="The cell's, as the reviewer read it.")
    answer_ids = option_ids(default=list)
    note = serializers.CharField(default="", allow_blank=True, trim_whitespace=False, max_length=MAX_NOTE_LENGTH)
    evidence = serializers.ListField(child=DraftedEvidenceSerializer(), default=list, max_length=MAX_DRAFTED)
    revision = serializers.CharField(
        default=None, allow_blank=True, allow_null=True, help_text="Of the draft that it replaces; empty if none."
    )


class DraftSerializer(DraftChangeSerializer):
    revision = serializers.SerializerMethodField()  # type: ignore[assignment]
    saved_at = serializers.DateTimeField()

    def get_revision(self, draft: Draft) -> str:
        return draft_revision(draft)


class OwnDraft(Endpoint):
    """The caller's draft for a cell. Nobody else can read it, and it is no decision."""

    access = dict.fromkeys(["GET", "PUT", "DELETE"], Access.RESULTS)
    serializer_class = DraftSerializer

    @extend_schema(responses={200: DraftSerializer, 204: None})
    def get(self, request: Request, pk: int, cell_pk: int) -> Response:
        draft = cell_or_404(pk, cell_pk).drafts.filter(user=user_of(request)).first()
        return Response(DraftSerializer(draft).data) if draft else Response(status=204)

    @extend_schema(request=DraftChangeSerializer)
    def put(self, request: Request, pk: int, cell_pk: int) -> Response:
        """It is not kept if the caller has decided since `version`: with 409, unless they decided just this."""
        cell = cell_or_404(pk, cell_pk)
        draft = save_draft(cell, user_of(request), **fields.validated(DraftChangeSerializer, request.data))
        return Response(DraftSerializer(draft).data if draft else {"revision": ""})

    @extend_schema(parameters=[RevisionSerializer])
    def delete(self, request: Request, pk: int, cell_pk: int) -> Response:
        discard_draft(cell_or_404(pk, cell_pk), user_of(request), revision_in_query(request))
        return Response(status=204)

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, OtherDraft):
            return Response({"detail": str(exc), "current": DraftSerializer(exc.current).data}, status=409)
        return super().handle_exception(exc)
