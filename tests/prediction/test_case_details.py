from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from lexweave.errors import InvalidInput
from lexweave.ml.monitor import Monitor
from lexweave.prediction.importing import import_cases
from lexweave.prediction.models import Case, Dataset
from tests.samples import CASES, jsonl, source

BARE = {"id": "1", "fact": "A ferry sank.\n\nThe <b>captain</b> fled.", "statutes": ["north:1"]}
DETAILS = {"name": "State v. Ames", "court": "High Court", "link": "https://example.org/1", "outcome": "Convicted"}
UNCITED = {"id": "2", "fact": "Nothing happened.", "statutes": []}


class Notes(Monitor):
    text = ""

    def log(self, line):
        self.text += f"{line}\n"


def load(*rows, **options):
    notes = Notes()
    import_cases([source(list(rows))], "d", monitor=notes, **options)
    return notes.text


def stored(*fields):
    return Case.objects.values(*fields or DETAILS).get()


@pytest.mark.parametrize(
    ("titles", "options"),
    [
        ("Case Name,Court,URL,Disposition,Decision_Date", []),
        ("案件名称,审理法院,原始链接,裁判结果,裁判日期", []),
        ("a,b,c,d,e", ["name=A", "court=b", "link=c", "outcome=d", "date=e"]),
    ],
)
def test_details_are_read_under_their_usual_titles_and_exported(titles, options, cli, tmp_path):
    file = tmp_path / "cases.csv"
    file.write_text(f"id,fact,statutes,{titles}\n1,It sank.,north:1,{','.join(DETAILS.values())},2021年7月1日\n")
    cli("import", "cases", file, "--dataset", "d", *(f"--column={option}" for option in options))
    exported = cli("export", "cases", "--dataset", "d")
    rest = {"fact": "It sank.", "charges": [], "year": 2021, "date": "2021-07-01", "split": "train"}
    assert exported == [BARE | DETAILS | rest]
    assert import_cases([source(exported)], "d").unchanged == 1


def test_a_case_without_details_is_exported_without_them(cli):
    load(BARE)
    assert cli("export", "cases", "--dataset", "d") == [BARE | {"charges": [], "year": None, "split": "train"}]


def test_a_missing_column_keeps_what_is_stored_and_an_empty_one_clears_it(db):
    load(BARE | DETAILS | {"date": "2021-07-01"})
    assert import_cases([source([BARE])], "d").unchanged == 1
    load(BARE | {"year": 2021, "court": ""})
    assert stored(*DETAILS, "date") == DETAILS | {"court": "", "date": date(2021, 7, 1)}
    load(BARE | {"year": 2015})
    assert stored("year", "date") == {"year": 2015, "date": None}


@pytest.mark.parametrize("odd", [{"id": 3}, "x" * 501, "a\0b", [1]])
def test_an_odd_value_is_reported_and_changes_nothing(odd, db):
    load(BARE | DETAILS)
    assert '"court"' in load(BARE | {"court": odd})
    assert stored() == DETAILS


def test_columns_that_were_ignored_neither_refuse_a_file_nor_change_its_time(db):
    row = BARE | {"year": 2015, "url": "a", "decision date": "2017-03-02"}
    assert "is not in the case's year" in load(row, row | {"url": "b", "decision date": "2017-03-03"})
    assert stored("year", "date", "link") == {"year": 2015, "date": None, "link": "a"}


def test_a_column_that_is_mapped_to_another_field_is_no_detail(db):
    load({"id": "1", "title": "It sank.", "result": ["north:1"]}, columns={"fact": "Title", "statutes": "result"})
    assert stored("name", "outcome") == {"name": "", "outcome": ""}


@pytest.mark.parametrize(
    ("link", "is_linked"), [("HTTPS://example.org/案", True), ("javascript:alert(1)", False), ("//example.org", False)]
)
def test_only_a_web_address_becomes_a_link(link, is_linked, analyst):
    load(BARE | DETAILS | {"link": link})
    page = analyst.get(Case.objects.get().get_absolute_url()).text
    assert all(text in page for text in (link, "State v. Ames", "High Court", "Convicted"))
    assert (f'href="{link}"' in page) == is_linked


def test_a_passage_is_marked_across_paragraphs_unless_it_does_not_fit(analyst):
    load(BARE)
    url = Case.objects.get().get_absolute_url()
    page = analyst.get(f"{url}?passage=8-22").text
    assert ">sank.</mark>" in page
    assert ">The &lt;b&gt;</mark>captain" in page
    assert page.count('id="passage"') == 1
    for unfit in ("8-999", "9-8", "x", "²-³"):
        assert "<mark" not in analyst.get(url, {"passage": unfit}).text


def test_uncited_cases_are_skipped_with_a_hint_unless_they_are_kept(cli):
    assert "--keep-uncited" in load(BARE, UNCITED)
    assert Case.objects.count() == 1
    load(BARE, UNCITED, keep_uncited=True)
    exported = cli("export", "cases", "--dataset", "d")
    assert import_cases([source(exported)], "d", keep_uncited=True).unchanged == 2
    assert import_cases([source(exported)], "d").skipped == 1
    assert cli("show", "dataset", "d")[0]["uncited"] == 1


def test_a_misnamed_column_of_statutes_is_refused_all_the_same(db):
    with pytest.raises(InvalidInput, match='"statutes" is missing'):
        load({"id": "1", "fact": "It sank.", "articles": ["north:1"]}, keep_uncited=True)


@pytest.mark.parametrize("through_api", [False, True])
def test_the_page_and_the_api_keep_uncited_cases(through_api, admin, worker):
    fields = {"file": SimpleUploadedFile("a.jsonl", jsonl([UNCITED])), "dataset": "d", "keep_uncited": "true"}
    admin.api("post", "imports/cases/", fields) if through_api else admin.post("/datasets/import/", fields)
    assert "This case has no statute." in admin.get(Case.objects.get().get_absolute_url()).text
    assert admin.get(f"/datasets/{Dataset.objects.get().pk}/correlations/").status_code == 200


def test_partners_are_found_by_a_number_and_do_not_depend_on_uncited_cases(dataset, analyst, cli):
    partners = cli("show", "correlations", "cases", "Aldermoor Code:7-201")
    import_cases([source([UNCITED])], "cases", keep_uncited=True)
    assert cli("show", "correlations", "cases", "7-201") == partners
    import_cases([source([CASES[0] | {"id": "other", "statutes": ["Brindle Code:7-201"]}])], "cases")
    assert "Brindle Code:7-201" in cli("show", "correlations", "cases", "7-201", fails=True)
    shown = analyst.get(f"/datasets/{dataset.pk}/correlations/?statute=7-201").context
    assert (shown["statute"], shown["others"]) == ("Aldermoor Code:7-201", ["Brindle Code:7-201"])
