"""Which stored provisions the rows of an import are, where their ids have changed."""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping

from lexweave.formats.provisions import ProvisionRow
from lexweave.ml.text.renumbering import Wording, renumbered
from lexweave.ml.text.spacing import reads_alike
from lexweave.statutes.importing.state import Planned


def followed(
    stored: Mapping[str, Planned], rows: Mapping[str, ProvisionRow], replaced: Container[Planned]
) -> dict[str, Planned]:
    """By the row's id. Both are of one code; `replaced` are known to be gone unless a row stands for them."""
    arriving = {key: row for key, row in rows.items() if _differs(stored.get(key), row)}
    if not (arriving and stored):
        return {}
    children: dict[Planned | None, list[Planned]] = defaultdict(list)
    for provision in stored.values():
        children[provision.parent].append(provision)
    leaving = {
        provision.key: provision
        for siblings in children.values()
        for is_covered in [_covers(rows, siblings)]
        for provision in siblings
        if provision.key in arriving
        or ((is_covered or provision in replaced) and provision.key not in rows and not provision.repealed)
    }
    old = {
        key: Wording(provision.words.heading, provision.words.text)
        for key, provision in stored.items()
        if key in leaving and provision not in children
    }
    moved = {
        key: stored[was]
        for key, was in renumbered(old, {key: Wording(row.heading, row.text) for key, row in arriving.items()}).items()
    }
    new_keys = {provision: key for key, provision in moved.items()}
    # A chapter goes where most of its sections went; the deepest first, so that a title can follow its chapters.
    for parent in reversed(
        [stored_one for stored_one in stored.values() if stored_one in children and stored_one.key in leaving]
    ):
        now = (new_keys.get(child, None if child.key in moved else child.key) for child in children[parent])
        for key, votes in Counter(rows[sibling].parent for sibling in now if sibling and sibling in rows).most_common(
            1
        ):
            if 2 * votes > len(children[parent]) and key in arriving and key not in moved and key != parent.key:
                moved[key], new_keys[parent] = parent, key
    return moved


def _differs(stored: Planned | None, row: ProvisionRow) -> bool:
    if stored is None or "text" in row.absent:
        return stored is None
    if row.text:
        return not reads_alike(row.text, stored.words.text)
    return not reads_alike(row.heading, stored.words.heading) or bool(stored.words.text)


def _covers(rows: Mapping[str, ProvisionRow], siblings: list[Planned]) -> bool:
    """Whether the rows restate this part of the code, so that a provision which they lack may have moved.

    Otherwise a new chapter's "Severability" would be taken for that of an old one.
    """
    if 2 * sum(sibling.key in rows for sibling in siblings) >= len(siblings):
        return True
    parent = siblings[0].parent
    if parent is None or parent.key not in rows or parent.words.level == "code":
        return False
    return rows[parent.key].edition not in ("", parent.edition.label)
