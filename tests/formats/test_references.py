import pytest

from lexweave.formats.references import references


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("under AS 25.05.171(a) — 25.05.181 or 3.5 percent", ["25.05.171 AS", "25.05.181 AS"]),
        ("Sections 30-3-5(1), (2), and 30-3-6 and 30 days", ["30-3-5", "30-3-6"]),
        ("Subsection 78B-15-204(1)(d) and subsection 3", ["78B-15-204"]),
        ("§§ 16-4602.01 through 16-4602.03, G.S. 50-13.7.", ["16-4602.01", "16-4602.03", "50-13.7 GS"]),
        ("section 580 of title 5 and 15 V.S.A. § 1103", ["5 580", "15 1103 VSA"]),
        ("42 U.S.C. 601 and 45 C.F.R. § 303.5", ["42 601 USC", "45 303.5 CFR"]),
        ("Section 300 of the Welfare and Institutions Code", ["300 Welfare and Institutions Code"]),
        ("section 7-1059 of the Idaho Code, or section 2 of that act", ["7-1059 Idaho Code"]),
        ("Under Code Section 19-3-1 and Penal Code Section 200", ["19-3-1", "200 Penal Code"]),
        ("Section 40-4-7 NMSA 1978, and Article 6 ECHR", ["40-4-7 NMSA", "6 ECHR"]),
        ("Article 8 of the European Convention on Human Rights", ["8 European Convention on Human Rights"]),
        ("section 402 of ERISA or section 20-91 of the Code of Virginia", ["402 ERISA", "20-91 Code of Virginia"]),
        (
            "Chapter 2 (commencing with Section 200) of Part 1 of Division 2 of the Welfare and Institutions Code",
            ["200 Welfare and Institutions Code"],
        ),
        (
            "Article 1 (commencing with Section 10) or Article 2 (commencing with Section 20) "
            "of Title 5 of the Penal Code",
            ["1 Penal Code", "10 Penal Code", "2 Penal Code", "20 Penal Code"],
        ),
        ("Section 3 of Article I of the California Constitution", ["3 California Constitution"]),
        ("Part 2 (commencing with Section 300) of Division 4, or Section 9 of the Penal Code", ["300", "9 Penal Code"]),
        ("[L 1870, c 16, §1; RL 1955, §324-20] $1,000.00 on 2020-01-01", []),
        ("依照本法第六十七条第三款、第一百三十三条之一的规定", ["67", "133-1"]),
        ("《中华人民共和国刑法》第五条和第六条，本解释第二条", ["5 刑法", "6 刑法", "2"]),
        ("依照基本法第五条", ["5 依照基本法"]),
        ("根据刑法第六十七条", ["67 根据刑法"]),
    ],
)
def test_what_a_reference_names(text, expected):
    found = [reference.target for reference in references(text)]
    assert [f"{target.title} {target.number} {target.law}".strip() for target in found] == expected
