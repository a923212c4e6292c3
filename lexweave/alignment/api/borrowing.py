from functools import partial

from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.alignment.api.progress import ProgressSerializer
from lexweave.alignment.borrowing.exporting import FORMATS, search_download
from lexweave.alignment.borrowing.reading import matrix_of
from lexweave.alignment.borrowing.searching import delete_search, start_search
from lexweave.alignment.models import BorrowingSearch
from lexweave.jobs.launching import launch
from lexweave.pages import serializers as fields
from lexweave.statutes.serializers import SelectionSerializer, pop_selection


class NewBorrowingSerializer(fields.OrderSerializer, SelectionSerializer):
    pass


class BorrowingSerializer(ProgressSerializer):
    pk = serializers.IntegerField()
    title = serializers.CharField()
    created_by: serializers.Field = serializers.StringRelatedField(allow_null=True)
    created_at = serializers.DateTimeField()


class BorrowingDetailSerializer(BorrowingSerializer):
    matrix = serializers.SerializerMethodField()

    def get_matrix(self, search: BorrowingSearch) -> dict[str, dict[str, float]]:
        """For each jurisdiction, the share of its words that lie in passages which it shares with each other one."""
        return {
            row.key: {cell.other.key: round(cell.share, 4) for cell in cells if cell.other != row}
            for row, cells in matrix_of(search)
        }


class BorrowingExportFilter(serializers.Serializer):
    format = serializers.ChoiceField(FORMATS, default="jsonl")


class Borrowings(Endpoint):
    access = {"GET": Access.RESULTS, "POST": Access.RESULTS}
    serializer_class = BorrowingSerializer

    @extend_schema(responses=BorrowingSerializer(many=True))
    def get(self, request: Request) -> HttpResponseBase:
        return self.listed(BorrowingSearch.objects.select_related("job", "created_by").defer("totals"))

    @extend_schema(request=NewBorrowingSerializer, responses={202: BorrowingSerializer})
    def post(self, request: Request) -> Response:
        """Search two or more jurisdictions, or parts of them, for the passages that they share."""
        selection, user = pop_selection(fields.validated(NewBorrowingSerializer, request.data)), user_of(request)
        return Response(BorrowingSerializer(start_search(selection, user, partial(launch, user=user))).data, status=202)


class OneBorrowing(Endpoint):
    access = {"GET": Access.RESULTS, "DELETE": Access.RESULTS}
    serializer_class = BorrowingDetailSerializer

    def get(self, request: Request, pk: int) -> Response:
        return Response(BorrowingDetailSerializer(get_object_or_404(BorrowingSearch, pk=pk)).data)

    def delete(self, request: Request, pk: int) -> Response:
        delete_search(get_object_or_404(BorrowingSearch, pk=pk), user_of(request))
        return Response(status=204)


class BorrowingExport(Endpoint):
    access = {"GET": Access.RESULTS}

    @extend_schema(parameters=[BorrowingExportFilter], responses=fields.JSON_LINES_RESPONSE)
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """The rows of `lexweave borrowing`, or a table."""
        search = get_object_or_404(BorrowingSearch, pk=pk)
        return search_download(search, **fields.validated(BorrowingExportFilter, request.query_params))
