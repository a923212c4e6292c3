"""What a preview says of the files that it read."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from lexweave.formats.codes.corrections import Correction
from lexweave.statutes.importing.assessing import shares_of, warnings_on
from lexweave.statutes.importing.planning import Plan
from lexweave.statutes.importing.preparing import Prepared
from lexweave.statutes.importing.state import Planned
from lexweave.statutes.models import Provision

MOST_NODES = 1500
MOST_SKIPS = 1000
OPENING = 140
# A large tree shows only the first children of each node: as many of these as fit.
WIDTHS = (200, 60, 20, 8, 3, 1)

Children = Mapping[Planned | None, list[Planned]]


def describe(prepared: Prepared) -> dict[str, Any]:
    findings, room = prepared.reading.findings, max(MOST_NODES // len(prepared.plans), 20)
    indexes = defaultdict[str, dict[str, int]](dict)
    for index, row in enumerate(prepared.reading.rows):
        indexes[prepared.keys[row.jurisdiction]][row.id] = index
    return {
        **prepared.counts.as_row(),
        "formats": dict(findings.formats),
        "skips": findings.skipped[:MOST_SKIPS],
        "left_out": dict(findings.left_out.most_common()),
        "left_out_words": findings.quoted[:MOST_SKIPS],
        "history_notes": findings.history_notes,
        "notes": prepared.notes,
        "words": shares_of(prepared.reading),
        "warnings": warnings_on(prepared.reading),
        "corrections": [
            {
                "description": str(Correction.from_json(made["content"])),
                "outcome": outcome.value,
                "made_by": made["author"],
                "made_at": made["made_at"],
                "is_kept": made["pk"] is not None,
            }
            for made, outcome in prepared.corrections.used()
        ],
        "jurisdictions": [_of_plan(plan, indexes[plan.jurisdiction.key], room) for plan in prepared.plans],
    }


def _of_plan(plan: Plan, indexes: Mapping[str, int], room: int) -> dict[str, Any]:
    """`indexes` are those of the rows that were read, by id."""
    changes = {amendment.provision: amendment.change.value for amendment in plan.amendments}
    shown = {provision: None for key, provision in plan.provisions.items() if key in indexes or provision in changes}
    children = defaultdict(list)
    for provision in shown:
        children[provision.parent if provision.parent in shown else None].append(provision)
    width = next((width for width in WIDTHS if _size(children, None, width) <= room), 1)
    return {
        "jurisdiction": plan.jurisdiction.key,
        "is_new": plan.jurisdiction.pk is None,
        "editions": [
            {"code": code, "edition": label, "since": since}
            for code, label, since in dict.fromkeys(
                (edition.code.name, edition.label, edition.since if edition.is_dated else "")
                for edition in plan.new_editions
            )
        ],
        "levels": dict(Counter(provision.words.level for provision in shown if not provision.repealed)),
        "tree": list(_nodes(children, None, width, changes, indexes)),
    }


def _first(children: Children, parent: Planned | None, width: int) -> list[Planned]:
    return children.get(parent, [])[: width if parent else WIDTHS[0]]


def _size(children: Children, parent: Planned | None, width: int) -> int:
    return sum(1 + _size(children, child, width) for child in _first(children, parent, width))


def _nodes(
    children: Children, parent: Planned | None, width: int, changes: Mapping[Planned, str], indexes: Mapping[str, int]
) -> Iterator[dict[str, Any]]:
    for child in (first := _first(children, parent, width)):
        yield {
            "node": indexes.get(child.key),
            "title": Provision(**child.words._asdict()).title[:OPENING],
            "opening": child.words.text[:OPENING],
            "change": changes.get(child, ""),
            "children": list(_nodes(children, child, width, changes, indexes)),
        }
    if more := len(children.get(parent, [])) - len(first):
        yield {"more": more}
