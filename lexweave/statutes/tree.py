"""The part of a tree that a page shows: the top, and the way down to one provision."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from lexweave.statutes.as_of import LawOnDay
from lexweave.statutes.models import Jurisdiction, Provision, ProvisionQuerySet


@dataclass
class Branch:
    provision: Provision
    # Empty until the branch is opened.
    children: list["Branch"] = field(default_factory=list)
    # A reader's progress, where the page shows any.
    done: bool = False
    done_below: int | None = None
    flagged: bool = False

    @property
    def size_below(self) -> int:
        return self.provision.below


def top_level(jurisdiction: Jurisdiction) -> ProvisionQuerySet:
    return Provision.objects.filter(jurisdiction=jurisdiction, depth=0).order_by("position").outline()


def children_of(provision: Provision) -> ProvisionQuerySet:
    return provision.subtree().filter(depth=provision.depth + 1).outline()


def branches(roots: Iterable[Provision], open_to: Provision | None = None) -> list[Branch]:
    return [Branch(root, branches(children_of(root), open_to) if _leads_to(root, open_to) else []) for root in roots]


def branches_on(
    law: LawOnDay, jurisdiction_pk: int, top: int | None = None, open_to: int | None = None
) -> list[Branch]:
    """Those under `top`, or the topmost, in the tree of that day."""
    tree = law.tree(jurisdiction_pk)
    opened = [top, *tree.ancestors(open_to), open_to] if open_to else [top]
    pks = [pk for parent in opened for pk in tree.children.get(parent, [])]
    by_pk = {provision.pk: Branch(provision) for provision in law.fetch(pks, Provision.objects.outline())}
    below = {parent: [by_pk[pk] for pk in tree.children.get(parent, []) if pk in by_pk] for parent in opened}
    for pk in by_pk.keys() & below.keys():
        by_pk[pk].children = below[pk]
    return below[top]


def shown(tree: Iterable[Branch]) -> Iterator[Branch]:
    for branch in tree:
        yield branch
        yield from shown(branch.children)


def _leads_to(root: Provision, target: Provision | None) -> bool:
    return (
        target is not None
        and root.has_children
        and root.jurisdiction_id == target.jurisdiction_id
        and root.position <= target.position <= root.last
    )
