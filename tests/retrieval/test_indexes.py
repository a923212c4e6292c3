import os
import shutil
from zipfile import ZipFile

import boto3
import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from moto import mock_aws

from lexweave.errors import NotFound
from lexweave.ml.retrieval.finding import find
from lexweave.platform.backup.writing import back_up
from lexweave.platform.storage import bucket_at
from lexweave.retrieval import building, files, indexes
from lexweave.retrieval.documents import read_documents
from lexweave.retrieval.indexes import index_of
from lexweave.retrieval.models import StoredIndex
from lexweave.retrieval.states import index_states
from lexweave.statutes.headings import correct_heading
from lexweave.statutes.importing import import_code
from lexweave.statutes.models import Jurisdiction, Provision
from lexweave.statutes.removal import delete_jurisdiction
from tests.samples import LAW, node, provision, source


def north():
    return Jurisdiction.objects.get(key="north")


def found(query):
    matches = find(query, [index_of(north())], read_documents).matches
    return [Provision.objects.get(pk=match.key).key for match in matches]


def archives():
    return default_storage.listdir(files.FOLDER)[1]


def copies():
    return [path.name for path in files.local_folder().iterdir() if path.is_dir()]


def test_an_index_has_the_provisions_with_text_in_document_order(law):
    index = index_of(north())
    assert list(index.keys) == [provision(key).pk for key in ("s1", "s2", "s3")]
    assert index_of(north()) is index


def test_a_document_has_its_code_and_the_headings_above_it(db):
    rows = [node("t", heading="Family"), node("c", "t", heading="Divorce"), node("s", "c", "Words.", heading="Grounds")]
    import_code([source(rows)], code="Civil Code")
    (document,) = read_documents([provision("s").pk, 10**9]).values()
    assert (document.heading, document.text, document.context) == ("Grounds", "Words.", "Civil Code > Family > Divorce")


def test_amended_and_repealed_words_no_longer_match(law):
    assert (found("desertion"), found("custody")) == (["s1"], ["s3"])
    amended = [LAW[0], node("s1", "c1", "Cruelty is a ground.", heading="Grounds"), LAW[2]]
    import_code([source(amended)], edition="2021", replace=True)
    assert (found("desertion"), found("custody"), found("cruelty")) == ([], [], ["s1"])


def test_a_corrected_heading_is_indexed(admin):
    import_code([source([node("s1", None, "It is paid monthly."), node("s2", None, "It ends at death.")])])
    assert found("maintenance") == []
    correct_heading(provision("s1"), "Maintenance", admin.user)
    assert found("maintenance") == ["s1"]


def test_a_replaced_index_leaves_no_files(law, django_capture_on_commit_callbacks):
    index_of(north())
    import_code([source([node("s9", None, "New law.")])])
    with django_capture_on_commit_callbacks(execute=True):
        index_of(north())
    assert archives() == copies() == list(indexes._warm) == [StoredIndex.objects.get().name]


def test_an_index_goes_with_its_jurisdiction(law, django_capture_on_commit_callbacks):
    deleted = north()
    index_of(deleted)
    with django_capture_on_commit_callbacks(execute=True):
        delete_jurisdiction(north())
    assert archives() == copies() == []
    with pytest.raises(NotFound):
        index_of(deleted)


def test_other_law_under_the_same_keys_and_revision_meets_no_old_index(law):
    """As after a restore, which drops the rows of the indexes and leaves their files."""
    assert found("alimony") == ["s2"]
    StoredIndex.objects.all().delete()
    Provision.objects.filter(pk=provision("s2").pk).update(heading="Fences", text="Cattle are fenced in.")
    assert (found("alimony"), found("cattle")) == ([], ["s2"])


@pytest.mark.django_db(transaction=True)
def test_a_backup_holds_no_index(law, tmp_path):
    index_of(north())
    back_up(tmp_path / "backup.zip")
    assert [name for name in ZipFile(tmp_path / "backup.zip").namelist() if "index" in name] == []


def test_another_host_fetches_the_index_and_builds_none(law, settings, tmp_path):
    index_of(north())
    name = StoredIndex.objects.get().name
    settings.HOME = tmp_path / "other"
    settings.HOME.mkdir()
    indexes._warm.clear()
    assert found("alimony") == ["s2"]
    assert copies() == [name] == [StoredIndex.objects.get().name]


@pytest.mark.parametrize("archive", ["whole", "missing", "damaged"])
def test_damaged_files_are_replaced(law, archive):
    index_of(north())
    name = StoredIndex.objects.get().name
    indexes._warm.clear()
    for path in (files.local_folder() / name).iterdir():
        path.write_bytes(b"")
    if archive != "whole":
        default_storage.delete(f"{files.FOLDER}/{name}")
    if archive == "damaged":
        default_storage.save(f"{files.FOLDER}/{name}", ContentFile(b"PK"))
    assert found("alimony") == ["s2"]
    assert (StoredIndex.objects.get().name == name) == (archive == "whole")


def test_of_two_builders_the_second_keeps_nothing(law):
    (state,) = index_states([north().pk])
    building.build(state, False)
    first = StoredIndex.objects.get().name
    building.build(state, False)
    assert archives() == [first] == [StoredIndex.objects.get().name]


def test_a_builder_that_an_import_overtakes_is_not_taken_for_current(law, monkeypatch):
    documents_in = building.documents_in

    def overtaken(pk):
        documents = documents_in(pk)
        import_code([source([node("s9", None, "Cattle are fenced in.")])])
        monkeypatch.setattr(building, "documents_in", documents_in)
        return documents

    monkeypatch.setattr(building, "documents_in", overtaken)
    assert found("cattle") == ["s9"]


def test_what_a_killed_builder_left_is_cleared_once_it_is_old(law):
    drafts = [files.local_folder() / f"{files.DRAFT_PREFIX}{age}" for age in ("old", "new")]
    for draft in drafts:
        draft.mkdir()
    old, _ = (default_storage.save(f"{files.FOLDER}/{age}", ContentFile(b"half")) for age in ("old", "new"))
    for path in (drafts[0], default_storage.path(old)):
        os.utime(path, (0, 0))
    index_of(north())
    name = StoredIndex.objects.get().name
    assert (set(archives()), set(copies())) == ({name, "new"}, {name, drafts[1].name})


def test_only_the_latest_indexes_stay_warm(law, monkeypatch):
    monkeypatch.setattr(indexes, "MOST_WARM", 1)
    for jurisdiction in Jurisdiction.objects.all():
        index_of(jurisdiction)
    assert [stored.jurisdiction.key for stored, _ in indexes._warm.values()] == ["south"]


def test_an_index_goes_through_a_bucket(law, settings):
    with mock_aws():
        bucket = boto3.resource("s3", region_name="us-east-1").create_bucket(Bucket="law")
        settings.STORAGES = {**settings.STORAGES, "default": bucket_at("s3://law/site/")}
        default_storage.save(f"{files.FOLDER}/unregistered", ContentFile(b"half"))
        assert found("alimony") == ["s2"]
        assert f"site/indexes/{StoredIndex.objects.get().name}" in [stored.key for stored in bucket.objects.all()]
        bucket.objects.all().delete()
        shutil.rmtree(files.local_folder())
        indexes._warm.clear()
        assert found("alimony") == ["s2"]
