"""A person's word on a section's counterparts."""

from collections.abc import Sequence

from django.db import transaction
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.alignment.correspondence.making import sections_in
from lexweave.alignment.models import TableColumn, TableCorrection
from lexweave.errors import InvalidInput, NotFound
from lexweave.pages.locks import Lock, lock
from lexweave.pages.revisions import Shown, require_unchanged
from lexweave.statutes.changes import law_as_of
from lexweave.statutes.models import Provision

MOST_COUNTERPARTS = 20
LONGEST_NOTE = 2000


def shown_of_cell(column: TableColumn, section: int) -> Shown:
    latest = column.corrections.filter(provision=section).select_related("made_by").last()
    chosen = Provision.objects.filter(pk__in=latest.counterparts if latest else []).order_by("position").defer("text")
    codes = {column.table.jurisdiction, column.jurisdiction}
    return {
        gettext("Checked by"): str(latest.made_by) if latest else "",
        gettext("Counterparts"): [provision.title for provision in chosen],
        gettext("Note"): latest.note if latest else "",
        gettext("Revision of the law"): sum(jurisdiction.revision for jurisdiction in codes),
    }


def correct_cell(
    column: TableColumn, section: int, counterparts: Sequence[int], user: User, note: str = "", seen: str | None = None
) -> TableCorrection:
    """No `counterparts` means that the section has none in this column."""
    chosen = list(dict.fromkeys(counterparts))
    if len(chosen) > MOST_COUNTERPARTS:
        raise InvalidInput(gettext("A section has at most {most} counterparts.").format(most=MOST_COUNTERPARTS))
    with transaction.atomic():
        lock(Lock.MODEL)
        read_as_of = law_as_of()
        if (current := TableColumn.objects.filter(pk=column.pk).first()) is None:
            raise NotFound(gettext("This table was deleted."))
        if not sections_in(current.table.part).filter(pk=section).exists():
            raise NotFound(gettext("This section is not in the table, or has been repealed."))
        require_unchanged(seen, shown_of_cell(current, section))
        if sections_in(current.part).filter(pk__in=chosen).count() < len(chosen):
            raise InvalidInput(gettext("A counterpart must be a section in force of {part}.").format(part=current))
        return current.corrections.create(
            other=current.jurisdiction,
            provision_id=section,
            counterparts=chosen,
            note=note.strip(),
            law_as_of=read_as_of,
            made_by=user,
        )
