import csv
import io

import pytest
from python_calamine import CalamineWorkbook

from lexweave.annotation.judging.judgments import save_judgment
from lexweave.errors import Conflict
from lexweave.statutes.importing import import_code, running
from lexweave.statutes.models import Jurisdiction, SavedSearch
from lexweave.statutes.removal import delete_jurisdiction
from lexweave.statutes.saved_searches.keeping import save_search
from lexweave.statutes.saved_searches.log import hit_rows, log_rows
from lexweave.statutes.saved_searches.recording import find_hits, record, run_saved
from lexweave.statutes.search import finding
from tests.samples import LAW, node, provision, read_jsonl, source

QUERY = "custod* OR alimony OR adultery"


@pytest.fixture
def saved(law, annotator):
    return save_search(annotator.user, "Family", QUERY, Jurisdiction.objects.filter(key="north"))


def new_edition():
    amended = {**LAW[2], "text": "Alimony is paid for a year."}
    import_code([source([LAW[0], amended, *LAW[3:5], node("s4", "c2", "A custodian.")])], edition="2024", replace=True)


def changes(run):
    return {hit["id"]: hit["change"] for hit in hit_rows(run)}


def test_a_run_after_a_new_edition_shows_what_is_new_gone_and_amended(saved, annotator):
    new_edition()
    run = run_saved(saved, annotator.user)
    assert changes(run) == {"s1": "gone", "s2": "amended", "s3": "", "s4": "new"}
    assert (run.number, run.count, run.run_by, run.jurisdictions) == (2, 3, "ann", ["north"])
    assert [(edition["edition"], edition["is_latest"]) for edition in run.editions] == [("2020", False), ("2024", True)]
    assert changes(run_saved(saved, annotator.user)) == {"s2": "", "s3": "", "s4": ""}
    assert changes(saved.runs.first()) == {"s1": "", "s2": "", "s3": ""}


def test_a_search_of_a_day_stays_on_that_day(law, annotator, cli):
    cli("saved-search", "add", "Then", QUERY, "--user", "ann", "--as-of", "2021-07-01", "--jurisdiction", "north")
    new_edition()
    (run,) = cli("saved-search", "run", "Then", "--user", "ann")
    assert (run["as_of"], run["hits"], run["editions"], any(run["changes"].values())) == ("2021-07-01", 3, 1, False)


def test_a_run_that_is_cut_says_so_and_makes_nothing_new_or_gone(saved, annotator, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(finding, "MAX_RANKED", 1)
        assert list(changes(run_saved(saved, annotator.user)).values()) == [""]
        assert "cut at a limit" in annotator.get(saved.get_absolute_url()).text
    assert set(changes(run_saved(saved, annotator.user)).values()) == {""}
    first, cut, after = (row for row in log_rows(saved) if row["record"] == "run")
    assert (first["note"], cut["is_complete"]) == ("", False)
    assert "hits were cut" in cut["note"]
    assert "run before was cut" in after["note"]


def test_no_run_is_recorded_of_law_that_is_changing(saved, annotator, monkeypatch):
    found = find_hits(saved, annotator.user)
    monkeypatch.setattr(running, "index_pending", lambda monitor: 0)
    new_edition()
    with pytest.raises(Conflict, match="during the search"):
        record(saved, annotator.user, found)
    with pytest.raises(Conflict, match="can be found yet"):
        run_saved(saved, annotator.user)
    assert saved.runs.count() == 1


def test_the_record_outlives_its_jurisdiction(saved, annotator):
    delete_jurisdiction(Jurisdiction.objects.get(key="north"))
    assert "Alimony" in annotator.get(saved.get_absolute_url()).text
    assert annotator.api("post", f"search/saved/{saved.pk}/runs/").status_code in (400, 404)
    import_code([source(LAW)], edition="2020")
    assert set(changes(run_saved(saved, annotator.user)).values()) == {""}


def test_the_log_is_the_same_in_each_format_and_text_stays_text(law, annotator):
    import_code([source([node("s9", "c2", "Custody.", heading="=1+1")])])
    saved = save_search(annotator.user, "@risk", "-police custody", Jurisdiction.objects.filter(key="north"))

    def exported(suffix):
        return annotator.api("get", f"search/saved/{saved.pk}/export/", {"format": suffix}).getvalue()

    rows = read_jsonl(exported("jsonl"))
    assert rows == list(log_rows(saved))
    assert [row["record"] for row in rows] == ["run", "edition", "edition", "hit", "hit"]
    assert all(row["id"] in row["citation"] for row in rows[3:])
    table = list(csv.DictReader(io.StringIO(exported("csv").decode("utf-8-sig"))))
    assert (table[0]["search"], table[0]["query"], table[0]["hits"]) == ("'@risk", "'-police custody", "2")
    assert {row["heading"] for row in table[3:]} == {"Custody", "'=1+1"}
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(exported("xlsx")))
    assert workbook.sheet_names == ["Runs", "Editions", "Hits"]
    assert {row[6] for row in workbook.get_sheet_by_name("Hits").to_python()} == {"heading", "Custody", "=1+1"}


def test_it_is_private_even_from_an_admin_until_it_is_shared(saved, annotator, admin):
    paths = [f"search/saved/{saved.pk}/{rest}" for rest in ("", "runs/", "runs/1/hits/", "export/")]
    assert {admin.api("get", path).status_code for path in paths} == {404}
    assert "Family" not in admin.get("/search/saved/").text
    assert admin.api("post", paths[1]).status_code == 404
    annotator.api("patch", paths[0], {"is_shared": True})
    assert {admin.api("get", path).status_code for path in paths} == {200}
    assert admin.api("post", paths[1]).json()["run_by"] == "ada"


def test_a_search_by_tag_finds_only_ones_own_tags_and_cannot_be_shared(project, annotator, admin, outsider):
    save_judgment(project, annotator.user, provision("s1"), ["grounds"])
    save_judgment(project, admin.user, provision("s1", "south"), ["grounds"])
    wanted = {"name": "Tagged", "q": "adultery", "tag": project.tags.get().pk}
    assert outsider.api("post", "search/saved/", wanted).status_code == 404
    assert admin.api("post", "search/saved/", {**wanted, "is_shared": True}).status_code == 400
    made = annotator.api("post", "search/saved/", wanted).json()
    assert made["narrowed_to"] == "tag: grounds (family)"
    assert annotator.api("patch", f"search/saved/{made['pk']}/", {"is_shared": True}).status_code == 400
    assert [hit["jurisdiction"] for hit in hit_rows(SavedSearch.objects.get().runs.get())] == ["north"]


@pytest.mark.parametrize(
    ("fields", "status"), [({"name": "Family"}, 409), ({"q": "ad*"}, 400), ({"jurisdictions": ["north"]}, 400)]
)
def test_bad_input_saves_nothing(saved, annotator, fields, status):
    assert annotator.api("post", "search/saved/", {"name": "Other", "q": "child", **fields}).status_code == status
    assert SavedSearch.objects.count() == 1


def test_the_page_searches_and_saves_several_jurisdictions(law, annotator):
    import_code([source([node("s1", text="Custody.", jurisdiction="west")])])
    address = "?q=custody&jurisdiction=north&jurisdiction=west"
    assert "2 provisions" in annotator.get(f"/search/{address}").text
    assert "3 provisions" in annotator.get("/search/?q=custody&jurisdiction=").text
    annotator.post(f"/search/saved/new/{address}", {"name": "Two"})
    assert sorted(hit["jurisdiction"] for hit in SavedSearch.objects.get().runs.get().hits) == ["north", "west"]


def test_a_stale_page_neither_shares_nor_deletes(saved, annotator):
    address = saved.get_absolute_url()
    seen = annotator.get(f"{address}settings/").context["form"].initial["seen"]
    annotator.api("patch", f"search/saved/{saved.pk}/", {"name": "Renamed"})
    annotator.post(f"{address}run/")
    assert "Renamed" in annotator.post(f"{address}settings/", {"name": "Family", "is_shared": "on", "seen": seen}).text
    assert annotator.post(f"{address}delete/", {"runs": 1}).status_code == 409
    assert list(SavedSearch.objects.values_list("name", "is_shared")) == [("Renamed", False)]


def test_the_commands(saved, analyst, cli):
    assert "no saved search" in cli("saved-search", "run", "Family", "--user", "ana", "--owner", "ann", fails=True)
    cli("saved-search", "change", "Family", "--user", "ann", "--shared")
    new_edition()
    (run,) = cli("saved-search", "run", "Family", "--user", "ana", "--owner", "ann")
    assert run["changes"] == {"new": 1, "amended": 1, "renumbered": 0, "gone": 1}
    assert len(cli("saved-search", "hits", "Family", "--user", "ann", "--changed")) == 3
    assert [row["runs"] for row in cli("saved-search", "list", "--user", "ana")] == [2]
    assert cli("export", "search", "Family", "--user", "ann")[0]["query"] == QUERY
    cli("saved-search", "remove", "Family", "--user", "ann")
    assert not SavedSearch.objects.exists()
