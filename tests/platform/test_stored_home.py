"""What a release stored on SQLite must open in this one, on whichever database the tests run."""

import json
import zipfile
from pathlib import Path

import pytest
from django.apps import apps

from lexweave.platform.backup.layout import carried_models
from lexweave.prediction.models import Case
from tests.conftest import Person
from tests.platform.stored import FACTS, READINGS
from tests.services import EMBEDDED
from tests.site import Site

STORED = Path(__file__).with_name("stored")
BACKUPS = [pytest.param(path, id=path.stem) for path in sorted(STORED.glob("backup-*"))]
HOMES = [pytest.param(path, id=path.stem, marks=pytest.mark.either_stack) for path in sorted(STORED.glob("home-*"))]


def holds(now, then):
    """A later release may add fields, and another processor may round otherwise."""
    if isinstance(then, dict):
        return all(holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == (pytest.approx(then, abs=1e-3) if isinstance(then, float) else then)


@pytest.mark.parametrize("stored", [*BACKUPS, *HOMES])
def test_it_opens_whole(stored, restorable, cli, tmp_path, monkeypatch):
    kind, number = stored.stem.split("-")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "facts.jsonl").write_text(FACTS)
    if kind == "home":
        zipfile.ZipFile(stored).extractall(tmp_path / "home")
        Site(tmp_path / "home", **EMBEDDED).run("backup", stored := tmp_path / "backup.zip")
    cli("restore", stored)
    for reading, then in zip(READINGS, json.loads((STORED / f"printed-{number}.json").read_text()), strict=False):
        assert holds(cli(*reading), then), reading
    for case in Case.objects.all()[:1]:
        assert cli("search-cases", f'"{case.key}"', "--statute", case.statutes[0])
    admin = Person("ada", "admin")
    for model in carried_models(apps).values():
        if hasattr(model, "get_absolute_url") and (thing := model.objects.first()):
            assert admin.get(thing.get_absolute_url()).status_code == 200, model
