from collections.abc import Sequence
from datetime import date

from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint, user_of
from lexweave.errors import NotFound
from lexweave.pages.revisions import revision_of
from lexweave.pages.serializers import JSON_LINES_RESPONSE, validated
from lexweave.statutes import serializers, tree
from lexweave.statutes.as_of import Fetched, LawOnDay, law_on
from lexweave.statutes.exporting import code_download
from lexweave.statutes.headings import correct_heading, heading_shown
from lexweave.statutes.labels import resolve_labels
from lexweave.statutes.lookup import find_jurisdiction
from lexweave.statutes.models import Jurisdiction, Provision
from lexweave.statutes.reading import provision_on, provision_or_404, surroundings
from lexweave.statutes.referring import cited_by, cites
from lexweave.statutes.removal import delete_jurisdiction
from lexweave.statutes.selection import Part, Selection
from lexweave.statutes.source_files import source_page_of
from lexweave.statutes.statistics import shape_of


class Jurisdictions(Endpoint):
    access = {"GET": Access.EVERY_ROLE}
    serializer_class = serializers.JurisdictionSerializer

    @extend_schema(responses=serializer_class(many=True))
    def get(self, request: Request) -> HttpResponseBase:
        return self.listed(Jurisdiction.objects.with_sizes())


class OneJurisdiction(Endpoint):
    access = {"GET": Access.EVERY_ROLE, "DELETE": Access.ADMIN}
    serializer_class = serializers.JurisdictionSerializer

    def get(self, request: Request, pk: int) -> Response:
        return Response(self.get_serializer(get_object_or_404(Jurisdiction.objects.with_sizes(), pk=pk)).data)

    @extend_schema(parameters=[serializers.RevisionFilter])
    def delete(self, request: Request, pk: int) -> Response:
        """Only while nobody has worked on it."""
        seen = validated(serializers.RevisionFilter, request.query_params).get("revision")
        delete_jurisdiction(get_object_or_404(Jurisdiction, pk=pk), seen)
        return Response(status=204)


class CodeExport(Endpoint):
    access = {"GET": Access.RESULTS}

    @extend_schema(parameters=[serializers.DayFilter], responses=JSON_LINES_RESPONSE)
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """The rows of `lexweave export code`."""
        jurisdiction = get_object_or_404(Jurisdiction, pk=pk)
        return code_download(jurisdiction, _day(request))


class Provisions(Endpoint):
    access = {"GET": Access.EVERY_ROLE}
    serializer_class = serializers.OutlineSerializer

    @extend_schema(parameters=[serializers.ProvisionFilter], responses=serializer_class(many=True))
    def get(self, request: Request) -> HttpResponseBase:
        """The top of a jurisdiction's tree, or one provision by its id."""
        wanted = validated(serializers.ProvisionFilter, request.query_params)
        jurisdiction = find_jurisdiction(wanted["jurisdiction"])
        if law := law_on(wanted.get("as_of")):
            if "id" in wanted:
                return self.listed(list(filter(None, [law.with_id(jurisdiction, wanted["id"])])))
            return self.listed(_outlined(law, law.tree(jurisdiction.pk).children[None]))
        found = jurisdiction.provisions.filter(key=wanted["id"]) if "id" in wanted else tree.top_level(jurisdiction)
        return self.listed(found.select_related("jurisdiction"))


class OneProvision(Endpoint):
    access = {"GET": Access.EVERY_ROLE}
    serializer_class = serializers.ReadingSerializer

    @extend_schema(parameters=[serializers.DayFilter])
    def get(self, request: Request, pk: int) -> Response:
        """A provision with its breadcrumbs and its neighbours in document order."""
        provision = provision_on(_day(request), pk)
        context = surroundings(provision, Selection([Part(provision.jurisdiction)]))
        return Response(self.get_serializer(context | {"source_page": source_page_of(provision)}).data)


class Children(Endpoint):
    access = {"GET": Access.EVERY_ROLE}
    serializer_class = serializers.OutlineSerializer

    @extend_schema(parameters=[serializers.DayFilter], responses=serializer_class(many=True))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        provision = provision_on(_day(request), pk)
        if law := provision.past:
            return self.listed(_outlined(law, law.tree(provision.jurisdiction_id).children.get(pk, [])))
        return self.listed(tree.children_of(provision).select_related("jurisdiction"))


class Subtree(Endpoint):
    access = {"GET": Access.EVERY_ROLE}
    serializer_class = serializers.ProvisionSerializer

    @extend_schema(parameters=[serializers.DayFilter], responses=serializer_class(many=True))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """A provision and all below it, with their text."""
        provision, related = provision_on(_day(request), pk), ("jurisdiction", "code", "edition")
        if law := provision.past:
            pks = [pk, *law.tree(provision.jurisdiction_id).descendants(pk)]
            return self.listed(Fetched(law, pks, Provision.objects.select_related(*related)))
        return self.listed(provision.subtree().select_related(*related))


class Label(Endpoint):
    access = {"GET": Access.EVERY_ROLE}
    serializer_class = serializers.CitedSerializer

    @extend_schema(parameters=[serializers.LabelFilter])
    def get(self, request: Request) -> Response:
        """The provision that a statute label opens."""
        wanted = validated(serializers.LabelFilter, request.query_params)
        cited = resolve_labels([wanted["label"]], wanted.get("year"), wanted.get("as_of")).get(wanted["label"])
        if cited is None:
            raise NotFound(f"No loaded code has {wanted['label']}.")
        return Response(self.get_serializer(cited).data)


class Shape(Endpoint):
    access = {"GET": Access.EVERY_ROLE}
    serializer_class = serializers.ShapeSerializer

    def get(self, request: Request, pk: int) -> Response:
        """How deep the tree is, and how many provisions each level has."""
        return Response(shape_of(get_object_or_404(Jurisdiction, pk=pk)))


class References(Endpoint):
    access = {"GET": Access.EVERY_ROLE}
    serializer_class = serializers.ReferencesSerializer

    @extend_schema(parameters=[serializers.DayFilter])
    def get(self, request: Request, pk: int) -> Response:
        provision = provision_on(_day(request), pk)
        return Response(self.get_serializer({"cites": cites(provision), "cited_by": cited_by(provision)}).data)


class StandInHeading(Endpoint):
    access = {"GET": Access.EVERY_ROLE, "PUT": Access.EVERY_ROLE}
    serializer_class = serializers.HeadingSerializer

    def get(self, request: Request, pk: int) -> Response:
        """What is shown for a provision that has no heading."""
        provision = provision_or_404(pk)
        latest = provision.heading_corrections.first()
        corrected_by = str(latest.made_by) if latest and latest.heading else None
        heading = "" if provision.heading else provision.caption or ""
        revision = revision_of(heading_shown(provision))
        return Response({"heading": heading, "corrected_by": corrected_by, "revision": revision})

    def put(self, request: Request, pk: int) -> Response:
        """An empty heading goes back to the suggestion."""
        sent = validated(self.serializer_class, request.data)
        correct_heading(provision_or_404(pk), sent["heading"], user_of(request), sent.get("revision"))
        return self.get(request, pk)


def _day(request: Request) -> date | None:
    return validated(serializers.DayFilter, request.query_params).get("as_of")


def _outlined(law: LawOnDay, pks: Sequence[int]) -> Fetched:
    return Fetched(law, pks, Provision.objects.defer("text").select_related("jurisdiction"))
