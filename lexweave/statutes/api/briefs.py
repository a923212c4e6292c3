from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint
from lexweave.pages.serializers import OrderSerializer, validated
from lexweave.statutes.briefs.checking import MAX_CHARACTERS, check_brief
from lexweave.statutes.briefs.serializers import CheckedBriefSerializer
from lexweave.statutes.models import Jurisdiction
from lexweave.statutes.serializers import DayFilter


class BriefSerializer(DayFilter, OrderSerializer):
    text = serializers.CharField(help_text=f"At most {MAX_CHARACTERS:,} characters.")
    jurisdiction = serializers.SlugRelatedField(
        slug_field="key", queryset=Jurisdiction.objects.all(), required=False, help_text='What a bare "§ 12" means.'
    )


class CitationCheck(Endpoint):
    access = {"POST": Access.EVERY_ROLE}
    keeps_receipts = False

    @extend_schema(request=BriefSerializer, responses=CheckedBriefSerializer)
    def post(self, request: Request) -> Response:
        """Each statute that a text cites, with its words on a day and what has changed since. The text is not kept."""
        asked = validated(BriefSerializer, request.data)
        checked = check_brief(asked["text"], asked.get("as_of"), asked.get("jurisdiction"))
        return Response(CheckedBriefSerializer(checked).data)
