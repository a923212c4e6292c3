"""The law as of a day, in the reader, the search, the API and the commands."""

from datetime import date, timedelta

import pytest
from django.utils import timezone

from lexweave.annotation.judging.judgments import save_judgment
from lexweave.annotation.judging.rereading import outdated
from lexweave.annotation.models import Project
from lexweave.annotation.team.projects import save_project
from lexweave.errors import InvalidInput
from lexweave.formats.days import read_day
from lexweave.statutes.changes import Fate, changes_since, law_as_of
from lexweave.statutes.exporting import export_code
from lexweave.statutes.importing import import_code
from lexweave.statutes.importing.preparing import prepare
from lexweave.statutes.importing.redating import correct_date
from lexweave.statutes.labels import resolve_labels
from lexweave.statutes.models import Edition, Jurisdiction, Provision
from lexweave.statutes.selection import Selection
from tests.samples import source
from tests.statutes.test_amendments import ALIMONY, CUSTODY, GROUNDS, NEW, edition, section

LONGER_ALIMONY = ALIMONY.replace("five", "ten")
CITING = "The clerk records each order made under section {} in the register of the court."
OLD = (GROUNDS, ALIMONY, CUSTODY, CITING.format(2))
LATER = (NEW, GROUNDS, LONGER_ALIMONY, CITING.format(3))


@pytest.fixture
def amended(db):
    import_code([edition(*LATER)], "north", edition="second", effective="2021-07-01", replace=True)
    import_code([edition(*OLD)], "north", edition="first", effective="2015-01-01", replace=True)


def texts(day=None):
    return tuple(row["text"] for row in export_code(Jurisdiction.objects.get(), day and read_day(day)) if row["text"])


def custody():
    return Provision.objects.get(text=CUSTODY)


@pytest.mark.parametrize(
    "written", ["2021-07-13", "2021/7/13", "13 July 2021", "July 13, 2021", "13.07.2021", "7/13/2021", "2021年7月13日"]
)
def test_a_day_is_read_in_any_spelling(written):
    assert read_day(written) == date(2021, 7, 13)


@pytest.mark.parametrize("written", ["2021", "July 2021", "2021-02-30", "2021-13-01", "1/7/21", "9" * 30])
def test_what_is_no_day_is_refused(written):
    with pytest.raises(InvalidInput, match="not a day"):
        read_day(written)


def test_a_day_that_may_be_another_is_refused():
    with pytest.raises(InvalidInput, match="either of two days"):
        read_day("03/04/2021")


def test_the_commands_give_the_law_of_a_day(amended, cli):
    def numbers(*arguments):
        return [row["number"] for row in cli(*arguments)]

    assert (texts("2014-12-31"), texts("2021-06-30"), texts("2021-07-01"), texts()) == ((), OLD, LATER, LATER)
    assert cli("export", "code", "--jurisdiction", "north", "--as-of", "2020-01-01")[2]["text"] == ALIMONY
    assert (numbers("search", "custody"), numbers("search", "custody", "--as-of", "2020-01-01")) == ([], ["3"])
    assert (numbers("search", "five"), numbers("search", "five", "--as-of", "2020-01-01")) == ([], ["2"])
    assert numbers("search", "mediator", "--as-of", "2020-01-01") == []
    assert cli("search", "§ 2", "--as-of", "2020-01-01")[0]["snippet"] == ALIMONY
    within = ("--jurisdiction", "north", "--within", "north/chapter-1")
    assert numbers("search", "custody", *within, "--as-of", "2020-01-01") == ["3"]
    second = ("north", "north/chapter-1/section-2")
    assert cli("show", "provision", *second, "--as-of", "2020-01-01")[0]["text"] == ALIMONY
    assert [row["number"] for row in cli("show", "references", *second, "--as-of", "2020-01-01")[0]["cited_by"]] == [
        "4"
    ]
    assert cli("show", "references", *second)[0]["cited_by"] == []
    assert "not a day" in cli("search", "custody", "--as-of", "2020", fails=True)


def test_the_reader_stays_on_its_day(amended, annotator):
    alimony = section(3)
    page = annotator.get(section(4).get_absolute_url(), {"as_of": "2020-01-01"}).text
    assert f'class="cited" href="/provisions/{alimony.pk}/?as_of=2020-01-01"' in page
    assert f'rel="prev" href="/provisions/{custody().pk}/?as_of=2020-01-01"' in page
    assert "mediator" not in page
    assert "amended or repealed with effect from 2021-07-01" in page
    chapter = annotator.get(alimony.parent.get_absolute_url(), {"as_of": "2020-01-01"}).text
    assert (ALIMONY in chapter, CUSTODY in chapter, "repealed</span>" in chapter) == (True, True, False)
    children = annotator.get(f"/provisions/{alimony.parent_id}/children/", {"as_of": "2022-01-01"}).text
    assert children.count("repealed</span>") == 1


def test_law_that_is_not_in_force_on_the_day_is_marked(amended, annotator):
    def page(provision, day):
        return annotator.get(provision.get_absolute_url(), {"as_of": day}).text

    assert "Repealed from 2021-07-01" in page(custody(), "2021-07-01")
    assert "Repealed from 2021-07-01" in page(custody(), "")
    assert "Repealed" not in page(custody(), "2021-06-30")
    assert "not yet law on 2020-01-01" in page(section(1), "2020-01-01")
    assert "mediator" not in page(section(1), "2020-01-01")
    assert "Its text on 2001-01-01 is not known" in page(section(2), "2001-01-01")
    assert "adultery" not in page(section(2), "2001-01-01")
    assert annotator.get(section(2).get_absolute_url(), {"as_of": "soon"}).status_code == 400
    assert annotator.api("get", f"provisions/{section(1).pk}/", {"as_of": "2020-01-01"}).status_code == 404


def test_the_api_gives_the_law_of_a_day(amended, analyst):
    def get(path, **parameters):
        return analyst.api("get", path, {"as_of": "2020-01-01", **parameters}).json()

    alimony = section(3)
    read = get(f"provisions/{alimony.pk}/")
    assert (read["provision"]["text"], read["provision"]["edition"]["effective"]) == (ALIMONY, "2015-01-01")
    assert (read["previous"]["number"], read["next"]["pk"]) == ("1", custody().pk)
    assert tuple(row["text"] for row in get(f"provisions/{alimony.parent_id}/subtree/")["results"][1:]) == OLD
    assert [row["number"] for row in get(f"provisions/{alimony.parent_id}/children/")["results"]] == list("1234")
    assert get("provisions/", jurisdiction="north", id="north/chapter-1/section-2")["results"][0]["pk"] == alimony.pk
    assert get("provisions/", jurisdiction="north", as_of="1990-01-01")["results"] == []
    assert get("search/", q="five")["results"][0]["provision"]["pk"] == alimony.pk
    assert get("label/", label="north:2")["text"] == ALIMONY


def test_a_search_of_another_day_offers_no_tagging(amended, annotator):
    save_project(Project(), Selection.of(Jurisdiction.objects.all(), []), [annotator.user], name="p")
    assert 'id="bulk"' in annotator.get("/search/", {"q": "alimony"}).text
    assert 'id="bulk"' not in annotator.get("/search/", {"q": "alimony", "as_of": "2020-01-01"}).text


def test_the_timeline_compares_two_days(amended, annotator, cli):
    address = f"/provisions/{section(3).pk}/timeline/"
    for parameters in ({}, {"version": "2"}, {"start": "2016-01-01"}, {"start": "2030-01-01", "end": "2016-01-01"}):
        assert "autofocus></span><del> five</del><ins> ten</ins>" in annotator.get(address, parameters).text
    assert "same in both" in annotator.get(address, {"start": "2016-01-01", "end": "2017-01-01"}).text
    assert "first day is not known" in annotator.get(address, {"start": "2001-01-01", "end": "2030-01-01"}).text
    assert f"<del>{CUSTODY}</del>" in annotator.get(f"/provisions/{custody().pk}/timeline/").text
    (shown,) = cli("show", "timeline", "north", section(3).key, "--start", "2016-01-01", "--end", "2030-01-01")
    assert [(row["change"], row["number"], row["begun_by"]["effective"]) for row in shown["versions"]] == [
        ("", "2", "2015-01-01"),
        ("changed", "3", "2021-07-01"),
    ]
    assert [edit["text"] for edit in shown["redline"] if edit["kind"] != "kept"] == [" five", " ten"]


def test_a_label_goes_by_the_day_and_says_where_the_year_does_not_decide(amended):
    def cited(number, **time):
        return resolve_labels([f"north:{number}"], **time)[f"north:{number}"]

    assert (cited(3, day=date(2021, 6, 30)).wording.text, cited(3, day=date(2021, 7, 1)).wording.text) == (
        CUSTODY,
        LONGER_ALIMONY,
    )
    assert [cited(3, year=year).editions_differ for year in (2020, 2021, 2022)] == [False, True, False]


def test_a_year_is_never_shown_as_a_day(db, annotator):
    import_code([edition(*OLD)], "north", edition="2020")
    page = annotator.get(section(1).get_absolute_url(), {"as_of": "2020-05-05"}).text
    assert "from about 2020, so it may not have been in force yet" in page
    assert "2020-01-01" not in page
    assert "may not have been" not in annotator.get(section(1).get_absolute_url(), {"as_of": "2021-05-05"}).text


def test_an_edition_that_waits_for_its_day_is_not_todays_law(db, annotator, cli):
    import_code([edition(*OLD)], "north", effective="2015-01-01")
    import_code([edition(*LATER)], "north", effective=str(timezone.localdate() + timedelta(9)), replace=True)
    assert texts() == OLD
    assert (cli("search", "mediator"), len(cli("search", "custody"))) == ([], 1)
    assert resolve_labels(["north:2"])["north:2"].wording.text == ALIMONY
    assert "This takes effect only from" in annotator.get(section(3).get_absolute_url()).text


def test_text_without_a_date_does_not_overwrite_the_dated_past(db):
    import_code([edition(GROUNDS, ALIMONY)], "north", edition="2015")
    import_code([edition(GROUNDS, LONGER_ALIMONY)], "north")
    assert (texts("2020-01-01"), texts()) == ((GROUNDS, ALIMONY), (GROUNDS, LONGER_ALIMONY))
    import_code([edition(GROUNDS, ALIMONY.replace("five", "two"))], "north", edition="2022")
    assert "two years" in texts()[1]
    assert texts("2020-01-01") == (GROUNDS, ALIMONY)


def test_going_back_to_an_older_edition_leaves_the_past_as_it_was(db):
    import_code([edition(*LATER)], "north", edition="2021", replace=True)
    for _ in range(2):
        import_code([edition(*OLD)], "north", edition="2015", replace=True)
        assert (texts("2016-01-01"), texts("2022-01-01"), texts()) == (OLD, LATER, OLD)
    import_code([edition(*LATER)], "north", edition="2021", replace=True)
    assert (texts("2016-01-01"), texts("2022-01-01"), texts()) == (OLD, LATER, LATER)


def test_sections_that_a_new_edition_lacks_and_does_not_repeal_are_reported(db):
    import_code([edition(GROUNDS, ALIMONY, CUSTODY)], "north", edition="2015")
    (note,) = prepare([edition(GROUNDS, ALIMONY)], "north", edition="2021").notes
    assert "1 sections that this edition lacks stay in force" in note


def test_several_editions_cannot_share_one_day(db):
    files = [edition(*OLD, name="law(2015-01-01).txt"), edition(*LATER, name="law(2021-07-01).txt")]
    with pytest.raises(InvalidInput, match="several editions"):
        import_code(files, "north", effective="2020-01-01")
    assert not Jurisdiction.objects.exists()


def test_sections_with_dates_of_their_own(db):
    def rows(*dated):
        sections = [{"id": key, "parent": "c", "text": f"{key} of {day}", "edition": day} for key, day in dated]
        return source([{"id": "c", "heading": "Chapter", "text": "", "edition": "2019-01-01"}, *sections])

    import_code([rows(("a", "2010-01-01"), ("b", "2019-01-01"))], "north")
    assert texts("2012-01-01") == ("a of 2010-01-01",)
    import_code([rows(("a", "2015-01-01"), ("b", "2015-01-01"))], "north")
    assert texts("2012-01-01") == ("a of 2010-01-01",)
    assert texts("2016-01-01") == ("a of 2015-01-01", "b of 2015-01-01")
    assert texts() == ("a of 2015-01-01", "b of 2019-01-01")


def test_a_corrected_date_that_changes_the_latest_law_counts_as_an_amendment(amended, annotator):
    project = save_project(Project(), Selection.of(Jurisdiction.objects.all(), []), [annotator.user], name="p")
    alimony, moment = section(3), law_as_of()
    for number in (2, 3):
        save_judgment(project, annotator.user, section(number), ["read"])
    correct_date(Edition.objects.get(label="first").pk, "2016-01-01")
    assert (changes_since(moment, Provision.objects.all()), outdated(project).count()) == ({}, 0)
    correct_date(Edition.objects.get(label="first").pk, "2023")
    assert (texts("2022-01-01"), texts()) == (LATER, OLD)
    assert [judgment.provision for judgment in outdated(project)] == [alimony] == [section(2)]
    assert changes_since(moment, Provision.objects.all())[alimony.pk].fate == Fate.REWRITTEN


def test_importing_the_file_again_keeps_a_corrected_date(db):
    import_code([edition(*OLD)], "north", edition="2020")
    correct_date(Edition.objects.get().pk, "2020-07-01")
    import_code([edition(*OLD)], "north", edition="2020")
    assert (texts("2020-06-30"), texts("2020-07-01")) == ((), OLD)


def test_an_admin_corrects_a_date_unless_the_page_is_stale(amended, admin, worker, cli):
    first = Edition.objects.get(label="first")
    address = f"{first.get_absolute_url()}date/"
    seen = admin.get(first.get_absolute_url()).context["form"].initial["seen"]
    assert "not a day" in admin.post(address, {"effective": "May", "seen": seen}).text
    admin.post(address, {"effective": "2014-03-01", "seen": seen})
    assert texts("2014-03-01") == OLD
    assert "2014-03-01" in admin.post(address, {"effective": "2013-01-01", "seen": seen}).text
    assert texts("2014-02-28") == ()
    assert admin.api("post", f"editions/{first.pk}/date/", {"effective": "2012"}).status_code == 202
    assert texts("2012-05-05") == OLD
    assert cli("date-edition", first.pk, "1 May 2011")[0]["effective"] == "2011-05-01"
