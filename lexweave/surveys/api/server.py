from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint
from lexweave.pages import serializers as fields
from lexweave.pages.revisions import revision_of
from lexweave.surveys.api.revisions import RevisionSerializer, revision_in_query
from lexweave.surveys.evidence.server import remove_server, server_shown, set_server
from lexweave.surveys.models import AnswerServer


class ServerChangeSerializer(RevisionSerializer):
    url = serializers.CharField(help_text="Up to /chat/completions.")
    model = fields.name()
    key = serializers.CharField(required=False, allow_blank=True, write_only=True)
    timeout = serializers.IntegerField(required=False, help_text="In seconds.")
    retries = serializers.IntegerField(required=False)
    parallel = serializers.IntegerField(required=False, help_text="How many cells it is asked about at once.")
    searches = serializers.IntegerField(required=False, help_text="How many it may ask for before it answers a cell.")
    reasoning_effort = serializers.CharField(required=False, allow_blank=True, help_text="Sent only if it is set.")


class ServerSerializer(ServerChangeSerializer):
    revision = serializers.SerializerMethodField()  # type: ignore[assignment]

    def get_revision(self, server: AnswerServer) -> str:
        return revision_of(server_shown(server))


class Server(Endpoint):
    access = dict.fromkeys(["GET", "PUT", "DELETE"], Access.ADMIN)
    serializer_class = ServerSerializer

    def get(self, request: Request) -> Response:
        return Response(ServerSerializer(get_object_or_404(AnswerServer)).data)

    @extend_schema(request=ServerChangeSerializer)
    def put(self, request: Request) -> Response:
        data = fields.validated(ServerChangeSerializer, request.data)
        seen = data.pop("revision", None)
        return Response(ServerSerializer(set_server(**data, seen=seen)).data)

    @extend_schema(parameters=[RevisionSerializer])
    def delete(self, request: Request) -> Response:
        remove_server(revision_in_query(request))
        return Response(status=204)
