import pytest

from lexweave.formats.american_codes import STATES
from lexweave.formats.law_names import american_key, codes_named, main_code, proper_citation
from lexweave.formats.typed_citations import read_citations


def read(text):
    return [
        "|".join([cited.law, cited.title, cited.number + cited.pinpoint + (cited.last and f"..{cited.last}")])
        for cited in read_citations(text, {"刑法", "合同法", "Penal Code"}.__contains__)
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Colo. Rev. Stat. § 14-2-106(1)(a)(I) (West 2020).", ["Colo. Rev. Stat.||14-2-106(1)(a)(I)"]),
        ("42 U.S.C. § 2000e–2(a)", ["U.S.C.|42|2000e-2(a)"]),
        ("42 usc 1983", ["usc|42|1983"]),
        ("42 U.S.C. §§ 1981, 1983 and 45 C.F.R. 303.5", ["U.S.C.|42|1981", "U.S.C.|42|1983", "C.F.R.|45|303.5"]),
        ("section 1983 of title 42", ["|42|1983"]),
        ("Title 42, Section 1983", ["|42|1983"]),
        ("section 1983 of title 42, United States Code", ["United States Code|42|1983"]),
        ("Art. 6 ECHR", ["ECHR||6"]),
        ("s. 302 IPC", ["IPC||302"]),
        ("§ 14-2-106, C.R.S.", ["C.R.S.||14-2-106"]),
        ("14-2-106, C.R.S.", ["C.R.S.||14-2-106"]),
        ("Section 187 of the Penal Code.", ["Penal Code||187"]),
        ("(Fam. Code, § 2310, subd. (a).)", ["Fam. Code||2310(a)"]),
        ("NMSA 1978, § 30-31-23", ["NMSA||30-31-23"]),
        ("Me. Rev. Stat. tit. 17-A, § 1107-A. Unlawful possession", ["Me. Rev. Stat.|17-A|1107-A"]),
        ("720 ILCS 570/414", ["ILCS|720|570/414"]),
        ("Md. Code, Crim. Law § 5-601", ["Md. Code, Crim. Law||5-601"]),
        ("Utah Code §§ 30-3-5 to -7", ["Utah Code||30-3-5..30-3-7"]),
        ("AS 25.05.171 and 30 days", ["AS||25.05.171"]),
        ("Alaska Stat. § 12.55.155, Utah Code § 6", ["Alaska Stat.||12.55.155", "Utah Code||6"]),
        ("See Model Penal Code § 210.2; Roe v. Doe, 410 U.S. 113 (1973).", ["Model Penal Code||210.2"]),
        (
            "He sued under 42 U.S.C. § 1983 and Cal. Penal Code § 187. In 2019 he paid 2.5 percent, as 3.5 was due.",
            ["U.S.C.|42|1983", "Cal. Penal Code||187"],
        ),
        ("section 2 of that act", ["that act||2"]),
        ("Article 6 § 1 of the ECHR", ["ECHR||6§ 1"]),
        ("Utah Const. art. I, § 6", ["Utah Const. art. I||6"]),
        ("Section 5 of the Penal Code of Kenya", ["Penal Code of Kenya||5"]),
        ("Section 2 of the Family Code and Section 9 of the Labor Code", ["Family Code||2", "Labor Code||9"]),
        ("Section 2 of the Family Code governs the Labor Code", ["Family Code||2"]),
        ("Art. 6 ECHR and 42 U.S.C. § 1983", ["ECHR||6", "U.S.C.|42|1983"]),
        ("42 U.S.C. § 1983; see id. § 1988", ["U.S.C.|42|1983", "U.S.C.|42|1988"]),
        ("He moved to Idaho. Section 30-3-5 applies.", ["||30-3-5"]),
        ("As Section 5 says", ["||5"]),
        ("42 USC 1983", ["USC|42|1983"]),
        ("刑法 264", ["刑法||264"]),
        ("Defendant Violated Utah Code § 6", ["Utah Code||6"]),
        ("Seattle, Wash., Code § 6", ["Seattle, Wash., Code||6"]),
        ("Human Rights Act 1998, s 6(1)", ["Human Rights Act 1998||6(1)"]),
        ("Family Law Act 1975 (Cth) ss 6, 7", ["Family Law Act 1975 (Cth)||6", "Family Law Act 1975 (Cth)||7"]),
        ("Divorce Act, R.S.C. 1985, c. 3 (2nd Supp.), s. 6", ["Divorce Act||6"]),
        ("Criminal Code, RSC 1985, c C-46, s 302", ["Criminal Code||302"]),
        ("Penal Code (Cap. 63), s. 187", ["Penal Code (Cap. 63)||187"]),
        ("u/s 302 IPC", ["IPC||302"]),
        ("It's 5 miles, and the 1990s 2 were worse", []),
        ("Article 6 §§ 1 and 3 (c) ECHR", ["ECHR||6§ 1 and § 3 (c)"]),
        ("Article 6, para. 1, ECHR", ["ECHR||6§ 1"]),
        ("Article 1 of Protocol No. 1", ["Protocol No. 1||1"]),
        ("Directive 95/46/EC, art. 6", ["Directive 95/46/EC||6"]),
        ("Article 6 of Regulation (EU) 2016/679", ["Regulation (EU) 2016/679||6"]),
        ("Pub. L. No. 115-97, § 11051", ["Pub. L. No. 115-97||11051"]),
        ("Penal Code section 187 subdivision (a)", ["Penal Code||187(a)"]),
        ("It is in the Act. Under section 28 he may.", ["||28"]),
        ("刑法第二百六十四條", ["刑法||264"]),
        ("刑法第一条。《公司法》另有规定。该法第五条，同法第六条", ["刑法||1", "公司法||5", "公司法||6"]),
        ("依照刑法第一条及合同第五条", ["刑法||1", "||5"]),
        ("§ 14-10-114, 5 C.R.S. (1999)", ["C.R.S.||14-10-114"]),
        ("§ 14-10-114, 42 U.S.C. § 601", ["||14-10-114", "U.S.C.|42|601"]),
        ("29 C.F.R. pts. 1910 and 1926", ["C.F.R.|29|1910", "C.F.R.|29|1926"]),
        ("§ 823 Abs. 1 S. 2 BGB", ["BGB||823"]),
        ("Art. 6 Abs. 1 GG", ["GG||6"]),
        ("Section 2310, paragraph 2, of the Probate Code", ["Probate Code||2310"]),
        ("Sections 1 and 2, respectively, of the Probate Code", ["Probate Code||1", "Probate Code||2"]),
        ("Section 2310 in the Probate Code", ["Probate Code||2310"]),
        ("Section 2310 (Probate Code)", ["Probate Code||2310"]),
        ("Section 30-3-5 (Ala. 1975)", ["Ala. 1975||30-3-5"]),
        ("Section 12 (Governing Law)", ["||12"]),
        ("Section 12 (Conflict of laws)", ["||12"]),
        ("age 10", []),
        ("刑法264条", ["刑法||264"]),
        ("根据刑法第二十五、二十六条和第六十七条第3款", ["刑法||25", "刑法||26", "刑法||67第三款"]),
        ("《中华人民共和国刑法》第一百三十三条之一", ["中华人民共和国刑法||133-1"]),
        ("依照劳动合同法第十条至第十二条", ["劳动合同法||10..12"]),
        ("参见德国《刑法》第264条", ["德国刑法||264"]),
        ("我国台湾地区《刑法》第264条", ["台湾地区刑法||264"]),
        ("我国《刑法》第264条", ["刑法||264"]),
        ("他提出三条意见", []),
    ],
)
def test_what_a_citation_names(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize("postal", [state[0] for state in STATES])
def test_each_state_s_proper_form_reads_back_as_its_code(postal):
    code = main_code(f"us-{postal}")
    (cited,) = read_citations(f"The court applied {proper_citation('', '12-3', '(a)', '15', code=code)} to it.")
    assert (codes_named(cited.law), cited.number, cited.pinpoint) == ([code], "12-3", "(a)")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("West Virginia Code", ["West Virginia Code"]),
        ("Cal. Welf. & Inst. Code", ["California Welfare and Institutions Code"]),
        ("I.C.", ["Idaho Code", "Indiana Code"]),
        ("Utah Admin. Code", []),
        ("Colo. Code Regs.", []),
    ],
)
def test_which_code_a_name_means(name, expected):
    assert [code.name for code in codes_named(name)] == expected


def test_a_key_of_two_letters_may_be_a_country():
    assert [american_key(key) for key in ("US_UT_2014", "utah", "ca", "in")] == ["us-ut", "us-ut", "", ""]


@pytest.mark.parametrize(
    "text", ["42 USC 1983", "see 42 U.S.C. 1983", "AS 25.05.171", "NMSA 1978 30-31-23", "14-2-106(1), C.R.S."]
)
def test_a_citation_without_a_sign_is_read_far_into_a_text(text):
    short = read(f"The court then relied on ({text}) and no more.")
    assert len(short) == 1
    assert read("The facts follow. " * 20 + f"The court then relied on ({text}) and no more.") == short


def test_no_name_is_sought_beside_the_numbers_of_a_table():
    sought = []
    assert read_citations("Total Amount Due 12.50 Net 3.4 or 7\n" * 2000, lambda name: sought.append(name)) == []
    assert len(sought) < 1000


@pytest.mark.parametrize(("text", "year"), [("1979年刑法第151条", 1979), ("2019年被告人违反刑法第151条", None)])
def test_a_year_just_before_a_name_is_its_version(text, year):
    assert [(cited.law, cited.year) for cited in read_citations(text, "刑法".__eq__)] == [("刑法", year)]
