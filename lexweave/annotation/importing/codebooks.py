"""Loading a codebook."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext

from lexweave.accounts.models import name_key
from lexweave.annotation.importing.destination import Destination, log_rows
from lexweave.annotation.models import Project, Tag
from lexweave.annotation.tags.codebook import MAX_NESTING, depth_in, nesting_error
from lexweave.annotation.tags.tag_references import changed_since
from lexweave.errors import InvalidInput
from lexweave.formats.counts import Counts
from lexweave.formats.reading import without_repeats
from lexweave.formats.record import clean_name
from lexweave.formats.sources import Source
from lexweave.formats.tags import DefinitionRow, read_definitions
from lexweave.jobs.batches import write_in_batches
from lexweave.ml.monitor import SILENT, Monitor


def import_codebook(
    source: Source, project: str, monitor: Monitor = SILENT, launched: datetime | None = None
) -> Counts:
    """Adds or redefines tags that every annotator of the project is offered, unless a row says otherwise."""
    writer = _Writer(Destination(project), launched or timezone.now())
    rows, repeats = without_repeats(read_definitions(source), lambda row: name_key(row.tag), "tag")
    depths = _depths(rows, writer.destination.project, writer.launched)
    # Parents first: then each is there when its children need it, and no batch leaves a tag under itself.
    write_in_batches(sorted(rows, key=lambda row: depths[name_key(row.tag)]), writer.write, monitor)
    log_rows(monitor, "Rows skipped, since their tag or its parent was changed after the launch", writer.left_alone)
    log_rows(monitor, "Tags that only some annotators knew, and that all are now offered", writer.revealed)
    writer.counts.skipped = repeats + len(writer.left_alone)
    return writer.counts


def restore_codebook(
    rows: Sequence[DefinitionRow], destination: Destination, launched: datetime, keep_private: bool, monitor: Monitor
) -> None:
    """Gives a new project the codebook that has come back with a file of judgments."""
    unique = {name_key(row.tag): replace(row, in_codebook=row.in_codebook and not keep_private) for row in rows}
    depths = _depths(list(unique.values()), None, launched)
    parents_first = sorted(unique.values(), key=lambda row: depths[name_key(row.tag)])
    write_in_batches(parents_first, _Writer(destination, launched).write, monitor)


def fill_definitions(rows: Sequence[DefinitionRow], destination: Destination, monitor: Monitor) -> None:
    """An existing project's codebook may have moved on since the export, so only undescribed tags are filled."""

    def fill(batch: Sequence[DefinitionRow]) -> None:
        with destination.batch() as project:
            undescribed = project.tags.live().filter(owner=None, described_at=None, definition="", examples="")
            for row in batch:
                words = {name: row.fields.get(name, "") for name in ("definition", "examples")}
                undescribed.filter(key=name_key(row.tag)).update(**words)

    write_in_batches(rows, fill, monitor)


class _Writer:
    def __init__(self, destination: Destination, launched: datetime) -> None:
        self.destination = destination
        self.launched = launched
        self.counts = Counts()
        self.left_alone: list[str] = []
        self.revealed: list[str] = []

    def write(self, batch: Sequence[DefinitionRow]) -> None:
        with self.destination.batch() as project:
            shared = project.tags.filter(owner=None)
            changed = changed_since(project, shared, self.launched)
            keys = {name_key(name) for row in batch for name in (row.tag, row.fields.get("parent", ""))}
            tags = {tag.key: tag for tag in shared.live().filter(key__in=keys)}
            for row in batch:
                key = name_key(row.tag)
                tag = tags.get(key) or Tag(project=project, name=clean_name(row.tag, "tag"), key=key)
                fields: dict[str, Any] = {**row.fields, "in_codebook": row.in_codebook}
                parent_name = fields.pop("parent", None)
                parent = tags.get(name_key(parent_name)) if parent_name else None
                if parent_name is not None:
                    fields["parent_id"] = parent.pk if parent else None
                is_described_since = tag.described_at and tag.described_at > self.launched
                if key in changed or is_described_since or (parent_name and not _may_lie_under(tag, parent)):
                    self.left_alone.append(row.where)
                else:
                    self._store(project, tag, fields)
                    tags[key] = tag

    def _store(self, project: Project, tag: Tag, fields: Mapping[str, Any]) -> None:
        if not tag.pk:
            self.counts.added += 1
        elif all(getattr(tag, name) == value for name, value in fields.items()):
            self.counts.unchanged += 1
            return
        else:
            self.counts.changed += 1
            if project.blind and fields["in_codebook"] and not tag.in_codebook:
                self.revealed.append(tag.name)
        for name, value in fields.items():
            setattr(tag, name, value)
        tag.save()


def _may_lie_under(tag: Tag, parent: Tag | None) -> bool:
    """The file was sound when it was checked, but someone may have moved or removed a tag since."""
    if parent is None:
        return False
    above: int | None = parent.pk
    for _ in range(MAX_NESTING):
        if above is None or above == tag.pk:
            break
        above = Tag.objects.values_list("parent", flat=True).get(pk=above)
    return above is None


def _depths(rows: Sequence[DefinitionRow], project: Project | None, launched: datetime) -> dict[str | int, int]:
    """How deep each tag will lie: by key for the shared ones, and by primary key for all others."""
    stored = list(project.tags.all()) if project else []
    nodes: dict[int, str | int] = {tag.pk: tag.pk if tag.retired or tag.owner_id else tag.key for tag in stored}
    parents = {nodes[tag.pk]: nodes[tag.parent_id] if tag.parent_id else None for tag in stored}
    names = {nodes[tag.pk]: tag.name for tag in stored} | {name_key(row.tag): row.tag for row in rows}
    former = changed_since(project, project.tags.filter(owner=None), launched) if project else {}
    for row in rows:
        parents.setdefault(name_key(row.tag), None)
    for row in rows:
        if (parent := row.fields.get("parent")) is None:
            continue
        if parent and name_key(parent) not in parents and name_key(parent) not in former:
            message = gettext("{where}: the parent {parent!r} is not in the codebook.")
            raise InvalidInput(message.format(where=row.where, parent=parent))
        parents[name_key(row.tag)] = name_key(parent) if parent else None
    depths = {node: depth_in(parents, node) for node in parents}
    if too_deep := [node for node, depth in depths.items() if depth > MAX_NESTING]:
        raise nesting_error(names[too_deep[0]])
    return depths
