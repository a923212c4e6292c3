"""Each code from first to last, coloured by subject (Hynes, Figure 3.3)."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from lexweave.alignment.models import Cluster, Membership, Run
from lexweave.statutes.changes import Fate

WIDTH = 1000
# A longer code shows the commonest subject of each of this many stretches.
MAX_CELLS = 500
COLOURS = 10


def strips(run: Run, coloured: Sequence[Cluster], fates: Mapping[int, Fate]) -> list[dict[str, Any]]:
    """A provision in several of these clusters shows its best."""
    members = Membership.objects.filter(cluster__in=coloured).order_by("score")
    clusters, codes = {cluster.pk: cluster for cluster in coloured}, defaultdict(list)
    subject_of = {provision: clusters[cluster] for provision, cluster in members.values_list("provision", "cluster")}
    for jurisdiction, pk in run.units.order_by("jurisdiction__key", "position").values_list("jurisdiction__key", "pk"):
        codes[jurisdiction].append(pk)
    return [
        {
            "jurisdiction": jurisdiction,
            "size": len(units),
            "blocks": list(_blocks(units, subject_of, coloured)),
            "marks": list(_marks(units, fates)),
            "changed": sum(pk in fates for pk in units),
        }
        for jurisdiction, units in codes.items()
    ]


def _stretches(units: Sequence[int]) -> list[Sequence[int]]:
    cells = min(len(units), MAX_CELLS)
    return [units[cell * len(units) // cells : (cell + 1) * len(units) // cells] for cell in range(cells)]


def _marks(units: Sequence[int], fates: Mapping[int, Fate]) -> Iterator[dict[str, Any]]:
    """One for each stretch that has a changed provision."""
    stretches = _stretches(units)
    width = WIDTH / len(stretches)
    for cell, stretch in enumerate(stretches):
        if changed := next((pk for pk in stretch if pk in fates), None):
            yield {"x": f"{cell * width:.1f}", "width": f"{width:.1f}", "provision": changed, "fate": fates[changed]}


def _blocks(
    units: Sequence[int], subject_of: Mapping[int, Cluster], coloured: Sequence[Cluster]
) -> Iterator[dict[str, Any]]:
    stretches = _stretches(units)
    cells = len(stretches)
    counts = [Counter(subject_of[pk] for pk in stretch if pk in subject_of) for stretch in stretches]
    for subject, same in groupby(
        range(cells), lambda cell: max(counts[cell], key=counts[cell].__getitem__, default=None)
    ):
        if subject:
            first, *rest = same
            yield {
                "x": f"{WIDTH * first / cells:.1f}",
                "width": f"{WIDTH * (1 + len(rest)) / cells:.1f}",
                "cluster": subject,
                "colour": coloured.index(subject) + 1,
                "provision": next(pk for pk in stretches[first] if subject_of.get(pk) == subject),
            }
