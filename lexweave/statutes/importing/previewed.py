"""Whether the law that a preview was compared with is still the law that is stored."""

from collections.abc import Iterable, Mapping

from django.utils.translation import gettext

from lexweave.accounts.models import name_key
from lexweave.errors import Conflict
from lexweave.jobs.monitor import JobMonitor
from lexweave.ml.monitor import Monitor
from lexweave.statutes.importing.planning import Plan
from lexweave.statutes.lookup import jurisdictions_by_name
from lexweave.statutes.models import Jurisdiction

# A job's parameter: each jurisdiction's name, with the revision that its preview saw.
PREVIEWED = "previewed"
Revisions = Mapping[str, str]


class OutdatedPreview(Conflict):
    def __init__(self, names: Iterable[str]) -> None:
        message = gettext("{names} changed after these files were read, so nothing was imported. Read them again.")
        super().__init__(message.format(names=", ".join(names)))


def revisions_in(plans: Iterable[Plan]) -> Revisions:
    return {plan.jurisdiction.key: _revision(plan.jurisdiction) for plan in plans}


def changed_since(previewed: Revisions) -> list[str]:
    stored = jurisdictions_by_name()
    return [name for name, revision in previewed.items() if revision != _revision(stored.get(name_key(name)))]


def require_as_previewed(plans: Iterable[Plan], previewed: Revisions) -> None:
    """Another import may have run while this one waited in its queue.

    A plan with nothing to write passes, since a job that lost its worker finds its own work stored.
    """
    planned = revisions_in(plan for plan in plans if not plan.is_empty)
    if changed := [name for name, revision in planned.items() if revision != previewed.get(name)]:
        raise OutdatedPreview(changed)


def note_progress(monitor: Monitor, jurisdiction: Jurisdiction) -> None:
    """In a transaction that stores only a part, so that the job can go on from there if it is interrupted."""
    if isinstance(monitor, JobMonitor) and PREVIEWED in monitor.job.params:
        stored = Jurisdiction.objects.get(pk=jurisdiction.pk)
        monitor.job.params[PREVIEWED][stored.key] = _revision(stored)
        monitor.claim.update(params=monitor.job.params)


def _revision(jurisdiction: Jurisdiction | None) -> str:
    """One that was deleted and imported anew counts its revisions from the start, so its primary key is part of it."""
    return f"{jurisdiction.pk}.{jurisdiction.revision}" if jurisdiction and jurisdiction.pk else ""
