import pytest

from lexweave.alignment.models import BorrowingSearch, SharedText
from lexweave.statutes.importing import import_code
from tests.conftest import Person
from tests.ml.test_borrowing import SENTENCE, filler
from tests.samples import node, read_jsonl, source

ACT = filler(1, 100)


def section(key, text, jurisdiction, **fields):
    return node(key, None, text, jurisdiction, number=key, **fields)


@pytest.fixture
def codes(db):
    rows = [
        section("1", f"{filler(2)}.\n(a) {filler(5, 9)}.\n(b) {SENTENCE}.", "north"),
        section("2", ACT, "north", heading="Hives", history="Enacted 1971."),
        section("3", f"{SENTENCE}. {filler(3)}", "south"),
        section("4", f"{ACT} unless waived", "south", heading="Hives", history="Enacted 1999."),
        section("5", ACT, "west", heading="Beehives", history="Enacted 1985; amended 2001."),
    ]
    import_code([source(rows)], edition="2020")


@pytest.fixture
def search(codes, analyst, worker):
    assert analyst.api("post", "borrowings/", {"jurisdictions": ["north", "south", "west"]}).json()["status"] == "done"
    return BorrowingSearch.objects.get()


def test_the_command_gives_the_most_shared_words_first_from_the_side_that_was_named(codes, cli):
    rows = cli("borrowing", "south", "north")
    assert [[row[name] for name in ("jurisdiction", "id", "other", "counterpart", "words")] for row in rows] == [
        ["south", "4", "north", "2", 100],
        ["south", "3", "north", "1", 30],
    ]
    assert "different jurisdictions" in cli("borrowing", "south", "south", fails=True)


def test_the_matrix_gives_each_codes_share_of_its_own_words(search, analyst):
    matrix = analyst.api("get", f"borrowings/{search.pk}/").json()["matrix"]
    assert matrix["west"] == {"north": 1, "south": 1}
    assert matrix["south"]["west"] == pytest.approx(100 / 212, abs=1e-4)
    assert len(analyst.get(search.get_absolute_url(), {"jurisdiction": "south", "other": "north"}).context["rows"]) == 2


def test_a_family_marks_departures_and_says_who_had_the_words_first(search, analyst):
    (family,) = analyst.get(f"{search.get_absolute_url()}families/").context["families"]
    assert (family.name, len(family.members)) == ("Hives", 3)
    page = analyst.get(f"{search.get_absolute_url()}families/1/").text
    assert "<ins> unless waived</ins>" in page
    assert "had these words by 1971, before any other" in page


def test_an_older_provision_that_was_amended_later_is_not_called_the_first(search, analyst):
    pair = SharedText.objects.get(provision__key="4", counterpart__key="5")
    assert "do not show who had them first" in analyst.get(pair.get_absolute_url()).text


def test_a_passage_has_its_pinpoint_until_the_text_is_rewritten(search, analyst):
    pair = SharedText.objects.get(provision__key="1")
    assert [passage.pinpoint for passage in analyst.get(pair.get_absolute_url()).context["passages"]] == ["(b)"]
    import_code([source([section("1", filler(9, 300), "north")])], edition="2021")
    page = analyst.get(pair.get_absolute_url())
    assert (page.context["passages"], "rewritten since" in page.text) == (None, True)
    rows = read_jsonl(analyst.api("get", f"borrowings/{search.pk}/export/").getvalue())
    assert [row.get("changed") for row in rows if row["id"] == "1"] == ["rewritten"]


def test_only_its_maker_or_an_admin_deletes_a_search(search, analyst):
    assert Person("bob", "analyst").api("delete", f"borrowings/{search.pk}/").status_code == 403
    assert analyst.api("delete", f"borrowings/{search.pk}/").status_code == 204
    assert not SharedText.objects.exists()


def test_an_unfinished_search_shows_progress_and_no_rows(codes, analyst, monkeypatch):
    monkeypatch.setattr("lexweave.jobs.launching.send", lambda job: None)
    pk = analyst.api("post", "borrowings/", {"jurisdictions": ["north", "south"]}).json()["pk"]
    assert "<progress" in analyst.get(f"/borrowings/{pk}/matrix/").text
    assert analyst.api("get", f"borrowings/{pk}/export/").status_code == 409


def test_a_search_says_that_one_of_its_jurisdictions_was_deleted(search, analyst, cli):
    assert "has been deleted" not in analyst.get(search.get_absolute_url()).text
    cli("remove", "jurisdiction", "west")
    for tab in ("", "matrix/", "families/", "families/1/"):
        assert "has been deleted" in analyst.get(f"{search.get_absolute_url()}{tab}").text
