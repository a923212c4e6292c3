"""What a new run takes over from the corrections of its series."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from lexweave.accounts.models import name_key
from lexweave.alignment.models import Correction, KeptSubject, Membership, Placement, Run
from lexweave.alignment.subjects.passages import span_of_words
from lexweave.ml.aligners.base import Cluster, Hint
from lexweave.ml.aligners.hints import follow_hints
from lexweave.ml.text.passages import Span


class Subject(NamedTuple):
    """A cluster that is ready to be stored."""

    name: str
    found: Cluster
    kept: KeptSubject | None
    # By unit, the user who put it there.
    placed_by: dict[int, int]


@dataclass
class Inheritance:
    series: int | None = None
    # The latest correction that it knows. The run may not be published if another has been made since.
    last_correction: int | None = None
    hints: list[Hint] = field(default_factory=list)
    # Those of the first hints. The other hints are subjects that nobody has corrected.
    kept: list[KeptSubject] = field(default_factory=list)
    placed_by: list[dict[int, int]] = field(default_factory=list)

    @classmethod
    def of(cls, series: int | None, units: Sequence[int], texts: Sequence[str]) -> Self:
        """`units` are the primary keys of the new run's provisions, and `texts` are what it has read of them."""
        if series is None:
            return cls()
        # Read first, so that a correction made during the reading is noticed afterwards.
        self = cls(
            series, last_correction_of(series), kept=list(KeptSubject.objects.filter(series=series).order_by("pk"))
        )
        index_of = {pk: index for index, pk in enumerate(units)}
        scores: dict[int, dict[int, float]] = defaultdict(dict)
        passages: dict[int, dict[int, Span]] = defaultdict(dict)
        of_others: dict[int, set[int]] = defaultdict(set)
        latest = Membership.objects.filter(cluster__run=Run.objects.filter(series=series).first())
        fields = "cluster", "cluster__kept", "provision", "score", "passage_opening", "passage_ending"
        for cluster, kept, pk, score, opening, ending in latest.values_list(*fields):
            if (unit := index_of.get(pk)) is None:
                continue
            if not kept:
                of_others[cluster].add(unit)
                continue
            scores[kept][unit] = score
            if span := span_of_words(texts[unit], opening, ending):
                passages[kept][unit] = span
        placements = defaultdict(list)
        for placement in Placement.objects.filter(subject__series=series):
            if placement.provision_id in index_of:
                placements[placement.subject_id].append(placement)
        for subject in self.kept:
            decided = placements[subject.pk]
            placed = {index_of[row.provision_id]: row.made_by_id for row in decided if row.is_member}
            removed = frozenset(index_of[row.provision_id] for row in decided if not row.is_member)
            members = scores[subject.pk]
            self.hints.append(Hint(frozenset(members), True, frozenset(placed), removed, members, passages[subject.pk]))
            self.placed_by.append(placed)
        if self.kept:
            self.hints += [Hint(frozenset(members)) for members in of_others.values()]
        return self

    def subjects(self, clusters: Sequence[Cluster], by_overlap: bool = True) -> list[Subject]:
        """Every cluster must have a name. One that people have given to another subject gets a number added."""
        if self.kept:
            clusters = follow_hints(clusters, self.hints, by_overlap)
        taken = {name_key(subject.name) for subject in self.kept}
        subjects = []
        for found in clusters:
            if found.hint is not None:
                kept = self.kept[found.hint]
                subjects.append(Subject(kept.name, found, kept, self.placed_by[found.hint]))
                continue
            name, repeats = found.name, 1
            while name_key(name) in taken:
                repeats += 1
                name = f"{found.name} ({repeats})"
            if name != found.name:
                taken.add(name_key(name))
            subjects.append(Subject(name, found, None, {}))
        return subjects

    def is_current(self) -> bool:
        return self.series is None or last_correction_of(self.series) == self.last_correction


def last_correction_of(series: int) -> int | None:
    return Correction.objects.filter(series=series).values_list("pk", flat=True).first()
