from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint
from lexweave.pages.revisions import revision_of
from lexweave.pages.serializers import validated
from lexweave.statutes import naming
from lexweave.statutes.laws import Law
from lexweave.statutes.models import Code, Jurisdiction


class CodeNamesSerializer(serializers.Serializer):
    pk = serializers.IntegerField(read_only=True)
    code = serializers.CharField(source="name", read_only=True)
    citation_form = serializers.CharField(required=False, allow_blank=True, help_text="Empty for the usual one.")
    other_names = serializers.ListField(child=serializers.CharField(), required=False)
    cited_as = serializers.SerializerMethodField(help_text="The form in use. Empty if the code goes by its name.")
    revision = serializers.CharField(required=False, help_text="If it has changed, nothing is saved.")

    def get_cited_as(self, code: Code) -> str:
        return Law(code, code.name).form

    def to_representation(self, instance: Code) -> dict[str, object]:
        return super().to_representation(instance) | {"revision": revision_of(naming.code_shown(instance))}


class NamesSerializer(serializers.Serializer):
    jurisdiction = serializers.CharField(source="key", read_only=True)
    name = serializers.CharField(required=False, allow_blank=True)
    place = serializers.CharField(required=False, allow_blank=True, help_text="Its code in ISO 3166, such as US-CO.")
    codes = CodeNamesSerializer(many=True, read_only=True)
    revision = serializers.CharField(required=False, help_text="If it has changed, nothing is saved.")

    def to_representation(self, instance: Jurisdiction) -> dict[str, object]:
        return super().to_representation(instance) | {"revision": revision_of(naming.jurisdiction_shown(instance))}


class Names(Endpoint):
    access = {"GET": Access.EVERY_ROLE, "PATCH": Access.ADMIN}
    serializer_class = NamesSerializer

    def get(self, request: Request, pk: int) -> Response:
        """A jurisdiction's name and place, and how each of its codes is cited."""
        return Response(self.get_serializer(get_object_or_404(Jurisdiction, pk=pk)).data)

    def patch(self, request: Request, pk: int) -> Response:
        sent = validated(self.serializer_class, request.data)
        named = naming.name_jurisdiction(pk, sent.get("name"), sent.get("place"), sent.get("revision"))
        return Response(self.get_serializer(named).data)


class CodeNames(Endpoint):
    access = {"PATCH": Access.ADMIN}
    serializer_class = CodeNamesSerializer

    def patch(self, request: Request, pk: int, code_pk: int) -> Response:
        """A code's citation form and other names."""
        code = get_object_or_404(get_object_or_404(Jurisdiction, pk=pk).codes, pk=code_pk)
        sent = validated(self.serializer_class, request.data)
        named = naming.name_code(code, sent.get("citation_form"), sent.get("other_names"), sent.get("revision"))
        return Response(self.get_serializer(named).data)
