from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.annotation.models import Project
from lexweave.jobs.launching import ask
from lexweave.pages import serializers as fields
from lexweave.pages.downloads import json_lines_download
from lexweave.screening.listing import listing_order
from lexweave.statutes.lookup import find_jurisdiction


class ScreenFilter(serializers.Serializer):
    jurisdiction = fields.name(help_text="Any loaded one, whether or not the project covers it.")
    limit = serializers.IntegerField(min_value=1, default=None, help_text="Without it, all of them.")


class RankedProvisions(Endpoint):
    access = {"GET": Access.RESULTS}

    @extend_schema(parameters=[ScreenFilter], responses=fields.JSON_LINES_RESPONSE)
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """What `lexweave screen` writes: the provisions that nobody has finished, the likeliest to be tagged first."""
        project = get_object_or_404(Project, pk=pk)
        wanted = fields.validated(ScreenFilter, request.query_params)
        order = listing_order(project, find_jurisdiction(wanted["jurisdiction"]), wanted["limit"])
        return json_lines_download(ask(order, user_of(request)), f"{project}-ranking")
