"""Loading judgments, links and codebooks.

Each import checks its whole file first, so a bad row changes nothing. It then writes a few rows at a time, and leaves
alone whatever a person has changed since it was launched.
"""

from collections.abc import Callable
from enum import StrEnum
from typing import Any

from django.core.files import File

from lexweave.annotation.importing.codebooks import import_codebook
from lexweave.annotation.importing.judgments import import_tags
from lexweave.annotation.importing.links import import_links
from lexweave.annotation.team.projects import find_project
from lexweave.formats.counts import Counts
from lexweave.jobs.files import uploaded_sources
from lexweave.jobs.kinds import Outcome
from lexweave.jobs.launching import JobSpec, upload_order
from lexweave.jobs.models import Job
from lexweave.jobs.monitor import JobMonitor

__all__ = ["Kind", "import_codebook", "import_links", "import_order", "import_tags", "run_job"]


class Kind(StrEnum):
    TAGS = "import-tags"
    LINKS = "import-links"
    CODEBOOK = "import-codebook"


def import_order(kind: Kind, file: File, **options: Any) -> JobSpec:
    return upload_order(kind, kind.replace("-", " ").capitalize(), [file], **options)


def run_job(job: Job, monitor: JobMonitor) -> Outcome:
    readers: dict[str, tuple[Callable[..., Counts], str]] = {
        Kind.TAGS: (import_tags, "Judgments"),
        Kind.LINKS: (import_links, "Links"),
        Kind.CODEBOOK: (import_codebook, "Tags"),
    }
    load, noun = readers[job.kind]
    options = job.params["options"]
    counts = load(uploaded_sources(job)[0], **options, monitor=monitor, launched=job.created_at)
    return Outcome(counts.as_row(), f"{noun}: {counts}.", find_project(options["project"]).get_absolute_url())
