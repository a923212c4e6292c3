"""Reading a run: its rows, its clusters by jurisdiction, and its scores against a project's tags."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import Count, QuerySet

from lexweave.alignment.models import Cluster, Membership, Run
from lexweave.alignment.outdated import changes_to
from lexweave.annotation.gold.results import gold_tags
from lexweave.annotation.links import Findings, gold_links
from lexweave.annotation.models import Project
from lexweave.ml.metrics.bcubed import extended_bcubed
from lexweave.ml.metrics.pairwise import PairScores, PairwiseResult, pairwise_scores
from lexweave.statutes.models import Jurisdiction, Provision, ProvisionQuerySet
from lexweave.statutes.proper_citations import citations_of


@dataclass(frozen=True)
class Evaluation:
    units: int
    scores: PairwiseResult
    # Everything in one cluster: what a method must beat to have found anything.
    baseline: PairwiseResult
    bcubed: dict[str, float | None]
    links: PairScores | None

    def as_row(self) -> dict[str, Any]:
        return {
            "units": self.units,
            "cross_jurisdiction": self.scores.cross_jurisdiction.as_row(),
            "all_pairs": self.scores.all_pairs.as_row(),
            "one_cluster_baseline": self.baseline.cross_jurisdiction.as_row(),
            "bcubed": self.bcubed,
            "links": self.links and self.links.as_row(),
        }


class _Placed(NamedTuple):
    pk: int
    jurisdiction: str
    id: str
    clusters: list[str]


def _placed_units(run: Run) -> Iterator[_Placed]:
    """In the order in which the run was given them."""
    clusters = defaultdict(list)
    members = Membership.objects.filter(cluster__run=run).order_by("-score")
    for provision, name in members.values_list("provision", "cluster__name"):
        clusters[provision].append(name)
    units = Run.units.through.objects.filter(run=run).order_by("pk")
    for pk, jurisdiction, key in units.values_list("provision", "provision__jurisdiction__key", "provision__key"):
        yield _Placed(pk, jurisdiction, key, clusters[pk])


def unit_rows(run: Run) -> Iterator[dict[str, object]]:
    """A provision that was changed since has a `changed` field."""
    fates = changes_to(run).fates
    citations = citations_of(list(run.units.defer("text")))
    for pk, jurisdiction, key, clusters in _placed_units(run):
        row: dict[str, object] = {"jurisdiction": jurisdiction, "id": key, "clusters": clusters}
        row["citation"] = str(citations[pk])
        yield row | {"changed": fates[pk]} if pk in fates else row


def evaluate(run: Run, project: Project) -> Evaluation:
    """Over the run's units that someone in the project has finished."""
    gold = gold_tags(project)
    units = list(_placed_units(run))
    scored = [unit for unit in units if unit.pk in gold]
    tags, jurisdictions = [gold[unit.pk] for unit in scored], [unit.jurisdiction for unit in scored]
    return Evaluation(
        len(scored),
        pairwise_scores(tags, [unit.clusters for unit in scored], jurisdictions),
        pairwise_scores(tags, [["all"]] * len(scored), jurisdictions),
        extended_bcubed(tags, [unit.clusters for unit in scored]),
        _against_links(units, gold_links(project)),
    )


def _against_links(units: Sequence[_Placed], gold: Findings) -> PairScores | None:
    """Over the pairs in which someone has looked for the counterparts of either provision."""
    clusters, ids = {unit.pk: set(unit.clusters) for unit in units}, dict(Jurisdiction.objects.values_list("key", "pk"))
    members = defaultdict(list)
    for unit in units:
        for cluster in unit.clusters:
            members[cluster, ids[unit.jurisdiction]].append(unit.pk)
    if not (searches := [(pk, other) for pk, other in gold.searches if pk in clusters]):
        return None
    predicted = {
        frozenset([pk, to]) for pk, other in searches for cluster in clusters[pk] for to in members[cluster, other]
    }
    true = {frozenset([a, b]) for (a, _), (b, _) in gold.edges if a in clusters and b in clusters}
    return PairScores(len(true & predicted), len(predicted), len(true))


def sizes_by_jurisdiction(run: Run) -> dict[int, Counter[str]]:
    """By cluster."""
    sizes: dict[int, Counter[str]] = defaultdict(Counter)
    groups = Membership.objects.filter(cluster__run=run).values_list("cluster", "provision__jurisdiction__key")
    for cluster, jurisdiction, size in groups.annotate(Count("pk")):
        sizes[cluster][jurisdiction] = size
    return sizes


def unplaced_units(run: Run) -> ProvisionQuerySet:
    """Those under no subject. In a guided run, nothing applies to them."""
    placed = Membership.objects.filter(cluster__run=run).values("provision")
    return Provision.objects.filter(pk__in=run.units.values("pk")).exclude(pk__in=placed)


def unplaced_by_jurisdiction(run: Run) -> Counter[str]:
    return Counter(dict(unplaced_units(run).order_by().values_list("jurisdiction__key").annotate(Count("pk"))))


def sizes_of(cluster: Cluster) -> Counter[str]:
    return Counter(dict(cluster.members.values_list("provision__jurisdiction__key").annotate(Count("pk"))))


def tags_by_cluster(run: Run, project: Project) -> list[tuple[Cluster, int, list[tuple[str, int]]]]:
    """Hynes's Table 4.5: each cluster, how many of its members have gold, and their tags with their counts."""
    gold, tagged = gold_tags(project), defaultdict(list)
    for cluster, provision in Membership.objects.filter(cluster__run=run).values_list("cluster", "provision"):
        if provision in gold:
            tagged[cluster].append(gold[provision])
    return [
        (cluster, len(tagged[cluster.pk]), Counter(tag for tags in tagged[cluster.pk] for tag in tags).most_common())
        for cluster in run.clusters.all()
        if cluster.pk in tagged
    ]


def jurisdictions_of(run: Run) -> list[str]:
    return list(run.units.order_by("jurisdiction__key").values_list("jurisdiction__key", flat=True).distinct())


def members_of(cluster: Cluster) -> QuerySet[Membership]:
    """By jurisdiction, the most typical first."""
    members = cluster.members.select_related("provision__jurisdiction", "provision__edition", "placed_by")
    return members.order_by("provision__jurisdiction__key", "-score", "pk")
