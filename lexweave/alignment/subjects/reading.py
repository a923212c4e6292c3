"""Finding subjects, and reading one with its text and citations."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from lexweave.alignment.models import Cluster, Membership, Run
from lexweave.alignment.outdated import Changes
from lexweave.alignment.subjects.passages import Passage, passage_of
from lexweave.statutes.changes import Fate
from lexweave.statutes.models import Provision
from lexweave.statutes.proper_citations import citations_of

MOST_QUERY_WORDS = 10


class Entry(NamedTuple):
    member: Membership
    passage: Passage | None
    # With the passage's pinpoint.
    citation: str
    fate: Fate | None

    @property
    def provision(self) -> Provision:
        return self.member.provision

    @property
    def title(self) -> str:
        """Without a number, the citation has the heading already."""
        return f"{self.citation} {self.provision.heading}".strip() if self.provision.number else self.citation

    @property
    def words(self) -> str:
        return self.provision.text[slice(*self.passage.span)] if self.passage else self.provision.text


def entries_of(members: Iterable[Membership], changes: Changes) -> list[Entry]:
    members = list(members)
    citations = citations_of([member.provision for member in members])
    entries = []
    for member in members:
        passage = passage_of(member)
        citation = citations[member.provision_id].pinpointed(passage.pinpoint if passage else "")
        entries.append(Entry(member, passage, citation, changes.fates.get(member.provision_id)))
    return entries


def matching_subjects(run: Run, query: str) -> Sequence[Cluster]:
    """Those named with every word of the query, and then those with a provision whose number and heading have them."""
    clusters, words = list(run.clusters.all()), query.casefold().split()[:MOST_QUERY_WORDS]
    if not words:
        return clusters

    def has_all(text: str) -> bool:
        return all(word in text.casefold() for word in words)

    headings = Membership.objects.filter(cluster__run=run).values_list(
        "cluster", "provision__number", "provision__heading"
    )
    by_member = {cluster for cluster, number, heading in headings if has_all(f"{number} {heading}")}
    named = [cluster for cluster in clusters if has_all(cluster.subject)]
    others = [
        cluster
        for cluster in clusters
        if not has_all(cluster.subject) and (cluster.pk in by_member or has_all(" ".join(cluster.words)))
    ]
    return named + others


def memberships_of(provision: Provision) -> QuerySet[Membership]:
    """In every alignment but the comparisons of methods, the latest first."""
    members = Membership.objects.filter(provision=provision, cluster__run__is_whole=True, cluster__run__contest=None)
    return members.select_related("cluster__run", "placed_by").order_by("-cluster__run", "-score")
