import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from lexweave.formats.codes.accounting import Ledger
from lexweave.jobs import launching
from lexweave.jobs.models import Job
from lexweave.jobs.running import run_job
from lexweave.platform.cli import main
from lexweave.statutes.importing import import_code
from lexweave.statutes.importing.preview_tree import PreviewTree
from lexweave.statutes.models import KeptCorrection, Preview, Provision
from tests.conftest import Person
from tests.samples import LAW, source, upload

pytestmark = pytest.mark.usefixtures("worker")

ACT = """Dog Act

§ 1. Licences
Each dog needs a licence.

§ 2. Fees
A fee is due each year.
The clerk takes it. 3. No fee is due for a guide dog.

§ 4. Advertisement
Buy our annotated edition.
"""


def previewed(admin, text=ACT, **options):
    admin.post(
        "/codes/import/", {"file": SimpleUploadedFile("act.txt", text.encode()), "jurisdiction": "north", **options}
    )
    return Preview.objects.latest("pk")


def address(preview, number):
    found = next(node for node in PreviewTree(preview).nodes if node.number == number)
    return f"{preview.get_absolute_url()}tree/?node={found.node}"


def corrected(admin, number, **fields):
    return admin.post(address(Preview.objects.get(), number), fields, follow=True)


def numbers():
    return [provision.number for provision in Provision.objects.in_force().in_order() if provision.level == "section"]


@pytest.fixture
def imported(admin, worker):
    previewed(admin)
    corrected(admin, "2", action="split", words="3. No fee")
    corrected(admin, "4", action="leave_out")
    admin.post(Preview.objects.get().get_absolute_url())


def test_a_warning_leads_to_its_place(admin):
    preview = previewed(admin)
    page = admin.get(preview.get_absolute_url()).text
    assert "The numbering jumps from § 2 to § 4." in page
    assert f'href="{address(preview, "2")}">Look at it' in page
    assert "The clerk takes it." in admin.get(address(preview, "2")).text


def test_a_correction_leads_to_a_new_preview_that_lists_it(admin):
    previewed(admin)
    page = corrected(admin, "4", action="leave_out").text
    assert all(words in page for words in ["Leave out § 4 “Advertisement”", "ada, 20", "left out by an admin"])
    assert not KeptCorrection.objects.exists()


@pytest.mark.usefixtures("imported")
def test_corrections_are_imported_and_kept_for_the_next_edition(tmp_path, capsys):
    assert numbers() == ["1", "2", "3"]
    (path := tmp_path / "act.txt").write_text(ACT.replace("each year", "each month").replace("Advertisement", "Offers"))
    with pytest.raises(SystemExit):
        main(["import", "code", str(path), "--jurisdiction", "NORTH", "--replace"])
    log = capsys.readouterr().err
    assert "Applied the correction by ada: Split § 2 “Fees” at “3. No fee”." in log
    assert "Warning: nothing in the files fits the correction by ada: Leave out § 4" in log
    assert numbers() == ["1", "2", "3", "4"]
    import_code([source(ACT, "act.txt")], "north", replace=True, ignore_corrections=True)
    assert numbers() == ["1", "2", "4"]


@pytest.mark.usefixtures("imported")
def test_a_kept_correction_is_taken_back_later(admin):
    other, kept = Person("bob", "admin"), KeptCorrection.objects.last()
    assert other.api("delete", f"imports/corrections/{kept.pk}/").status_code == 204
    assert "bob has taken this" in admin.post(f"/codes/import/corrections/{kept.pk}/delete/").text
    assert "Taken back by bob" in admin.get("/codes/import/corrections/").text
    import_code([source(ACT, "act.txt")], "north")
    assert numbers() == ["1", "2", "3", "4"]


@pytest.mark.usefixtures("imported")
def test_one_that_is_taken_back_in_a_preview_stays_until_that_is_imported(admin):
    admin.post(f"{previewed(admin).get_absolute_url()}take-back/", {"correction": 1})
    assert not KeptCorrection.objects.exclude(taken_back_by=None).exists()
    admin.post(Preview.objects.get().get_absolute_url())
    assert numbers() == ["1", "2", "3", "4"]
    assert [kept.taken_back_by for kept in KeptCorrection.objects.all()] == [None, admin.user]


@pytest.mark.usefixtures("imported")
def test_the_import_has_the_corrections_that_its_preview_showed(admin):
    preview = previewed(admin)
    admin.api("delete", f"imports/corrections/{KeptCorrection.objects.last().pk}/")
    admin.post(preview.get_absolute_url())
    assert (numbers(), KeptCorrection.objects.count()) == (["1", "2", "3"], 2)


def test_a_stale_tab_can_neither_correct_nor_import(admin):
    stale = previewed(admin)
    url = address(stale, "2")
    corrected(admin, "4", action="leave_out")
    for response in (admin.post(url, {"action": "join"}), admin.post(stale.get_absolute_url())):
        assert response.status_code == 409
        assert Preview.objects.get().get_absolute_url() in response.text
    assert numbers() == []


def test_a_preview_of_the_earlier_readers_is_read_again_before_it_is_imported(admin):
    preview = previewed(admin)
    preview.params = {name: preview.params[name] for name in ("uploads", "options", "previewed")}
    preview.save()
    assert "Read the files again" in admin.post(preview.get_absolute_url()).text
    assert numbers() == []
    admin.post(preview.get_absolute_url(), {"preview": "true"})
    admin.post(Preview.objects.get().get_absolute_url())
    assert numbers() == ["1", "2", "4"]


def test_of_two_corrections_at_once_the_second_is_refused(admin, monkeypatch):
    previewed(admin)
    monkeypatch.setattr(launching, "send", lambda job: None)
    corrected(admin, "4", action="leave_out")
    corrected(Person("bob", "admin"), "2", action="join")
    for job in Job.objects.filter(status="queued").order_by("pk"):
        run_job(job.pk, "test")
    assert "were read again" in Job.objects.latest("pk").error
    assert [correction["made_by"] for correction in Preview.objects.get().found["corrections"]] == ["ada"]


def test_a_correction_that_fails_leaves_the_preview_as_it_was(admin):
    preview = previewed(admin)
    assert "exactly once" in corrected(admin, "2", action="split", words="is due").text
    assert "cannot be made there" in corrected(admin, "", action="join").text
    corrected(admin, "", action="leave_out")
    admin.post(preview.get_absolute_url())
    assert numbers() == ["1", "2", "4"]


def test_any_line_of_a_large_file_is_reached(admin):
    lines = "\n\n".join(f"The fee of class {number} is due." for number in range(250))
    url = f"{previewed(admin, ACT + lines).get_absolute_url()}tree/"
    assert "?node=3&amp;page=3#line-241" in admin.get(url, {"q": "class 240"}).text
    assert "class 240" in admin.get(url, {"node": 3, "page": 3}).text
    assert [admin.get(url, {"node": node}).status_code for node in ("x", "99")] == [400, 404]


def test_the_api_corrects_a_preview(admin):
    path = f"imports/codes/{previewed(admin).pk}/"
    (found,) = admin.api("get", f"{path}tree/", {"q": "annotated"}).json()["results"]
    job = admin.api("post", f"{path}corrections/", {"action": "join", "node": found["node"]}).json()
    result = Job.objects.get(pk=job["pk"]).result
    assert [correction["outcome"] for correction in result["corrections"]] == ["applied"]
    admin.api("post", f"imports/codes/{result['preview']}/")
    assert Provision.objects.get(number="2").text.endswith("4. Advertisement\nBuy our annotated edition.")
    assert admin.api("get", "imports/corrections/").json()["results"][0]["made_by"] == "ada"


def test_a_marked_line_makes_all_like_it_headings_also_once_it_is_gone(admin):
    parts = {"A": "Licences", "B": "Fees", "C": "Appeals"}
    texts = [f"({letter}) {heading}\nThe clerk sees to {heading.lower()}.\n" for letter, heading in parts.items()]
    previewed(admin, "\n".join(["Dog Act\n", *texts]))
    assert "sets this line apart" in corrected(admin, "", action="mark", line=1).text
    assert "Read lines like “(A) Licences”" in corrected(admin, "", action="mark", line=0).text
    admin.post(Preview.objects.get().get_absolute_url())
    assert numbers() == ["A", "B", "C"]
    import_code([source("\n".join(["Dog Act\n", *texts[1:]]), "act.txt")], "north", replace=True)
    assert numbers() == ["B", "C"]


def test_no_correction_leaves_a_word_unaccounted_for(admin):
    previewed(admin)
    corrected(admin, "2", action="split", words="3. No fee")
    corrected(admin, "4", action="leave_out")
    corrected(admin, "3", action="join")
    corrected(admin, "1", action="level", level="Chapter")
    found = Preview.objects.get().found
    assert (len(found["corrections"]), found["words"]["unaccounted"], found["words"]["left_out"]) == (4, 0, 5)


def test_a_direct_import_logs_its_shares_and_warnings(admin):
    admin.api("post", "imports/codes/", {"file": SimpleUploadedFile("act.txt", ACT.encode()), "jurisdiction": "north"})
    assert [line.text for line in Job.objects.get().log.all()] == [
        "Of the files' 36 words, 100.0% are law, 0.0% are kept notes and 0.0% are left out.",
        "Warning: The numbering jumps from § 2 to § 4.",
    ]


def test_words_that_a_reader_loses_are_named(admin, monkeypatch):
    enter = Ledger.enter
    monkeypatch.setattr(Ledger, "enter", lambda ledger, text: enter(ledger, f"{text} ferrets"))
    page = admin.get(previewed(admin).get_absolute_url()).text
    assert "Words that are not accounted for" in page
    assert "The commonest are: ferrets." in page


def test_rows_are_not_corrected(admin):
    admin.post("/codes/import/", {"file": upload(LAW)})
    assert "Rows state their own tree" in corrected(admin, "s2", action="join").text
