import pytest

from lexweave.annotation.models import Project
from tests.samples import jsonl, read_jsonl, tagged
from tests.screening.conftest import BARS, DEFINITION


@pytest.fixture
def imported(codes, cli, tmp_path):
    def imported(kind, rows, *options):
        (tmp_path / "rows.jsonl").write_bytes(jsonl(rows))
        cli("import", kind, tmp_path / "rows.jsonl", "--project", "bars", *options)

    return imported


def test_a_codebook_alone_ranks_a_jurisdiction_that_the_project_does_not_cover(imported, cli):
    imported("codebook", [{"tag": "licence", "definition": DEFINITION}])
    rows = cli("screen", "bars", "--jurisdiction", "south")
    assert len(rows) == 46
    assert {row["id"] for row in rows[:6]} == BARS
    assert list(rows[0]) == ["jurisdiction", "id", "score", "tags"]
    assert [row["score"] for row in rows] == sorted((row["score"] for row in rows), reverse=True)


def test_tags_alone_teach_it_and_what_is_finished_is_left_out(imported, cli):
    imported("tags", [tagged("bar0", "x"), tagged("bar1", "x"), tagged("work0"), tagged("work1")], "--user", "amy")
    north = [row["id"] for row in cli("screen", "bars", "--jurisdiction", "north")]
    assert (len(north), set(north[:4])) == (42, BARS - {"bar0", "bar1"})
    assert "work0" not in north
    south = cli("screen", "bars", "--jurisdiction", "south", "--limit", 6)
    assert {row["id"] for row in south} == BARS
    assert south[0]["tags"] == ["x"]


def test_the_api_gives_the_same_rows(imported, cli, analyst, worker):
    imported("codebook", [{"tag": "licence", "definition": DEFINITION}])
    response = analyst.api("get", f"projects/{Project.objects.get().pk}/screen/?jurisdiction=south&limit=3")
    assert read_jsonl(response.getvalue()) == cli("screen", "bars", "--jurisdiction", "south", "--limit", 3)


def test_it_says_why_it_cannot_rank(imported, cli):
    imported("tags", [tagged("work0")], "--user", "amy")
    assert "nothing to learn from" in cli("screen", "bars", "--jurisdiction", "north", fails=True)
    assert "west" in cli("screen", "bars", "--jurisdiction", "west", fails=True)
