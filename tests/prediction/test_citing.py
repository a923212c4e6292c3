from datetime import date

import pytest

from lexweave.prediction.citing import cases_citing
from lexweave.prediction.importing import import_cases
from lexweave.prediction.models import Dataset
from lexweave.prediction.search.finding import CaseFilters, search_cases
from lexweave.statutes.importing import import_code
from lexweave.statutes.models import Provision
from tests.samples import source

FERRIES = "Every ferry shall carry a lifeboat for each twenty passengers, and a bell that can be heard ashore."
DOGS = "No dog may run at large in a public park between sunset and sunrise."
TAXES = "The harbour tax is due on the first day of each quarter."


def edition(day, texts):
    rows = [
        {"jurisdiction": "isle", "code": "Harbour Act", "id": number, "number": number, "text": text}
        for number, text in texts.items()
    ]
    import_code([source(rows)], edition=str(day.year), effective=str(day), replace=True)


def load(cases, dataset="d"):
    rows = [{"id": id, "fact": id, "statutes": labels, "date": day} for id, (labels, day) in cases.items()]
    import_cases([source(rows)], dataset)


def citing(text):
    return [hit.case.key for hit in search_cases("", CaseFilters(provision=Provision.objects.get(text=text)))[:]]


@pytest.fixture
def renumbered(db):
    edition(date(2010, 1, 1), {"1": FERRIES, "9": TAXES})
    edition(date(2020, 7, 1), {"2": FERRIES, "9": TAXES})
    edition(date(2022, 7, 1), {"1": DOGS, "2": FERRIES, "9": TAXES})


def test_a_case_counts_for_the_provision_that_had_the_number_at_its_time(renumbered, analyst):
    first, second = ["Harbour Act:1"], ["Harbour Act:2"]
    load(
        {
            "old day": (first, "2020-06-30"),
            "old year": (first, "2015"),
            "new number": (second, "2021-01-05"),
            "too early": (second, "2012-01-01"),
            "dog day": (first, "2022-07-01"),
            "dog year": (first, "2023"),
            "undated": (first, ""),
            "other law": (["Road Act:2"], "2021"),
        }
    )
    assert citing(FERRIES) == ["new number", "old day", "old year"]
    assert citing(DOGS) == ["dog year", "dog day"]
    assert "1 case is left out" in analyst.get(Provision.objects.get(text=DOGS).get_absolute_url()).text


def test_the_panel_counts_each_case_once_under_any_spelling_and_is_not_for_annotators(renumbered, analyst, annotator):
    spellings = ["Harbour Act:9", "harbour act:9", "Harbour Act:9(a)"]
    load({f"case {year}": (spellings[year % 3 :], str(year)) for year in range(2011, 2018)})
    url = Provision.objects.get(text=TAXES).get_absolute_url()
    page = analyst.get(url).text
    assert page.index("case 2017") < page.index("case 2013")
    assert "case 2012" not in page
    assert "all 7 cases" in page
    assert "case 2017" not in annotator.get(url).text
    assert "citing-cases" not in analyst.get(Provision.objects.get(text=DOGS).get_absolute_url()).text


def test_cases_citing_keeps_to_its_data_set(db):
    load({"a": (["x:1", "x:2"], "2001"), "b": (["x:2"], "2005"), "c": (["y:1"], "2009")})
    load({"elsewhere": (["x:1"], "2001")}, "other")
    assert [case.key for case in cases_citing(["x:1", "x:2"], Dataset.objects.get(name="d"))] == ["b", "a"]
