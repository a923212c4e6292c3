import pytest

from lexweave.prediction.citing import labels_meant
from lexweave.prediction.deleting import delete_dataset
from lexweave.prediction.feedback import add_training_case, correct_case
from lexweave.prediction.importing import import_cases
from lexweave.prediction.models import Case, CaseCitation, CaseTerms, Dataset
from lexweave.prediction.search import finding, matching
from lexweave.prediction.search.finding import CaseFilters, search_cases
from lexweave.prediction.withdrawing import withdraw_case
from tests.samples import one_line, source

COLUMNS = ("id", "name", "fact", "statutes", "court", "outcome", "year")
ROWS = [
    ("p", "Ferry Co. v. Ames", "The captain was negligent. It sank.", ["north:1"], "High Court", "Liable", 2001),
    ("q", "Bell v. Café", "A ferry sank; the ferries' <b>captains</b> fled.", ["north:2"], "Court", "Not liable", 2010),
    ("r", "", "The caretaker saw a ferry, and long afterwards the barge sank.", ["south:264"], "", "", 2020),
    (
        "s",
        "张某盗窃案",
        "被告人窃取iPhone手机1部，价值5000元。",
        ["刑法:264"],
        "北京市海淀区人民法院",
        "拘役三个月",
        2019,
    ),
    ("t", "", "被告人盗窃手表和打火机。", ["刑法:264", "刑法:67"], "", "", None),
]


@pytest.fixture
def cases(db):
    import_cases([source([dict(zip(COLUMNS, row, strict=True)) for row in ROWS])], "d")
    return Dataset.objects.get()


def found(words="", newest_first=True, **filters):
    return "".join(hit.case.key for hit in search_cases(words, CaseFilters(**filters), newest_first)[:])


def test_words_phrases_and_connectors_are_found_in_names_and_facts(cases):
    expected = {
        "Ferries": "rqp",
        '"ferry sank"': "q",
        "ames captain": "p",
        '"ames the captain"': "",
        "cafe": "q",
        "care": "",
        "care*": "r",
        "negligen!": "p",
        "ferry -captain": "r",
        "ferry -capt*": "r",
        "barge OR fled": "rq",
        "ferry /2 sank": "q",
        "sank -(ferry /2 sank)": "rp",
        "盗窃": "st",
        "手机": "s",
        "窃取iphone手机": "s",
        "5000元": "s",
        "500": "",
        "手表 /5 火机": "t",
    }
    assert {words: found(words) for words in expected} == expected


def test_each_filter_narrows_the_search(cases):
    import_cases([source([{"id": "u", "fact": "A ferry.", "statutes": ["north:1"]}])], "other")
    assert (found("ferry"), found("ferry", dataset=cases)) == ("rqpu", "rqp")
    assert (found(court="high"), found(court="海淀"), found(court="%")) == ("p", "s", "")
    assert (found(outcome="liable"), found(outcome="liable", from_year=2005), found(outcome="拘役")) == ("p", "", "s")
    assert found(from_year=2010, to_year=2019) == "sq"
    for spelling in ("刑法:264", "《中华人民共和国刑法》第二百六十四条", "中华人民共和国刑法:264", "刑法 264"):
        assert found(statute=spelling) == "st"
    for number in ("264", "第二百六十四条", "264条", "§ 264", "Article 264", "art.264", "s. 264"):
        assert found(statute=number) == "rst"
    assert found(statute="South 264") == "r"
    assert found(statute="26") == ""


@pytest.mark.parametrize("typed", ["133-1", "133之一", "第133条之一", "\uff11\uff13\uff13-\uff11"])
def test_a_number_may_be_typed_short_or_in_full_width(typed):
    assert labels_meant(typed, ["刑法:133", "刑法:133-1"]) == ["刑法:133-1"]


def test_a_name_ranks_first_and_then_how_often_the_facts_have_the_word(cases, monkeypatch):
    assert found("ferry", newest_first=False) == "pqr"
    monkeypatch.setattr(finding, "MOST_RANKED", 2)
    assert found("ferry", newest_first=False) == "rqp"


def test_a_search_that_stops_reading_says_so(cases, analyst, monkeypatch):
    monkeypatch.setattr(matching, "MOST_CHARACTERS_READ", -1)
    answer = analyst.api("get", "cases/search/", {"q": "capt*"}).json()
    assert not answer["is_complete"]
    assert "Too many cases" in answer["warning"]


def test_the_page_the_api_and_the_command_agree(cases, analyst, cli):
    rows = cli("search-cases", "captain", "--dataset", "d", "--from-year", 2005)
    assert [(row["id"], row["matches"]) for row in rows] == [("q", ["captains"])]
    assert analyst.api("get", "cases/search/", {"q": "captain", "from_year": 2005}).json()["results"] == rows
    page = analyst.get("/cases/search/", {"q": "captain", "dataset": cases.pk, "from_year": 2005}).text
    assert '&lt;b&gt;<mark class="strength-2">captains</mark>' in one_line(page)
    assert f"/cases/{rows[0]['pk']}/?passage=30-38" in page


@pytest.mark.parametrize(
    "bad", [{"q": "-x"}, {"dataset": 99}, {"from_year": 2020, "to_year": 2010}, {"provision": 10**30}]
)
def test_a_bad_search_is_refused_in_words(bad, cases, analyst):
    assert 'class="notice bad" role="alert"' in analyst.get("/cases/search/", bad).text
    assert analyst.api("get", "cases/search/", bad).status_code == 400


def test_later_pages_keep_the_search(dataset, analyst):
    page = analyst.get("/cases/search/", {"q": "married", "page": 2}).text
    assert "21–40 of 240" in page
    assert "?q=married&amp;page=3" in page


def test_the_search_follows_every_change_and_keeps_nothing_of_a_case_that_is_gone(cases, analyst):
    import_cases([source([{"id": "p", "fact": "A zeppelin burnt.", "statutes": ["north:9"]}])], "d")
    assert (found("negligent"), found("ames zeppelin"), found(statute="north:1")) == ("", "p", "")
    shared = add_training_case(cases, analyst.user, "Quaggerty sues.", ["north:7"])
    correct_case(shared, analyst.user, statutes=["north:8"])
    assert (found("quaggerty", statute="north:8"), found(statute="north:7")) == (shared.key, "")
    withdraw_case(shared, None)
    assert not CaseTerms.objects.filter(line__contains="quag").exists()
    assert not CaseCitation.objects.filter(label="north:8").exists()
    delete_dataset(cases)
    assert CaseTerms.objects.count() == CaseCitation.objects.count() == 0


def test_cases_that_are_not_indexed_are_announced_until_they_are(cases, cli):
    CaseTerms.objects.filter(case=Case.objects.get(key="q")).delete()
    assert "lexweave index" in search_cases("fled", CaseFilters()).warnings[0]
    cli("index")
    assert found("fled") == "q"


def test_a_shared_case_is_not_shown_as_a_courts(cases, analyst):
    mark = "no court"
    assert mark not in analyst.get("/cases/search/").text
    shared = add_training_case(cases, analyst.user, "A zeppelin fell.", ["north:1"])
    assert mark in analyst.get("/cases/search/?q=zeppelin").text
    import_cases([source([{"id": shared.key, "fact": shared.fact, "statutes": shared.statutes}])], "exported")
    assert mark in analyst.get(Case.objects.get(dataset__name="exported").get_absolute_url()).text
