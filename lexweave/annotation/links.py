"""Links between the provisions of two jurisdictions (Hynes, Figure 3.1), their agreement and their gold."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.annotation.models import Link, Project
from lexweave.annotation.team.locking import locked
from lexweave.errors import Conflict, InvalidInput
from lexweave.ml.metrics.pairwise import PairScores
from lexweave.statutes.models import Jurisdiction, Provision
from lexweave.statutes.proper_citations import citations_by_id

# A provision, and the jurisdiction in which its counterparts were looked for.
Search = tuple[int, int]
# The searches that a link answers: one for each of its ends, in order.
Edge = tuple[Search, Search]


class StillLinked(Conflict):
    def __init__(self, provision: Provision, other: object) -> None:
        message = gettext("{provision} is linked to {other}; remove those links first.")
        super().__init__(message.format(provision=provision, other=other))


@dataclass
class Findings:
    searches: set[Search] = field(default_factory=set)
    edges: set[Edge] = field(default_factory=set)

    def edges_from(self, searches: set[Search]) -> set[Edge]:
        return {edge for edge in self.edges if not searches.isdisjoint(edge)}


def live_links(project: Project) -> QuerySet[Link]:
    return project.links.filter(withdrawn_at=None)


def links_visible(project: Project, reader: User) -> QuerySet[Link]:
    return live_links(project) if project.shows_all_to(reader) else live_links(project).filter(annotator=reader)


def add_link(
    project: Project, annotator: User, provision: Provision, to: Provision | Jurisdiction
) -> tuple[Link, bool]:
    """To a jurisdiction, it says that the provision has no counterpart there. Returns whether it is new."""
    require_two_jurisdictions(provision, to.jurisdiction if isinstance(to, Provision) else to)
    with locked(project, annotator):
        for end in (provision, to):
            if isinstance(end, Provision) and not project.covers(end):
                raise InvalidInput(gettext("{outside} is not part of this project.").format(outside=end))
        return store_link(project, annotator, provision, to)


def require_two_jurisdictions(provision: Provision, other: Jurisdiction) -> None:
    if other.pk == provision.jurisdiction_id:
        raise InvalidInput(gettext("A link joins two different jurisdictions."))


def store_link(
    project: Project, annotator: User, provision: Provision, to: Provision | Jurisdiction
) -> tuple[Link, bool]:
    """As `add_link`, once its checks are made and its lock is held."""
    counterpart, other_id = (to, to.jurisdiction_id) if isinstance(to, Provision) else (None, to.pk)
    ends = [provision.pk, counterpart.pk] if counterpart else [provision.pk]
    # Found by their provisions alone, since SQLite would otherwise walk all of the annotator's links.
    touching = Link.objects.filter(Q(provision__in=ends) | Q(counterpart__in=ends)).values("pk")
    links = live_links(project).filter(annotator=annotator, pk__in=touching)
    if link := links.filter(_joining(provision, to)).first():
        return link, False
    if counterpart:
        denials = Q(provision=provision, other=other_id) | Q(provision=counterpart, other=provision.jurisdiction_id)
        withdraw(links.filter(denials, counterpart=None))
    elif links.filter(Q(other=other_id) | Q(provision__jurisdiction=other_id)).exists():
        raise StillLinked(provision, to)
    link = project.links.create(annotator=annotator, provision=provision, other_id=other_id, counterpart=counterpart)
    return link, True


def set_link(
    project: Project, annotator: User, provision: Provision, to: Provision | Jurisdiction, linked: bool
) -> None:
    """Makes or withdraws the annotator's finding. Doing so twice changes nothing."""
    if linked:
        add_link(project, annotator, provision, to)
        return
    with locked(project, annotator):
        withdraw(live_links(project).filter(_joining(provision, to), annotator=annotator))


def _joining(provision: Provision, to: Provision | Jurisdiction) -> Q:
    if isinstance(to, Provision):
        return Q(provision=provision, counterpart=to) | Q(provision=to, counterpart=provision)
    return Q(provision=provision, other=to, counterpart=None)


def withdraw(links: QuerySet[Link]) -> None:
    links.update(withdrawn_at=timezone.now())


def link_rows(links: QuerySet[Link]) -> Iterator[dict[str, object]]:
    columns = {
        "jurisdiction": "provision__jurisdiction__key",
        "id": "provision__key",
        "other": "other__key",
        "counterpart": "counterpart__key",
        "user": "annotator__username",
    }
    rows = [dict(zip(columns, row, strict=True)) for row in links.order_by("pk").values_list(*columns.values())]
    ends = [((row["jurisdiction"], row["id"]), (row["other"], row["counterpart"])) for row in rows]
    citations = citations_by_id(end for pair in ends for end in pair if end[1])
    for row, (provision, counterpart) in zip(rows, ends, strict=True):
        cited = str(citations[counterpart]) if row["counterpart"] else None
        yield row | {"citation": str(citations[provision]), "counterpart_citation": cited}


def link_agreement(project: Project) -> list[dict[str, Any]]:
    """For each two annotators, `a` as the gold: over links from the provisions whose counterparts both looked for."""
    findings, rows = _findings(project), []
    for a, b in combinations(sorted(findings), 2):
        common = findings[a].searches & findings[b].searches
        true, predicted = findings[a].edges_from(common), findings[b].edges_from(common)
        scores = PairScores(len(true & predicted), len(predicted), len(true))
        rows.append({"a": a, "b": b, "units": len(common), **scores.as_row()})
    return rows


def gold_links(project: Project) -> Findings:
    """Each link made by at least half of those who looked for the counterparts of either of its ends."""
    everyone = _findings(project).values()
    votes = Counter(edge for findings in everyone for edge in findings.edges)
    edges = {
        e
        for e, count in votes.items()
        if 2 * count >= sum(not findings.searches.isdisjoint(e) for findings in everyone)
    }
    return Findings({search for findings in everyone for search in findings.searches}, edges)


def _findings(project: Project) -> dict[str, Findings]:
    findings: dict[str, Findings] = defaultdict(Findings)
    columns = ("annotator__username", "provision", "other", "counterpart", "provision__jurisdiction")
    for annotator, provision, other, counterpart, home in live_links(project).values_list(*columns):
        findings[annotator].searches.add((provision, other))
        if counterpart:
            ends = (provision, other), (counterpart, home)
            findings[annotator].searches.add(ends[1])
            findings[annotator].edges.add((min(ends), max(ends)))
    return findings
