"""Storing the earlier wordings, periods, amendments and history notes of a plan."""

from collections.abc import Iterable, Sequence
from datetime import date

from lexweave.jobs.batches import write_in_batches
from lexweave.statutes import bulk
from lexweave.statutes.importing.planning import Noted, Plan
from lexweave.statutes.importing.state import Amended, Planned
from lexweave.statutes.models import Amendment, EarlierWording, HistoryNote, Period

PERIOD = ("provision_id", "begun_by_id", "ended_by_id", "change", "ends_in_repeal", "wording_id", "key", "parent_pk")


def write_history(provisions: Sequence[Planned]) -> None:
    """They and every parent that they ever had are stored."""
    new = {
        earlier: EarlierWording(provision_id=provision.pk or 0, since_id=earlier.since.pk, **earlier.words._asdict())
        for provision in provisions
        for earlier in provision.earlier
        if earlier.pk is None
    }
    EarlierWording.objects.bulk_create(new.values(), batch_size=500)
    for earlier, stored in new.items():
        earlier.pk = stored.pk
    rows = []
    for provision in provisions:
        wordings = {earlier.words: earlier.pk for earlier in reversed(provision.earlier)}
        for span in provision.spans:
            wording = None if span.words == provision.words else wordings[span.words]
            ending = (span.ended_by and span.ended_by.pk, str(span.change), span.ends_in_repeal)
            place = (span.key, span.parent and span.parent.pk, span.rank)
            rows.append((provision.pk, span.begun_by.pk, *ending, wording, *place))
    bulk.insert(Period, [*PERIOD, "rank"], rows)


def forget_periods(provisions: Iterable[Planned]) -> None:
    bulk.delete(Period, "provision_id", [provision.pk for provision in provisions])


def write_amendments(amendments: Iterable[Amended]) -> None:
    rows = [
        (edition.pk, provision.pk, change.value, before and before.pk, former_key)
        for edition, provision, change, before, former_key in amendments
    ]
    bulk.insert(Amendment, ["edition_id", "provision_id", "change", "before_id", "former_key"], rows)


def write_history_notes(plan: Plan) -> None:
    """After the import's transaction. A note that the provision has had since an earlier day is not stored again."""

    def write(notes: Sequence[Noted]) -> None:
        stored = HistoryNote.objects.filter(provision__in=[note.provision.pk for note in notes])
        known = stored.order_by("-edition__starts").values_list("provision", "text", "edition__starts")
        since: dict[tuple[int | None, str], date] = {(provision, text): starts for provision, text, starts in known}
        rows = []
        for provision, edition, text in notes:
            if (provision.pk, text) not in since or edition.starts < since[provision.pk, text]:
                since[provision.pk, text] = edition.starts
                rows.append((provision.pk, edition.pk, text))
        bulk.insert(HistoryNote, ["provision_id", "edition_id", "text"], rows)

    write_in_batches(plan.history_notes, write)
