"""A study as an earlier Lexweave froze it must open in this one."""

import json
from pathlib import Path

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from lexweave.publishing.files import Part, content_of
from lexweave.publishing.models import Release
from tests.publishing.conftest import release, unzipped

pytestmark = pytest.mark.either_stack


@pytest.fixture
def files():
    """The row of a release in `row.json`, and its stored files under their names."""
    return unzipped((Path(__file__).with_name("stored") / "release-1.zip").read_bytes())


@pytest.fixture
def stored(files, db):
    row = json.loads(files["row.json"])
    for file in row["files"].values():
        default_storage.save(file["stored"], ContentFile(files[file["stored"]]))
    return Release.objects.get(pk=Release.objects.create(**row).pk)


def test_it_opens_and_downloads_as_it_was(stored, files, analyst):
    assert "Child marriage (Version 3)" in analyst.get(stored.get_absolute_url()).content.decode()
    for part in Part:
        download = analyst.get(f"{stored.get_absolute_url()}export/", {"format": part})
        assert download.content == files[stored.files[part]["stored"]]
    content = content_of(stored)
    ages = [row.answers["from-what-age-may-a"] for row in content.rows if row.jurisdiction == "us-ut"]
    assert [(age.answer, content.laws[age.citations[0].law].edition) for age in ages] == [
        (["16"], "2020"),
        (["17"], "2023"),
    ]


def test_the_next_version_is_compared_with_it(stored, study):
    study.releases.add(stored)
    content = content_of(release(study))
    assert content.number == 4
    assert "from-what-age-may-a" in [change.question for change in content.changes if not change.after]
