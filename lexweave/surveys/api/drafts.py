from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.formats.record import MAX_NAME_LENGTH
from lexweave.formats.surveys import MAX_NOTE_LENGTH
from lexweave.pages import serializers as fields
from lexweave.pages.error_codes import STALE
from lexweave.surveys.answering.desks import Coder, Desk, Reviewer
from lexweave.surveys.api.cells import option_ids
from lexweave.surveys.api.revisions import RevisionSerializer, revision_in_query
from lexweave.surveys.api.sources import OutsideSerializer
from lexweave.surveys.cells.citing import MAX_PINPOINT_LENGTH, MAX_QUOTE_LENGTH, MAX_SEARCHES
from lexweave.surveys.cells.drafts import OtherDraft, discard_draft, draft_revision, save_draft
from lexweave.surveys.models import Chooser, Draft

# A draft takes more than an answer may have, so that what is too long can be shortened and is not lost.
MAX_DRAFTED, MAX_TYPED_LENGTH = 100, 20_000


class DraftedEvidenceSerializer(serializers.Serializer):
    provision = serializers.IntegerField(min_value=1, max_value=2**63 - 1, help_text="Its `pk`.")
    ticked = serializers.BooleanField(default=True)
    quote = serializers.CharField(default="", allow_blank=True, trim_whitespace=False, max_length=MAX_QUOTE_LENGTH)
    cited_by = serializers.ChoiceField(Chooser.values, default=Chooser.REVIEWER.value)
    quoted_by = serializers.ChoiceField(Chooser.values, default=Chooser.UNKNOWN.value)
    pinpoint = serializers.CharField(required=False, allow_blank=True, max_length=MAX_PINPOINT_LENGTH)


class DraftChangeSerializer(serializers.Serializer):
    version = serializers.CharField(max_length=MAX_NAME_LENGTH, help_text="The cell's, as the reviewer read it.")
    answer_ids = option_ids(default=list)
    note = serializers.CharField(default="", allow_blank=True, trim_whitespace=False, max_length=MAX_NOTE_LENGTH)
    evidence = serializers.ListField(child=DraftedEvidenceSerializer(), default=list, max_length=MAX_DRAFTED)
    typed_answer = serializers.CharField(
        default="",
        allow_blank=True,
        trim_whitespace=False,
        max_length=MAX_TYPED_LENGTH,
        help_text="If it has no options.",
    )
    period = serializers.CharField(
        default="", allow_blank=True, max_length=10, help_text="A day of the period that it corrects, `new` or `first`."
    )
    effective = serializers.DateField(default=None, allow_null=True)
    until = serializers.DateField(default=None, allow_null=True)
    sources = serializers.ListField(child=OutsideSerializer(), default=list, max_length=MAX_DRAFTED)
    no_such_law = serializers.BooleanField(default=False)
    searches = serializers.ListField(
        child=serializers.CharField(max_length=MAX_TYPED_LENGTH), default=list, max_length=10 * MAX_SEARCHES
    )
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
    desk_class: type[Desk] = Reviewer

    @extend_schema(responses={200: DraftSerializer, 204: None})
    def get(self, request: Request, pk: int, cell_pk: int) -> Response:
        desk = self.desk_class(pk, user_of(request))
        draft = desk.drafts.filter(cell=desk.cell_or_404(cell_pk)).first()
        return Response(DraftSerializer(draft).data) if draft else Response(status=204)

    @extend_schema(request=DraftChangeSerializer)
    def put(self, request: Request, pk: int, cell_pk: int) -> Response:
        """It is not kept if the caller has decided since `version`: with 409, unless they decided just this."""
        desk = self.desk_class(pk, user_of(request))
        cell, entered = desk.cell_or_404(cell_pk), fields.validated(DraftChangeSerializer, request.data)
        draft = save_draft(cell, desk.user, as_coder=desk.is_coder, **entered)
        return Response(DraftSerializer(draft).data if draft else {"revision": ""})

    @extend_schema(parameters=[RevisionSerializer])
    def delete(self, request: Request, pk: int, cell_pk: int) -> Response:
        desk = self.desk_class(pk, user_of(request))
        discard_draft(desk.cell_or_404(cell_pk), desk.user, revision_in_query(request), desk.is_coder)
        return Response(status=204)

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, OtherDraft):
            return Response(
                {"detail": str(exc), "code": STALE, "current": DraftSerializer(exc.current).data}, status=409
            )
        return super().handle_exception(exc)


class CodersDraft(OwnDraft):
    """The caller's draft of their independent coding, in a jurisdiction that is assigned to them."""

    access = dict.fromkeys(["GET", "PUT", "DELETE"], Access.EVERY_ROLE)
    desk_class = Coder
