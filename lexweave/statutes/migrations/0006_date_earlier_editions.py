"""Gives the law of a site from before periods its dates, periods and statements.

Such a site knows when each wording was first imported, and what each import renumbered and repealed. It does not know
where a provision stood before it was moved, so its past has its present parent and order.
"""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from hashlib import blake2b
from typing import Any

from django.db import migrations
from django.db.models import F
from django.utils import timezone

GAP = 2**28
WORDS = ("level", "number", "heading", "text")


@dataclass
class Span:
    # Editions are named by their place in the order of dates.
    begun: int
    wording: int | None
    digest: str
    key: str
    change: str
    ended: int | None = None
    ends_in_repeal: bool = False


@dataclass
class Node:
    pk: int
    key: str
    parent: "Node | None"
    code: int
    position: int
    # The latest edition that is known to hold it.
    held_until: int
    spans: list[Span] = field(default_factory=list)

    def at(self, edition: int) -> Span:
        return next((span for span in reversed(self.spans) if span.begun <= edition), self.spans[0])

    def part(self) -> int:
        """The title or the like, which one edition may hold without the others."""
        return self.parent.part() if self.parent and self.parent.parent else self.pk


def digest(words: Any) -> str:
    return blake2b("\0".join(words).encode(), digest_size=10).hexdigest()


def stated_date(edition: Any) -> tuple[str, date] | None:
    """A day in a label may only say when the file was made. It keeps the editions in order, and is shown as a year."""
    for day in re.findall(r"\d{4}-\d\d-\d\d", edition.label):
        with suppress(ValueError):
            return "year", date.fromisoformat(day)
    return ("year", date(edition.year, 1, 1)) if edition.year else None


def predecessors_of_editions(apps: Any, code: Any) -> dict[int, set[int]]:
    """For each edition, the earlier imports that had last worded, held, repealed or restored what it amended."""
    amendments = apps.get_model("statutes", "Amendment").objects.filter(edition__code=code).order_by("pk")
    columns = ("provision", "edition", "before__since", "provision__since", "provision__edition")
    predecessors, amended_by = defaultdict[int, set[int]](set), dict[int, int]()
    for provision, edition, *others in amendments.values_list(*columns):
        predecessors[edition].update(pk for pk in (*others, amended_by.get(provision)) if pk and pk < edition)
        amended_by[provision] = edition
    return predecessors


def date_editions(apps: Any, code: Any) -> None:
    editions = {edition.pk: edition for edition in code.editions.order_by("pk")}
    stated = {pk: stated_date(edition) for pk, edition in editions.items()}
    amendments = apps.get_model("statutes", "Amendment").objects.filter(edition__code=code).exclude(change="added")
    amending = set(amendments.values_list("edition", flat=True))
    predecessors, earliest = predecessors_of_editions(apps, code), dict[int, date]()
    for pk in editions:
        replaced = max((earliest.get(other, date.min) for other in predecessors[pk]), default=date.min)
        if (dated := stated[pk]) and dated[1] < replaced:
            # An admin went back to it from a later edition, so it is the law from the day of its import.
            stated[pk] = dated = None
            amending.add(pk)
        earliest[pk] = dated[1] if dated else max(earliest.values(), default=date.min)
    latest = latest_dated = date.min
    for pk, edition in editions.items():
        if dated := stated[pk]:
            edition.dating, edition.starts = dated
            latest_dated = max(latest_dated, edition.starts)
        else:
            edition.dating = "import" if pk in amending else "unknown"
            start = latest
            if edition.dating == "import" and latest_dated > date.min:
                start = max(start, timezone.localdate(edition.imported_at))
            following = (later[1] for other_pk, later in stated.items() if later and other_pk > pk)
            edition.starts = min([start, *(day for day in following if day >= latest_dated)])
        latest = max(latest, edition.starts)
        edition.save(update_fields=["dating", "starts"])


def spans_of(node: Node, wordings: list[tuple[int, int | None, str]], amendments: dict[int, Any]) -> list[Span]:
    """`wordings` end with the present one. `amendments` have a change and a former id for each edition."""
    begins = {edition: (pk, words) for edition, pk, words in wordings if edition <= wordings[-1][0]}
    former_keys = sorted((edition, key) for edition, (_, key) in amendments.items() if key)
    # A repealed provision had its id until it lost that to another.
    is_repealed = bool(amendments) and amendments[max(amendments)][0] == "repealed"
    last_key = re.sub(r"~former\d+$", "", node.key) if is_repealed else node.key
    spans: list[Span] = []
    for edition in sorted({*begins, *(edition for edition in amendments if edition >= min(begins))}):
        change = amendments.get(edition, ("changed" if spans else "", ""))[0]
        if spans and spans[-1].ended is None:
            spans[-1].ended, spans[-1].ends_in_repeal = edition, change == "repealed"
        if change != "repealed" or not spans:
            wording, words = begins.get(edition) or (spans[-1].wording, spans[-1].digest)
            key = next((key for later, key in former_keys if later > edition), last_key)
            spans.append(Span(edition, wording, words, key, change))
    return spans


def read_nodes(apps: Any, jurisdiction: Any, order: dict[int, int]) -> list[Node]:
    wordings, amendments = defaultdict(list), defaultdict[int, dict[int, Any]](dict)
    earlier = apps.get_model("statutes", "EarlierWording").objects.filter(since__code__jurisdiction=jurisdiction)
    for pk, provision, since, *words in earlier.order_by("pk").values_list("pk", "provision", "since", *WORDS):
        wordings[provision].append((order[since], pk, digest(words)))
    made = apps.get_model("statutes", "Amendment").objects.filter(edition__code__jurisdiction=jurisdiction)
    for provision, edition, *what in made.order_by("pk").values_list("provision", "edition", "change", "former_key"):
        amendments[provision][order[edition]] = what
    nodes: dict[int, Node] = {}
    columns = ("pk", "key", "parent", "code", "position", "since", "edition", *WORDS)
    rows = jurisdiction.provisions.order_by("position").values_list(*columns)
    for pk, key, parent, code, position, since, edition, *words in rows.iterator():
        node = nodes[pk] = Node(pk, key, nodes.get(parent), code, position, order[edition])
        node.spans = spans_of(node, [*wordings[pk], (order[since], None, digest(words))], amendments[pk])
    return list(nodes.values())


def stated_rows(nodes: list[Node], edition: int) -> list[list[Any]]:
    """An edition is taken to hold what was in force before and after it, within the parts that it changed."""
    known = {node.pk for node in nodes if node.held_until == edition or node.at(edition).begun == edition}
    parts = {node.part() for node in nodes if node.pk in known and node.parent}
    rows: dict[int, list[Any]] = {}
    for node in nodes:
        span = node.at(edition)
        is_open = span.begun <= edition and (span.ended is None or span.ended > edition)
        if is_open and (node.pk in known or (node.held_until > edition and node.part() in parts)):
            rows[node.position] = [0, span.key, node.parent.at(edition).key if node.parent else "", span.digest]
            above = node.parent
            while above and above.position not in rows:
                parent_key = above.parent.at(edition).key if above.parent else ""
                rows[above.position] = [None, above.at(edition).key, parent_key, above.at(edition).digest]
                above = above.parent
        elif span.ended == edition and span.ends_in_repeal:
            rows[node.position] = [0, node.key, "", ""]
    return [rows[position] for position in sorted(rows)]


def date_the_law(apps: Any, editor: Any) -> None:
    period, statement = (apps.get_model("statutes", name) for name in ("Period", "Statement"))
    apps.get_model("statutes", "Provision").objects.update(
        below=F("last") - F("position"), position=(F("position") + 1) * GAP, last=(F("last") + 1) * GAP
    )
    for code in apps.get_model("statutes", "Code").objects.all():
        date_editions(apps, code)
    for jurisdiction in apps.get_model("statutes", "Jurisdiction")._base_manager.all():
        editions = apps.get_model("statutes", "Edition").objects.filter(code__jurisdiction=jurisdiction)
        dated = list(editions.order_by("starts", "pk"))
        order = {edition.pk: index for index, edition in enumerate(dated)}
        nodes = read_nodes(apps, jurisdiction, order)
        periods = (
            period(
                provision_id=node.pk,
                begun_by_id=dated[span.begun].pk,
                ended_by_id=None if span.ended is None else dated[span.ended].pk,
                change=span.change,
                ends_in_repeal=span.ends_in_repeal,
                wording_id=span.wording,
                key=span.key,
                parent_pk=node.parent and node.parent.pk,
                rank=node.position,
            )
            for node in nodes
            for span in node.spans
        )
        period.objects.bulk_create(periods, batch_size=500)
        # A provision that has passed to another code counts for both.
        by_code = defaultdict(list)
        for node in nodes:
            for code_pk in {node.code, *(dated[span.begun].code_id for span in node.spans)}:
                by_code[code_pk].append(node)
        for edition in sorted(dated, key=lambda edition: edition.pk):
            rows = stated_rows(by_code[edition.code_id], order[edition.pk])
            edition.statement = statement.objects.create(code_id=edition.code_id, replacing="nothing", rows=rows)
            edition.save(update_fields=["statement"])
        if any(span.ended is not None for node in nodes for span in node.spans):
            # Earlier and repealed wordings are now in the search index too.
            jurisdiction.indexed_revision = None
            jurisdiction.save(update_fields=["indexed_revision"])
    if editor.connection.vendor == "postgresql":
        # A restore runs later migrations in this transaction, and no table can be altered while checks wait.
        editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("statutes", "0005_periods")]
    operations = [migrations.RunPython(date_the_law)]
