from django.http.response import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint
from lexweave.jobs.api import WorkerSerializer
from lexweave.platform.models import AuditEntry
from lexweave.platform.status import status
from lexweave.retrieval.api import IndexOverviewSerializer


class AuditEntrySerializer(serializers.ModelSerializer):
    class Meta:
        model = AuditEntry
        fields = ["at", "user", "address", "action", "subject", "details"]


class QueueSerializer(serializers.Serializer):
    name = serializers.CharField()
    workers = serializers.IntegerField()
    running = serializers.IntegerField()
    waiting = serializers.IntegerField()
    waiting_since = serializers.DateTimeField(allow_null=True)


class FolderSerializer(serializers.Serializer):
    name = serializers.CharField()
    files = serializers.IntegerField()
    bytes = serializers.IntegerField()


class SiteStatusSerializer(serializers.Serializer):
    version = serializers.CharField()
    database = serializers.CharField()
    database_bytes = serializers.IntegerField()
    broker = serializers.CharField()
    broker_answers = serializers.BooleanField()
    store = serializers.CharField()
    folders = FolderSerializer(many=True, allow_null=True, help_text="Null if the store does not answer.")
    free_bytes = serializers.IntegerField(allow_null=True, help_text="Null for a bucket.")
    queues = QueueSerializer(many=True)
    workers = WorkerSerializer(many=True)
    indexes = IndexOverviewSerializer(many=True)


class SiteStatus(Endpoint):
    access = {"GET": Access.ADMIN}
    serializer_class = SiteStatusSerializer

    def get(self, request: Request) -> Response:
        """Workers, queues and storage."""
        return Response(SiteStatusSerializer(status()).data)


class AuditLog(Endpoint):
    access = {"GET": Access.ADMIN}
    serializer_class = AuditEntrySerializer

    @extend_schema(responses=AuditEntrySerializer(many=True))
    def get(self, request: Request) -> HttpResponseBase:
        """What admins did, the latest first. A command has no user."""
        return self.listed(AuditEntry.objects.all())
