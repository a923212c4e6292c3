"""Loading the sample through the same imports that users' files go through."""

from collections.abc import Callable
from pathlib import Path

from django.db import transaction

from lexweave.accounts.models import User, name_key
from lexweave.alignment.aligning import selection_order
from lexweave.alignment.borrowing.searching import start_search
from lexweave.alignment.correspondence.making import make_table
from lexweave.alignment.counterparts import counterparts_order
from lexweave.alignment.guiding import suggestion_order
from lexweave.annotation.importing import import_codebook, import_links, import_tags
from lexweave.annotation.models import Project
from lexweave.annotation.team.projects import save_project
from lexweave.errors import Conflict
from lexweave.formats.judgments import read_judgments
from lexweave.formats.provisions import read_provisions
from lexweave.formats.sources import Source
from lexweave.formats.surveys import read_answers, read_questions
from lexweave.jobs.launching import JobSpec
from lexweave.platform.models import Sample
from lexweave.prediction.importing import import_cases
from lexweave.prediction.models import Dataset, NamedModel
from lexweave.prediction.training import training_order
from lexweave.statutes.importing import import_code
from lexweave.statutes.models import Jurisdiction
from lexweave.statutes.selection import Selection
from lexweave.surveys.editing import save_survey
from lexweave.surveys.evidence.orders import search_order
from lexweave.surveys.importing import import_answers
from lexweave.surveys.models import Survey
from lexweave.surveys.questions import import_questions

PROJECT = "Family law (invented)"
DATASET = "Aldermoor cases (invented)"
MODEL = "demo"
SURVEY = "Divorce and marriage (invented)"
TABLE = "Three family codes (invented)"
# The sample downloads no encoder.
WORDS_ALONE = {"encoder": ""}
GUIDELINES = "These states and their codes are invented. Tag each section with every subject that it regulates."


def sample_file(name: str) -> Source:
    return Source.at(Path(__file__).parent / "sample" / f"{name}.jsonl")


def load_sample(start: Callable[[JobSpec], object]) -> None:
    """`start` launches a job or runs it."""
    codes, codebook, tags, cases = map(sample_file, ("codes", "codebook", "tags", "cases"))
    owned = {
        "jurisdictions": Jurisdiction.objects.filter(key__in={row.jurisdiction for row in read_provisions(codes)}),
        "users": User.objects.filter(key__in={name_key(row.user) for row in read_judgments(tags)}),
        "projects": Project.objects.filter(name=PROJECT),
        "datasets": Dataset.objects.filter(name=DATASET),
        "surveys": Survey.objects.filter(name=SURVEY),
    }
    with transaction.atomic():
        if Sample.objects.filter(removed=False).exists():
            raise Conflict("The sample is loaded already.")
        for things in (
            owned["jurisdictions"],
            owned["projects"],
            owned["datasets"],
            owned["surveys"],
            NamedModel.objects.filter(name=MODEL),
        ):
            if taken := things.first():
                raise Conflict(f"The sample needs the name {str(taken)!r}, which is in use.")
        import_code([sample_file("codes-2015")], edition="invented sample of 2015", effective="2015-01-01")
        import_code([codes], edition="invented sample", effective="2021-07-01")
        import_codebook(codebook, PROJECT)
        import_tags(tags, PROJECT)
        import_links(sample_file("links"), PROJECT)
        import_cases([cases], DATASET)
        project = save_project(
            Project.objects.get(name=PROJECT), open_to_all=True, offer_suggestions=True, guidelines=GUIDELINES
        )
        survey = save_survey(Survey(name=SURVEY, words_alone=True), project.selection)
        import_questions(survey, read_questions(sample_file("questions")))
        import_answers(survey, read_answers(sample_file("answers")))
        Sample.objects.create(made={kind: list(things.values_list("pk", flat=True)) for kind, things in owned.items()})
    dataset = Dataset.objects.get(name=DATASET)
    start(suggestion_order(project, WORDS_ALONE))
    start(selection_order(project=project, k=project.tags.count(), settings=WORDS_ALONE))
    start(counterparts_order(list(project.selection.jurisdictions), settings=WORDS_ALONE))
    first, *others = project.selection.parts
    make_table(Selection([first]), Selection(others), None, start, TABLE, WORDS_ALONE)
    start_search(project.selection, None, start)
    start(search_order(survey))
    start(training_order(dataset, MODEL))
