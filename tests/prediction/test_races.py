"""Writers of one data set or model in several threads."""

from contextlib import suppress

from django.db import connection

from lexweave.errors import Conflict, NotFound
from lexweave.jobs.launching import run_here
from lexweave.ml.monitor import SILENT
from lexweave.pages.revisions import revision_of
from lexweave.prediction import versions
from lexweave.prediction.deleting import delete_dataset
from lexweave.prediction.feedback import share_query
from lexweave.prediction.importing import import_cases
from lexweave.prediction.lineage import keys_learnt
from lexweave.prediction.models import Case, Dataset, NamedModel, UnfinishedWrite, Version
from lexweave.prediction.training import training_order
from lexweave.prediction.withdrawing import withdraw_case
from tests.races import at_once
from tests.samples import CASES, source

# SQLite has one writer at a time, and its test database in memory refuses a second instead of letting it wait.
__test__ = connection.vendor == "postgresql"
ROUNDS = 5


def unless_refused(act, *arguments, **options):
    def attempt():
        with suppress(Conflict, NotFound):
            act(*arguments, **options)
            return True
        return False

    return attempt


def train(dataset):
    return run_here(training_order(dataset, "m", "most-frequent"), SILENT)


def test_two_admins_who_saw_the_same_model_do_not_both_change_it(transactional_db, dataset):
    train(dataset)
    for _ in range(ROUNDS):
        assert len({row["version"] for row in at_once(lambda: train(dataset), lambda: train(dataset))}) == 2
        model = NamedModel.objects.get()
        seen, latest = revision_of(versions.shown_of_model(model)), model.versions.first()
        done = at_once(*(unless_refused(act, latest, seen) for act in (versions.promote, versions.delete_version)))
        assert sorted(done) == [False, True]
        assert NamedModel.objects.get().serving


def test_sharing_one_query_into_two_data_sets_makes_one_case(transactional_db, analyst):
    datasets = [Dataset.objects.create(name=name) for name in "ab"]
    for round in range(ROUNDS):
        query = analyst.user.queries.create(fact=f"Facts {round}.", answer={"statutes": [], "near_misses": []})
        at_once(*(unless_refused(share_query, query, dataset, ["a:1"], []) for dataset in datasets))
        assert Case.objects.filter(fact=query.fact).count() == 1


def test_no_version_learns_from_a_withdrawn_case_unmarked(transactional_db, dataset):
    for case in dataset.cases.filter(split="train")[:ROUNDS]:
        at_once(lambda: train(dataset), unless_refused(withdraw_case, case, None))
        for version in Version.objects.all():
            assert (case.key in keys_learnt(version)) == version.withdrawals.filter(key=case.key).exists()


def test_two_imports_in_opposite_order_take_turns(transactional_db):
    for round in range(ROUNDS):
        name = f"round {round}"
        imports = (lambda rows=rows, name=name: import_cases([source(rows)], name) for rows in (CASES, CASES[::-1]))
        assert sorted((counts.added, counts.unchanged) for counts in at_once(*imports)) == [(0, 240), (240, 0)]


def test_a_case_that_is_shared_during_a_deletion_is_kept_or_refused(transactional_db, analyst):
    for round in range(ROUNDS):
        import_cases([source(CASES)], f"round {round}")
        dataset = Dataset.objects.get(name=f"round {round}")
        query = analyst.user.queries.create(fact=f"Facts {round}.", answer={"statutes": [], "near_misses": []})
        sharing = unless_refused(share_query, query, dataset, ["a:1"], [])
        was_shared, was_deleted = at_once(sharing, unless_refused(delete_dataset, dataset))
        assert was_deleted
        assert Case.objects.filter(dataset=dataset.pk).count() == was_shared
    assert not UnfinishedWrite.objects.exists()
