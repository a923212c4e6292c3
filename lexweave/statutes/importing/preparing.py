"""From files to a plan for each jurisdiction."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext

from lexweave.accounts.models import name_key
from lexweave.errors import InvalidInput
from lexweave.formats.codes.files import natural_order
from lexweave.formats.codes.reading import Reading, read_code
from lexweave.formats.days import read_day
from lexweave.formats.provisions import ProvisionRow
from lexweave.formats.reading import Columns, require_rows, without_repeats
from lexweave.formats.record import optional_name
from lexweave.formats.sources import Source
from lexweave.ml.monitor import SILENT, Monitor, Stage
from lexweave.statutes.importing.dating import date_stated
from lexweave.statutes.importing.kept_corrections import Authored, Corrections, corrections_in_effect
from lexweave.statutes.importing.pasted import is_pasted
from lexweave.statutes.importing.planning import Plan
from lexweave.statutes.importing.state import CodeCounts
from lexweave.statutes.lookup import jurisdictions_by_name
from lexweave.statutes.models import Replacing

# More than an amendment adds.
MANY_NEW = 200
PARTS_NAMED = 10


class _Identity(NamedTuple):
    code: str
    label: str
    effective: str


@dataclass
class Prepared:
    plans: list[Plan]
    counts: CodeCounts
    reading: Reading
    # The key of each jurisdiction, by the files' spelling of it.
    keys: dict[str, str]
    notes: list[str]
    corrections: Corrections = field(default_factory=lambda: Corrections([]))


def prepare(
    sources: Sequence[Source],
    jurisdiction: str = "",
    code: str = "",
    edition: str = "",
    replace: bool = False,
    columns: Columns | None = None,
    monitor: Monitor = SILENT,
    replace_parts: bool = False,
    effective: str = "",
    ignore_corrections: bool = False,
    corrections: Sequence[Authored] | None = None,
) -> Prepared:
    """A preview and its import name their `corrections`. Otherwise those that are kept for the files' codes apply."""
    day = read_day(effective) if effective else None
    replacing = replacing_asked(replace, replace_parts)
    names = optional_name(jurisdiction, "jurisdiction"), optional_name(code, "code"), optional_name(edition, "edition")
    mender = Corrections(corrections_in_effect(ignore_kept=ignore_corrections) if corrections is None else corrections)
    mender.is_previewed = corrections is not None
    reading = read_code(sources, *names, columns, Stage(monitor, 0, 0.7), mender)
    prepared = plan_import(reading, replacing, day, Stage(monitor, 0.7, 1))
    prepared.corrections = mender
    if jurisdiction and name_key(jurisdiction) not in map(name_key, prepared.keys):
        prepared.notes.insert(0, f"Every row names its own jurisdiction, so none went to {jurisdiction}.")
    return prepared


def plan_import(reading: Reading, replacing: Replacing, day: date | None, monitor: Monitor = SILENT) -> Prepared:
    spellings = {name: loaded.key for name, loaded in jurisdictions_by_name().items()}
    keys = dict.fromkeys((row.jurisdiction for row in require_rows(reading.rows)), "")
    keys = {key: spellings.setdefault(name_key(key), key) for key in keys}
    by_jurisdiction = defaultdict(list)
    for row in reading.rows:
        by_jurisdiction[keys[row.jurisdiction]].append(row)
    counts = CodeCounts(skipped=reading.repeats + len(reading.findings.skipped))
    plans, notes = [], list[str]()
    for key in monitor.each(sorted(by_jurisdiction), "Comparing with what is stored of"):
        plans.append(plan := Plan(key, counts))
        editions = list(_editions(by_jurisdiction[key]))
        if day and len(editions) > 1:
            raise InvalidInput(
                gettext("The files hold several editions of one law, which cannot all take effect on one day.")
            )
        for index, rows in enumerate(editions):
            rows, repeats = without_repeats(rows, lambda row: row.id, "id")
            counts.skipped += repeats
            plan.take(rows, replacing, day, {row.code for later in editions[index + 1 :] for row in later})
        plan.settle_places()
        notes += (f"{key}: {note}" for note in _notes_on(plan))
    return Prepared(plans, counts, reading, keys, notes)


def replacing_asked(replace: bool, replace_parts: bool) -> Replacing:
    if replace and replace_parts:
        raise InvalidInput(gettext("The files replace either their whole codes or only their parts. Choose one."))
    if replace:
        return Replacing.CODES
    return Replacing.PARTS if replace_parts else Replacing.NOTHING


def _notes_on(plan: Plan) -> Iterator[str]:
    """What an admin may not expect."""
    if plan.parts_repealed:
        names = "; ".join(map(str, plan.parts_repealed[:PARTS_NAMED]))
        if more := len(plan.parts_repealed[PARTS_NAMED:]):
            names += f"; and {more:,} more"
        yield (
            f"Warning: the files lack all of {names}, and replacing the code repeals all that. To replace only the "
            "titles or books that the files hold, use --replace-parts."
        )
    for code in plan.set_back:
        yield f"Warning: these files are older than the loaded edition of {code or 'the code'}, and replace it."
    today = timezone.localdate()
    if waiting := [edition.starts for edition in plan.new_editions if not edition.is_dated and edition.starts > today]:
        yield (
            f"Warning: these files have no date and follow an edition that takes effect on {max(waiting)}, so searches "
            "and exports leave them out until then. If they are law already, give them a date."
        )
    if plan.left_in_force:
        yield (
            f"Warning: {len(plan.left_in_force):,} sections that this edition lacks stay in force. If they were "
            "repealed, import it again with --replace-parts."
        )
    if plan.since_repealed:
        dropped = len(plan.since_repealed)
        yield f"{dropped:,} provisions of this older edition are not in the later one, so they are kept as repealed."
    new = sum(not (provision.pk or provision.repealed) for provision in plan.provisions.values())
    if plan.jurisdiction.pk and new >= MANY_NEW:
        yield f"projects and surveys that cover all of it also cover these {new:,} new provisions."
    former_keys = [amendment.former_key for amendment in plan.amendments if amendment.former_key]
    if pasted := sum(map(is_pasted, former_keys)):
        yield f"Pasted provisions that take an id from these files and keep their tags: {pasted:,}."
    arrived = {provision.words.number for provision in plan.touched if not (provision.pk or is_pasted(provision.key))}
    for key, provision in plan.provisions.items():
        if is_pasted(key) and provision.words.text and provision.words.number in arrived and not provision.repealed:
            yield f"Warning: these files have the number of the pasted {key}, but in another code or title. Both stay."
    moved = len(former_keys) - pasted
    if moved == 1:
        yield "1 provision was recognised by its text under another id, and keeps its tags."
    elif moved:
        yield f"{moved:,} provisions were recognised by their text under another id, and keep their tags."
    left = sum(not provision.repealed for provision in plan.displaced)
    if left == 1:
        yield "1 provision lost its id to one of those; only replacing marks it as repealed."
    elif left:
        yield f"{left:,} provisions lost their id to one of those; only replacing marks them as repealed."


def _editions(rows: Sequence[ProvisionRow]) -> Iterator[list[ProvisionRow]]:
    """The oldest first. Editions of a code that share no section are parts of one, with dates of their own."""
    worded: dict[_Identity, set[str]] = defaultdict(set)
    for row in rows:
        worded[_identity(row)].update([row.id] if row.text else [])
    stated = {identity: date_stated(row) for identity, row in {_identity(row): row for row in rows}.items()}
    starts = {identity: dated[1] if dated else date.max for identity, dated in stated.items()}
    turns: dict[_Identity, int] = {}
    latest: dict[str, tuple[int, set[str]]] = {}
    for identity in sorted(worded, key=lambda identity: (starts[identity], natural_order(identity.label))):
        turn, ids = latest.get(identity.code, (0, set()))
        if not ids.isdisjoint(worded[identity]):
            turn, ids = turn + 1, set()
        ids |= worded[identity]
        turns[identity], latest[identity.code] = turn, (turn, ids)
    for turn in range(max(turns.values()) + 1):
        of_turn = [row for row in rows if turns[_identity(row)] == turn]
        # Each part names the chapters above it again.
        named_last = {row.id: (row.edition, row.effective) for row in of_turn if not row.text}
        yield [row for row in of_turn if row.text or named_last[row.id] == (row.edition, row.effective)]


def _identity(row: ProvisionRow) -> _Identity:
    return _Identity(row.code, row.edition, row.effective)
