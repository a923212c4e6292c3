from django.http.response import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint
from lexweave.jobs.api import JOB_ACCEPTED, accept
from lexweave.pages import serializers as fields
from lexweave.statutes.importing.pasting import MAX_PASTED_LENGTH, Paste, paste_order
from lexweave.statutes.source_files import source_response


class PasteSerializer(fields.OrderSerializer):
    jurisdiction = fields.name()
    code = fields.optional_name()
    citation = fields.name(help_text="A number such as 30-3-1, or a citation such as 42 U.S.C. § 1983.")
    heading = fields.optional_name()
    text = serializers.CharField(max_length=MAX_PASTED_LENGTH)
    effective = fields.Day(required=False, help_text="The day from which the text is law.")
    origin = fields.name(help_text="Where the text is from.")
    replace = serializers.BooleanField(default=False, help_text="It may reword a provision that is loaded.")


class PasteProvision(Endpoint):
    access = {"POST": Access.ADMIN}

    @extend_schema(request=PasteSerializer, responses=JOB_ACCEPTED)
    def post(self, request: Request) -> Response:
        """Add one provision. The job's result has its `pk` as `provision`."""
        sent = fields.validated(PasteSerializer, request.data)
        sent["effective"] = str(sent.get("effective", ""))
        return accept(request, paste_order(Paste(**sent)))


class OneSourceFile(Endpoint):
    access = {"GET": Access.EVERY_ROLE}

    @extend_schema(responses={(200, "application/pdf"): OpenApiTypes.BINARY})
    def get(self, request: Request, source_pk: int) -> HttpResponseBase:
        """A PDF that law was read from."""
        return source_response(source_pk)
