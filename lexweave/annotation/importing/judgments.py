"""Loading judgments."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby
from typing import Any, NamedTuple

from django.db.models import Max, Q
from django.utils import timezone
from django.utils.translation import gettext

from lexweave.accounts.models import User, name_key
from lexweave.annotation.importing.codebooks import fill_definitions, restore_codebook
from lexweave.annotation.importing.destination import Destination, log_rows
from lexweave.annotation.judging.carrying import Wanted
from lexweave.annotation.judging.judgment_states import stored_judgments
from lexweave.annotation.judging.judgments import record
from lexweave.annotation.judging.rereading import previous_wordings
from lexweave.annotation.models import Cause, ChangeKind, Judgment, Project, Revision, Vocabulary
from lexweave.annotation.tags.tag_references import changed_since
from lexweave.annotation.tags.vocabulary import tags_ever_offered
from lexweave.errors import InvalidInput
from lexweave.formats.counts import Counts
from lexweave.formats.judgments import read_judgment_file
from lexweave.formats.label_studio.accounts import read_annotators
from lexweave.formats.reading import require_rows
from lexweave.formats.record import clean_name, optional_name
from lexweave.formats.sources import Source
from lexweave.formats.tags import JudgmentRow
from lexweave.jobs.batches import write_in_batches
from lexweave.jobs.monitor import committing
from lexweave.ml.monitor import SILENT, Monitor
from lexweave.statutes.lookup import chunks, find_by_text, find_provisions
from lexweave.statutes.models import Jurisdiction, Provision


class _Entry(NamedTuple):
    # Empty for the gold.
    user: str
    provision: Provision
    row: JudgmentRow


@dataclass
class ReportedCounts(Counts):
    """The counts of an import that met people's work. Each list has rows of jurisdiction, id and user."""

    superseded: list[dict[str, str | None]] = field(default_factory=list)
    left_alone: list[dict[str, str | None]] = field(default_factory=list)

    def as_row(self) -> dict[str, Any]:
        return dict(vars(self))

    def __str__(self) -> str:
        counts = Counts(self.added, self.changed, self.unchanged, self.skipped)
        return (
            f"{counts}; {len(self.superseded):,} made on this site superseded, "
            f"{len(self.left_alone):,} changed since the launch and left alone"
        )


def import_tags(
    source: Source,
    project: str,
    user: str = "",
    monitor: Monitor = SILENT,
    gold: bool = False,
    keep_private: bool = False,
    launched: datetime | None = None,
    annotators: str = "",
) -> Counts:
    """Creates the project, its tags and the users as needed. A row supersedes its user's earlier judgment.

    With `gold`, the rows are adjudicated judgments, whichever user they name, unless they say that they are not.
    With `keep_private`, no tag is put into the codebook. `annotators` has lines such as "7=amy", which name the
    accounts of Label Studio.
    """
    launched = launched or timezone.now()
    destination = Destination(project)
    file = read_judgment_file(source, read_annotators(annotators))
    rows = require_rows(file.rows)
    entries = _entries(rows, _provisions_of(rows, destination.project), optional_name(user, "user name"), gold)
    for remark, count in file.remarks.items():
        monitor.log(f"{remark}: {count:,}.")
    if repeats := len(rows) - len(entries):
        monitor.log(f"Rows skipped, each superseded by a later one for its user and provision: {repeats:,}.")
    if gold and (unsettled := sum(entry.row.adjudicated is False for entry in entries)):
        monitor.log(f"Rows skipped, since they say that they were not adjudicated: {unsettled:,}.")
        entries = [entry for entry in entries if entry.row.adjudicated is not False]
    if joined := next((row for row in rows if row.tags and any(";" in tag for tag in row.tags)), None):
        monitor.log(f"{joined.where}: a tag holds a semicolon. If that is meant as two tags, separate them with |.")
    if not entries:
        # The command promises the project, whatever its rows come to.
        with committing(monitor), destination.batch():
            return Counts(skipped=len(rows))
    destination.will_cover(entry.provision for entry in entries)
    writer = _Writer(destination, entries, launched, keep_private)
    writer.counts.skipped = len(rows) - len(entries)
    if file.definitions and destination.project is None:
        restore_codebook(file.definitions, destination, launched, keep_private, monitor)
    write_in_batches(entries, writer.write, monitor)
    if file.definitions:
        fill_definitions(file.definitions, destination, monitor)
    return writer.report(monitor)


class _Writer:
    def __init__(
        self, destination: Destination, entries: Sequence[_Entry], launched: datetime, keep_private: bool
    ) -> None:
        self.destination = destination
        self.launched = launched
        self.counts = Counts()
        self._superseded: list[_Entry] = []
        self._left_alone: list[_Entry] = []
        self._published = 0
        self._earlier_wordings = previous_wordings([entry.provision.pk for entry in entries if entry.row.amended])
        project = destination.project
        # Where annotators have tags that the others must not see, a file's tags may be such too.
        has_private_tags = project and project.blind and project.tags.live().filter(in_codebook=False).exists()
        self._publishes = not (keep_private or has_private_tags)

    def write(self, batch: Sequence[_Entry]) -> None:
        with self.destination.batch(entry.user for entry in batch if entry.user) as project:
            newest_tag = project.tags.aggregate(pk=Max("pk", default=0))["pk"]
            names: set[str] = set()
            for user, entries in groupby(batch, lambda entry: entry.user):
                names |= self._write_for(project, self.destination.user(user) if user else None, list(entries))
            if self._publishes and project.vocabulary == Vocabulary.SHARED:
                tags = project.tags.live().filter(in_codebook=False, pk__gt=newest_tag if project.blind else 0)
                for chunk in chunks({name_key(name) for name in names}):
                    self._published += tags.filter(key__in=chunk).update(in_codebook=True)

    def report(self, monitor: Monitor) -> Counts:
        project = self.destination.project
        if project and project.blind and project.vocabulary == Vocabulary.SHARED:
            if self._published:
                monitor.log(f"New tags put into the codebook, where every annotator sees them: {self._published:,}.")
            elif not self._publishes:
                monitor.log("No tag was put into the codebook. A new one is offered only to those whose rows have it.")
        if not (self._superseded or self._left_alone):
            return self.counts
        jurisdictions = dict(Jurisdiction.objects.values_list("pk", "key"))

        def listed(heading: str, entries: Sequence[_Entry]) -> list[dict[str, str | None]]:
            rows = [
                {
                    "jurisdiction": jurisdictions.get(provision.jurisdiction_id),
                    "id": provision.key,
                    "user": user or None,
                }
                for user, provision, _ in entries
            ]
            log_rows(monitor, heading, [f"{row['jurisdiction']} {row['id']}, {row['user'] or 'gold'}" for row in rows])
            return rows

        return ReportedCounts(
            **vars(self.counts),
            superseded=listed(
                "Judgments made on this site and now superseded, which stay in the history", self._superseded
            ),
            left_alone=listed(
                "Rows skipped, since their judgment or tag was changed after the launch", self._left_alone
            ),
        )

    def _write_for(self, project: Project, annotator: User | None, entries: Sequence[_Entry]) -> set[str]:
        """Returns the names of the tags that it gave."""
        stored = stored_judgments(project, annotator, [entry.provision.pk for entry in entries])
        by_people, changed = _history_of([judgment for judgment, _ in stored.values()], self.launched)
        is_free = annotator and project.vocabulary == Vocabulary.FREE
        usable = tags_ever_offered(project, annotator) if annotator and is_free else project.tags.filter(owner=None)
        successors = changed_since(project, usable, self.launched)
        deleted = {key for key, tag in successors.items() if tag.retired}
        new_names = {key: tag.name for key, tag in successors.items()}
        wanted = {}
        for entry in entries:
            if entry.provision.pk in changed or (deleted and deleted & set(map(name_key, entry.row.tags or []))):
                self._left_alone.append(entry)
                self.counts.skipped += 1
            else:
                wanted[entry.provision] = self._wanted(entry, new_names)
        counts, changes = record(project, annotator, wanted, Cause.IMPORTED, stored=stored)
        self.counts += counts
        superseded = by_people & {judgment.provision_id for judgment, _ in changes}
        self._superseded += [entry for entry in entries if entry.provision.pk in superseded]
        return {name for judgment in wanted.values() for name in judgment["tags"] or []}

    def _wanted(self, entry: _Entry, new_names: dict[str, str]) -> Wanted:
        wanted = {"tags": entry.row.tags, **entry.row.extras}
        if entry.row.amended and entry.provision.pk in self._earlier_wordings:
            wanted["wording"] = self._earlier_wordings[entry.provision.pk]
        if new_names and entry.row.tags:
            wanted["tags"] = [new_names.get(name_key(name), name) for name in entry.row.tags]
        if new_names and (passages := entry.row.extras.get("passages")):
            wanted["passages"] = [{**p, "tag": new_names.get(name_key(p["tag"]), p["tag"])} for p in passages]
        return wanted


def _history_of(judgments: Collection[Judgment], launched: datetime) -> tuple[set[int], set[int]]:
    """The provisions whose judgment was last made by a person, and those where a person changed it since `launched`."""
    if not judgments:
        return set(), set()
    revisions = Revision.objects.filter(judgment__in=[judgment.pk for judgment in judgments])
    imported_at = revisions.filter(cause=Cause.IMPORTED).values_list("judgment").annotate(Max("made_at")).order_by()
    last_imports = dict(imported_at)
    by_people = [j for j in judgments if j.pk not in last_imports or j.judged_at > last_imports[j.pk]]
    moved = revisions.filter(Q(tag_change__kind__in=[ChangeKind.SPLIT, ChangeKind.DELETE]), made_at__gt=launched)
    changed = {judgment.provision_id for judgment in by_people if judgment.judged_at > launched}
    changed.update(moved.order_by().values_list("judgment__provision", flat=True))
    return {judgment.provision_id for judgment in by_people}, changed


def _entries(rows: Sequence[JudgmentRow], provisions: Sequence[Provision], user: str, gold: bool) -> list[_Entry]:
    """The last row for each user and provision, one user after the other."""
    spellings: dict[str, str] = {}
    entries = {}
    for row, provision in zip(rows, provisions, strict=True):
        name = ""
        if not gold:
            if not (row.user or user):
                message = gettext('{where}: "user" is missing; add it to the rows or give one for the whole import.')
                raise InvalidInput(message.format(where=row.where))
            name = clean_name(row.user or user, "user name")
            name = spellings.setdefault(name_key(name), name)
        entries[name, provision.pk] = _Entry(name, provision, row)
    turn = {name: index for index, name in enumerate(["", *spellings.values()])}
    return sorted(entries.values(), key=lambda entry: turn[entry.user])


def _provisions_of(rows: Sequence[JudgmentRow], project: Project | None) -> list[Provision]:
    """A row without an id is known by its text: in the project if that covers anything yet, or else anywhere."""
    among = project.selection.provisions() if project and project.selection.parts else Provision.objects.published()
    by_id = iter(find_provisions([row for row in rows if row.id]))
    by_text = iter(find_by_text([(row.where, row.text) for row in rows if not row.id], among))
    return [next(by_id if row.id else by_text) for row in rows]
