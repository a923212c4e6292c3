import pytest

from lexweave.annotation.importing import import_tags
from lexweave.annotation.models import Judgment, Project
from lexweave.annotation.team.projects import save_project
from lexweave.statutes.importing import import_code
from lexweave.statutes.importing.redating import correct_date
from lexweave.statutes.models import Amendment, Edition, Jurisdiction, Provision
from lexweave.statutes.selection import Selection
from tests.samples import node, source, tagged

pytestmark = pytest.mark.usefixtures("worker")

PASTED = "Every person who deprives a citizen of any right shall be liable to the party injured."
PUBLISHED = PASTED.replace("liable", "answerable")
FORM = {"jurisdiction": "us", "citation": "42 U.S.C. § 1983", "text": PASTED, "origin": "the law library's site"}


def title(number, code="United States Code"):
    texts = {"1981": "All may contract.", "1982": "All may own land.", "1983": PUBLISHED}
    rows = [node(f"t{number}", level="title", number=number), node(f"t{number}/c1", f"t{number}", number="1")]
    rows += [node(f"t{number}/s{section}", f"t{number}/c1", text, number=section) for section, text in texts.items()]
    return source([row | {"jurisdiction": "us", "code": code} for row in rows])


def paste(admin, **fields):
    return admin.post("/codes/import/paste/", FORM | fields, follow=True)


def test_a_pasted_provision_is_cited_found_and_shown_as_pasted(admin, cli):
    page = paste(admin, heading="Civil action", effective="2020-01-01").text
    assert all(words in page for words in ["ada pasted this on", "the law library&#x27;s site", PASTED])
    (cited,) = cli("cite", "42 U.S.C. § 1983")
    assert (cited["id"], cited["citation"]) == (Provision.objects.get(number="1983").key, "42 U.S.C. § 1983")
    assert [hit["id"] for hit in cli("search", "injured")] == [cited["id"]]
    assert cli("cite", "18 U.S.C. § 1983")[0]["id"] is None


@pytest.mark.parametrize("code", ["United States Code", "Federal law"])
@pytest.mark.parametrize(
    ("pasted_from", "edition", "text"),
    [
        ("2020-01-01", "2024", PUBLISHED),
        ("2024-01-01", "2020", PASTED),
        ("", "2020", PUBLISHED),
        ("2020-01-01", "", PUBLISHED),
    ],
)
def test_its_title_takes_it_in_with_its_tags(admin, pasted_from, edition, text, code):
    paste(admin, effective=pasted_from)
    pasted = Provision.objects.get(number="1983")
    save_project(Project(), Selection.of(Jurisdiction.objects.all(), []), [admin.user], name="rights")
    import_tags(source([tagged(pasted.key, "liability", jurisdiction="us", user="ada")]), "rights")
    for _ in range(2):
        import_code([title("42", code)], edition=edition)
        assert {provision.key for provision in Provision.objects.in_force()} == {
            "t42",
            "t42/c1",
            "t42/s1981",
            "t42/s1982",
            "t42/s1983",
        }
        provision = Judgment.objects.get().provision
        assert (provision.pk, provision.key, provision.parent.key) == (pasted.pk, "t42/s1983", "t42/c1")
        assert (provision.text, provision.code.name, Provision.objects.count()) == (text, code, 5)
    assert ("pasted this" in admin.get(provision.get_absolute_url()).text) == (text == PASTED)
    assert not Amendment.objects.filter(change="added").exists()


def test_it_stays_one_provision_when_its_date_is_corrected(admin):
    paste(admin, effective="2020-01-01")
    import_code([title("42")], edition="2022")
    correct_date(Edition.objects.get(pasted_by=admin.user).pk, "2024-01-01")
    assert list(Provision.objects.filter(number="1983").values_list("key", "text")) == [("t42/s1983", PASTED)]


@pytest.mark.parametrize(
    ("citation", "code", "number", "provisions"),
    [
        ("Utah Code § 30-3-5", "", "30-3-5", 1),
        ("Utah Code § 30-3-5", "Utah Code Annotated", "30-3-5", 1),
        ("section 5 of the Dog Act", "Cat Act", "5", 2),
    ],
)
def test_an_amended_text_is_recognised_only_in_its_own_law(admin, citation, code, number, provisions):
    paste(admin, jurisdiction="us-ut", citation=citation)
    import_code([source([node("s", None, "Quite other words.", "us-ut", number=number, code=code)])])
    assert Provision.objects.count() == provisions


def test_another_title_with_its_number_leaves_it_alone(admin):
    paste(admin)
    import_code([title("18")])
    assert sorted(Provision.objects.filter(number="1983").values_list("text", flat=True)) == [PUBLISHED, PASTED]


def test_it_replaces_loaded_law_only_if_asked_to(admin):
    import_code([title("42")], edition="2020")
    page = paste(admin).text
    assert all(words in page for words in ["42 U.S.C. § 1983 is loaded already", PUBLISHED, PASTED])
    sent = {"path": "imports/provisions/", "data": FORM}
    assert admin.api("post", **sent).status_code == 409
    paste(admin, replace="on")
    provision = Provision.objects.get(number="1983")
    assert (provision.text, provision.parent.key) == (PASTED, "t42/c1")
    assert provision.earlier_wordings.get().text == PUBLISHED


@pytest.mark.parametrize(
    ("fields", "cited"),
    [
        ({"jurisdiction": "us-ut", "citation": "30-3-1"}, "Utah Code § 30-3-1"),
        ({"jurisdiction": "cn", "citation": "《刑法》第一百三十三条之一"}, "刑法第133条之一"),
        ({"jurisdiction": "ke", "citation": "section 5", "code": "Dog Act"}, "section 5 of the Dog Act"),
    ],
)
def test_the_api_takes_a_number_or_a_citation(admin, cli, fields, cited):
    assert admin.api("post", "imports/provisions/", FORM | fields).status_code == 202
    assert cli("cite", cited)[0]["id"] == Provision.objects.get().key


@pytest.mark.parametrize("citation", ["the long one", "42 U.S.C. §§ 1981, 1983", "42 U.S.C. § 1983(a)"])
def test_anything_but_one_whole_section_is_refused(admin, citation):
    assert "one whole section" in paste(admin, citation=citation).text
    assert not Jurisdiction.objects.exists()


def test_a_loaded_jurisdiction_is_known_by_the_name_that_pages_show(admin):
    paste(admin, jurisdiction="us-id", citation="32-401")
    paste(admin, jurisdiction="idaho", citation="32-402")
    assert [(known.key, known.provisions.count()) for known in Jurisdiction.objects.all()] == [("us-id", 2)]


def test_a_name_that_two_jurisdictions_share_is_refused(admin):
    for key in ("north", "south"):
        paste(admin, jurisdiction=key)
    Jurisdiction.objects.update(name="Georgia")
    assert "Give one of these: north, south." in paste(admin, jurisdiction="Georgia").text
    assert Jurisdiction.objects.count() == 2
