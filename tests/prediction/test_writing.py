"""Imports and deletions that are interrupted, or that someone gets in between."""

from types import SimpleNamespace

import pytest

from lexweave.errors import Conflict
from lexweave.jobs import batches
from lexweave.jobs.running import run_job
from lexweave.prediction import writing
from lexweave.prediction.deleting import delete_dataset
from lexweave.prediction.feedback import add_training_case, correct_case
from lexweave.prediction.importing import import_cases
from lexweave.prediction.models import Case, Dataset, UnfinishedWrite, Version
from lexweave.prediction.withdrawing import withdraw_case
from tests.samples import CASES, source


class Crash(Exception):
    pass


def crash():
    raise Crash


@pytest.fixture
def after_first_batch(monkeypatch):
    """Does something once, between two transactions of the next import or deletion."""

    def arrange(act):
        def write_in_two(items, write, monitor):
            monkeypatch.setattr(writing, "write_in_batches", batches.write_in_batches)
            batches.write_in_batches(items[:100], write, monitor)
            act()
            batches.write_in_batches(items[100:], write, monitor)

        monkeypatch.setattr(writing, "write_in_batches", write_in_two)

    return arrange


def splits(name):
    return list(Case.objects.filter(dataset__name=name).order_by("pk").values_list("key", "split"))


def test_a_half_written_data_set_says_so_and_is_not_used_until_its_import_is_repeated(
    dataset, after_first_batch, cli, analyst
):
    after_first_batch(crash)
    with pytest.raises(Crash):
        import_cases([source(CASES)], "half")
    half = Dataset.objects.get(name="half")
    assert "was interrupted" in analyst.get(half.get_absolute_url()).text
    assert analyst.api("get", f"datasets/{half.pk}/cases/").status_code == 409
    for command in (["train", "half", "--name", "m"], ["compare", "half"], ["export", "cases", "--dataset", "half"]):
        assert "import rows.jsonl again" in cli(*command, fails=True)
    with pytest.raises(Conflict, match="interrupted"):
        import_cases([source(CASES[:5])], "half")
    import_cases([source(CASES)], "half")
    assert splits("half") == splits("cases")
    assert not UnfinishedWrite.objects.exists()


def test_a_queued_training_waits_for_an_import_to_finish(dataset, admin, monkeypatch):
    job = admin.api("post", "models/", {"dataset": "cases", "name": "m", "model": "most-frequent"}).json()["pk"]
    writer = writing.Writer(dataset)

    def finish(_):
        with writer.finishing():
            dataset.cases.create(key="last", split="train", fact="The last case.", statutes=["a:1"], charges=[])

    monkeypatch.setattr(writing, "time", SimpleNamespace(sleep=finish))
    run_job(job, "test")
    assert Version.objects.get().data["train"] == 193


def test_an_import_leaves_alone_what_people_changed_after_it_was_checked(dataset, analyst, after_first_batch, cli):
    shared = add_training_case(dataset, analyst.user, "Ours.", ["a:1"])
    rows = [row | {"year": 1999} for row in cli("export", "cases", "--dataset", "cases")]

    def change():
        withdraw_case(Case.objects.get(key=CASES[-1]["id"]), None)
        correct_case(shared, analyst.user, statutes=["a:2"])

    after_first_batch(change)
    assert import_cases([source(rows)], "cases").as_row() == {"added": 0, "changed": 239, "unchanged": 0, "skipped": 2}
    assert not Case.objects.filter(key=CASES[-1]["id"]).exists()
    assert Case.objects.get(pk=shared.pk).statutes == ["a:2"]


def test_deleting_a_data_set_stops_its_import(db, after_first_batch):
    after_first_batch(lambda: delete_dataset(Dataset.objects.get()))
    with pytest.raises(Conflict, match="deleted or imported by someone else"):
        import_cases([source(CASES)], "cases")
    assert (Dataset.objects.count(), Case.objects.count()) == (0, 0)


def test_an_interrupted_deletion_is_finished_by_another(dataset, after_first_batch, cli):
    after_first_batch(crash)
    with pytest.raises(Crash):
        delete_dataset(dataset)
    assert "deletion of cases was interrupted" in cli("train", "cases", "--name", "m", fails=True)
    cli("remove", "dataset", "cases")
    assert not Dataset.objects.exists()
