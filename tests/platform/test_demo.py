import pytest

from lexweave.accounts.models import User
from lexweave.alignment.models import BorrowingSearch, CorrespondenceTable, Run, SharedText
from lexweave.annotation.importing import import_tags
from lexweave.annotation.models import Project
from lexweave.errors import Conflict
from lexweave.jobs.launching import launch
from lexweave.jobs.models import Job
from lexweave.platform.demo.loading import DATASET, PROJECT, SURVEY, load_sample
from lexweave.platform.demo.removal import remove_sample
from lexweave.platform.demo.tour import tour
from lexweave.prediction.feedback import add_training_case
from lexweave.prediction.models import Dataset, NamedModel
from lexweave.statutes.models import Jurisdiction
from lexweave.surveys.cells.deciding import decide
from lexweave.surveys.models import Cell, Survey
from tests.samples import read_jsonl, source, tagged


def start(order):
    return launch(order, None)


def test_removal_takes_the_sample_and_nothing_else(project, worker, settings, django_capture_on_commit_callbacks):
    load_sample(start)
    assert NamedModel.objects.get().serving
    assert SharedText.objects.exclude(family=None).exists()
    with django_capture_on_commit_callbacks(execute=True):
        assert remove_sample() is None
    left = [
        str(thing)
        for model in (
            Jurisdiction,
            Project,
            User,
            Dataset,
            NamedModel,
            Run,
            Survey,
            CorrespondenceTable,
            BorrowingSearch,
        )
        for thing in model.objects.all()
    ]
    assert {job.result_url for job in Job.objects.all()} <= {"", "/status/"}
    assert left == ["north", "south", "family", "ann"]
    assert list((settings.MEDIA_ROOT / "models").iterdir()) == []


def test_peoples_own_tags_survive_the_removal(law):
    load_sample(start)
    on_sample = tagged("section-11", "mine", jurisdiction="Brindle (invented)", user="kim")
    import_tags(source([on_sample, tagged("s1", "real", user="kim")]), PROJECT)
    assert read_jsonl(remove_sample().read_text()) == [{**on_sample, "project": PROJECT}]
    assert Project.objects.get().judgments.get().provision.key == "s1"
    assert {job.status for job in Job.objects.all()} == {"cancelled"}


def test_the_sample_does_not_move_into_a_name_in_use(db):
    Dataset.objects.create(name=DATASET)
    with pytest.raises(Conflict, match="in use"):
        load_sample(start)
    assert not Jurisdiction.objects.exists()


def test_cases_that_people_added_to_the_sample_survive_its_removal(analyst):
    load_sample(start)
    add_training_case(Dataset.objects.get(), analyst.user, "Real facts.", ["code:1"])
    remove_sample()
    assert Dataset.objects.get().cases.get().fact == "Real facts."


def test_peoples_decisions_on_the_sample_survive_its_removal(analyst):
    load_sample(start)
    decide(Cell.objects.first(), analyst.user, "silent", note="Mine.")
    (row,) = read_jsonl(remove_sample().read_text())
    assert (row["action"], row["note"], row["user"]) == ("silent", "Mine.", "ana")


def test_the_sample_has_dated_answers_proposals_and_a_tour_for_each_role(worker, admin, annotator, cli):
    load_sample(start)
    assert {job.status for job in Job.objects.all()} == {"done"}

    def residence_on(day):
        rows = cli("export", "survey", "--survey", SURVEY, "--as-of", day)
        return [row["answer"] for row in rows if row["question"] == "residence" and row["state"] == "confirmed"]

    assert residence_on("2020-01-01") == [["1 year or more"]]
    assert residence_on("2022-01-01") == [["6 months"]]
    assert "proposed" in {row["state"] for row in cli("export", "survey", "--survey", SURVEY)}
    assert [step.action for step in tour(admin.user)] == ["Look up the law", "Try tagging", "Finish a study"]
    assert [step.action for step in tour(annotator.user)] == ["Look up the law", "Try tagging"]
    remove_sample()
    assert tour(admin.user) == []
