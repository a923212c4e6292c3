from datetime import date

import pytest

from lexweave.accounts.models import Receipt
from lexweave.errors import InvalidInput
from lexweave.statutes.briefs.checking import MAX_CHARACTERS, check_brief
from lexweave.statutes.cited_subsections import Outline
from lexweave.statutes.importing import import_code
from lexweave.statutes.models import Jurisdiction
from tests.samples import node, provision, source

DAY = date(2019, 6, 1)
MOVED = "A guardian shall file a yearly account of the estate with the clerk of the court."
OLD = {
    "14-1-1": "(1) A licence costs five dollars.\n(2) It lasts thirty days.",
    "14-1-2": "Banns shall be read thrice.",
    "14-1-3": MOVED,
    "14-1-4": "(1) Consent is needed.\n(2) A court may waive it.",
    "14-1-5": "Dower is one third of the land.",
}
NEW = {
    "14-1-1": "(1) A licence costs five dollars.\n(2) It lasts sixty days.",
    "14-1-4": OLD["14-1-4"],
    "14-1-5": "Repealed.",
    "14-1-8": MOVED,
    "14-1-9": "Records may be kept on a computer.",
}


def load(sections, key="us-co", code="", effective="", edition=""):
    rows = [node(f"{code}t14", None, "", key, level="title", number="14", code=code)]
    rows += [node(code + n, f"{code}t14", text, key, number=n, code=code, heading="") for n, text in sections.items()]
    import_code([source(rows)], edition=edition, replace=True, effective=effective)


@pytest.fixture
def editions(db):
    load(OLD, effective="2018-07-01")
    load(NEW, effective="2021-07-01")
    load({"12": "Bees are kept in hives.", "13": "Hives bear a mark."}, "north", "Bee Act", edition="2019")
    load({"12": "Dogs wear collars."}, "south", "Dog Act", effective="2010-01-01")


def flags(text, day=DAY, home=None):
    checked = check_brief(text, day, home and Jurisdiction.objects.get(key=home))
    return [
        (found.provision and found.provision.key, *(flag.kind for flag in found.flags)) for found in checked.statutes
    ]


def test_each_flag(editions):
    expected = {
        ("C.R.S. § 14-1-4(2)", DAY): ("14-1-4",),
        ("C.R.S. § 14-1-1", DAY): ("14-1-1", "amended_since"),
        ("C.R.S. § 14-1-1", None): ("14-1-1",),
        ("C.R.S. § 14-1-2", DAY): ("14-1-2", "repealed_since"),
        ("C.R.S. § 14-1-5", DAY): ("14-1-5", "repealed_since"),
        ("C.R.S. § 14-1-2", date(2022, 1, 1)): ("14-1-2", "repealed_then"),
        ("C.R.S. § 14-1-3", DAY): ("14-1-3", "renumbered_since"),
        ("C.R.S. § 14-1-8", DAY): (None, "no_such_provision"),
        ("C.R.S. § 14-1-9", DAY): ("14-1-9", "not_yet_in_force"),
        ("C.R.S. § 14-1-1", date(2001, 1, 1)): ("14-1-1", "text_unknown"),
        ("C.R.S. § 14-1-77", date(2001, 1, 1)): (None, "text_unknown"),
        ("C.R.S. § 14-1-77", DAY): (None, "no_such_provision"),
        ("C.R.S. § 13-1-1", DAY): (None, "law_not_loaded"),
        ("C.R.S. § 14-1-4(3)", DAY): ("14-1-4", "no_such_pinpoint"),
        ("Idaho Code § 14-1-1", DAY): (None, "law_not_loaded"),
        ("section 12 of the Bee Act", DAY): ("Bee Act12", "date_approximate"),
        ("§ 12", DAY): (None, "ambiguous"),
        ("§ 13", DAY): (None, "ambiguous"),
    }
    assert {asked: flags(*asked)[0] for asked in expected} == expected


def test_a_statute_comes_once_with_the_text_of_the_day(editions):
    text = "Under C.R.S. § 14-1-1(1) he paid. Id. § 14-1-3. Section 14-1-1(1) is plain."
    first, second = check_brief(text, DAY).statutes
    assert (first.citation, first.count, first.text) == ("Colo. Rev. Stat. § 14-1-1", 2, OLD["14-1-1"])
    assert (first.passages, first.changed) == ([("(1)", "(1) A licence costs five dollars.")], [])
    assert second.number_today == "14-1-8"
    assert check_brief("C.R.S. § 14-1-1(1) and (2)", DAY).statutes[0].changed == ["(2)"]
    assert check_brief(text, date(2001, 1, 1)).statutes[0].text is None


def test_the_jurisdiction_decides_only_bare_numbers(editions):
    assert flags("See § 12, and C.R.S. § 14-1-4.", home="south") == [("Dog Act12",), ("14-1-4",)]


def test_a_heading_or_a_party_is_no_law(editions):
    assert flags("ARGUMENT\nSection 12 says so. Plaintiff's § 12 claim fails.", home="south") == [("Dog Act12",)]


@pytest.mark.parametrize("text", ["section 12 of the Act", "Section 12 of the Code", "Rule 12", "Article 12"])
def test_the_jurisdiction_does_not_decide_what_may_be_another_law(editions, text):
    assert flags(text, home="south") == [(None, "ambiguous")]


def test_a_short_name_means_the_law_that_it_is_defined_for(editions):
    load({"3": "证据应当真实。"}, "cn", "关于证据的若干规定", effective="2010-01-01")
    text = """Under the Dog Act (the "Act") and the Fair Dealing Act ("FDA"), see section 12 of the Act and FDA § 12.
    《关于证据的若干规定》（以下简称《证据规定》）已施行。依照证据规定第三条。"""
    assert flags(text) == [("Dog Act12",), (None, "law_not_loaded"), ("关于证据的若干规定3",)]


def test_what_is_no_statute_is_not_listed(editions):
    text = """Case No. 1:20-cv-01234
    Section 12. The facts
    See Roe v. Wade, 410 U.S. 113, 120 (1973); R. at 12; Tr. 12:3-14; ECF No. 12-1; Ex. A § 12. Id. § 13.
    As Section 12 above shows, and Section 12 of this brief, section 12 of the Separation Agreement binds him.
    Restatement (Second) of Contracts § 12 (1981). 双方在《借款合同》第十二条和协议第十二条中约定。"""
    assert flags(text, home="south") == []


@pytest.mark.parametrize(
    ("text", "pinpoint", "expected"),
    [
        ("(1) One:\n(a) A;\n(b) B.\n(2) Two.", "(1)(a), (b) and (2)", ["(a) A;", "(b) B.", "(2) Two."]),
        ("(a) A.\n(b) B.\n(c) C.\n(d) D.", "(a)-(c)", ["(a) A.\n(b) B.\n(c) C."]),
        ("He may (1) sell or (2) let.", "(2)", ["He may (1) sell or (2) let."]),
        ("甲。\n乙。\n丙。", "第一、三款", ["甲。", "丙。"]),
        ("甲：\n（一）乙；\n（二）丙。", "第一款第（一）、（二）项", ["（一）乙；", "（二）丙。"]),
        ("甲。", "第一款、第二款", ["甲。", None]),
        ("甲：\n（一）乙；\n（二）丙。\n丁。", "第一款第（二）项", ["（二）丙。"]),
    ],
)
def test_a_pinpoint_may_be_a_list_or_a_range(text, pinpoint, expected):
    assert [span and text[slice(*span)] for _, span in Outline(text).cited(pinpoint)] == expected


def test_a_long_brief_takes_few_queries_and_a_longer_is_refused(db, django_assert_max_num_queries):
    load({f"14-1-{number}": f"Words of {number}." for number in range(300)}, effective="2018-07-01")
    with django_assert_max_num_queries(30):
        assert len(flags(" ".join(f"See C.R.S. § 14-1-{number}." for number in range(300)))) == 300
    with pytest.raises(InvalidInput, match="500,000 characters"):
        check_brief("a" * (MAX_CHARACTERS + 1))


def test_page_endpoint_and_command_agree_and_keep_nothing(editions, annotator, cli, tmp_path, caplog):
    asked = {"text": "A <b>secret</b> under C.R.S. § 14-1-1(2).", "as_of": "2019-06-01"}
    page = annotator.post("/citations/", {**asked, "once": "a" * 32})
    assert "the cited (2) changed" in page.text
    assert "thirty days" in page.text
    assert "<b>secret" not in page.text
    assert "no-store" in page.headers["Cache-Control"]
    answer = annotator.post("/api/v1/citations/", asked, headers={"Idempotency-Key": "k" * 32}).json()
    (tmp_path / "brief.txt").write_text(asked["text"], encoding="utf-8")
    assert cli("check-citations", str(tmp_path / "brief.txt"), "--as-of", "2019-06-01") == answer["statutes"]
    assert "sixty" in annotator.get(answer["statutes"][0]["redline_url"]).text
    assert not Receipt.objects.exists()
    assert "secret" not in caplog.text


def test_a_repealed_provision_is_offered_and_marked(editions, annotator, cli):
    page = annotator.get("/search/", {"q": "C.R.S. § 14-1-2"}).text
    assert "Colo. Rev. Stat. § 14-1-2 is repealed." in page
    assert provision("14-1-2", "us-co").get_absolute_url() in page
    for command in ("search", "cite"):
        assert [(row["id"], row["repealed"]) for row in cli(command, "C.R.S. § 14-1-2")] == [("14-1-2", True)]
    rows = cli("cite", "C.R.S. § 14-1-2", "C.R.S. § 14-1-9", "--as-of", "2019-06-01")
    assert [(row["id"], "repealed" in row) for row in rows] == [("14-1-2", False), (None, False)]


def test_a_pinpoint_in_the_search_box_opens_its_subsection(editions, annotator):
    opened = annotator.get("/search/", {"q": "C.R.S. § 14-1-1(2)"})
    assert opened.url == provision("14-1-1", "us-co").get_absolute_url() + "#p-2"
