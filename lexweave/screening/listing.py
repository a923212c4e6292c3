"""A project's ranking of any jurisdiction, as the rows of `lexweave screen`."""

from typing import Any

from django.utils.translation import gettext

from lexweave.annotation.models import Project
from lexweave.errors import NotFound
from lexweave.jobs.kinds import Outcome
from lexweave.jobs.launching import JobSpec
from lexweave.jobs.models import Job, Queue
from lexweave.jobs.monitor import JobMonitor
from lexweave.statutes.lookup import find_jurisdiction
from lexweave.statutes.models import Jurisdiction

KIND = "screen"


def ranked_rows(project: Project, jurisdiction: Jurisdiction, limit: int | None = None) -> list[dict[str, Any]]:
    # It loads scikit-learn, which the web process does without.
    from lexweave.screening.learning import lessons_of, rank_unread

    ranking = rank_unread(project, lessons_of(project), jurisdiction, limit)
    ids = dict(jurisdiction.provisions.values_list("pk", "key"))
    return [
        {"jurisdiction": jurisdiction.key, "id": ids[entry.key], "score": entry.score, "tags": entry.tags}
        for entry in ranking.provisions
    ]


def listing_order(project: Project, jurisdiction: Jurisdiction, limit: int | None = None) -> JobSpec:
    params = {"project": project.pk, "jurisdiction": jurisdiction.key, "limit": limit}
    return JobSpec(KIND, f"Screen {jurisdiction.key}", params, Queue.SERVE)


def run_job(job: Job, monitor: JobMonitor) -> Outcome:
    project = Project.objects.filter(pk=job.params["project"]).first()
    if project is None:
        raise NotFound(gettext("The project has been deleted."))
    return Outcome(ranked_rows(project, find_jurisdiction(job.params["jurisdiction"]), job.params["limit"]))
