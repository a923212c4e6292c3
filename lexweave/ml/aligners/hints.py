"""Carrying people's corrections of an earlier run over to the clusters of a new one."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from lexweave.ml.aligners.base import Cluster, Hint, Member
from lexweave.ml.text.passages import Span

# A cluster that has more than this many times the members that it shares with a subject is another subject.
MOST_GROWTH = 3


def follow_hints(clusters: Sequence[Cluster], hints: Sequence[Hint], by_overlap: bool = True) -> list[Cluster]:
    """One cluster for each kept hint, and those that carry none on. The largest come first.

    A cluster carries on the hint that it names or, `by_overlap`, the one that held most of its members or that it has
    grown out of. A kept hint that the method has mostly scattered keeps the members that it had.
    """
    subjects_of = defaultdict(list)
    for index, hint in enumerate(hints):
        for unit in hint.members:
            subjects_of[unit].append(index)
    heirs: dict[int, list[Cluster]] = {index: [] for index, hint in enumerate(hints) if hint.is_kept}
    others = []
    for cluster in clusters:
        earlier = cluster.hint
        if earlier is None and by_overlap:
            earlier = _predecessor(cluster, hints, subjects_of)
        if earlier in heirs:
            heirs[earlier].append(cluster)
        else:
            others.append(cluster)
    if by_overlap:
        for index, found in heirs.items():
            if not found and (grown := _grown_from(hints[index], others)):
                found.append(grown)
                others.remove(grown)
        carried = {unit for found in heirs.values() for cluster in found for unit, _ in cluster.members}
        for index, found in heirs.items():
            found += _if_scattered(hints[index], carried)
    kept = [_joined(found, hints[index], index) for index, found in heirs.items()]
    return sorted([*kept, *others], key=lambda cluster: -len(cluster.members))


def _predecessor(cluster: Cluster, hints: Sequence[Hint], subjects_of: dict[int, list[int]]) -> int | None:
    """Of two that held as many, the smaller: a narrow subject must not vanish into a broad one that overlaps it."""
    held = Counter(index for unit, _ in cluster.members for index in subjects_of.get(unit, ()))
    # The method knows nothing of a removal, and will have made the same mistake again.
    for index in held:
        held[index] += sum(unit in hints[index].removed for unit, _ in cluster.members)
    best = max(held, key=lambda index: (held[index], -len(hints[index].members)), default=None)
    return best if best is not None and 2 * held[best] > len(cluster.members) else None


def _grown_from(hint: Hint, clusters: Sequence[Cluster]) -> Cluster | None:
    """The cluster that has most of its members, unless they are lost among many others there."""
    for cluster in sorted(clusters, key=lambda cluster: len(cluster.members)):
        held = sum(unit in hint.members for unit, _ in cluster.members)
        if 2 * held > len(hint.members) and len(cluster.members) <= MOST_GROWTH * held:
            return cluster
    return None


def _if_scattered(hint: Hint, carried: set[int]) -> list[Cluster]:
    """Its members that no kept subject has now, as a cluster, if they are at least half of them."""
    strays = sorted(hint.members - carried)
    if not strays or 2 * len(strays) < len(hint.members):
        return []
    members = [Member(unit, hint.scores.get(unit, 0)) for unit in strays]
    return [Cluster([], members, passages={unit: hint.passages[unit] for unit in strays if unit in hint.passages})]


def _joined(clusters: Sequence[Cluster], hint: Hint, index: int) -> Cluster:
    scores: dict[int, float] = {}
    spans: dict[int, Span | None] = {}
    for cluster in clusters:
        for unit, score in cluster.members:
            if unit not in hint.removed and score > scores.get(unit, -1):
                scores[unit] = score
                spans[unit] = cluster.passages.get(unit)
    # A person placed the paragraph that they saw, or else the whole provision.
    for unit in hint.placed:
        scores[unit] = 1.0
        spans[unit] = hint.passages.get(unit)
    passages = {unit: span for unit, span in spans.items() if span}
    described = [cluster for cluster in clusters if cluster.words]
    words = max(described, key=lambda cluster: len(cluster.members)).words if described else []
    return Cluster(words, sorted(map(Member, scores, scores.values())), passages=passages, hint=index)
