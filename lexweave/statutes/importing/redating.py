"""Correcting the date of an edition, as a call and as a job."""

import re
from datetime import date

from django.utils.translation import gettext, gettext_noop

from lexweave.errors import InvalidInput, NotFound
from lexweave.formats.days import read_day
from lexweave.jobs.kinds import Outcome
from lexweave.jobs.launching import JobSpec
from lexweave.jobs.models import Job
from lexweave.jobs.monitor import AfterCommit, JobMonitor, committing
from lexweave.ml.monitor import SILENT, Monitor
from lexweave.pages.locks import Lock, lock
from lexweave.pages.revisions import Shown, require_unchanged
from lexweave.statutes.importing.dating import year_in
from lexweave.statutes.importing.rebuilding import Rebuilt
from lexweave.statutes.importing.state import CodeCounts
from lexweave.statutes.importing.stored import StoredLaw
from lexweave.statutes.importing.writing import carry_over, write
from lexweave.statutes.indexing import index_pending
from lexweave.statutes.models import Dating, Edition

KIND = "date-edition"


def edition_numbered(pk: int) -> Edition:
    found = Edition.objects.filter(pk=pk).select_related("code__jurisdiction", "restates__code__jurisdiction").first()
    if found is None:
        raise NotFound(gettext("There is no edition {number}.").format(number=pk))
    return found.restates or found


def date_written(edition: Edition) -> str:
    """As `correct_date` takes it."""
    if edition.dating == Dating.YEAR:
        return str(edition.starts.year)
    return edition.effective.isoformat() if edition.effective else ""


def date_shown(edition: Edition) -> Shown:
    return {gettext("In force from"): date_written(edition)}


def date_correction_order(edition: Edition, effective: str, seen: str | None = None) -> JobSpec:
    _read(effective)
    require_unchanged(seen, date_shown(edition))
    return JobSpec(
        KIND, f"Date an edition: {edition.code}", {"edition": edition.pk, "effective": effective, "seen": seen}
    )


def run_job(job: Job, monitor: JobMonitor) -> Outcome:
    edition = correct_date(job.params["edition"], job.params["effective"], job.params["seen"], monitor)
    result = {"edition": edition.pk, "effective": date_written(edition)}
    return Outcome(result, gettext_noop("The edition has its new date."), edition.get_absolute_url())


def correct_date(edition_pk: int, effective: str, seen: str | None = None, monitor: Monitor = SILENT) -> Edition:
    """`effective` is a day, or a year where no more is known. The result is as if it had been imported with that."""
    dating, starts = _read(effective)
    found = edition_numbered(edition_pk)
    law = StoredLaw(found.code.jurisdiction.key, CodeCounts())
    edition = law.editions[found.pk]
    if (edition.dating, edition.starts) != (dating, starts):
        require_unchanged(seen, date_shown(edition))
        edition.dating, edition.starts = dating, starts
        edition.year = year_in(edition.label) or starts.year
        law.redated_editions.add(edition)
        law.settle_dates(law.editions_of(edition.code))
        Rebuilt(law, edition.code).adopt()
        law.settle_places()
        with committing(monitor, progress=0.5):
            lock(Lock.JURISDICTION, law.jurisdiction.pk)
            write(law)
        carry_over(law)
    index_pending(AfterCommit(monitor, 0.5, 1))
    return edition


def _read(effective: str) -> tuple[Dating, date]:
    if not re.fullmatch(r"\s*\d{4}年?\s*", effective):
        return Dating.DAY, read_day(effective)
    if (year := year_in(effective)) is None:
        raise InvalidInput(gettext("Give a year from 1600 to 2099, or a day."))
    return Dating.YEAR, date(year, 1, 1)
