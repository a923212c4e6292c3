"""Making a release, and withdrawing one."""

from collections.abc import Mapping
from contextlib import ExitStack, suppress
from uuid import uuid4

from django.db.models import QuerySet
from django.utils import timezone, translation
from django.utils.text import slugify
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.errors import Conflict, InvalidInput, NotFound
from lexweave.formats.record import clean_name
from lexweave.jobs.files import Folder, stored_file
from lexweave.jobs.kinds import Outcome
from lexweave.jobs.launching import JobSpec, launch
from lexweave.jobs.models import Job, JobQuerySet
from lexweave.jobs.monitor import JobMonitor, committing
from lexweave.pages.forms import is_storable
from lexweave.pages.locks import Lock, lock
from lexweave.pages.snapshots import snapshot
from lexweave.publishing.comparing import changes_between, is_same_study
from lexweave.publishing.content import Content
from lexweave.publishing.files import Part, content_of, sha256, zipped
from lexweave.publishing.freezing import freeze
from lexweave.publishing.models import Release
from lexweave.publishing.package import package_files
from lexweave.publishing.protocols import protocol_of, require_complete
from lexweave.publishing.readiness import readiness_of
from lexweave.publishing.site import site_files
from lexweave.surveys.editing import current_survey
from lexweave.surveys.models import Survey

KIND = "release"
MAX_REASON = 2000
LONGEST_FILE_STEM = 60
# What the site offers beside the whole package.
SITE_DOWNLOADS = ("answers.csv", "panel.csv", "evidence.csv", "panel.dta", "workbook.xlsx")


class _Overtaken(Exception):
    """Another release of the survey was stored meanwhile."""


def release_order(survey: Survey, user: User | None, accept_gaps: bool) -> JobSpec:
    require_complete(protocol_of(survey))
    params = {"survey": survey.pk, "user": user.pk if user else None, "accept_gaps": accept_gaps, "order": uuid4().hex}
    return JobSpec(KIND, f"Release {survey}", params)


def jobs_of(survey: Survey) -> JobQuerySet:
    return Job.objects.filter(kind=KIND, params__survey=survey.pk)


def launch_release(survey: Survey, user: User, accept_gaps: bool, seen: str | None = None) -> Job:
    """Should two jobs run after all, the second finds that nothing has changed since the first."""
    order = release_order(survey, user, accept_gaps)
    readiness_of(survey, user).require(accept_gaps, seen)
    return launch(order, user)


def run_job(job: Job, monitor: JobMonitor) -> Outcome:
    release = Release.objects.filter(order=job.params["order"]).first()
    while release is None:
        monitor.progress(0, "Reading the survey")
        # A command runs in its user's language, and a release is in English.
        with translation.override("en"), suppress(_Overtaken):
            release = _make(job, monitor)
    is_new = release.order == job.params["order"]
    summary = f"Made version {release.number}." if is_new else f"Nothing has changed since version {release.number}."
    return Outcome(release_row(release) | {"is_new": is_new}, summary, release.get_absolute_url())


def _make(job: Job, monitor: JobMonitor) -> Release:
    """Returns the previous release if it says the same."""
    with snapshot():
        survey = current_survey(job.params["survey"])
        user = User.objects.filter(pk=job.params["user"]).first()
        previous = survey.releases.first()
        content, exports = freeze(survey, user, previous.number + 1 if previous else 1, job.params["accept_gaps"])
    if previous:
        before = content_of(previous)
        if is_same_study(before, content) and not previous.withdrawn_at:
            return previous
        content = content.model_copy(update={"changes": changes_between(before, content)})
    monitor.progress(0.4, "Writing the data package")
    package = package_files(content, exports)
    monitor.progress(0.6, "Drawing the site")
    package_zip = zipped(package, content.made_at)
    downloads = {name: package[f"data/{name}"] for name in SITE_DOWNLOADS if f"data/{name}" in package}
    site = dict(site_files(content, {"data-package.zip": package_zip, **downloads}))
    parts = {
        Part.PACKAGE: package_zip,
        Part.SITE: zipped(site, content.made_at),
        Part.JSON: package["release.json"],
    }
    release = Release(survey=survey, survey_name=survey.name, order=job.params["order"], made_by=str(user or ""))
    return _store(release, content, parts, monitor)


def _store(release: Release, content: Content, parts: Mapping[Part, bytes], monitor: JobMonitor) -> Release:
    release.number = content.number
    release.title = content.protocol.title
    release.citation = content.citation
    release.made_at = content.made_at
    stem = slugify(release.title, allow_unicode=True)[:LONGEST_FILE_STEM].strip("-") or "release"
    with ExitStack() as stored:
        release.files = {
            part.value: {
                "name": f"{stem}-v{release.number}" + (".json" if part == Part.JSON else f"-{part}.zip"),
                "stored": stored.enter_context(stored_file(Folder.RELEASES, file)),
                "bytes": len(file),
                "sha256": sha256(file),
            }
            for part, file in parts.items()
        }
        with committing(monitor):
            survey_pk = monitor.job.params["survey"]
            lock(Lock.SURVEY, survey_pk)
            if current_survey(survey_pk).releases.filter(number=release.number).exists():
                raise _Overtaken
            release.save()
    return release


def withdraw(release: Release, user: User | None, reason: str) -> Release:
    """Its files stay as they are, since papers may cite them."""
    reason = reason.strip()
    if not reason or len(reason) > MAX_REASON or not is_storable(reason):
        raise InvalidInput(gettext("Give a reason of at most {limit:,} characters.").format(limit=MAX_REASON))
    current = Release.objects.filter(pk=release.pk, withdrawn_at=None)
    if not current.update(withdrawn_at=timezone.now(), withdrawn_by=str(user or ""), withdrawn_because=reason):
        raise Conflict(gettext("This release has been withdrawn already."))
    release.refresh_from_db()
    return release


def find_release(survey_name: str, number: int | None = None) -> Release:
    """Without a number, the latest that is not withdrawn."""
    releases = releases_named(survey_name)
    if release := (releases.filter(withdrawn_at=None) if number is None else releases.filter(number=number)).first():
        return release
    raise NotFound(gettext("{survey} has no such release.").format(survey=survey_name))


def releases_named(survey_name: str) -> QuerySet[Release]:
    """A deleted survey goes by the name that it had at the release, unless another has that name now."""
    name = clean_name(survey_name, "survey's name")
    if survey := Survey.objects.filter(name=name).first():
        return survey.releases.all()
    return Release.objects.filter(survey=None, survey_name=name)


def release_row(release: Release) -> dict[str, object]:
    return {
        "pk": release.pk,
        "survey": release.survey.name if release.survey else release.survey_name,
        "number": release.number,
        "title": release.title,
        "citation": release.citation,
        "made_at": release.made_at.isoformat(timespec="seconds"),
        "made_by": release.made_by or None,
        "sha256": {part: file["sha256"] for part, file in release.files.items()},
        "withdrawn": release.withdrawn_because or None,
    }
