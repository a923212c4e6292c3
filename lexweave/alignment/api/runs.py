from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexweave.accounts.access import Access, Endpoint
from lexweave.alignment import results
from lexweave.alignment.adopting import cluster_to_tag, shown_of_run
from lexweave.alignment.aligning import repeated_order, selection_order
from lexweave.alignment.api.subjects import PlacedSerializer
from lexweave.alignment.exporting import FORMATS, run_download
from lexweave.alignment.guiding import suggestion_order
from lexweave.alignment.models import Cluster, Membership, Run
from lexweave.alignment.outdated import changes_to, fates_by_cluster, in_all
from lexweave.alignment.storing import delete_run
from lexweave.alignment.subjects.reading import matching_subjects
from lexweave.annotation.api.results import PairScoresSerializer
from lexweave.annotation.models import Project
from lexweave.jobs.api import JOB_ACCEPTED, accept
from lexweave.ml.aligners.registry import ALIGNERS, DEFAULT_ALIGNER
from lexweave.pages import serializers as fields
from lexweave.pages.revisions import revision_of
from lexweave.screening.api.screenings import ScreeningField
from lexweave.statutes.models import Provision
from lexweave.statutes.serializers import OutlineSerializer, SelectionSerializer

METHOD_NAMES = ALIGNERS.names()


def changed_field() -> serializers.CharField:
    return serializers.CharField(allow_null=True, help_text="Whether it was repealed, rewritten or renumbered since.")


def counts_field() -> serializers.DictField:
    help_text = "How many provisions were repealed, rewritten or renumbered since the run, and how many are new."
    return serializers.DictField(child=serializers.IntegerField(), help_text=help_text)


class UnitsSerializer(fields.OrderSerializer, SelectionSerializer):
    project = serializers.SlugRelatedField(
        slug_field="name",
        queryset=Project.objects.all(),
        required=False,
        help_text="To score against. Without `jurisdictions` and `subtrees`, all that it covers is aligned.",
    )
    tagged_only = serializers.BooleanField(default=False)
    level = fields.optional_name(help_text="Without one, every provision that has text.")
    k = serializers.IntegerField(min_value=1, default=None, allow_null=True)
    seed = fields.seed()


class NewAlignmentSerializer(UnitsSerializer):
    method = serializers.ChoiceField(METHOD_NAMES, default=DEFAULT_ALIGNER)
    preset = fields.optional_name(help_text="`thesis`, for the topic models.")
    settings = serializers.DictField(default=dict)
    screening = ScreeningField("Only its finds are aligned.")
    guide = serializers.SlugRelatedField(
        slug_field="name", queryset=Project.objects.all(), required=False, help_text="Its tags become the clusters."
    )


class AlignmentSerializer(serializers.ModelSerializer):
    project: serializers.Field = serializers.StringRelatedField(allow_null=True)
    guide: serializers.Field = serializers.StringRelatedField(allow_null=True)

    class Meta:
        model = Run
        fields = [
            "pk",
            "title",
            "method",
            "settings",
            "seed",
            "requested_k",
            "project",
            "created_at",
            "guide",
            "expected",
            "encoder",
            "topics",
            "contest",
        ]


class AlignmentDetailSerializer(AlignmentSerializer):
    changed = counts_field()
    revision = serializers.CharField(help_text="For adopting a cluster. It changes with the law under the run.")

    class Meta(AlignmentSerializer.Meta):
        fields = [*AlignmentSerializer.Meta.fields, "changed", "revision"]


class ChangedProvisionSerializer(serializers.Serializer):
    provision = OutlineSerializer()
    changed = serializers.CharField(help_text="repealed, rewritten, renumbered or new")


class ClusterSerializer(serializers.Serializer):
    number = serializers.IntegerField()
    name = serializers.CharField()
    words = serializers.ListField(child=serializers.CharField())
    members = serializers.SerializerMethodField()
    changed = serializers.SerializerMethodField()

    def get_members(self, cluster: Cluster) -> dict[str, int]:
        """How many in each jurisdiction."""
        return self.context["sizes"][cluster.pk]

    def get_changed(self, cluster: Cluster) -> dict[str, int]:
        """How many of them were repealed, rewritten or renumbered since the run."""
        return {str(fate): count for fate, count in in_all(self.context["changed"][cluster.pk]).items()}


class MemberSerializer(PlacedSerializer):
    provision = OutlineSerializer()
    changed = serializers.SerializerMethodField()

    def get_changed(self, member: Membership) -> str | None:
        """Whether it was repealed, rewritten or renumbered since the run."""
        return self.context["fates"].get(member.provision_id)


class SubjectFilter(serializers.Serializer):
    q = fields.optional_name(help_text="Words of the subject's name, or of a member's number and heading.")


class ScoreFilter(serializers.Serializer):
    project = serializers.SlugRelatedField(slug_field="name", queryset=Project.objects.all())


class ExportFilter(serializers.Serializer):
    format = serializers.ChoiceField(FORMATS, default="jsonl")
    matrix = serializers.BooleanField(default=False, help_text="As a table, the counts by subject and jurisdiction.")


class AdoptionSerializer(ScoreFilter):
    name = fields.name(help_text="Of the tag.")
    revision = fields.optional_name(help_text="The run's. If it has changed since, the answer is a 409.")


class AdoptedSerializer(serializers.Serializer):
    tag = serializers.IntegerField()
    suggested = serializers.IntegerField(help_text="How many of the members the project covers.")
    outdated = serializers.IntegerField(help_text="How many were left out as repealed or rewritten since the run.")


class EvaluationSerializer(serializers.Serializer):
    units = serializers.IntegerField()
    cross_jurisdiction = PairScoresSerializer()
    all_pairs = PairScoresSerializer()
    one_cluster_baseline = PairScoresSerializer()
    bcubed = serializers.DictField()
    links = PairScoresSerializer(allow_null=True, help_text="Against the project's gold links, if it has any.")
    changed = counts_field()


class Alignments(Endpoint):
    access = {"GET": Access.RESULTS, "POST": Access.ADMIN}
    serializer_class = AlignmentSerializer

    @extend_schema(responses=AlignmentSerializer(many=True))
    def get(self, request: Request) -> HttpResponseBase:
        return self.listed(Run.objects.select_related("project", "guide"))

    @extend_schema(request=NewAlignmentSerializer, responses=JOB_ACCEPTED)
    def post(self, request: Request) -> Response:
        return accept(request, selection_order(**fields.validated(NewAlignmentSerializer, request.data)))


class OneAlignment(Endpoint):
    access = {"GET": Access.RESULTS, "DELETE": Access.ADMIN}
    serializer_class = AlignmentDetailSerializer

    def get(self, request: Request, pk: int) -> Response:
        run = get_object_or_404(Run, pk=pk)
        changes = changes_to(run)
        since = {"changed": changes.counts(), "revision": revision_of(shown_of_run(changes))}
        return Response({**AlignmentSerializer(run).data, **since})

    def delete(self, request: Request, pk: int) -> Response:
        delete_run(get_object_or_404(Run, pk=pk))
        return Response(status=204)


class Clusters(Endpoint):
    access = {"GET": Access.RESULTS}
    serializer_class = ClusterSerializer

    @extend_schema(parameters=[SubjectFilter], responses=ClusterSerializer(many=True))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        run = get_object_or_404(Run, pk=pk)
        changed = fates_by_cluster(run, changes_to(run))
        clusters = matching_subjects(run, fields.validated(SubjectFilter, request.query_params)["q"])
        return self.listed(clusters, sizes=results.sizes_by_jurisdiction(run), changed=changed)


class ChangedProvisions(Endpoint):
    access = {"GET": Access.RESULTS}
    serializer_class = ChangedProvisionSerializer

    @extend_schema(responses=ChangedProvisionSerializer(many=True))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """The run's provisions that were changed since it read them, and the new ones among them."""
        fates = dict(changes_to(get_object_or_404(Run, pk=pk)).listed())
        provisions = Provision.objects.defer("text").select_related("jurisdiction").in_bulk(fates)
        return self.listed([{"provision": provisions[pk], "changed": fate} for pk, fate in fates.items()])


class Members(Endpoint):
    access = {"GET": Access.RESULTS}
    serializer_class = MemberSerializer

    @extend_schema(responses=MemberSerializer(many=True))
    def get(self, request: Request, pk: int, number: int) -> HttpResponseBase:
        cluster = get_object_or_404(Cluster, run=pk, run__is_whole=True, number=number)
        return self.listed(results.members_of(cluster), fates=changes_to(cluster.run).fates)


class Scores(Endpoint):
    access = {"GET": Access.RESULTS}
    serializer_class = EvaluationSerializer

    @extend_schema(parameters=[ScoreFilter])
    def get(self, request: Request, pk: int) -> Response:
        """Pairwise precision, recall and F1 against a project's gold."""
        run = get_object_or_404(Run, pk=pk)
        evaluation = results.evaluate(run, **fields.validated(ScoreFilter, request.query_params))
        return Response({**evaluation.as_row(), "changed": changes_to(run).counts()})


class AlignmentExport(Endpoint):
    access = {"GET": Access.RESULTS}

    @extend_schema(parameters=[ExportFilter], responses=fields.JSON_LINES_RESPONSE)
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """The rows of `lexweave align`, or a table."""
        return run_download(get_object_or_404(Run, pk=pk), **fields.validated(ExportFilter, request.query_params))


class Adopt(Endpoint):
    access = {"POST": Access.ADMIN}

    @extend_schema(request=AdoptionSerializer, responses=AdoptedSerializer)
    def post(self, request: Request, pk: int, number: int) -> Response:
        """Add the cluster to a project's codebook as a tag, suggested for its members."""
        cluster = get_object_or_404(Cluster, run=pk, run__is_whole=True, number=number)
        asked = fields.validated(AdoptionSerializer, request.data)
        tag, suggested, outdated = cluster_to_tag(cluster, asked["project"], asked["name"], asked["revision"])
        return Response({"tag": tag.pk, "suggested": suggested, "outdated": outdated})


class Repeat(Endpoint):
    access = {"POST": Access.ADMIN}

    @extend_schema(request=None, responses=JOB_ACCEPTED)
    def post(self, request: Request, pk: int) -> Response:
        """Run an alignment again on the law as it now is, with the tags and corrections made since."""
        return accept(request, repeated_order(get_object_or_404(Run, pk=pk)))


class Suggest(Endpoint):
    access = {"POST": Access.ADMIN}

    @extend_schema(request=None, responses=JOB_ACCEPTED)
    def post(self, request: Request, pk: int) -> Response:
        """Replace the project's suggested tags."""
        return accept(request, suggestion_order(get_object_or_404(Project, pk=pk)))
