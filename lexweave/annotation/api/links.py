from typing import Any

from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import JSONParser
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.annotation import links
from lexweave.annotation.models import Link
from lexweave.annotation.team.projects import project_or_404
from lexweave.errors import InvalidInput
from lexweave.pages.serializers import validated
from lexweave.statutes.models import Jurisdiction, Provision


class LinkSerializer(serializers.ModelSerializer):
    user: serializers.Field = serializers.StringRelatedField(source="annotator")
    other = serializers.SlugRelatedField(
        "key",
        queryset=Jurisdiction.objects.all(),
        required=False,
        help_text="Give it without a `counterpart` to say that this jurisdiction has none.",
    )

    class Meta:
        model = Link
        fields = ["pk", "user", "provision", "counterpart", "other"]
        extra_kwargs = {"counterpart": {"required": False}}


class LinkStateSerializer(LinkSerializer):
    user = None  # type: ignore[assignment]
    linked = serializers.BooleanField(help_text="False withdraws the link, or the finding that there is none.")

    class Meta(LinkSerializer.Meta):
        fields = ["provision", "counterpart", "other", "linked"]


def _other_end(given: dict[str, Any]) -> Provision | Jurisdiction:
    if not (to := given.get("counterpart") or given.get("other")):
        raise InvalidInput("Give a counterpart, or the other jurisdiction in which there is none.")
    return to


class Links(Endpoint):
    access = {"GET": Access.EVERY_ROLE, "POST": Access.TAGGING}
    serializer_class = LinkSerializer

    @extend_schema(responses=LinkSerializer(many=True))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """In a blind project, an annotator gets only their own."""
        visible = links.links_visible(project_or_404(user_of(request), pk), user_of(request))
        return self.listed(visible.select_related("annotator", "other").order_by("pk"))

    @extend_schema(responses={200: LinkSerializer, 201: LinkSerializer})
    def post(self, request: Request, pk: int) -> Response:
        project, given = project_or_404(user_of(request), pk), validated(LinkSerializer, request.data)
        link, is_new = links.add_link(project, user_of(request), given["provision"], _other_end(given))
        return Response(LinkSerializer(link).data, status=201 if is_new else 200)


class LinkState(Endpoint):
    access = {"PUT": Access.TAGGING}
    serializer_class = LinkStateSerializer
    parser_classes = [JSONParser]

    def put(self, request: Request, pk: int) -> Response:
        """Make or withdraw a link of your own, or your finding that there is none. Sending it twice is harmless."""
        project = project_or_404(user_of(request), pk)
        given = validated(LinkStateSerializer, request.data)
        links.set_link(project, user_of(request), given["provision"], _other_end(given), given["linked"])
        state = LinkStateSerializer(given).data
        return Response({name: value for name, value in state.items() if name in given})


class OneLink(Endpoint):
    access = {"DELETE": Access.TAGGING}
    serializer_class = LinkSerializer

    def delete(self, request: Request, pk: int, link_pk: int) -> Response:
        """Withdraw one of your own."""
        project = project_or_404(user := user_of(request), pk)
        link = get_object_or_404(links.live_links(project), annotator=user, pk=link_pk)
        links.set_link(project, user, link.provision, link.counterpart or link.other, linked=False)
        return Response(status=204)
