from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.formats.provisions import FIELDS
from lexweave.jobs.api import JOB_ACCEPTED, accept, accepted
from lexweave.pages import serializers as fields
from lexweave.statutes.importing import code_import_order, previewing
from lexweave.statutes.importing.preparing import replacing_asked
from lexweave.statutes.models import Preview


class CodeImportSerializer(serializers.Serializer):
    file = fields.files()
    jurisdiction = fields.optional_name()
    code = fields.optional_name()
    edition = fields.optional_name()
    effective = fields.Day(required=False, help_text="The day from which the text is law.")
    replace = serializers.BooleanField(default=False)
    replace_parts = serializers.BooleanField(default=False, help_text="Replace only the titles or books in the files.")
    ignore_corrections = serializers.BooleanField(default=False, help_text="Apply none of the kept corrections.")
    columns = fields.columns(FIELDS)
    preview = serializers.BooleanField(default=False, help_text="Only read the files; the job's result is a preview.")


class PreviewSerializer(serializers.ModelSerializer):
    outdated = serializers.SerializerMethodField(help_text="The jurisdictions that changed after the files were read.")

    class Meta:
        model = Preview
        fields = ["pk", "title", "found", "created_at", "outdated"]

    def get_outdated(self, preview: Preview) -> list[str]:
        return previewing.outdated_jurisdictions(preview)


class PreviewUseSerializer(serializers.Serializer):
    as_previewed = serializers.BooleanField(default=False, help_text="Import nothing if the preview is outdated.")
    preview = serializers.BooleanField(default=False, help_text="Only read the files again, for a new preview.")


class CodeImport(Endpoint):
    access = {"POST": Access.ADMIN}
    parser_classes = [MultiPartParser]

    @extend_schema(request=CodeImportSerializer, responses=JOB_ACCEPTED)
    def post(self, request: Request) -> Response:
        options = fields.validated(CodeImportSerializer, request.data)
        options["effective"] = str(options.get("effective", ""))
        replacing_asked(options["replace"], options["replace_parts"])
        return accept(request, (previewing.preview_order if options.pop("preview") else code_import_order)(**options))


class OnePreview(Endpoint):
    access = dict.fromkeys(["GET", "POST", "DELETE"], Access.ADMIN)
    serializer_class = PreviewSerializer

    def get(self, request: Request, preview_pk: int) -> Response:
        return Response(PreviewSerializer(previewing.waiting_preview(preview_pk)).data)

    @extend_schema(operation_id="import_previewed", request=PreviewUseSerializer, responses=JOB_ACCEPTED)
    def post(self, request: Request, preview_pk: int) -> Response:
        """Import the files that were previewed."""
        preview = previewing.waiting_preview(preview_pk)
        options = fields.validated(PreviewUseSerializer, request.data or {})
        if options["preview"]:
            return accepted(previewing.read_again(preview, user_of(request)))
        return accepted(previewing.commit(preview, user_of(request), as_previewed=options["as_previewed"]))

    def delete(self, request: Request, preview_pk: int) -> Response:
        previewing.discard(previewing.waiting_preview(preview_pk))
        return Response(status=204)
