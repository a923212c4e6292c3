"""Adding many provisions to a loaded jurisdiction on SQLite, where one transaction would hold up every save.

The import's transaction makes room for them, and they follow in document order, a few at a time. If that is
interrupted, what has arrived is the start of a sound tree, and importing the files again adds the rest.
"""

from collections.abc import Sequence

from django.db import connection
from django.db.models import F
from django.utils.translation import gettext

from lexweave.errors import Conflict
from lexweave.jobs.batches import write_in_batches
from lexweave.jobs.monitor import AfterCommit
from lexweave.statutes.importing.applying import with_ancestors
from lexweave.statutes.importing.history import write_amendments, write_history
from lexweave.statutes.importing.previewed import note_progress
from lexweave.statutes.importing.state import Planned
from lexweave.statutes.importing.stored import StoredLaw
from lexweave.statutes.importing.writing import add, in_batches
from lexweave.statutes.models import Jurisdiction, Provision
from lexweave.statutes.signals import provisions_changed

MOST_IN_ONE_TRANSACTION = 2000


def put_off_additions(plan: StoredLaw) -> None:
    """Leaves to `add_the_rest` the new provisions on which nothing else in the plan depends."""
    new = {provision for provision in plan.touched if not provision.pk}
    if connection.vendor != "sqlite" or not plan.jurisdiction.pk or len(new) <= MOST_IN_ONE_TRANSACTION:
        return
    needed = [provision for provision in new if provision.repealed or len(provision.spans) > 1]
    needed += (plan.touched | plan.redated) - new
    needed += [span.parent for provision in needed for span in provision.spans if span.parent]
    plan.put_off = new - with_ancestors(needed)


def add_the_rest(plan: StoredLaw, monitor: AfterCommit) -> None:
    amendments = {amendment.provision: amendment for amendment in plan.amendments}
    revision = plan.jurisdiction.revision + 1

    def write(provisions: Sequence[Planned]) -> None:
        nonlocal revision
        # Each batch is a revision, so that an import which read the tree half way is refused.
        if not Jurisdiction.objects.filter(pk=plan.jurisdiction.pk, revision=revision).update(
            revision=F("revision") + 1
        ):
            message = gettext("{name} was changed by another import, so only a part was stored. Import again.")
            raise Conflict(message.format(name=plan.jurisdiction))
        revision += 1
        note_progress(monitor.whole, plan.jurisdiction)
        for batch in in_batches(provisions):
            add(plan.jurisdiction, batch)
        write_history(provisions)
        write_amendments(filter(None, map(amendments.get, provisions)))
        provisions_changed.send(Provision, added=[provision.pk for provision in provisions], amended=[], repealed=[])

    if plan.put_off:
        write_in_batches(
            [provision for provision in plan.provisions.values() if provision in plan.put_off], write, monitor
        )
