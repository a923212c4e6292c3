from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint
from lexweave.annotation.exporting import Format, export_file
from lexweave.annotation.importing import Kind, import_order
from lexweave.annotation.links import link_rows, live_links
from lexweave.annotation.models import Project
from lexweave.annotation.tags.codebook import export_codebook
from lexweave.formats.tags import MAX_NOTE_LENGTH
from lexweave.jobs.api import JOB_ACCEPTED, accept
from lexweave.pages import serializers as fields
from lexweave.pages.downloads import download, json_lines_download


class CodebookImportSerializer(serializers.Serializer):
    file = serializers.FileField()
    project = fields.name()


class LinkImportSerializer(CodebookImportSerializer):
    user = fields.optional_name()


class TagImportSerializer(LinkImportSerializer):
    gold = serializers.BooleanField(default=False, help_text="Store the rows as adjudicated.")
    keep_private = serializers.BooleanField(default=False, help_text="Put no tag into the codebook.")
    annotators = serializers.CharField(
        default="",
        allow_blank=True,
        max_length=MAX_NOTE_LENGTH,
        help_text="Names for Label Studio's accounts, one to a line, such as 7=amy.",
    )


class ExportFilter(serializers.Serializer):
    format = serializers.ChoiceField(list(map(str, Format)), default=Format.JSONL.value)
    gold = serializers.BooleanField(default=False)


class _Import(Endpoint):
    access = {"POST": Access.ADMIN}
    parser_classes = [MultiPartParser]
    serializer_class: type[serializers.Serializer]
    kind: Kind

    @extend_schema(responses=JOB_ACCEPTED)
    def post(self, request: Request) -> Response:
        return accept(request, import_order(self.kind, **fields.validated(self.serializer_class, request.data)))


class TagImport(_Import):
    serializer_class, kind = TagImportSerializer, Kind.TAGS


class LinkImport(_Import):
    serializer_class, kind = LinkImportSerializer, Kind.LINKS


class CodebookImport(_Import):
    serializer_class, kind = CodebookImportSerializer, Kind.CODEBOOK


class TagExport(Endpoint):
    access = {"GET": Access.RESULTS}

    @extend_schema(parameters=[ExportFilter], responses=fields.JSON_LINES_RESPONSE)
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """What `lexweave export tags` writes."""
        project, wanted = get_object_or_404(Project, pk=pk), fields.validated(ExportFilter, request.query_params)
        content, suffix = export_file(project, Format(wanted["format"]), wanted["gold"])
        return download(content, f"{project}-tags", suffix)


class CodebookExport(Endpoint):
    access = {"GET": Access.RESULTS}

    @extend_schema(responses=fields.JSON_LINES_RESPONSE)
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        return json_lines_download(export_codebook(get_object_or_404(Project, pk=pk)), "codebook")


class LinkExport(Endpoint):
    access = {"GET": Access.RESULTS}

    @extend_schema(responses=fields.JSON_LINES_RESPONSE)
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        return json_lines_download(link_rows(live_links(get_object_or_404(Project, pk=pk))), "links")
