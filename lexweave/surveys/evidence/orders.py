"""Asking for a survey's search, and following it."""

from collections.abc import Sequence

from django.db.models import Q
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.errors import InvalidInput
from lexweave.jobs.kinds import Outcome
from lexweave.jobs.launching import JobSpec, cancel_all, launch
from lexweave.jobs.models import Job, JobQuerySet, Queue, Status
from lexweave.jobs.monitor import JobMonitor
from lexweave.surveys.models import Action, Question, Survey

KIND = "survey"
SERVER_KIND = "survey-server"
KEPT_JOBS = 10


def search_order(survey: Survey, questions: Sequence[Question] | None = None) -> JobSpec:
    """Without `questions`, all of them."""
    chosen = list(survey.questions.filter(retired=False) if questions is None else questions)
    if not chosen:
        raise InvalidInput(gettext("{survey} has no question yet.").format(survey=survey))
    title = f"Survey {survey}" + (f": {chosen[0].key}" if len(chosen) == 1 else "")
    return JobSpec(KIND, title, {"survey": survey.pk, "questions": [question.pk for question in chosen]})


def jobs_of(survey: Survey) -> JobQuerySet:
    return Job.objects.filter(kind__in=[KIND, SERVER_KIND], params__survey=survey.pk)


def launch_search(survey: Survey, user: User, questions: Sequence[Question] | None = None) -> Job:
    return _launch_once(search_order(survey, questions), survey, user)


def launch_asking(survey: Survey, user: User | None, question_pks: Sequence[int]) -> Job:
    params = {"survey": survey.pk, "questions": list(question_pks)}
    return _launch_once(JobSpec(SERVER_KIND, f"Ask the answer server: {survey}", params, Queue.ASK), survey, user)


def _launch_once(order: JobSpec, survey: Survey, user: User | None) -> Job:
    """A job that is still waiting and covers these questions serves as well."""
    jobs = jobs_of(survey).filter(kind=order.kind)
    for job in jobs.filter(status=Status.QUEUED, attempt=0):
        if set(order.params["questions"]) <= set(job.params["questions"]):
            return job
    # Every confirmed cell launches one, which would bury the list of jobs.
    jobs.filter(pk__in=list(jobs.filter(status=Status.DONE).values_list("pk", flat=True)[KEPT_JOBS:])).delete()
    return launch(order, user)


def learn_from(question: Question, user: User) -> None:
    """After a decision, search again for the question's open cells."""
    survey = question.survey
    is_open = Q(latest=None) | Q(latest__action=Action.REOPENED)
    if (
        not question.retired
        and question.cells.filter(is_open, jurisdiction__in=survey.selection.jurisdictions).exists()
    ):
        launch_search(survey, user, [question])


def current_job(survey: Survey) -> Job | None:
    """The one that runs or is next, or else the last."""
    return jobs_of(survey).unfinished().last() or jobs_of(survey).first()


def stop_searching(survey: Survey) -> None:
    cancel_all(jobs_of(survey).unfinished())


def run_job(job: Job, monitor: JobMonitor) -> Outcome:
    # The web process must not import the numerical libraries.
    from lexweave.surveys.evidence import searching

    return searching.run_job(job, monitor)


def run_server_job(job: Job, monitor: JobMonitor) -> Outcome:
    from lexweave.surveys.consulting import asking

    return asking.run_job(job, monitor)
