"""On SQLite a jurisdiction is written and deleted bit by bit, and still comes and goes as a whole."""

import pytest
from django.db import connection

from lexweave.accounts.models import User
from lexweave.annotation.models import Scope
from lexweave.errors import Conflict
from lexweave.jobs.models import Job, Status
from lexweave.jobs.monitor import Stopped, committing
from lexweave.jobs.running import run_job
from lexweave.statutes.exporting import export_code
from lexweave.statutes.importing import adding, import_code, running, staging
from lexweave.statutes.importing.previewing import commit
from lexweave.statutes.importing.writing import add
from lexweave.statutes.indexing import index_pending
from lexweave.statutes.labels import resolve_labels
from lexweave.statutes.models import Amendment, Code, Jurisdiction, Preview, Provision
from lexweave.statutes.removal import delete_jurisdiction
from tests.samples import LAW, node, provision, source, upload
from tests.statutes.test_citing import cited_by_hand

pytestmark = pytest.mark.either_stack
WEST = [node("1", jurisdiction="west", code="Act"), node("1-2", "1", "Words.", "west", code="Act")]


@pytest.fixture
def interrupted(admin, worker, monkeypatch):
    """Imports WEST, and calls something once it is staged. Returns the job."""

    def run(meanwhile):
        def once(monitor, progress):
            monkeypatch.setattr(running, "committing", committing)
            meanwhile()
            return committing(monitor, progress)

        monkeypatch.setattr(running, "committing", once)
        return Job.objects.get(pk=admin.api("post", "imports/codes/", {"file": upload(WEST)}).json()["pk"])

    return run


def test_nothing_is_seen_before_the_whole_is(interrupted, admin):
    def seen():
        pk = Provision.objects.get(key="1-2").pk
        return [
            Jurisdiction.objects.exists(),
            bool(resolve_labels(["Act:1-2"])),
            bool(cited_by_hand("§ 1-2")),
            admin.get(f"/provisions/{pk}/").status_code == 200,
            admin.api("post", "projects/", {"name": "early", "subtrees": [pk]}).status_code == 201,
        ]

    before = []
    assert interrupted(lambda: before.extend(seen())).status == "done"
    assert (before, seen()) == ([False] * 5, [True] * 5)


def test_a_cancelled_import_leaves_nothing(interrupted):
    assert interrupted(lambda: Job.objects.update(cancel_requested=True)).status == "cancelled"
    assert (Jurisdiction._base_manager.count(), Code.objects.count(), Provision.objects.count()) == (0, 0, 0)


def test_of_two_imports_of_a_new_jurisdiction_the_first_to_finish_stands(interrupted):
    job = interrupted(lambda: import_code([source([node("other", jurisdiction="west")])]))
    assert "changed by another import" in job.error
    assert list(Provision.objects.values_list("key", flat=True)) == ["other"]


def test_the_next_import_clears_what_a_killed_one_left(interrupted, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(staging, "_discard", lambda prefix: None)
        interrupted(lambda: Job.objects.update(cancel_requested=True))
    assert Provision.objects.count() == len(WEST)
    assert interrupted(lambda: None).status == "done"
    assert (Jurisdiction._base_manager.get().key, Provision.objects.count()) == ("west", len(WEST))


def test_another_import_leaves_a_running_ones_rows_alone(interrupted, admin):
    def another():
        admin.api("post", "imports/codes/", {"file": upload([node("1", jurisdiction="east")])})

    assert interrupted(another).status == "done"
    assert [(jurisdiction.key, jurisdiction.size) for jurisdiction in Jurisdiction.objects.with_sizes()] == [
        ("east", 1),
        ("west", 2),
    ]


def test_a_cancel_after_the_commit_is_told_that_it_came_too_late(admin, worker, monkeypatch):
    def cancel_and_index(monitor):
        Job.objects.update(cancel_requested=True)
        index_pending(monitor)

    monkeypatch.setattr(running, "index_pending", cancel_and_index)
    monkeypatch.setattr("lexweave.jobs.monitor.SECONDS_BETWEEN_WRITES", 0)
    admin.api("post", "imports/codes/", {"file": upload(WEST)})
    job = Job.objects.get()
    assert (job.status, job.cancel_requested, Provision.objects.count()) == ("done", False, len(WEST))
    assert "too late to cancel" in job.log.get().text


def test_a_deletion_that_is_killed_shows_nothing_and_the_next_import_finishes_it(project, admin, monkeypatch):
    import_code([source(WEST)])
    section = provision("1-2", "west")
    Scope.objects.create(project=project, jurisdiction=section.jurisdiction)
    with monkeypatch.context() as patch:
        patch.setattr(staging, "_discard", lambda prefix: None)
        delete_jurisdiction(section.jurisdiction)
    assert Provision.objects.filter(pk=section.pk).exists()
    assert not resolve_labels(["Act:1-2"])
    assert admin.get(section.get_absolute_url()).status_code == 404
    assert not Scope.objects.filter(jurisdiction=section.jurisdiction).exists()
    assert import_code([source(WEST)]).added == len(WEST)
    assert not Provision.objects.filter(pk=section.pk).exists()


def test_a_refused_deletion_changes_nothing(project, annotator):
    section = Provision.objects.filter(jurisdiction__key="south").exclude(text="").first()
    annotator.api("put", f"projects/{project.pk}/judgments/{section.pk}/", {"tags": ["kept"]})
    with pytest.raises(Conflict):
        delete_jurisdiction(section.jurisdiction)
    assert Provision.objects.filter(pk=section.pk, jurisdiction__key="south", entry__isnull=False).exists()
    assert Scope.objects.filter(jurisdiction__key="south").exists()


@pytest.fixture
def long_chapter(law, monkeypatch):
    """Thirty new sections in a loaded code, of which one chapter also takes over a stored section."""
    monkeypatch.setattr(adding, "MOST_IN_ONE_TRANSACTION", 5)
    sections = [node(f"n{number}", "c3", f"New law {number}.") for number in range(30)]
    return [*LAW[:4], node("c4"), {**LAW[4], "parent": "c4"}, node("c3"), *sections]


def test_many_additions_to_a_loaded_code_arrive_whole_and_are_recorded(long_chapter):
    assert import_code([source(long_chapter)], edition="2024").added == 32
    assert list(export_code(Jurisdiction.objects.get(key="north"))) == long_chapter
    assert Amendment.objects.filter(change="added").count() == 32
    assert not Jurisdiction.objects.unindexed().exists()


def test_additions_that_were_interrupted_are_finished_by_importing_again(long_chapter, monkeypatch):
    def add_one_batch(jurisdiction, batch):
        if jurisdiction.provisions.filter(key="n0").exists():
            raise KeyboardInterrupt
        add(jurisdiction, batch)

    with monkeypatch.context() as patch:
        patch.setattr(adding, "add", add_one_batch)
        with pytest.raises(KeyboardInterrupt):
            import_code([source(long_chapter)])
    north = Jurisdiction.objects.get(key="north")
    assert list(export_code(north)) == long_chapter[:16]
    assert import_code([source(long_chapter)]).added == 21
    assert list(export_code(north)) == long_chapter


@pytest.fixture
def stopped_once(monkeypatch):
    """Stops the next import after its first batch of additions."""
    if connection.vendor != "sqlite":
        pytest.skip("Only SQLite adds in batches.")

    def add_one_batch(jurisdiction, batch):
        if jurisdiction.provisions.filter(key="n0").exists():
            monkeypatch.setattr(adding, "add", add)
            raise Stopped
        add(jurisdiction, batch)

    monkeypatch.setattr(adding, "add", add_one_batch)


def test_a_previewed_import_that_was_interrupted_finishes_by_itself(long_chapter, stopped_once, admin, worker):
    admin.api("post", "imports/codes/", {"file": upload(long_chapter), "preview": True})
    job = commit(Preview.objects.get(), User.objects.get())
    assert not Provision.objects.filter(key="n29").exists()
    run_job(job.pk, "test")
    job.refresh_from_db()
    assert (job.status, job.error) == (Status.DONE, "")
    assert list(export_code(Jurisdiction.objects.get(key="north"))) == long_chapter


def test_an_older_title_that_was_interrupted_is_finished_by_importing_again(db, stopped_once, monkeypatch):
    monkeypatch.setattr(adding, "MOST_IN_ONE_TRANSACTION", 5)
    code = {**node("code"), "level": "code"}
    import_code([source([code, node("t1", "code"), node("s1", "t1", "Law.")])], effective="2020-01-01")
    title = [code, node("t2", "code"), *(node(f"n{number}", "t2", f"New law {number}.") for number in range(30))]
    with pytest.raises(Stopped):
        import_code([source(title)], effective="2018-01-01", replace_parts=True)
    assert import_code([source(title)], effective="2018-01-01", replace_parts=True).added == 21
    assert Provision.objects.in_force().filter(key__startswith="n").count() == 30
