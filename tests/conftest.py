import gc
import math
import os
from types import SimpleNamespace

import jsonschema
import pytest
from django.core.cache import cache
from django.test import Client
from django.utils import timezone, translation

from lexweave.accounts.models import User
from lexweave.accounts.users import add_user
from lexweave.annotation.models import Project
from lexweave.annotation.team.projects import save_project
from lexweave.jobs import launching
from lexweave.jobs.kinds import KINDS
from lexweave.jobs.models import Job, Worker
from lexweave.jobs.running import run_job
from lexweave.platform.cli import main, terminal
from lexweave.platform.job_results import RESULTS
from lexweave.prediction.importing import import_cases
from lexweave.prediction.models import Dataset
from lexweave.statutes.importing import import_code
from lexweave.statutes.models import Jurisdiction
from lexweave.statutes.selection import Selection
from tests.samples import CASES, LAW, provision, read_jsonl, source


def pytest_addoption(parser):
    parser.addoption("--stack-only", action="store_true", help="Only the tests that use a database or a broker.")


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        # These try the scripts of a page, to which the stack is all one.
        if "team" in item.fixturenames:
            item.add_marker(pytest.mark.either_stack)
        # A file's tests share fixtures, and those in the browser share a site too.
        item.add_marker(pytest.mark.xdist_group("team" if "team" in item.fixturenames else item.path.stem))
    if config.getoption("stack_only"):
        items[:] = [item for item in items if uses_stack(item) and not item.get_closest_marker("either_stack")]
    result = yield
    # After pytest-django's sorting. The slow ones first, so that no core is idle at the end.
    items.sort(key=lambda item: ("browser" not in item.fixturenames, not starts_processes(item)))
    return result


def pytest_collection_finish():
    # Each full collection of garbage would otherwise walk every test and all that they import, torch included.
    gc.freeze()


def starts_processes(item):
    return "browser" in item.fixturenames or bool(item.get_closest_marker("processes"))


def uses_stack(item):
    return starts_processes(item) or "db" in item.fixturenames or bool(item.get_closest_marker("django_db"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and os.environ.get("CI") and not item.get_closest_marker("gpu"):
        report.outcome, report.longrepr = "failed", f"Only GPU tests may skip in CI. {report.longrepr[2]}"
    return report


@pytest.fixture(autouse=True)
def _own_storage(settings, tmp_path):
    cache.clear()
    # A request leaves its language active in this thread.
    translation.deactivate()
    settings.MEDIA_ROOT = tmp_path / "files"


class Person(Client):
    """Logged in for pages, and with a token for the API."""

    def __init__(self, name, role):
        super().__init__()
        self.token = add_user(name, role)["token"]
        self.user = User.objects.get(username=name)
        self.force_login(self.user)

    def api(self, method, path, data=None):
        as_json = {} if method == "get" or path.startswith("imports/") else {"content_type": "application/json"}
        headers = {"Authorization": f"Token {self.token}"}
        return getattr(Client(), method)(f"/api/v1/{path}", data, headers=headers, **as_json)


@pytest.fixture
def admin(db):
    return Person("ada", "admin")


@pytest.fixture
def analyst(db):
    return Person("ana", "analyst")


@pytest.fixture
def annotator(db):
    return Person("ann", "annotator")


@pytest.fixture
def outsider(db):
    return Person("otto", "annotator")


@pytest.fixture
def law(db):
    import_code([source(LAW)], edition="2020")


@pytest.fixture
def project(law, annotator):
    """The first chapter of north, and all of south."""
    selection = Selection.of(Jurisdiction.objects.filter(key="south"), [provision("c1")])
    return save_project(Project(), selection, [annotator.user], name="family")


@pytest.fixture
def dataset(db):
    import_cases([source(CASES)], "cases")
    return Dataset.objects.get()


def _run_and_check_result(launched):
    """Every result that the API would give must have the schema that is published for its kind."""
    run_job(launched.pk, "test")
    job = Job.objects.listed().filter(pk=launched.pk, status="done").first()
    if job and KINDS[job.kind].__module__.startswith("lexweave."):
        schema = RESULTS[job.kind]
        typed = {
            name: {"type": [field["type"], "null"]} if field.get("nullable") else field
            for name, field in schema.get("properties", {}).items()
        }
        jsonschema.validate(job.result, {**schema, "properties": typed})


@pytest.fixture
def worker(db, monkeypatch):
    """Runs each launched job at once, in the test's own transaction. The browser tests use real workers."""
    monkeypatch.setattr(launching, "transaction", SimpleNamespace(on_commit=lambda send: send()))
    monkeypatch.setattr(launching, "send", _run_and_check_result)
    return Worker.objects.create(name="test", queues=["serve", "work", "train"], seen_at=timezone.now())


@pytest.fixture
def cli(db, capsys, monkeypatch):
    """Runs a command in this process. Returns its rows or, with `fails`, its one line of error."""
    # On a slow machine it would report its progress too.
    monkeypatch.setattr(terminal, "SECONDS_BETWEEN_REPORTS", math.inf)

    def run(*arguments, fails=False):
        with pytest.raises(SystemExit) as exit_:
            main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        assert bool(exit_.value.code) == fails, err
        if fails:
            assert (out, err.count("\n")) == ("", 1)
        return err if fails else read_jsonl(out)

    return run
