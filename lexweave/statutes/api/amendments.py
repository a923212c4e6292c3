from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint
from lexweave.jobs.api import JOB_ACCEPTED, accept
from lexweave.pages.serializers import validated
from lexweave.statutes.amendments import amendments_of, editions_of, with_redlines
from lexweave.statutes.importing.redating import date_correction_order, edition_numbered
from lexweave.statutes.models import Change, Edition, Jurisdiction
from lexweave.statutes.reading import provision_or_404
from lexweave.statutes.serializers import (
    AmendmentSerializer,
    DateSerializer,
    DaysFilter,
    ListedEditionSerializer,
    TimelineSerializer,
)
from lexweave.statutes.timeline import described


class ChangeFilter(serializers.Serializer):
    change = serializers.ChoiceField(Change.values, allow_blank=True, default="")


class Editions(Endpoint):
    access = {"GET": Access.EVERY_ROLE}
    serializer_class = ListedEditionSerializer

    @extend_schema(responses=ListedEditionSerializer(many=True))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """The latest import first."""
        return self.listed(editions_of(get_object_or_404(Jurisdiction, pk=pk)))


class Amendments(Endpoint):
    access = {"GET": Access.EVERY_ROLE}
    serializer_class = AmendmentSerializer

    @extend_schema(parameters=[ChangeFilter], responses=AmendmentSerializer(many=True))
    def get(self, request: Request, edition_pk: int) -> HttpResponseBase:
        wanted = amendments_of(
            get_object_or_404(Edition, pk=edition_pk), **validated(ChangeFilter, request.query_params)
        )
        return self.get_paginated_response(
            AmendmentSerializer(with_redlines(self.paginate_queryset(wanted) or []), many=True).data
        )


class EditionDate(Endpoint):
    access = {"POST": Access.ADMIN}

    @extend_schema(request=DateSerializer, responses=JOB_ACCEPTED)
    def post(self, request: Request, edition_pk: int) -> Response:
        """Correct the date from which an edition is law."""
        effective = validated(DateSerializer, request.data)["effective"]
        return accept(request, date_correction_order(edition_numbered(edition_pk), effective))


class Timeline(Endpoint):
    access = {"GET": Access.EVERY_ROLE}
    serializer_class = TimelineSerializer

    @extend_schema(parameters=[DaysFilter])
    def get(self, request: Request, pk: int) -> Response:
        """A provision's wordings, the earliest first."""
        days = validated(DaysFilter, request.query_params)
        return Response(TimelineSerializer(described(provision_or_404(pk), **days)).data)
