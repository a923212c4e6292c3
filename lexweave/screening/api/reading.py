from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import JSONParser
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.annotation.api.judgments import ConflictSerializer, StandingSerializer, conflict, state_row
from lexweave.annotation.judging.judgments import StaleRevision
from lexweave.pages import serializers as fields
from lexweave.screening.pools import pool_of, screening_or_404
from lexweave.screening.reranking import request_ranking
from lexweave.screening.serving import next_pool, save_reading, serve
from lexweave.statutes.lookup import find_jurisdiction
from lexweave.statutes.models import Provision


class QueueRequestSerializer(serializers.Serializer):
    jurisdiction = fields.optional_name(help_text="Without one, where you left off.")


class QueuedSerializer(serializers.Serializer):
    provision = serializers.IntegerField()
    jurisdiction = serializers.CharField()
    id = serializers.CharField()
    draw = serializers.CharField(allow_null=True, help_text="`ranked`, `random` or `sample`; null if it was amended.")


class ReadingSerializer(StandingSerializer):
    served = serializers.BooleanField(default=True, help_text="False if you looked it up yourself.")


class OwnQueue(Endpoint):
    access = {"POST": Access.TAGGING}
    serializer_class = QueueRequestSerializer
    pagination_class = None

    @extend_schema(responses=QueuedSerializer(many=True))
    def post(self, request: Request, pk: int) -> Response:
        """Your next provisions. They are held for you, in place of those that you were given before."""
        user = user_of(request)
        screening = screening_or_404(user, pk)
        wanted = fields.validated(QueueRequestSerializer, request.data)["jurisdiction"]
        pool = pool_of(screening, find_jurisdiction(wanted)) if wanted else next_pool(screening, user)
        if pool is None:
            return Response([])
        offers = serve(pool, user, queued=())
        request_ranking(pool)
        ids = dict(Provision.objects.filter(pk__in=[offer.provision for offer in offers]).values_list("pk", "key"))
        jurisdiction = pool.jurisdiction.key
        rows = [
            {"provision": offer.provision, "jurisdiction": jurisdiction, "id": ids[offer.provision], "draw": offer.draw}
            for offer in offers
        ]
        return Response(rows)


class OwnReading(Endpoint):
    access = {"PUT": Access.TAGGING}
    serializer_class = ReadingSerializer
    parser_classes = [JSONParser]

    @extend_schema(responses={200: StandingSerializer, 409: ConflictSerializer})
    def put(self, request: Request, pk: int, provision_pk: int) -> Response:
        """Set your tags on a provision, and enter it in the order of reading if it was served to you."""
        user = user_of(request)
        screening, provision = screening_or_404(user, pk), get_object_or_404(Provision, pk=provision_pk)
        wanted = fields.validated(ReadingSerializer, request.data)
        try:
            return Response(state_row(save_reading(screening, user, provision, **wanted), provision))
        except StaleRevision as stale:
            return conflict(stale)
