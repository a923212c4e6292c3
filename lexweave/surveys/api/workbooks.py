from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint
from lexweave.jobs.api import JOB_ACCEPTED, accept
from lexweave.pages import serializers as fields
from lexweave.surveys.importing.workbooks import workbook_order


class WorkbookSerializer(serializers.Serializer):
    file = fields.files()
    survey = fields.name(help_text="It is created if it does not exist.")
    user = fields.optional_name(help_text="Without one, the answers are in nobody's name.")
    replace = serializers.BooleanField(default=False, help_text="Also where a period was decided otherwise.")
    day_first = serializers.BooleanField(default=None, allow_null=True, help_text="How to read 03/04/2021.")


class WorkbookImport(Endpoint):
    access = {"POST": Access.ADMIN}
    parser_classes = [MultiPartParser]

    @extend_schema(request=WorkbookSerializer, responses=JOB_ACCEPTED)
    def post(self, request: Request) -> Response:
        """A LawAtlas workbook, or its sheets as CSV files, as questions and dated answers. It needs no loaded law."""
        return accept(request, workbook_order(**fields.validated(WorkbookSerializer, request.data)))
