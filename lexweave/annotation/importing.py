"""Loading judgments, links and codebooks. Either every row is taken, or none is."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import Any

from django.core.files import File
from django.utils.translation import gettext

from lexweave.accounts.models import User, name_key
from lexweave.accounts.users import user_for_import
from lexweave.annotation.carrying import Wanted
from lexweave.annotation.codebook import require_sound_nesting, set_name
from lexweave.annotation.judgments import record
from lexweave.annotation.links import add_link
from lexweave.annotation.models import Cause, Project, Tag
from lexweave.annotation.projects import find_project, widen_to
from lexweave.errors import InvalidInput, LexweaveError
from lexweave.formats.counts import Counts
from lexweave.formats.judgments import read_judgments
from lexweave.formats.provisions import Reference
from lexweave.formats.reading import require_rows, without_repeats
from lexweave.formats.record import clean_name, optional_name
from lexweave.formats.sources import Source
from lexweave.formats.tags import JudgmentRow, read_definitions, read_links
from lexweave.jobs.files import uploaded_sources
from lexweave.jobs.kinds import Outcome
from lexweave.jobs.launching import Order, upload_order
from lexweave.jobs.models import Job
from lexweave.jobs.monitor import JobMonitor, committing
from lexweave.ml.monitor import SILENT, Monitor
from lexweave.statutes.lookup import find_by_text, find_jurisdiction, find_provisions
from lexweave.statutes.models import Provision


class Kind(StrEnum):
    TAGS = "import-tags"
    LINKS = "import-links"
    CODEBOOK = "import-codebook"


def import_tags(source: Source, project: str, user: str = "", monitor: Monitor = SILENT, gold: bool = False) -> Counts:
    """Creates the project, its tags and the users as needed. A row supersedes its user's earlier judgment.

    With `gold`, the rows are adjudicated judgments, whichever user they name.
    """
    rows, user = require_rows(list(read_judgments(source))), optional_name(user, "user name")
    if not (user or gold) and (nameless := next((row for row in rows if not row.user), None)):
        raise InvalidInput(
            gettext('{where}: "user" is missing; add it to the rows or give one for the whole import.').format(
                where=nameless.where
            )
        )
    provisions = _provisions_of(rows, project)
    by_user: dict[str, dict[Provision, Wanted]] = defaultdict(dict)
    spellings: dict[str, str] = {}
    for row, provision in zip(rows, provisions, strict=True):
        name = "" if gold else spellings.setdefault(name_key(row.user or user), row.user or user)
        by_user[name][provision] = {"tags": row.tags, **row.extras}
    counts = Counts(skipped=len(rows) - sum(map(len, by_user.values())))
    if counts.skipped:
        monitor.log(f"Rows skipped, each superseded by a later one for its user and provision: {counts.skipped:,}.")
    if joined := next((row for row in rows if row.tags and any(";" in tag for tag in row.tags)), None):
        monitor.log(f"{joined.where}: a tag holds a semicolon. If that is meant as two tags, separate them with |.")
    with committing(monitor):
        target = _project_named(project)
        widen_to(target, provisions)
        for name, judgments in by_user.items():
            counts += record(target, _member(target, name) if name else None, judgments, Cause.IMPORTED)[0]
        if target.vocabulary == "shared":
            keys = {name_key(tag) for row in rows for tag in row.tags or []}
            target.tags.live().filter(key__in=keys).update(in_codebook=True)
    return counts


def import_links(source: Source, project: str, user: str = "", monitor: Monitor = SILENT) -> Counts:
    """Adds to each user's links."""
    rows = require_rows(list(read_links(source, optional_name(user, "user name"))))
    linked = [row for row in rows if row.counterpart]
    provisions = find_provisions(rows)
    counterparts = find_provisions([Reference(row.where, row.other, row.counterpart) for row in linked])
    counts, remaining = Counts(), iter(counterparts)
    with committing(monitor):
        target = _project_named(project)
        widen_to(target, provisions + counterparts)
        members = {name: _member(target, name) for name in dict.fromkeys(row.user for row in rows)}
        for row, provision in zip(rows, provisions, strict=True):
            try:
                to = next(remaining) if row.counterpart else find_jurisdiction(row.other)
                _, is_new = add_link(target, members[row.user], provision, to)
            except LexweaveError as error:
                raise InvalidInput(f"{row.where}: {error}") from error
            counts += Counts(added=is_new, unchanged=not is_new)
    return counts


def import_codebook(source: Source, project: str, monitor: Monitor = SILENT) -> Counts:
    """Adds or redefines tags that every annotator of the project is offered."""
    rows, repeats = without_repeats(read_definitions(source), lambda row: name_key(row.tag), "tag")
    counts = Counts(skipped=repeats)
    with committing(monitor):
        target = _project_named(project)
        tags = {tag.key: tag for tag in target.tags.live().filter(owner=None)}
        known = set(tags)
        for row in rows:
            if name_key(row.tag) not in known:
                set_name(tag := Tag(project=target), row.tag)
                tag.save()
                tags[tag.key] = tag
        for row in rows:
            tag, fields = tags[name_key(row.tag)], dict[str, Any](row.fields, in_codebook=True)
            if (parent := fields.pop("parent", None)) is not None:
                if parent and name_key(parent) not in tags:
                    raise InvalidInput(
                        gettext("{where}: the parent {parent!r} is not in the codebook.").format(
                            where=row.where, parent=parent
                        )
                    )
                fields["parent_id"] = tags[name_key(parent)].pk if parent else None
            changed = any(getattr(tag, field) != value for field, value in fields.items())
            Tag.objects.filter(pk=tag.pk).update(**fields)
            counts += Counts(changed=changed, unchanged=not changed) if tag.key in known else Counts(added=1)
        require_sound_nesting(target)
    return counts


def import_order(kind: Kind, file: File, **options: Any) -> Order:
    return upload_order(kind, kind.replace("-", " ").capitalize(), [file], **options)


def run_job(job: Job, monitor: JobMonitor) -> Outcome:
    readers: dict[str, tuple[Callable[..., Counts], str]] = {
        Kind.TAGS: (import_tags, "Judgments"),
        Kind.LINKS: (import_links, "Links"),
        Kind.CODEBOOK: (import_codebook, "Tags"),
    }
    (load, noun), options = readers[job.kind], job.params["options"]
    counts = load(uploaded_sources(job)[0], **options, monitor=monitor)
    return Outcome(counts.as_row(), f"{noun}: {counts}.", find_project(options["project"]).get_absolute_url())


def _provisions_of(rows: Sequence[JudgmentRow], project: str) -> list[Provision]:
    """A row without an id is known by its text: in the project if that covers anything yet, or else anywhere."""
    existing = Project.objects.filter(name=clean_name(project, "project name")).first()
    among = existing.selection.provisions() if existing and existing.selection.parts else Provision.objects.published()
    by_id = iter(find_provisions([row for row in rows if row.id]))
    by_text = iter(find_by_text([(row.where, row.text) for row in rows if not row.id], among))
    return [next(by_id if row.id else by_text) for row in rows]


def _project_named(name: str) -> Project:
    return Project.objects.get_or_create(name=clean_name(name, "project name"))[0]


def _member(project: Project, name: str) -> User:
    project.members.add(user := user_for_import(name))
    return user
