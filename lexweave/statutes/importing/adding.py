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
from lexweave.statutes import bulk
from lexweave.statutes.importing.state import Planned, State
from lexweave.statutes.importing.writing import add, in_batches
from lexweave.statutes.models import Amendment, Jurisdiction, Provision
from lexweave.statutes.signals import provisions_changed

MOST_IN_ONE_TRANSACTION = 2000


def put_off_additions(plan: State) -> None:
    """Leaves to `add_the_rest` the new provisions on which nothing else in the plan depends."""
    new = {provision for provision in plan.touched if not provision.pk}
    if connection.vendor != "sqlite" or not plan.jurisdiction.pk or len(new) <= MOST_IN_ONE_TRANSACTION:
        return
    needed = [superseded.provision for superseded in plan.superseded] + list(plan.touched - new)
    needed += [provision for provision in new if provision.repealed]
    for provision in needed:
        above: Planned | None = provision
        while above:
            new.discard(above)
            above = above.parent
    plan.put_off = new


def add_the_rest(plan: State, monitor: AfterCommit) -> None:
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
        for batch in in_batches(provisions):
            add(plan.jurisdiction, batch)
        recorded = filter(None, map(amendments.get, provisions))
        rows = [(amendment.edition.pk, amendment.provision.pk, amendment.change.value, "") for amendment in recorded]
        bulk.insert(Amendment, ["edition_id", "provision_id", "change", "former_key"], rows)
        provisions_changed.send(Provision, added=[provision.pk for provision in provisions], amended=[], repealed=[])

    if plan.put_off:
        write_in_batches(
            [provision for provision in plan.provisions.values() if provision in plan.put_off], write, monitor
        )
