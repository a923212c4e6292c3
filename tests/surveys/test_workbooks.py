import csv
import io
from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from python_calamine import CalamineWorkbook

from lexweave.errors import InvalidInput
from lexweave.formats.sources import Source
from lexweave.formats.spreadsheets import xlsx_bytes
from lexweave.jobs.models import Job
from lexweave.retrieval.upkeep import launch_what_is_due
from lexweave.statutes.importing import import_code
from lexweave.statutes.models import Jurisdiction
from lexweave.surveys.cells.deciding import decide
from lexweave.surveys.exporting import Format, export_file
from lexweave.surveys.importing.workbooks import import_workbook
from lexweave.surveys.models import Decision, Question, Survey
from tests.samples import ROOT, node, source
from tests.surveys.conftest import cell
from tests.surveys.tables import tables_of

PDAPS = ROOT.parent / "shared/data/formats/lawatlas/pdaps_good_samaritan.xlsx"
LEADING = ["Jurisdictions", "Effective Date", "Valid Through Date"]
PERIODS = [
    ["Alabama", date(2007, 1, 1), date(2009, 5, 19)],
    ["Alabama", date(2009, 5, 19), date(2015, 6, 9)],
    ["Alabama", date(2015, 6, 10), date(2023, 1, 1)],
    ["Georgia", date(2007, 1, 1), date(2010, 1, 1)],
    ["Georgia", date(2012, 1, 1), date(2023, 1, 1)],
]
STATISTICAL = [
    [*LEADING, "gs_law", "gs_from_Arrest", "gs_from_Fines, if any", "parole", "age", "since"],
    [*PERIODS[0], 0, ".", ".", ".", ".", "."],
    [*PERIODS[1], 0, ".", ".", ".", ".", "."],
    [*PERIODS[2], 1, 1, 1, 0, 16, date(2015, 6, 10)],
    [*PERIODS[3], ".", ".", ".", ".", ".", "."],
    [*PERIODS[4], 1, 0, 0, 1, 17.5, date(2012, 1, 1)],
]
STANDARD = [
    [*LEADING, "gs_law", "_citation_gs_law", "_caution_gs_law", "gs_from", "parole", "age", "since"],
    [*PERIODS[0], 0, "", "", "", "", "", ""],
    [*PERIODS[1], 0, "", "", "", "", "", ""],
    [*PERIODS[2], 1, "Code § 1; Code § 2; Code § 1 ", "Adults.", "Arrest, Fines, if any", "Yes", 16, date(2015, 6, 10)],
    [*PERIODS[3], "", "", "Not coded.", "", "", "", ""],
    [*PERIODS[4], 1, "OCGA § 3", "", "", "No", 17.5, date(2012, 1, 1)],
]
HEADER = ",".join(LEADING)


def workbook(**sheets):
    return source(xlsx_bytes(sheets or {"Statistical Data": STATISTICAL, "Standard Data": STANDARD}), "data.xlsx")


def table(text):
    return source(text.encode(), "data.csv")


def exported(format, name="study"):
    content, _ = export_file(Survey.objects.get(name=name), format)
    return b"".join(piece.encode() if isinstance(piece, str) else piece for piece in content)


def sheets_of(content):
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return [book.get_sheet_by_name(name).to_python() for name in ("Statistical Data", "Standard Data")]


def scheme(name="study"):
    return {question.key: (question.kind, question.options) for question in Question.objects.filter(survey__name=name)}


def test_a_workbook_comes_back_equal_and_a_second_import_changes_nothing(db):
    first = import_workbook([workbook()], "study")
    assert scheme() == {
        "gs_law": ("single", ["Yes", "No"]),
        "gs_from": ("multi", ["Arrest", "Fines, if any"]),
        "parole": ("single", ["Yes", "No"]),
        "age": ("number", []),
        "since": ("date", []),
    }
    assert sheets_of(exported(Format.XLSX)) == [STATISTICAL, STANDARD]
    assert (cell("parole", "us-al").answer, cell("age", "us-ga").answer) == (["Yes"], ["17.5"])
    decision = cell("gs_law", "us-al").decision
    assert [cited["citation"] for cited in decision.sources] == ["Code § 1", "Code § 2"]
    assert (decision.note, decision.made_by) == ("Adults.", None)
    again = import_workbook([workbook()], "study")
    assert (again["added"], again["unchanged"], Decision.objects.count()) == (0, first["added"], first["added"])


def test_its_exports_import_again(db, cli, tmp_path):
    added = import_workbook([workbook()], "study")["added"]
    (path := tmp_path / "cells.jsonl").write_bytes(exported(Format.CELLS))
    assert cli("import", "answers", path, "--survey", "study")[0]["unchanged"] == added
    import_workbook([source(exported(Format.XLSX), "own.xlsx")], "copy")
    assert sheets_of(exported(Format.XLSX, "copy")) == [STATISTICAL, STANDARD]


def test_a_later_decision_is_exported_in_the_workbooks_codes(admin):
    import_workbook([workbook()], "study")
    decide(cell("parole", "us-al"), admin.user, "confirmed", ["No"], searched=[])
    decide(cell("gs_law", "us-al"), admin.user, "confirmed", ["No"], searched=[])
    tables = tables_of(Survey.objects.get())
    assert tables["statistical"][3][3:7] == [0, 1, 1, 1]
    assert tables["standard"][3][3:8] == [0, "", "", "Arrest, Fines, if any", "No"]


def test_loaded_law_is_used_and_later_law_meets_its_jurisdiction(db):
    import_code([source([node("1", None, "Text.", "us-al"), node("1", None, "Text.", "ge")])])
    import_workbook([workbook()], "study")
    assert [each.key for each in Survey.objects.get().jurisdictions.all()] == ["us-al", "us-ga"]
    for name in ("Georgia", "us-ga"):
        import_code([source([node(name, None, "Text.", name)])])
    assert Jurisdiction.objects.get(key="us-ga").provisions.count() == 2
    assert Jurisdiction.objects.count() == 3


@pytest.mark.parametrize(
    ("columns", "first", "second", "expected"),
    [
        ("cs_Arrest,cs_Other law", "1,0", "0,1", {"cs": ("multi", ["Arrest", "Other law"])}),
        ("MWP_Law,MWP_Waiver", "1,0", "0,1", dict.fromkeys(["MWP_Law", "MWP_Waiver"], ("single", ["Yes", "No"]))),
        ("who", '"=(""Nurse, Doctor"")"', "Doctor", {"who": ("multi", ["Nurse", "Doctor"])}),
        ("who", '"Yes, adults"', '"Yes, all"', {"who": ("single", ["Yes, adults", "Yes, all"])}),
        ("fine", '"1,000"', "50", {"fine": ("number", [])}),
        ("fine", "1.5E+03", "NaN", {"fine": ("number", [])}),
        ("since", "7/13/2010", "3/4/2011", {"since": ("date", [])}),
    ],
)
def test_kinds_are_told_from_one_sheet(db, columns, first, second, expected):
    text = f"A title\n\n{HEADER},{columns}\nKenya,1/1/07,6/30/19,{first}\nGeorgia,1/1/07,6/30/19,{second}\n"
    import_workbook([table(text)], "study")
    assert scheme() == expected
    assert [each.key for each in Jurisdiction.objects.all()] == ["ge", "ke"]


def test_a_codebook_gives_questions_and_labels_and_there_may_be_many_options(db):
    labels = " ".join(f"{code} = Schedule {code}" for code in range(30))
    codebook = [["Variable Name", "Question", "Value Label"], ["class", "Which schedule?", labels]]
    import_workbook([workbook(Data=[[*LEADING, "class"], [*PERIODS[0], 28]], Codebook=codebook)], "study")
    question = Question.objects.get()
    assert (question.text, len(question.options), cell("class", "us-al").answer) == (
        "Which schedule?",
        30,
        ["Schedule 28"],
    )
    assert tables_of(question.survey)["statistical"][1][3] == 28


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ([f"{HEADER},law\nUtah,2010-01-01,.,1\nTotal,,,1"], "line 3: 'Total' has no dates"),
        (["name,law\nUtah,1"], "no table has the columns"),
        ([f"{HEADER},law\nUtah,3/4/2010,5/6/2011,1"], "line 2.*either of two days"),
        ([f"{HEADER},law\nUtah,2011-01-01,2010-01-01,1"], "before it takes effect"),
        ([f"{HEADER},law\nUtah,2010-01-01,2012-01-01,1\nUtah,2011-01-01,.,0"], "line 3.*overlaps.*line 2"),
        ([f"{HEADER},law\nUtah,2010-01-01,.,1\nUT,2010-01-01,.,0"], "same cell"),
        ([f'{HEADER},bac\nUtah,2010-01-01,.,"0,08"'], "decimals with a point"),
        ([f"{HEADER},text\nUtah,2010-01-01,.,{'long ' * 500}"], "at most 2,000"),
        ([f"{HEADER},law\nUtah,.,.,1\nOhio,.,.,1", f"{HEADER},law\nUtah,.,.,Yes\nOhio,.,.,No"], "the code 1 is 'No'"),
        ([f"{HEADER},law\nUtah,.,.,1\nOhio,.,.,1", f"{HEADER},law\nUtah,.,.,Yes"], "no row for Ohio"),
    ],
)
def test_a_bad_file_changes_nothing(db, files, cause):
    with pytest.raises(InvalidInput, match=cause):
        import_workbook(list(map(table, files)), "study")
    assert (Survey.objects.count(), Jurisdiction.objects.count()) == (0, 0)


def test_a_contradiction_needs_replace(db):
    import_workbook([table(f"{HEADER},law\nUtah,2010-01-01,2012-01-01,1")], "study")
    other = table(f"{HEADER},law,new\nUtah,2010-01-01,2012-01-01,0,1\nOhio,2010-01-01,2012-01-01,0,1")
    with pytest.raises(InvalidInput, match="decided otherwise"):
        import_workbook([other], "study")
    assert (Question.objects.count(), Jurisdiction.objects.count()) == (1, 1)
    assert import_workbook([other], "study", "ann", replace=True)["changed"] == 1
    assert cell("law", "us-ut").decision.made_by.username == "ann"


def test_the_page_and_the_endpoint_import_and_every_page_copes_without_law(admin, worker, monkeypatch):
    monkeypatch.setenv("LEXWEAVE_ENCODER", "never-fetched")
    for address, name in [("/surveys/import/", "page"), ("/api/v1/surveys/import/", "api")]:
        admin.post(address, {"file": SimpleUploadedFile("data.xlsx", workbook().read()), "survey": name})
        job = Job.objects.first()
        assert (job.error, job.result and job.result["rows"]) == ("", 5)
    question = Question.objects.first()
    assert "Stop searching" not in admin.get(question.survey.get_absolute_url()).text
    jurisdiction = Jurisdiction.objects.first()
    shown = [question.survey, question, question.cells.first(), jurisdiction]
    launch_what_is_due(["work", "train"])
    assert Job.objects.count() == 2
    monkeypatch.setenv("LEXWEAVE_ENCODER", "")
    law_pages = ["/", "/codes/", "/status/", "/search/?q=law", "/find/", f"/api/v1/jurisdictions/{jurisdiction.pk}/"]
    for address in [*(thing.get_absolute_url() for thing in shown), *law_pages]:
        assert admin.get(address, follow=True).status_code == 200, address


@pytest.mark.either_stack
@pytest.mark.skipif(not PDAPS.exists(), reason="no development data in ../shared")
def test_the_pdaps_workbook_comes_back_with_its_246_rows_equal(db):
    import_workbook([Source.at(PDAPS)], "study")
    original = sheets_of(PDAPS.read_bytes())
    assert sheets_of(exported(Format.XLSX)) == original
    for format, rows in zip((Format.STATISTICAL, Format.STANDARD), original, strict=True):
        texts = [[f"{value:g}" if isinstance(value, float) else str(value) for value in row] for row in rows]
        assert list(csv.reader(io.StringIO(exported(format).decode("utf-8-sig"), newline=""))) == texts
        assert len(rows) == 247
