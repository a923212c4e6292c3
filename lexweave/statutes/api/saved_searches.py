from django.http.response import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.pages import serializers as fields
from lexweave.pages.downloads import download
from lexweave.pages.serializers import OrderSerializer, validated
from lexweave.statutes.api.searching import SearchFilter
from lexweave.statutes.models import SavedSearch
from lexweave.statutes.saved_searches import keeping
from lexweave.statutes.saved_searches.log import LogFormat, hit_rows, log_file
from lexweave.statutes.saved_searches.recording import run_saved
from lexweave.statutes.saved_searches.serializers import (
    RecordedHitSerializer,
    SavedSearchSerializer,
    SearchRunSerializer,
)
from lexweave.statutes.search.finding import FILTERS


class NewSavedSearch(SearchFilter, OrderSerializer):
    name = fields.name()
    is_shared = serializers.BooleanField(default=False)


class SavedSearchChange(OrderSerializer):
    name = fields.name(required=False)
    is_shared = serializers.BooleanField(required=False)


class SearchLogFilter(serializers.Serializer):
    format = serializers.ChoiceField(list(map(str, LogFormat)), default=LogFormat.JSONL.value)


class SavedSearches(Endpoint):
    access = {"GET": Access.EVERY_ROLE, "POST": Access.EVERY_ROLE}
    serializer_class = SavedSearchSerializer

    @extend_schema(operation_id="search_saved_list", responses=SavedSearchSerializer(many=True))
    def get(self, request: Request) -> HttpResponseBase:
        """Your own, and those that others have shared."""
        return self.listed(SavedSearch.objects.visible_to(user_of(request)))

    @extend_schema(request=NewSavedSearch, responses={201: SavedSearchSerializer})
    def post(self, request: Request) -> Response:
        """Saves a search, and records its first run."""
        wanted = validated(NewSavedSearch, request.data)
        saved = keeping.save_search(
            user_of(request),
            wanted["name"],
            wanted["q"],
            wanted.get("jurisdictions", []),
            wanted.get("within"),
            {name: wanted[name] for name in FILTERS if name in wanted},
            wanted.get("as_of"),
            wanted["is_shared"],
        )
        return Response(SavedSearchSerializer(saved).data, status=201)


class OneSavedSearch(Endpoint):
    access = {"GET": Access.EVERY_ROLE, "PATCH": Access.EVERY_ROLE, "DELETE": Access.EVERY_ROLE}
    serializer_class = SavedSearchSerializer

    def get(self, request: Request, pk: int) -> Response:
        return Response(SavedSearchSerializer(keeping.visible_search(user_of(request), pk)).data)

    @extend_schema(request=SavedSearchChange)
    def patch(self, request: Request, pk: int) -> Response:
        """Its owner renames or shares it."""
        saved = keeping.owned_search(user_of(request), pk)
        changed = keeping.change_search(saved, **validated(SavedSearchChange, request.data))
        return Response(SavedSearchSerializer(changed).data)

    def delete(self, request: Request, pk: int) -> Response:
        """Its owner deletes it, with its runs."""
        keeping.delete_search(keeping.owned_search(user_of(request), pk))
        return Response(status=204)


class Runs(Endpoint):
    access = {"GET": Access.EVERY_ROLE, "POST": Access.EVERY_ROLE}
    serializer_class = SearchRunSerializer

    @extend_schema(responses=SearchRunSerializer(many=True))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """The oldest first."""
        return self.listed(keeping.visible_search(user_of(request), pk).runs.defer("hits"))

    @extend_schema(request=None, responses={201: SearchRunSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Runs it again, and counts what has changed."""
        run = run_saved(keeping.visible_search(user_of(request), pk), user_of(request))
        return Response(SearchRunSerializer(run).data, status=201)


class Hits(Endpoint):
    access = {"GET": Access.EVERY_ROLE}
    serializer_class = RecordedHitSerializer

    @extend_schema(responses=RecordedHitSerializer(many=True))
    def get(self, request: Request, pk: int, number: int) -> HttpResponseBase:
        """The best first, and then those that are gone."""
        return self.listed(hit_rows(keeping.numbered_run(keeping.visible_search(user_of(request), pk), number)))


class Log(Endpoint):
    access = {"GET": Access.EVERY_ROLE}

    @extend_schema(parameters=[SearchLogFilter], responses={(200, "*/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """All its runs, with their editions and hits."""
        saved = keeping.visible_search(user_of(request), pk)
        file_format = LogFormat(validated(SearchLogFilter, request.query_params)["format"])
        return download(log_file(saved, file_format), saved.name, file_format)
