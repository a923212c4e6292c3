import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from lexweave.statutes.importing import import_code
from lexweave.statutes.importing.preview_tree import PreviewTree
from lexweave.statutes.models import Jurisdiction, Preview, Provision, SourceFile, SourcePage
from lexweave.statutes.removal import delete_jurisdiction
from tests.formats.pdfs import Sheets, bold
from tests.samples import source, zipped

pytestmark = pytest.mark.django_db


def chapter(number, *headings, fee="A fee is due."):
    """Each section has a page of its own."""
    sheets = Sheets()
    sheets.centred(f"CHAPTER {number}")
    for index, heading in enumerate(headings, 1):
        sheets.line(bold(f"§ {number}-{index}. {heading}."), leading=21)
        sheets.paragraph(fee if heading == "Fees" else f"The keeper shall see to {heading.lower()}.")
        sheets.turn()
    return sheets.content()


def stored(settings):
    return list((settings.MEDIA_ROOT / "sources").iterdir())


def page_of(person, number, **parameters):
    found = person.api("get", f"provisions/{Provision.objects.get(number=number).pk}/", parameters).json()[
        "source_page"
    ]
    return found and (found["name"], found["page"])


def test_the_reader_opens_the_source_at_a_provisions_page(annotator, client):
    content = chapter(4, "Dogs", "Fees")
    import_code([source(content, '"<b>\n.html')], "north")
    url = SourceFile.objects.get().get_absolute_url()
    pane = annotator.get(Provision.objects.get(number="4-2").get_absolute_url()).text
    assert f'href="{url}#page=2"' in pane
    assert "Page 2 of the source" in pane
    response = annotator.get(url)
    assert (response.getvalue(), response["Content-Type"]) == (content, "application/pdf")
    assert response["X-Content-Type-Options"] == "nosniff"
    assert client.get(url).status_code == 302


def test_each_pdf_of_a_zip_has_its_own_pages(annotator):
    import_code([zipped({"4.pdf": chapter(4, "Dogs", "Fees"), "5.pdf": chapter(5, "Goats", "Rams")})], "north", "Code")
    assert [page_of(annotator, number) for number in ("4-2", "5-1")] == [("4.pdf", 2), ("5.pdf", 1)]


@pytest.mark.parametrize("years", [(2020, 2024), (2024, 2020)])
def test_each_day_has_the_page_of_its_edition(annotator, years):
    editions = {2020: chapter(4, "Dogs", "Fees"), 2024: chapter(4, "Dogs", "Fees", fee="Two fees are due.")}
    for year in years:
        import_code([source(editions[year], f"{year}.pdf")], "north", "Code", str(year))
    assert page_of(annotator, "4-2") == ("2024.pdf", 2)
    assert page_of(annotator, "4-2", as_of="2021-05-05") == ("2020.pdf", 2)
    assert (
        "2020.pdf)" in annotator.get(Provision.objects.get(number="4-1").get_absolute_url() + "?as_of=2021-05-05").text
    )


def test_a_page_is_not_the_source_of_later_words(annotator):
    import_code([source(chapter(4, "Dogs", "Fees"), "act.pdf")], "north", "Code", "2020")
    amended = {"id": Provision.objects.get(number="4-2").key, "text": "No fee is due."}
    import_code([source([amended])], "north", "Code", "2024")
    assert [page_of(annotator, number) for number in ("4-1", "4-2")] == [("act.pdf", 1), None]


def test_a_file_is_stored_once_and_goes_with_its_last_jurisdiction(settings):
    for jurisdiction in ("north", "north", "south"):
        import_code([source(chapter(4, "Dogs", "Fees"), "act.pdf")], jurisdiction)
    assert (len(stored(settings)), SourcePage.objects.filter(provision__number="4-2").count()) == (1, 2)
    delete_jurisdiction(Jurisdiction.objects.get(key="north"))
    assert len(stored(settings)) == 1
    delete_jurisdiction(Jurisdiction.objects.get(key="south"))
    assert stored(settings) == []


def test_the_second_half_of_a_split_has_its_own_page(admin, worker):
    sheets = Sheets()
    sheets.line(bold("§ 4-1. Dogs."), leading=21)
    sheets.paragraph("The keeper shall see to dogs.")
    sheets.turn()
    sheets.paragraph("(b) Goats are kept apart from them.")
    admin.post("/codes/import/", {"file": SimpleUploadedFile("act.pdf", sheets.content()), "jurisdiction": "north"})
    preview = Preview.objects.get()
    split = {"action": "split", "words": "(b) Goats are", "number": "4-2"}
    admin.post(f"{preview.get_absolute_url()}tree/?node={PreviewTree(preview).nodes[-1].node}", split)
    admin.post(Preview.objects.get().get_absolute_url())
    assert page_of(admin, "4-2") == ("act.pdf", 2)
