import pytest
from django.apps import apps
from django.core.files.storage import default_storage

from lexweave.errors import NotFound
from lexweave.jobs.models import Job
from lexweave.platform.backup.layout import carried_models
from lexweave.prediction import serving, training, watching
from lexweave.prediction.feedback import add_training_case
from lexweave.prediction.importing import import_cases
from lexweave.prediction.lineage import keys_learnt
from lexweave.prediction.models import Case, CasesLearnt, Dataset, NamedModel, Query, Trial, Version, Withdrawal
from lexweave.prediction.withdrawing import withdraw_case
from tests.conftest import Person
from tests.samples import CASES, jsonl, source

SECRET = "Our client Zebulon Quaggerty seeks a divorce for adultery."
LABELS = ["Aldermoor Code:7-201"]


@pytest.fixture
def shared(dataset, analyst):
    return add_training_case(dataset, analyst.user, SECRET, LABELS)


def tables_with(text):
    return {label for label, model in carried_models(apps).items() if text in repr(list(model._base_manager.values()))}


def marked(cli):
    return [(row["name"], row["version"]) for row in cli("model", "list") if row["withdrawn_cases"]]


def test_the_notice_names_the_versions_that_learnt_from_it_before_and_after(train, dataset, analyst, cli):
    train()
    case = add_training_case(dataset, analyst.user, SECRET, LABELS)
    train("--promote")
    train()
    url = f"cases/{case.pk}/withdraw/"
    assert "m, version 2" in analyst.get(f"/{url}").text
    before, after = analyst.api("get", url).json(), analyst.api("post", url).json()
    assert before == after
    assert [(row["version"], row["serving"]) for row in after["learnt_by"]] == [(2, True), (3, False)]
    assert cli("show", "withdrawals")[0]["learnt_by"][::-1] == after["learnt_by"]
    assert marked(cli) == [("m", 2), ("m", 3)]
    assert analyst.get(NamedModel.objects.get().get_absolute_url()).text.count("learnt from 1 case that was") == 2


def test_afterwards_only_the_owners_query_has_the_facts(train, dataset, analyst, admin, paste, cli):
    train()
    analyst.post(paste(analyst, SECRET), {"statutes": LABELS, "dataset": dataset.pk})
    case = Case.objects.get(added_by=analyst.user)
    train("--promote")
    cli("show", "dataset", "cases")
    theirs = paste(admin, "A client seeks a divorce for adultery.")
    assert case.key in repr(Query.objects.get(owner=admin.user).answer)
    assert "The case is withdrawn." in analyst.post(f"/cases/{case.pk}/withdraw/", follow=True).text
    assert tables_with("Quaggerty") == {"prediction.query"}
    assert tables_with(case.key) == {"prediction.withdrawal", "prediction.caseslearnt"}
    assert "Quaggerty" not in admin.get(theirs).text
    answer = admin.api("post", "predictions/", {"model": "m", "fact": SECRET, "explain": True}).json()
    assert case.key not in [similar["id"] for similar in answer["similar_cases"]]


def test_a_version_that_learnt_from_it_cannot_be_exported(shared, train, analyst, cli, tmp_path):
    train()
    cli("remove", "case", "cases", shared.key)
    path = f"models/{NamedModel.objects.get().pk}/versions/1/export/"
    assert analyst.get(f"/{path}").status_code == analyst.api("get", path).status_code == 409
    assert "cannot be exported" in cli("export", "model", "m", tmp_path / "m.zip", fails=True)
    assert not (tmp_path / "m.zip").exists()


def test_only_an_admin_or_the_sharer_withdraws_and_a_dry_run_changes_nothing(shared, analyst, admin, cli):
    colleague, imported = Person("bo", "analyst"), Case.objects.filter(added_by=None).first()
    assert colleague.api("post", f"cases/{shared.pk}/withdraw/").status_code == 403
    assert analyst.post(f"/cases/{imported.pk}/withdraw/").status_code == 403
    cli("remove", "case", "cases", shared.key, "--dry-run")
    assert not Withdrawal.objects.exists()
    assert [admin.api("post", f"cases/{case.pk}/withdraw/").status_code for case in (shared, imported)] == [200, 200]
    assert Case.objects.count() == len(CASES) - 1


def test_a_version_without_a_record_of_its_cases_is_known_by_its_file(shared, train, cli):
    train()
    CasesLearnt.objects.all().delete()
    held_out = Case.objects.filter(split="test").first()
    assert cli("remove", "case", "cases", held_out.key)[0]["learnt_by"] == []
    assert cli("remove", "case", "cases", shared.key)[0]["learnt_by"] == [{"name": "m", "version": 1, "serving": True}]


def test_the_worst_is_assumed_of_a_version_whose_file_is_lost(shared, train, cli):
    train()
    CasesLearnt.objects.all().delete()
    default_storage.delete(Version.objects.get().file)
    assert cli("remove", "case", "cases", shared.key)[0]["learnt_by"]


def test_the_same_id_in_another_data_set_is_another_case(train, cli):
    train()
    key = Case.objects.filter(split="train").first().key
    import_cases([source([{"id": key, "fact": "Unrelated.", "statutes": LABELS}])], "other")
    assert cli("remove", "case", "other", key)[0]["learnt_by"] == []


def test_an_imported_model_is_marked_whether_it_came_before_or_after(shared, train, cli, tmp_path):
    train()
    cli("export", "model", "m", tmp_path / "m.zip")
    cli("import", "model", tmp_path / "m.zip", "--name", "before")
    cli("remove", "case", "cases", shared.key)
    cli("import", "model", tmp_path / "m.zip", "--name", "after")
    assert marked(cli) == [("after", 1), ("before", 1), ("m", 1)]


def test_moving_leaves_no_copy_and_the_earlier_version_is_still_known(shared, train, analyst, paste, cli):
    train()
    other = Dataset.objects.create(name="other")
    analyst.post(paste(analyst, SECRET), {"statutes": LABELS, "dataset": other.pk})
    assert Case.objects.get(fact=SECRET).dataset == other
    assert cli("remove", "case", "other", shared.key)[0]["learnt_by"]
    assert cli("show", "dataset", "other")[0]["cases"] == 0


def test_its_copies_go_with_it_and_other_peoples_cases_are_named(shared, analyst, admin, cli):
    add_training_case(Dataset.objects.create(name="left behind"), analyst.user, SECRET, LABELS)
    import_cases([source(cli("export", "cases", "--dataset", "cases"))], "exported")
    theirs = add_training_case(Dataset.objects.create(name="theirs"), admin.user, SECRET, LABELS)
    done = analyst.api("post", f"cases/{shared.pk}/withdraw/").json()
    assert [case["dataset"] for case in done["cases"]] == ["cases", "left behind", "exported"]
    assert done["same_facts_kept"] == [{"dataset": "theirs", "id": theirs.key}]
    assert Case.objects.get(fact=SECRET) == theirs


def test_an_earlier_export_does_not_bring_it_back(shared, cli):
    exported = cli("export", "cases", "--dataset", "cases")
    cli("remove", "case", "cases", shared.key)
    assert import_cases([source(exported)], "cases").skipped == import_cases([source(exported)], "new").skipped == 1
    assert not Case.objects.filter(fact=SECRET).exists()


@pytest.mark.parametrize("seconds_between_looks", [0, 3600])
def test_a_running_training_starts_again_without_it(shared, train, monkeypatch, cli, seconds_between_looks):
    fit, sizes = training.train_model, []

    def withdraw_meanwhile(method, predictor, splits, *others):
        sizes.append(len(splits["train"]))
        model = fit(method, predictor, splits, *others)
        if len(sizes) == 1:
            assert withdraw_case(shared, None).unfinished_jobs == 1
        return model

    monkeypatch.setattr(watching, "SECONDS_BETWEEN_LOOKS", seconds_between_looks)
    monkeypatch.setattr(training, "train_model", withdraw_meanwhile)
    train()
    assert sizes == [193, 192]
    assert shared.key not in keys_learnt(Version.objects.get())
    assert len(default_storage.listdir("models")[1]) == 1


def test_a_test_case_leaves_the_lists_of_errors_and_the_profile(dataset, cli, analyst):
    quoting = {"id": "quoting", "fact": "依照《刑法》第二百六十四条", "statutes": ["刑法:264"]}
    import_cases([source([quoting])], "cases", "test")
    cli("show", "dataset", "cases")
    cli("compare", "cases", "--model", "most-frequent")
    assert tables_with("刑法:264") == {"prediction.case", "prediction.dataset", "prediction.trial", "jobs.job"}
    cli("remove", "case", "cases", "quoting")
    assert tables_with("刑法:264") == set()
    assert "1 test case was withdrawn" in analyst.get(Trial.objects.get().get_absolute_url()).text


def test_a_deleted_version_gives_way_to_a_clean_one_and_leaves_nothing(
    train, dataset, analyst, admin, cli, tmp_path, django_capture_on_commit_callbacks
):
    train()
    case = add_training_case(dataset, analyst.user, SECRET, LABELS)
    train()
    train("--promote")
    cli("remove", "case", "cases", case.key)
    (tmp_path / "facts.jsonl").write_bytes(jsonl([{"id": 1, "fact": SECRET}]))
    assert case.key not in repr(cli("predict", "m", tmp_path / "facts.jsonl", "--explain"))
    file = Version.objects.get(number=3).file
    serving.warm_model(file)
    with django_capture_on_commit_callbacks(execute=True):
        assert cli("remove", "model", "m", "--version", 3)[0]["serving"] == 1
    assert not default_storage.exists(file)
    with pytest.raises(NotFound):
        serving.warm_model(file)
    assert train()[0]["version"] == 4
    assert admin.api("delete", f"models/{NamedModel.objects.get().pk}/versions/2/").status_code == 204
    assert cli("show", "withdrawals")[0]["learnt_by"] == []


def test_a_data_set_goes_with_its_shared_cases_on_request(shared, train, admin, dataset, cli):
    train()
    queued = admin.api("post", "models/", {"dataset": "cases", "name": "m"}).json()["pk"]
    url = f"/datasets/{dataset.pk}/delete/"
    assert "m, version 1" in admin.get(url).text
    assert "until you delete them: m, version 1" in admin.post(url, {"shared": "on"}, follow=True).text
    assert (Dataset.objects.count(), Case.objects.count()) == (0, 0)
    assert (marked(cli), Job.objects.get(pk=queued).status) == ([("m", 1)], "cancelled")
