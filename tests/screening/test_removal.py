"""A screening when what it rests on is deleted, and in a backup."""

import pytest

from lexweave.annotation.models import Project
from lexweave.annotation.team.projects import delete_project
from lexweave.errors import InvalidInput
from lexweave.jobs.models import Worker
from lexweave.platform.demo.removal import remove_sample
from lexweave.platform.models import Sample
from lexweave.statutes.models import Jurisdiction
from lexweave.statutes.removal import delete_jurisdiction
from lexweave.surveys.editing import save_survey
from lexweave.surveys.evidence.scope import Scope
from lexweave.surveys.models import Survey
from tests.platform.conftest import restorable  # noqa: F401
from tests.samples import read_jsonl


@pytest.fixture
def survey(screening, analyst):
    analyst.api("post", "surveys/", {"name": "s", "jurisdictions": ["north"], "screening": "bars"})
    return Survey.objects.get()


def test_a_survey_of_no_finds_says_so(survey):
    with pytest.raises(InvalidInput, match="has found none"):
        Scope(survey)


def test_a_survey_does_not_widen_when_its_screening_is_deleted(survey, screening):
    delete_project(screening.project)
    with pytest.raises(InvalidInput, match="screening was deleted"):
        Scope(save_survey(survey, name="renamed"))
    widened = Scope(save_survey(survey, screening=None))
    assert sum(map(len, widened.sections.values())) == 46


def assert_its_pages_open(screening, admin):
    url = screening.get_absolute_url()
    for page in (url, f"{url}export/?format=xlsx", f"{url}read/"):
        assert admin.get(page, follow=True).status_code == 200


def test_what_was_only_served_does_not_keep_a_jurisdiction(screening, ann, admin):
    assert ann.queue()
    delete_jurisdiction(Jurisdiction.objects.get(key="north"))
    assert_its_pages_open(screening, admin)
    delete_project(Project.objects.get())
    assert not Project.objects.exists()


def test_readings_of_the_sample_are_rescued_when_it_is_removed(screening, ann, admin):
    read = ann.read(2)
    admin.api("post", f"{ann.prefix}samples/", {"jurisdiction": "north"})
    north = Jurisdiction.objects.get(key="north")
    made = {"jurisdictions": [north.pk], "users": [], "surveys": [], "projects": [], "datasets": []}
    Sample.objects.create(made=made)
    assert {row["id"] for row in read_jsonl(remove_sample().read_text())} == set(read)
    assert_its_pages_open(screening, admin)


@pytest.mark.usefixtures("restorable")
def test_a_restored_screening_has_its_log_and_goes_on_where_it_was(ann, analyst, cli, tmp_path):
    ann.read(4)
    analyst.api("post", f"{ann.prefix}samples/", {"jurisdiction": "north", "size": 5})
    queue = ann.queue()
    log = cli("export", "screening", "--project", "bars")
    cli("backup", path := tmp_path / "site.zip")
    ann.read(2)
    Worker.objects.all().delete()
    cli("restore", path, "--replace")
    assert cli("export", "screening", "--project", "bars") == log
    assert ann.queue() == queue
    assert len(cli("screen", "bars", "--jurisdiction", "north")) == 42
