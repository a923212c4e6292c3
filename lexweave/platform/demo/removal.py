"""Removing the sample, and what was made from it, without losing anyone's own work."""

import re
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import transaction
from django.db.models import Model, Q, QuerySet
from django.utils import timezone

from lexweave.accounts.models import User
from lexweave.alignment.models import BorrowingSearch, CorrespondenceTable, Run
from lexweave.alignment.removal import correction_rows, remove_comparisons
from lexweave.annotation.judging.judgment_states import extras_of, with_tags
from lexweave.annotation.links import link_rows
from lexweave.annotation.models import Cause, Judgment, Link, Project, Revision, Tag
from lexweave.errors import NotFound
from lexweave.formats.cases import read_cases
from lexweave.formats.json_rows import json_line
from lexweave.formats.surveys import read_questions
from lexweave.jobs.launching import cancel_all
from lexweave.jobs.models import Job
from lexweave.pages.locks import Lock, lock
from lexweave.platform.demo.loading import sample_file
from lexweave.platform.models import Sample
from lexweave.prediction.deleting import delete_dataset
from lexweave.prediction.models import Comparison, Dataset, NamedModel, Version
from lexweave.prediction.versions import delete_versions
from lexweave.publishing.models import Protocol
from lexweave.statutes.models import HeadingCorrection, Jurisdiction, Provision
from lexweave.surveys.api.cells import DecisionSerializer
from lexweave.surveys.coding.exporting import step_rows
from lexweave.surveys.evidence.orders import stop_searching
from lexweave.surveys.models import Cause as SurveyCause
from lexweave.surveys.models import Cell, Coding, Decision, Survey

RESCUED_PREFIX = "tags-on-the-sample-"


@transaction.atomic
def remove_sample() -> Path | None:
    """Returns the file that holds the tags which real users had put on the sample, if there were any."""
    _lock_everything()
    sample = Sample.objects.filter(removed=False).first()
    if sample is None:
        raise NotFound("The sample is not loaded.")
    made = sample.made
    provisions = Provision.objects.filter(jurisdiction__in=made["jurisdictions"])
    on_sample = Judgment.objects.filter(provision__in=provisions)
    links = Link.objects.filter(Q(provision__in=provisions) | Q(other__in=made["jurisdictions"]))
    untouched = Q(annotator__in=made["users"]) & ~Q(
        pk__in=Revision.objects.exclude(cause__in=[Cause.IMPORTED, Cause.RETAGGED]).values("judgment")
    )
    unused = User.objects.filter(pk__in=made["users"], password__startswith=UNUSABLE_PASSWORD_PREFIX)
    headings = HeadingCorrection.objects.filter(provision__in=provisions)
    decisions = Decision.objects.filter(cell__jurisdiction__in=made["jurisdictions"])
    codings = Coding.objects.filter(cell__jurisdiction__in=made["jurisdictions"])
    rescued = _rescue(
        on_sample.exclude(untouched),
        links.filter(withdrawn_at=None).exclude(annotator__in=unused),
        headings,
        decisions.exclude(made_by=None).exclude(made_by__in=unused),
        codings.exclude(cause=SurveyCause.AMENDMENT),
        correction_rows(made["jurisdictions"]),
    )
    remove_comparisons(made["jurisdictions"])
    decisions.delete()
    codings.delete()
    headings.delete()
    on_sample.delete()
    links.delete()
    _remove_surveys(made["surveys"], made["jurisdictions"])
    _cancel_jobs(made["projects"], set(provisions.values_list("pk", flat=True)))
    # The project stays if someone has since used it on real law, and a demo annotator if someone logs in as them.
    Project.objects.filter(pk__in=made["projects"], judgments=None, links=None).delete()
    in_use = Q(pk__in=Tag.objects.exclude(owner=None).values("owner")) | Q(
        pk__in=Project.objects.exclude(gold_annotator=None).values("gold_annotator")
    )
    in_use |= Q(pk__in=Coding.objects.values("coder"))
    for user in User.objects.filter(pk__in=made["users"], judgments=None, links=None).exclude(in_use):
        if not user.has_usable_password():
            user.delete()
    Jurisdiction.objects.filter(pk__in=made["jurisdictions"]).delete()
    for dataset in Dataset.objects.filter(pk__in=made["datasets"]):
        delete_versions(Version.objects.filter(dataset=dataset))
        delete_dataset(dataset, dataset.cases.filter(key__in=[case.id for case in read_cases(sample_file("cases"))]))
    _unlink_jobs()
    sample.removed = True
    sample.save()
    return rescued


def _lock_everything() -> None:
    """Real projects and surveys may cover the sample too, and no work may be added between its rescue and deletion."""
    lock(Lock.ACCOUNTS)
    for kind, model in (
        (Lock.JURISDICTION, Jurisdiction),
        (Lock.PROJECT, Project),
        (Lock.SURVEY, Survey),
        (Lock.DATASET, Dataset),
    ):
        lock(kind, *model._default_manager.values_list("pk", flat=True))
    lock(Lock.MODEL)


def _rescue(
    judgments: QuerySet[Judgment],
    links: QuerySet[Link],
    headings: QuerySet[HeadingCorrection],
    decisions: QuerySet[Decision],
    codings: QuerySet[Coding],
    corrections: list[dict[str, Any]],
) -> Path | None:
    rows = [
        {
            "jurisdiction": judgment.provision.jurisdiction.key,
            "id": judgment.provision.key,
            "tags": tags if judgment.finished else None,
            "user": judgment.annotator and judgment.annotator.username,
            "project": judgment.project.name,
            **extras_of(judgment),
        }
        for judgment, tags in with_tags(judgments.select_related("provision__jurisdiction", "annotator", "project"))
        if judgment.finished or judgment.note
    ] + list(link_rows(links))
    rows += [
        {
            "jurisdiction": correction.provision.jurisdiction.key,
            "id": correction.provision.key,
            "heading": correction.heading,
        }
        for correction in headings
    ]
    rows += [
        {"jurisdiction": decision.cell.jurisdiction.key, **DecisionSerializer(decision).data}
        for decision in decisions.order_by("pk")
    ]
    rows += step_rows(codings)
    rows += corrections
    if not rows:
        return None
    path = settings.HOME / f"{RESCUED_PREFIX}{timezone.now():%Y%m%d-%H%M%S}.jsonl"
    path.write_text("".join(map(json_line, rows)), encoding="utf-8")
    return path


def _cancel_jobs(projects: list[int], provisions: set[int]) -> None:
    cancel_all(
        job
        for job in Job.objects.listed().unfinished()
        if job.params.get("project") in projects or provisions.intersection(job.params.get("units", []))
    )


def _unlink_jobs() -> None:
    """The list of jobs stays, but without links to results that are gone."""
    kinds: dict[str, type[Model]] = {
        "codes": Jurisdiction,
        "provisions": Provision,
        "projects": Project,
        "surveys": Survey,
        "datasets": Dataset,
        "models": NamedModel,
        "comparisons": Comparison,
        "alignments": Run,
        "correspondences": CorrespondenceTable,
        "borrowings": BorrowingSearch,
    }
    for job, url in list(Job.objects.exclude(result_url="").values_list("pk", "result_url")):
        found = re.match(r"/(\w+)/(\d+)/", url)
        if found and found[1] in kinds and not kinds[found[1]]._default_manager.filter(pk=found[2]).exists():
            Job.objects.filter(pk=job).update(result_url="")


def _remove_surveys(surveys: list[int], jurisdictions: list[int]) -> None:
    """One stays if it now covers real law, or if people have added questions or a protocol to it."""
    invented = [row.id for row in read_questions(sample_file("questions"))]
    for survey in Survey.objects.filter(pk__in=surveys):
        stop_searching(survey)
        real = Cell.objects.filter(question__survey=survey).exclude(jurisdiction__in=jurisdictions)
        has_protocol = Protocol.objects.filter(survey=survey).exists()
        if not (real.exists() or has_protocol or survey.questions.exclude(key__in=invented).exists()):
            survey.delete()
