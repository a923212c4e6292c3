import json
import re
from datetime import date
from html import unescape

import pytest

from lexweave.errors import InvalidInput
from lexweave.formats.places import namings_of
from lexweave.statutes.importing import import_code
from lexweave.statutes.laws import citation_of
from lexweave.statutes.models import Code, Jurisdiction, Provision
from lexweave.statutes.naming import name_code, name_jurisdiction
from lexweave.statutes.proper_citations import citations_by_id, citations_of, with_citations
from lexweave.statutes.reading import provision_on
from lexweave.statutes.referring import cited_by, cites
from lexweave.statutes.removal import delete_jurisdiction
from lexweave.surveys.maps.data import Answer
from lexweave.surveys.maps.placing import states_of
from tests.samples import node, provision, source
from tests.statutes.test_citing import cited_by_hand


def load(*keys, number="14-2-106", text="Words.", **fields):
    import_code([source([node(number, None, text, key, **fields) for key in keys])])
    return [Jurisdiction.objects.get(key=key) for key in keys]


def cited_from(key, number):
    return [(found.jurisdiction.key, found.number) for found in cites(provision(number, key))]


def test_iso_keys_get_their_names_and_two_georgias_stay_apart(db):
    load("us-co", "ke", "coe", "us", "us-ga", "ge", "north")
    assert {row.key: (str(row), row.place) for row in Jurisdiction.objects.all()} == {
        "us-co": ("Colorado", "US-CO"),
        "ke": ("Kenya", "KE"),
        "coe": ("Council of Europe", ""),
        "us": ("United States", "US"),
        "us-ga": ("Georgia (us-ga)", "US-GA"),
        "ge": ("Georgia (ge)", "GE"),
        "north": ("north", ""),
    }
    delete_jurisdiction(Jurisdiction.objects.get(key="ge"))
    assert str(Jurisdiction.objects.get(key="us-ga")) == "Georgia"


def test_a_key_that_may_be_a_state_is_not_taken_for_a_country():
    assert namings_of(["co", "ke"])["co"].name == "Colombia"
    assert namings_of(["co", "ut"])["co"].name == namings_of(["CO"])["CO"].name == ""


def test_a_place_decides_the_citation_and_the_tile_and_outlives_imports(db):
    mine, georgia = load("mine-2024", "Georgia")
    name_jurisdiction(mine.pk, place="us-co")
    name_jurisdiction(georgia.pk, place="GE")
    load("ke", "mine-2024", text="Other words.")
    assert citation_of(provision("14-2-106", "mine-2024"), "(1)(a)") == "Colo. Rev. Stat. § 14-2-106(1)(a)"
    assert citation_of(provision("14-2-106", "Georgia")) == "Georgia § 14-2-106"
    assert [found.jurisdiction.key for found in cited_by_hand("C.R.S. § 14-2-106")] == ["mine-2024"]
    assert cited_by_hand("O.C.G.A. § 14-2-106") == []
    answers = [Answer(each.key, str(each), each.place, "silent") for each in Jurisdiction.objects.all()]
    assert {code: state.name for code, state in states_of(answers).items()} == {"CO": "Colorado"}
    with pytest.raises(InvalidInput, match="ISO 3166"):
        name_jurisdiction(mine.pk, "Other", "US-ZZ")


@pytest.mark.parametrize(
    ("form", "cited"),
    [
        ("§ {number} BGB", "§ 823(1) BGB"),
        ("Civ. Bk.", "Civ. Bk. § 823(1)"),
        ("Civil Act s {number}", "Civil Act s 823(1)"),
    ],
)
def test_an_edited_form_is_written_and_read(db, form, cited):
    load("de", "north", number="823")
    name_code(Code.objects.get(jurisdiction__key="de"), form, ["Old Civil Code"])
    section = provision("823", "de")
    assert citation_of(section, "(1)") == citations_of([section])[section.pk].pinpointed("(1)") == cited
    assert cited_by_hand(cited) == cited_by_hand("Old Civil Code § 823") == [section]


@pytest.mark.parametrize("form", ["{number}", "X {number.__class__}", "X {", "X" * 999])
def test_a_bad_form_changes_nothing(db, form):
    load("de")
    with pytest.raises(InvalidInput):
        name_code(Code.objects.get(), form, ["BGB"])
    assert Code.objects.get().other_names == []


def test_an_admin_edits_names_on_a_page_and_by_api(db, admin):
    (mine,) = load("mine")
    seen = re.search(r'name="seen" value="([^"]+)"', admin.get(f"/codes/{mine.pk}/names/").text)[1]
    address = f"jurisdictions/{mine.pk}/names/"
    named = admin.api("patch", address, {"place": "KE"}).json()
    assert (named["jurisdiction"], named["name"]) == ("mine", "Kenya")
    assert "changed since" in admin.post(f"/codes/{mine.pk}/names/", {"name": "Mine", "seen": seen}).text
    code = named["codes"][0]["pk"]
    admin.post(f"/codes/{mine.pk}/names/{code}/", {"citation_form": "K.L.", "other_names": "Old Act\nNew Act"})
    changed = admin.api("patch", f"{address}codes/{code}/", {"citation_form": "Ken. L."}).json()
    assert (changed["cited_as"], changed["other_names"]) == ("Ken. L.", ["Old Act", "New Act"])
    search = admin.get("/search/").text
    assert re.search(r'value="mine"[^>]*> Kenya</label>', search)


def test_the_pane_cites_a_chapter_and_its_sections(db, annotator):
    rows = [
        node("t", None, "", "us-vt", level="title", number="15"),
        node("c", "t", "", "us-vt", level="chapter", number="11"),
    ]
    import_code([source([*rows, node("551", "c", "Words.", "us-vt")])])
    page = annotator.get(provision("c", "us-vt").get_absolute_url()).text
    citations = json.loads(unescape(re.search('data-citations="([^"]+)"', page)[1]))
    assert ["".join(parts) for parts in citations.values()] == [
        "Vermont Statutes, Title 15, Chapter 11",
        "Vt. Stat. Ann. tit. 15, § 551",
    ]


def test_a_provision_of_another_day_has_the_number_of_that_day(db, annotator):
    for day, number in (("2020-01-01", "1-1"), ("2024-01-01", "2-2")):
        import_code([source([node("s", None, "Words.", "us-co", number=number)])], effective=day)
    pk = provision("s", "us-co").pk
    assert citation_of(provision_on(date(2021, 1, 1), pk)) == "Colo. Rev. Stat. § 1-1"
    assert "<cite>Colo. Rev. Stat. § 1-1</cite>" in annotator.get(f"/provisions/{pk}/?as_of=2021-01-01").text


def test_rows_are_cited_without_a_query_each(db, django_assert_max_num_queries):
    rows = [node("t", None, "", "us", level="title", number="9")]
    import_code([source(rows + [node(str(number), "t", "Words.", "us") for number in range(1, 60)])])
    with django_assert_max_num_queries(3):
        citations = citations_by_id(("us", str(number)) for number in range(1, 60))
    assert str(citations["us", "59"]) == "9 U.S.C. § 59"
    (row,) = with_citations([{"jurisdiction": "us", "id": "2", "passages": [{"pinpoint": "(a)"}]}])
    assert (row["citation"], row["passages"][0]["citation"]) == ("9 U.S.C. § 2", "9 U.S.C. § 2(a)")


@pytest.mark.parametrize(
    "words",
    [
        "section 30-3-1 of the Idaho Code",
        "Idaho Code § 30-3-1",
        "section 30-3-1, Idaho Code",
        "section 30-3-1 of the Code of Idaho",
    ],
)
def test_a_reference_to_another_state_links_there_or_nowhere(db, words):
    load("us-ut", number="30-3-1")
    load("us-ut", number="1-1", text=f"As in {words}.")
    assert cited_from("us-ut", "1-1") == cited_by(provision("30-3-1", "us-ut")) == []
    load("us-id", number="30-3-1")
    assert cited_from("us-ut", "1-1") == [("us-id", "30-3-1")]
    assert cited_by(provision("30-3-1", "us-id")) == [provision("1-1", "us-ut")]


@pytest.mark.parametrize("name", ["Utah Code", "Probate Code", "Utah Insurance Code"])
def test_a_state_means_its_own_code_by_several_names(db, name):
    load("us-ut", "us-id", number="30-3-1")
    load("us-ut", number="1-1", text=f"As in section 30-3-1 of the {name}.")
    assert cited_from("us-ut", "1-1") == [("us-ut", "30-3-1")]


def test_a_reference_finds_the_code_of_its_subject_within_one_tree(db):
    text = "Chapter 2 (commencing with Section 200) of Part 1 of Division 2 of the Welfare and Institutions Code."
    rows = [node("EVID", None, "", "us-ca", level="code", heading="Evidence Code")]
    rows += [node("e200", "EVID", "Words.", "us-ca", number="200"), node("972", "EVID", text, "us-ca")]
    import_code([source(rows)])
    assert cited_from("us-ca", "972") == []
    rows += [node("WIC", None, "", "us-ca", level="code", heading="Welfare and Institutions Code")]
    import_code([source([*rows, node("w200", "WIC", "Words.", "us-ca", number="200")])])
    assert [found.key for found in cites(provision("972", "us-ca"))] == ["w200"]


def test_a_reference_links_by_a_name_that_an_admin_gave(db):
    load("ke", number="5", code="Cap. 372")
    load("ke", "ug", number="9", text="See section 5 of the Water Act.", code="Land Act")
    assert cited_from("ke", "9") == []
    name_code(Code.objects.get(name="Cap. 372"), other_names=["Water Act"])
    assert (cited_from("ke", "9"), cited_from("ug", "9")) == ([("ke", "5")], [])


def test_the_end_of_a_chinese_name_is_not_another_law(db):
    load("cn", number="10", code="合同法", level="条")
    load("cn", number="1", text="依照劳动合同法第十条。", code="甲法")
    load("cn", number="2", text="依照合同法第十条。", code="甲法")
    section = Provision.objects.get(number="10")
    assert [found.number for found in cited_by(section)] == ["2"]
    assert citation_of(section, "第三款") == "《合同法》第十条第三款"
