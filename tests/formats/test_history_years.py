from datetime import date

import pytest

from lexweave.formats.chinese_enactments import commencement
from lexweave.formats.history_years import years_in
from lexweave.formats.source_credits import credits_in

CREDITS = {
    "L. 73: p. 1954, § 8. C.R.S. 1963: § 46-1-2. L. 2004: (2) added, (HB 04-1999), effective July 1, 2005.": {
        "enacted": [1973],
        "amended": [2004],
    },
    "L. 71: R&RE, p. 520, § 1. L. 94: (3) repealed, p. 2, § 1.": {"reenacted": [1971], "amended": [1994]},
    "L. 2003: Entire part amended. L. 05: p. 3.": {"amended": [2003]},
    "(July 30, 1947, ch. 1888, 61 Stat. 1933; Pub. L. 112–1999, § 2001(a), Dec. 28, 2012, 126 Stat. 1619.)": {
        "enacted": [1947],
        "amended": [2012],
    },
    "2002—Pub. L. 107–207 substituted “1990” for “1980”.": {"amended": [2002]},
    "Feb. 9, 1996, D.C. Law 11-82, § 4, 42 DCR 1770": {"enacted": [1996]},
    "Code 1950, § 62-7; 1968, cc. 1659, 1700.": {"amended": [1968]},
    "[L 1870, c 16, §1; RL 1925, §1965; am L 1931, c 196, §1]": {"enacted": [1870], "amended": [1931]},
    "(Amended by Stats. 2022, Ch. 197, Sec. 2. (SB 1993) Effective January 1, 2023.)": {"amended": [2022]},
    "(§ 1 ch 1970 SLA 1963; am § 2 ch 4 SLA 1980)": {"enacted": [1963], "amended": [1980]},
    "(b) [Repealed, § 19 ch 61 SLA 2014.]": {"amended": [2014]},
    "Enacted by Chapter 105, 1994 General Session": {"enacted": [1994]},
    "[2008 c 6 § 1006; 1996 c 23 § 1]": {"enacted": [1996], "amended": [2008]},
    "1987, c. 473, s. 1; 2001-364, s. 3.": {"enacted": [1987], "amended": [2001]},
    "(Source: P.A. 98-756, eff. 7-16-14.)": {},
    "（1979年7月1日第二次会议通过 1980年1月1日起施行 根据1997年3月14日第五次会议修订）": {
        "enacted": [1979],
        "amended": [1997],
    },
}


@pytest.mark.parametrize("credit", CREDITS)
def test_only_the_years_of_laws_are_read(credit):
    assert years_in([credit]) == CREDITS[credit]


@pytest.mark.parametrize(
    "credit",
    [" [L 1972, c 9, §1]", "\n(Added by Stats. 1992, Ch. 162.)", "\nHistory: Laws 1973, ch. 3, § 1."],
)
def test_a_credit_that_ends_the_text_is_recognised(credit):
    assert credits_in(f"A hive shall bear a mark.{credit}") == [credit.strip()]


@pytest.mark.parametrize(
    "text",
    [
        "This chapter may be cited as the Uniform Securities Act (2002).",
        "It means the Act of October 31, 1945 (Ch. 4, Laws 1945).",
        "Article 9 as amended by the 2012 Act determines priority.",
        "Source: the place at which water was taken.",
        "1997年9月30日以前通过的决定，继续有效。",
    ],
)
def test_the_laws_own_words_are_no_credit(text):
    assert credits_in(text) == []


def test_a_commencement_counts_only_for_the_version_that_it_begins():
    adopted, clause = "2020年5月28日 第三次会议通过", "本法自2021年1月1日起施行。"
    assert commencement([adopted], [clause]) == date(2021, 1, 1)
    assert commencement([adopted, "2021年1月1日 施行"], []) == date(2021, 1, 1)
    assert commencement([adopted, "2023年3月1日 第九次会议修正"], [clause]) is None
    assert commencement([], [clause]) is None
