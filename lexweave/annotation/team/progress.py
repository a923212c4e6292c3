"""How much of their share each annotator has finished, and what they should read next."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import Exists, Max, OuterRef, Q

from lexweave.accounts.models import User
from lexweave.annotation.judging.suggestions import suggestions_shown
from lexweave.annotation.models import Project
from lexweave.annotation.team.assignments import assignments_of, share_of
from lexweave.statutes.models import Provision
from lexweave.statutes.selection import Selection


def count_within(positions: Sequence[int], first: int, last: int) -> int:
    """`positions` are sorted."""
    return bisect_right(positions, last) - bisect_left(positions, first)


def progress(project: Project, reader: User | None = None) -> list[dict[str, Any]]:
    """A row for each annotator and jurisdiction of their share. In a blind project an annotator gets their own."""
    visible = Q() if reader is None or project.shows_all_to(reader) else Q(annotator=reader)
    in_force = _positions(project.selection.provisions().in_force().values_list("jurisdiction", "position"))
    judged = project.judgments.given().filter(visible, provision__repealed=False)
    done = _positions(judged.values_list("annotator", "provision__jurisdiction", "provision__position"))
    assigned = defaultdict(list)
    for assignment in assignments_of(project).filter(visible):
        assigned[assignment.annotator_id].append(assignment.part)
    rows: dict[tuple[int, int], dict[str, Any]] = {}
    for annotator in User.objects.filter(pk__in={*assigned, *(annotator for annotator, _ in done)}):
        for part in (Selection(assigned[annotator.pk]) if annotator.pk in assigned else project.selection).parts:
            key = (annotator.pk, part.jurisdiction.pk)
            names = {"annotator": annotator.username, "jurisdiction": part.jurisdiction.key}
            row = rows.setdefault(key, {**names, "finished": 0, "of": 0, "assigned": annotator.pk in assigned})
            row["finished"] += count_within(done.get(key, []), *part.span)
            row["of"] += count_within(in_force.get(key[1:], []), *part.span)
    return list(rows.values())


def next_unread(
    project: Project, annotator: User, after: Provision | None = None, jurisdiction: str | None = None
) -> Provision | None:
    """In their share, from `after` or else from the one that they judged last, and then round from the start."""
    judgments = project.judgments.filter(annotator=annotator)
    if after is None and (latest := judgments.select_related("provision__jurisdiction").order_by("-judged_at").first()):
        after = latest.provision
    unread = Q(~Exists(judgments.filter(finished=True, provision=OuterRef("pk"))), repealed=False)
    share = share_of(project, annotator).within(jurisdiction)
    return (after and share.first(unread, after=after)) or share.first(unread)


def least_certain(project: Project, annotator: User, other_than: Provision | None) -> Provision | None:
    """The unread provision of their share whose best suggestion is the weakest."""
    finished = project.judgments.filter(annotator=annotator, finished=True).values("provision")
    unread = share_of(project, annotator).provisions().exclude(pk__in=finished)
    unread = unread.exclude(pk=other_than.pk) if other_than else unread
    best = suggestions_shown(project).filter(provision__in=unread).values("provision").annotate(best=Max("score"))
    return Provision.objects.filter(pk__in=[row["provision"] for row in best.order_by("best", "provision")[:1]]).first()


def _positions(rows: Iterable[tuple[Any, ...]]) -> dict[tuple[Any, ...], list[int]]:
    """The last column, sorted, by the others."""
    grouped = defaultdict(list)
    for row in rows:
        grouped[row[:-1]].append(row[-1])
    return {key: sorted(positions) for key, positions in grouped.items()}
