"""What a person can usefully do now. The home page leads with it."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import chain, islice
from typing import NamedTuple

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db.models import Count, Exists, F, Max, OuterRef
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext

from lexweave.accounts.models import Role, User
from lexweave.annotation.judging.rereading import outdated
from lexweave.annotation.models import Judgment, Project
from lexweave.annotation.team.progress import next_unread
from lexweave.jobs.models import Job, Status
from lexweave.pages.translating import translated
from lexweave.prediction.models import Dataset, NamedModel
from lexweave.statutes.models import Jurisdiction
from lexweave.surveys.cells.progress import Progress
from lexweave.surveys.coding.assignments import surveys_coded_by
from lexweave.surveys.coding.work import progress_of, totals
from lexweave.surveys.models import Survey

SHOWN = 4
# Only the latest few of each are looked at, so that the page stays quick on a large site.
RECENT = 5


class Step(NamedTuple):
    action: str
    url: str
    about: str


def next_steps(user: User) -> list[Step]:
    by_role = {Role.ANNOTATOR: _annotators, Role.ANALYST: _analysts, Role.ADMIN: _admins}
    return list(islice(chain(_coding(user), by_role[Role(user.role)](user)), SHOWN))


def _coding(user: User) -> Iterator[Step]:
    for survey in surveys_coded_by(user).order_by("-pk")[:RECENT]:
        total = totals(progress_of(user, survey))
        if total["coded"] < total["questions"]:
            about = gettext("{survey}: {coded} of {questions} questions coded").format(survey=survey, **total)
            yield Step(gettext("Code your jurisdictions"), reverse("coding-work"), about)


def _annotators(user: User) -> Iterator[Step]:
    visible = Project.objects.visible_to(user)
    worked_on = Judgment.objects.filter(annotator=user).values("project").annotate(latest=Max("judged_at"))
    latest = {row["project"]: row["latest"] for row in worked_on}
    for project in sorted(visible, key=lambda project: latest.get(project.pk, project.created_at), reverse=True)[
        :RECENT
    ]:
        if unread := next_unread(project, user):
            action = gettext("Go on tagging") if project.pk in latest else gettext("Start tagging")
            yield Step(action, reverse("tag", args=[project.pk, unread.pk]), f"{project}: {unread}")
        if outdated(project, user).filter(annotator=user).exists():
            yield Step(gettext("Read the amended provisions"), reverse("amended", args=[project.pk]), str(project))


def _analysts(user: User) -> Iterator[Step]:
    yield from _reviews()
    if Jurisdiction.objects.exists():
        yield Step(
            gettext("Start a survey"),
            reverse("new-survey"),
            gettext("Ask a question, and get a cited answer for each jurisdiction."),
        )
    if NamedModel.objects.exists():
        yield Step(gettext("Predict statutes"), reverse("predict"), gettext("Paste the facts of a case."))


def _admins(user: User) -> Iterator[Step]:
    lately = timezone.now() - timedelta(days=1)
    made_good = Job.objects.filter(kind=OuterRef("kind"), status=Status.DONE, pk__gt=OuterRef("pk"))
    failures = Job.objects.listed().filter(~Exists(made_good), status=Status.FAILED, finished_at__gte=lately)
    if failed := failures.only("title").first():
        yield Step(gettext("See why a job failed"), failed.get_absolute_url(), translated(failed.title))
    has_law = Jurisdiction.objects.exists()
    if not has_law:
        yield Step(gettext("Load the law"), reverse("import-code"), gettext("Upload a code as its publisher ships it."))
    if not User.objects.exclude(pk=user.pk).exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX).exists():
        yield Step(gettext("Add your team"), reverse("users"), gettext("Annotators tag, and analysts ask."))
    if has_law and not Project.objects.exists():
        yield Step(
            gettext("Choose what to tag"),
            reverse("new-project"),
            gettext("A project covers the chapters that you pick."),
        )
    for project in Project.objects.order_by("-pk")[:RECENT]:
        if _has_unsettled_overlap(project):
            yield Step(gettext("Adjudicate"), reverse("overlaps", args=[project.pk]), str(project))
    yield from _reviews()
    if not Dataset.objects.exists():
        yield Step(
            gettext("Load decided cases"),
            reverse("import-cases"),
            gettext("A model learns from them which statutes apply."),
        )
    elif not NamedModel.objects.exists():
        yield Step(gettext("Train a first model"), reverse("train"), gettext("The default method needs no settings."))


def _has_unsettled_overlap(project: Project) -> bool:
    readings = project.judgments.filter(finished=True).order_by().values("provision")
    return readings.annotate(all=Count("pk"), given=Count("annotator")).filter(given__gte=2, all=F("given")).exists()


def _reviews() -> Iterator[Step]:
    for survey in Survey.objects.order_by("-pk")[:RECENT]:
        if Progress(survey).has_open:
            yield Step(gettext("Review the open cells"), survey.get_absolute_url(), str(survey))
