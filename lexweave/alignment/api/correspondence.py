from functools import partial

from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.alignment.api.progress import ProgressSerializer
from lexweave.alignment.correspondence.correcting import LONGEST_NOTE, MOST_COUNTERPARTS, correct_cell, shown_of_cell
from lexweave.alignment.correspondence.exporting import FORMATS, table_download
from lexweave.alignment.correspondence.making import delete_table, make_table, match_again, sections_in
from lexweave.alignment.models import CorrespondenceTable, TableColumn
from lexweave.jobs.launching import launch
from lexweave.pages import serializers as fields
from lexweave.pages.revisions import revision_of
from lexweave.statutes.serializers import SelectionSerializer, pop_selection


class NewTableSerializer(fields.OrderSerializer):
    name = fields.optional_name()
    rows = SelectionSerializer(help_text="Exactly one jurisdiction or subtree.")
    columns = SelectionSerializer(help_text="Each jurisdiction and each subtree becomes a column.")


class TablePartSerializer(serializers.Serializer):
    pk = serializers.IntegerField()
    jurisdiction = serializers.CharField(source="jurisdiction.key")
    root = serializers.IntegerField(source="root_id", allow_null=True)  # type: ignore[assignment]


class CorrespondenceSerializer(TablePartSerializer, ProgressSerializer):
    name = serializers.CharField()
    columns = TablePartSerializer(many=True)
    created_by: serializers.Field = serializers.StringRelatedField(allow_null=True)
    created_at = serializers.DateTimeField()


class TableCellSerializer(serializers.Serializer):
    counterparts = fields.keys(max_length=MOST_COUNTERPARTS, allow_null=True, help_text="Null until someone checks it.")
    note = serializers.CharField(max_length=LONGEST_NOTE, default="", allow_blank=True)
    revision = fields.optional_name(help_text="If it has changed since, the answer is a 409.")


class TableCorrectionSerializer(TableCellSerializer):
    counterparts = fields.keys(max_length=MOST_COUNTERPARTS, help_text="Empty for none.")


class TableExportFilter(serializers.Serializer):
    format = serializers.ChoiceField(FORMATS, default="jsonl")


class Tables(Endpoint):
    access = {"GET": Access.RESULTS, "POST": Access.RESULTS}
    serializer_class = CorrespondenceSerializer

    @extend_schema(responses=CorrespondenceSerializer(many=True))
    def get(self, request: Request) -> HttpResponseBase:
        tables = CorrespondenceTable.objects.select_related("job", "created_by", "jurisdiction")
        return self.listed(tables.prefetch_related("columns__jurisdiction"))

    @extend_schema(request=NewTableSerializer, responses={202: CorrespondenceSerializer})
    def post(self, request: Request) -> Response:
        asked, user = fields.validated(NewTableSerializer, request.data), user_of(request)
        rows, columns = pop_selection(asked["rows"]), pop_selection(asked["columns"])
        table = make_table(rows, columns, user, partial(launch, user=user), asked["name"])
        return Response(CorrespondenceSerializer(table).data, status=202)


class OneTable(Endpoint):
    access = {"GET": Access.RESULTS, "DELETE": Access.RESULTS}
    serializer_class = CorrespondenceSerializer

    def get(self, request: Request, pk: int) -> Response:
        return Response(CorrespondenceSerializer(get_object_or_404(CorrespondenceTable, pk=pk)).data)

    def delete(self, request: Request, pk: int) -> Response:
        delete_table(get_object_or_404(CorrespondenceTable, pk=pk), user_of(request))
        return Response(status=204)


class Rematch(Endpoint):
    access = {"POST": Access.RESULTS}

    @extend_schema(request=None, responses={202: CorrespondenceSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Match the sections again, on the law as it now is. Corrections stay."""
        table = match_again(get_object_or_404(CorrespondenceTable, pk=pk), partial(launch, user=user_of(request)))
        return Response(CorrespondenceSerializer(table).data, status=202)


class TableCell(Endpoint):
    access = {"GET": Access.RESULTS, "PUT": Access.RESULTS}
    serializer_class = TableCellSerializer

    def get(self, request: Request, pk: int, column_pk: int, provision_pk: int) -> Response:
        """What a person last said of a section in a column."""
        column = get_object_or_404(TableColumn, table=pk, pk=column_pk)
        get_object_or_404(sections_in(column.table.part), pk=provision_pk)
        revision = revision_of(shown_of_cell(column, provision_pk))
        latest = column.corrections.filter(provision=provision_pk).last()
        counterparts, note = (latest.counterparts, latest.note) if latest else (None, "")
        return Response({"counterparts": counterparts, "note": note, "revision": revision})

    @extend_schema(request=TableCorrectionSerializer)
    def put(self, request: Request, pk: int, column_pk: int, provision_pk: int) -> Response:
        column = get_object_or_404(TableColumn, table=pk, pk=column_pk)
        asked = fields.validated(TableCorrectionSerializer, request.data)
        correct_cell(column, provision_pk, asked["counterparts"], user_of(request), asked["note"], asked["revision"])
        return self.get(request, pk, column_pk, provision_pk)


class TableExport(Endpoint):
    access = {"GET": Access.RESULTS}

    @extend_schema(parameters=[TableExportFilter], responses={(200, "*/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """As JSON Lines, a row for each section in each column."""
        table = get_object_or_404(CorrespondenceTable, pk=pk)
        return table_download(table, **fields.validated(TableExportFilter, request.query_params))
