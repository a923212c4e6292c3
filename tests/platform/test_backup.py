import gzip
import json
import zipfile
from pathlib import Path

import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.core.management import call_command

from lexweave.accounts.models import User
from lexweave.accounts.users import add_user, change_user
from lexweave.alignment.models import Embedding
from lexweave.annotation.judging.judgments import save_judgment
from lexweave.platform.backup.layout import carried_models
from lexweave.platform.home import mark_as_served
from lexweave.prediction.models import Version
from lexweave.statutes.importing import import_code
from tests.samples import node, provision, source

pytestmark = pytest.mark.usefixtures("restorable")


@pytest.fixture
def backup(project, annotator, cli, tmp_path):
    save_judgment(project, annotator.user, provision("s1"), ["婚姻"], note="Two\nlines\u2028.")
    Embedding.objects.create(key="k", vector=bytes(range(256)))
    cli("backup", path := tmp_path / "site.zip")
    return path


def contents():
    rows = {label: list(model.objects.order_by("pk").values()) for label, model in carried_models(apps).items()}
    del rows["platform.auditentry"]
    return rows


def rewritten(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(changed := path.with_name("changed.zip"), "w") as archive:
        for name, content in (members | change(members)).items():
            if content is not None:
                archive.writestr(name, content)
    return changed


def test_every_row_and_model_comes_back_and_new_rows_can_follow(backup, dataset, annotator, cli, settings, tmp_path):
    cli("train", "cases", "--model", "most-frequent", "--name", "m")
    (facts := tmp_path / "facts.jsonl").write_text('{"id": "1", "fact": "A theft."}')
    before = contents(), cli("predict", "m", facts), cli("search", "divorce")
    cases = cli("search-cases", "divorce", "--statute", "7-201")
    cli("backup", path := tmp_path / "site.zip.gz")
    assert path.stat().st_mode & 0o077 == 0
    call_command("flush", interactive=False)
    settings.MEDIA_ROOT = tmp_path / "elsewhere"
    assert cli("restore", path)[0]["files"] == 1
    assert (contents(), cli("predict", "m", facts), cli("search", "divorce")) == before
    assert before[2]
    assert cli("search-cases", "divorce", "--statute", "7-201") == cases != []
    assert annotator.api("get", "me/").status_code == 200
    assert add_user("new", "analyst")


def test_a_site_with_data_is_replaced_only_on_request_and_kept_as_a_backup(backup, cli):
    add_user("later", "analyst")
    import_code([source([node("s1", None, "Later law on quarries.", "west")])])
    assert cli("search", "quarries")
    assert "already holds data" in cli("restore", backup, fails=True)
    earlier = cli("restore", backup, "--replace")[0]["earlier"]
    assert not User.objects.named("later")
    import_code([source([node("s1", None, "Other law.", "west")])])
    assert cli("search", "quarries") == []
    with zipfile.ZipFile(earlier) as archive:
        assert b'"later"' in archive.read("tables/accounts.user.jsonl")


@pytest.mark.parametrize("is_active", [False, True])
def test_an_older_backup_does_not_undo_a_deactivation(backup, annotator, cli, is_active):
    change_user(annotator.user, is_active=False)
    change_user(annotator.user, is_active=is_active)
    cli("restore", backup, "--replace")
    assert User.objects.named("ann").is_active == is_active
    change_user(annotator.user, is_active=True)
    assert (annotator.api("get", "me/").status_code, annotator.get("/").status_code) == (401, 302)


def test_a_damaged_or_newer_backup_changes_nothing(backup, cli, settings):
    def as_of(*migration):
        def change(members):
            return {"manifest.json": json.dumps(json.loads(members["manifest.json"]) | {"migrations": [migration]})}

        return rewritten(backup, change)

    add_user("later", "analyst")
    before = contents()
    (cut := backup.with_name("cut.gz")).write_bytes(gzip.compress(backup.read_bytes())[:-99])
    assert "not a whole" in cli("restore", cut, "--replace", fails=True)
    assert "newer Lexweave" in cli("restore", as_of("jobs", "9999_future"), "--replace", fails=True)
    # For an earlier release's backup the tables are dropped, which must be undone too.
    assert "does not fit" in cli("restore", as_of("accounts", "0001_initial"), "--replace", fails=True)
    short = {"tables/annotation.tagging.jsonl": "", "files/models/new": "x", "files/../../escaped": "x"}
    assert "not a whole" in cli("restore", rewritten(backup, lambda _: short), "--replace", fails=True)
    assert contents() == before
    assert not default_storage.exists("models/new")
    assert not list(Path(settings.MEDIA_ROOT).parent.parent.glob("escaped"))


def test_a_running_site_is_not_restored_into(backup, worker, cli):
    assert "The site is running" in cli("restore", backup, "--replace", fails=True)
    worker.delete()
    with mark_as_served():
        assert "The site is running" in cli("restore", backup, "--replace", fails=True)


def test_a_models_file_is_never_taken_on_trust(backup, dataset, cli):
    cli("train", "cases", "--model", "most-frequent", "--name", "m")
    cli("backup", backup)
    stored = Path(default_storage.path(name := Version.objects.get().file))
    sound = stored.read_bytes()
    without = rewritten(backup, lambda _: {f"files/{name}": None})
    assert "not a whole" in cli("restore", without, "--replace", fails=True)
    stored.write_bytes(sound[::-1])
    cli("restore", backup, "--replace")
    assert stored.read_bytes() == sound
    stored.unlink()
    whole = backup.read_bytes()
    assert "is not in the file store" in cli("backup", backup, fails=True)
    assert backup.read_bytes() == whole


def test_a_backup_overwrites_only_a_backup(db, cli, tmp_path):
    (cases := tmp_path / "cases.jsonl.gz").write_bytes(gzip.compress(b"{}"))
    assert "is no backup" in cli("backup", cases, fails=True)
    assert gzip.decompress(cases.read_bytes()) == b"{}"
