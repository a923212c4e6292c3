"""A release never changes, and is made once."""

from datetime import date

import pytest
from django.core.files.storage import default_storage
from django.core.management import call_command

from lexweave.accounts.models import User
from lexweave.errors import Unavailable
from lexweave.jobs.launching import run_here
from lexweave.ml.monitor import SILENT
from lexweave.platform.demo.loading import load_sample
from lexweave.platform.demo.removal import remove_sample
from lexweave.publishing.files import Part, read_part
from lexweave.publishing.models import Protocol, Release
from lexweave.publishing.protocols import save_protocol
from lexweave.publishing.releasing import release_order, withdraw
from lexweave.statutes.models import Jurisdiction
from lexweave.surveys.models import Survey
from tests.publishing.conftest import amend_utah, release

either_stack = pytest.mark.either_stack


def parts_of(made):
    return [read_part(Release.objects.get(pk=made.pk), part) for part in Part]


@either_stack
def test_its_files_stay_whatever_else_changes(study, analyst):
    before = parts_of(made := release(study))
    amend_utah()
    save_protocol(study, analyst.user, title="Another")
    Jurisdiction.objects.update(name="Renamed")
    User.objects.update(username="renamed")
    withdraw(made, None, "A mistake.")
    assert parts_of(made) == before


@either_stack
def test_it_outlives_the_sample(admin, cli):
    load_sample(lambda order: order.kind != "survey" or run_here(order, SILENT))
    survey = Survey.objects.get()
    save_protocol(survey, None, authors=["Roe, Rita"], valid_through=date(2024, 1, 1))
    before = parts_of(made := release(survey, accept_gaps=True))
    remove_sample()
    assert Protocol.objects.get().authors == ["Roe, Rita"]
    cli("remove", "survey", survey.name)
    assert parts_of(made) == before
    assert admin.get(made.get_absolute_url()).status_code == 200
    assert [row["number"] for row in cli("show", "releases", "--survey", survey.name)] == [1]


@either_stack
def test_a_job_that_runs_again_makes_nothing_more(study, analyst):
    order = release_order(study, None, accept_gaps=False)
    first = run_here(order, SILENT)
    save_protocol(study, analyst.user, title="Another")
    assert run_here(order, SILENT) == first
    assert Release.objects.count() == 1


@either_stack
def test_an_unchanged_survey_gets_a_new_version_only_after_a_withdrawal(study):
    first = release(study)
    assert release(study) == first
    withdraw(first, None, "Too early.")
    assert release(study).number == 2


@either_stack
def test_a_damaged_file_is_not_handed_out(study):
    made = release(study)
    with default_storage.open(made.files["package"]["stored"], "ab") as stored:
        stored.write(b" ")
    with pytest.raises(Unavailable, match="damaged"):
        read_part(made, Part.PACKAGE)


def test_a_backup_holds_it(restorable, study, cli, tmp_path, settings):
    before = parts_of(made := release(study))
    cli("backup", tmp_path / "site.zip")
    call_command("flush", interactive=False)
    settings.MEDIA_ROOT = tmp_path / "elsewhere"
    cli("restore", tmp_path / "site.zip")
    assert parts_of(made) == before
