import pytest

from lexweave.statutes.importing import import_code
from lexweave.statutes.search.jumping import look_up
from tests.samples import node, provision, source


def cited_by_hand(typed):
    return list(look_up(typed).provisions)


def section(jurisdiction, code, number, parent=None):
    key = f"{parent or code or jurisdiction}/{number}"
    return node(key, parent, "Words.", jurisdiction, number=number, code=code)


@pytest.fixture
def codes(db):
    rows = [node(f"t{title}", None, "", "us", level="title", number=title, code="USC") for title in ("9", "42")]
    rows += [section("us", "USC", number, "t9") for number in ("10", "11", "12", "16")]
    rows += [section("us", "USC", number, "t42") for number in ("1983", "2000e–2")]
    rows += [section("us-ca", "Family Code", "2310"), section("us-ca", "Labor Code", "2310")]
    rows += [node("EVID", None, "", "California", level="code", heading="Evidence Code")]
    rows += [section("California", "", "1200", "EVID"), section("us-co", "", "14-2-106")]
    rows += [section("mine", "Utah Code", "30-3-1"), section("coe", "ECHR", "6"), section("north", "", "7-1")]
    rows += [section("cn", "刑法", "264"), section("cn", "刑事诉讼法", "15"), section("cn", "合同法", "10")]
    rows += [section("uk", "Companies Act 2006", "172"), section("coe", "ECHR", "P1-2")]
    import_code([source(rows)])


def test_a_citation_finds_the_law_named_and_no_other(codes):
    expected = {
        "C.R.S. § 14-2-106(1) (West 2020).": ["us-co/14-2-106"],
        "us-co § 14-2-106": ["us-co/14-2-106"],
        "14-2-106": ["us-co/14-2-106"],
        "utah code 30-3-1": ["Utah Code/30-3-1"],
        "U.C.A. § 30-3-1": ["Utah Code/30-3-1"],
        "mine § 30-3-1": ["Utah Code/30-3-1"],
        "North Code § 7-1": ["north/7-1"],
        "§ 7-1, north": ["north/7-1"],
        "Cal. Evid. Code § 1200": ["EVID/1200"],
        "Lab. Code § 2310": ["Labor Code/2310"],
        "§ 2310": ["Family Code/2310", "Labor Code/2310"],
        "Art. 6 ECHR": ["ECHR/6"],
        "Article 2 of Protocol No. 1 to the ECHR": ["ECHR/P1-2"],
        "Protocol 1, Article 2": ["ECHR/P1-2"],
        "Article 2 of Protocol No. 1 to the Geneva Conventions": [],
        "Article 6 of Protocol No. 1": [],
        "Rule 6": [],
        "section 1983 of title 42": ["t42/1983"],
        "42 U.S.C. § 2000e-2": ["t42/2000e–2"],
        "9 U.S.C. §§ 10-12": ["t9/10", "t9/11", "t9/12"],
        "刑法264条": ["刑法/264"],
        "刑诉法第十五条": ["刑事诉讼法/15"],
        "Companies Act s. 172": ["Companies Act 2006/172"],
        "section 172 of the Companies Act 1985": [],
        "Companies Act 1985, s. 172": [],
        "Cal. Penal Code § 1200": [],
        "Tex. Fam. Code § 2310": [],
        "Uniform Evidence Code § 1200": [],
        "Idaho Code § 30-3-1": [],
        "idaho code 30-3-1": [],
        "Idaho Code § 7-1": [],
        "Utah Admin. Code § 30-3-1": [],
        "Colo. Const. § 14-2-106": [],
        "Denver, Colo., Code § 14-2-106": [],
        "9 CFR § 16": [],
        "42 U.S.C. § 16": [],
        "民法典第二百六十四条": [],
        "劳动合同法第十条": [],
        '"§ 2310"': [],
    }
    assert {typed: [found.key for found in cited_by_hand(typed)] for typed in expected} == expected


def test_the_search_box_says_what_is_missing(codes, annotator):
    def page(typed):
        return annotator.get("/search/", {"q": typed}).content.decode()

    assert "Idaho Code is not loaded." in page("Idaho Code § 30-3-1")
    assert provision("Utah Code/30-3-1", "mine").get_absolute_url() not in page("Idaho Code § 30-3-1")
    assert provision("north/7-1").get_absolute_url() in page("Idaho Code § 7-1")
    assert "42 U.S.C. § 16 is not among the loaded provisions in force." in page("42 USC 16")


def test_the_commands_resolve_citations(codes, cli):
    text = "Under section 14-2-106(1)(a)(I), C.R.S., and Idaho Code § 30-3-1, he lost. See 410 U.S. 113."
    rows = cli("cite", text, "§ 2310", "42 USC 1983", "Evidence Code 1200", "刑法第264条第3款")
    assert list(rows[0]) == ["cited", "jurisdiction", "id", "pinpoint", "citation"]
    assert [list(row.values())[1:] for row in rows] == [
        ["us-co", "us-co/14-2-106", "(1)(a)(I)", "Colo. Rev. Stat. § 14-2-106(1)(a)(I)"],
        ["us-id", None, "", "Idaho Code § 30-3-1"],
        ["us-ca", None, "", "§ 2310"],
        ["us", "t42/1983", "", "42 U.S.C. § 1983"],
        ["California", "EVID/1200", "", "Cal. Evid. Code § 1200"],
        ["cn", "刑法/264", "第三款", "《刑法》第二百六十四条第三款"],
    ]
    assert rows[1]["cited"] == "Idaho Code § 30-3-1"
    assert [row["id"] for row in cli("search", "42 U.S.C. § 1983")] == ["t42/1983"]


def test_a_citation_of_a_version_uses_that_versions_numbers(db):
    texts = ["当事人有权委托代理人进行诉讼活动。", "人民法院审理民事案件应当公开进行。"]
    for year, worded in (("2017", texts[1:]), ("2021", texts)):
        articles = "\n".join(f"第{number}条 {text}" for number, text in zip("一二", worded, strict=False))
        import_code([source(articles, "law.txt")], "cn", "民事诉讼法", year, replace=True)
    for typed in (
        "《民事诉讼法》（2017年修正）第1条",
        "《民事诉讼法（2017年修正）》第1条",
        "2017年《民事诉讼法》第1条",
    ):
        assert [found.number for found in cited_by_hand(typed)] == ["2"], typed
    assert [found.number for found in cited_by_hand("《民事诉讼法》第1条")] == ["1"]
    found = look_up("《民事诉讼法》（1991年）第1条")
    assert (found.provisions, found.missing, len(found.possible)) == ([], ["民事诉讼法（1991年）"], 1)


def test_a_part_of_the_cfr_is_no_section(db, cli):
    rows = [node("t29", None, "", "us", level="title", number="29", code="CFR")]
    rows += [node("p1910", "t29", "", "us", level="part", number="1910", code="CFR")]
    import_code([source([*rows, section("us", "CFR", "1910.12", "p1910"), section("us", "CFR", "5", "p1910")])])
    cited = cli("cite", "29 C.F.R. pt. 1910", "29 CFR Part 1910.12", "29 C.F.R. pt. 5", "40 C.F.R. pt. 1910")
    assert [(row["id"], row["citation"]) for row in cited] == [
        ("p1910", "29 C.F.R. pt. 1910"),
        ("p1910/1910.12", "29 C.F.R. § 1910.12"),
        (None, "29 C.F.R. pt. 5"),
        (None, "40 C.F.R. pt. 1910"),
    ]


def test_the_key_of_california_is_not_the_annotated_us_code(codes):
    expected = {
        "us-ca § 1983": [],
        "us-ca:1983": [],
        "U.S.C.A. § 2310": [],
        "42 U.S.C.A. § 1983": ["t42/1983"],
        "US_CA § 2310": ["Family Code/2310", "Labor Code/2310"],
    }
    assert {typed: [found.key for found in cited_by_hand(typed)] for typed in expected} == expected
