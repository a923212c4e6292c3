import io
from datetime import date, datetime

import pytest
from openpyxl import Workbook

from lexweave.formats.case_labels import read_labels
from lexweave.formats.cases import read_cases
from tests.samples import source


def case(**fields):
    return next(read_cases(source([{"id": 1, "fact": "Facts.", "statutes": ["a:1"], **fields}])))


@pytest.mark.parametrize(
    ("entry", "labels"),
    [
        ("18 USC 924(c)", "18 U.S.C. § 924"),
        ("18 U.S.C. § 924; 42 U.S.C. § 1983; § 1985", "18 U.S.C. § 924|42 U.S.C. § 1983|42 U.S.C. § 1985"),
        ("9 U.S.C. §§ 9-11", "9 U.S.C. § 9|9 U.S.C. § 10|9 U.S.C. § 11"),
        ("C.R.S. §§ 14-10-106 to -107 (West 2020)", "Colo. Rev. Stat. § 14-10-106|Colo. Rev. Stat. § 14-10-107"),
        ("A.R.S. §§ 25-312, 25-314", "Ariz. Rev. Stat. § 25-312|Ariz. Rev. Stat. § 25-314"),
        ("N.J.S.A. 2C:11-3", "N.J. Stat. Ann. § 2C:11-3"),
        ("Articles 6 and 8 ECHR", "ECHR:6|ECHR:8"),
        ("Art. 6 § 1 ECHR", "ECHR:6"),
        ("section 12 of the Marriage Act", "Marriage Act:12"),
        ("《中华人民共和国刑法》第二十五、二十六条、第二百六十四条", "刑法:25|刑法:26|刑法:264"),
        ("《刑法》第二十五条至第二十七条；第六十七条第三款", "刑法:25|刑法:26|刑法:27|刑法:67"),
        ("《中华人民共和国刑法》（以下简称《刑法》）第二百六十四条、刑事诉讼法第十五条", "刑法:264|刑事诉讼法:15"),
        (
            "《最高人民法院关于蜂箱的解释》（以下简称《解释》）第三条，《解释》第五条",
            "关于蜂箱的解释:3|关于蜂箱的解释:5",
        ),
        ("刑法第264条和刑诉法第15条", "刑法:264|刑事诉讼法:15"),
        ("刑法:234 刑法:72", "刑法:234|刑法:72"),
        ("刑法:234、72、刑诉法第十五条", "刑法:234|刑法:72|刑事诉讼法:15"),
        ("《刑法》第一条、a:1", "刑法:1|a:1"),
        ("刑法:第二百六十四条", "刑法:264"),
        ("甲院、乙院关于蜂箱的解释:2", "甲院、乙院关于蜂箱的解释:2"),
        ("关于适用《民法典》的条例:5", "关于适用《民法典》的条例:5"),
        ("关于&lt;公司法&gt;；的规定:19; a:1", "关于&lt;公司法&gt;；的规定:19|a:1"),
        ("Companies Act 2006:12, Title 18:924", "Companies Act 2006:12|Title 18:924"),
        ("ECHR:P1-1, topic:family law", "ECHR:P1-1|topic:family law"),
    ],
)
def test_citations_become_labels_that_read_as_themselves(entry, labels):
    assert read_labels(entry) == (tuple(labels.split("|")), ())
    for label in labels.split("|"):
        assert read_labels(label) == ((label,), ())


@pytest.mark.parametrize(
    "entry", ["theft", "Topic 3", "Article 6", "P1-1", "ICD 10.1", "tort; negligence", "264", "1.1"]
)
def test_a_label_of_the_users_own_is_kept_and_said(entry):
    assert read_labels(entry) == ((entry,), (entry,))


def test_what_is_read_only_in_part_is_said():
    assert read_labels("133、67、72") == (("133", "67", "72"),) * 2
    assert read_labels("《刑法》第一条另见附件7") == (("刑法:1",), ("另见附件7",))
    assert read_labels("Article 1 of Schedule No. 12") == (("Article 1 of Schedule No. 12",),) * 2
    assert read_labels("Utah Code §§ 30-3-5 to 30-4-1").unread == ("30-3-5 to 30-4-1",)


@pytest.mark.parametrize(
    "charges",
    [
        "盗窃|诈骗",
        "走私、贩卖、运输、制造毒品|容留他人吸毒",
        "非法制造、买卖枪支罪|骗取贷款、票据承兑罪",
        "生命权、健康权纠纷|离婚纠纷",
        "盗窃、侮辱尸体",
        "盗窃、抢夺枪支、弹药",
        "强制猥亵、侮辱",
        "窝藏、包庇",
    ],
)
def test_charges_are_split_only_between_whole_ones(charges):
    assert case(charges=[charges.replace("|", "、")]).charges == charges.split("|")


@pytest.mark.parametrize("written", ["2021-07-25", "25/07/2021", "July 25, 2021", "2021年7月25日", 20210725])
def test_a_date_in_any_spelling_gives_the_year_too(written):
    assert (case(date=written).date, case(date=written).year) == (date(2021, 7, 25), 2021)


def test_a_date_may_be_a_year_or_a_spreadsheets_but_not_ambiguous():
    assert (case(date=2021).date, case(date=2021).year) == (None, 2021)
    book, content = Workbook(), io.BytesIO()
    for row in (["id", "fact", "statutes", "date"], [1, "Facts.", "a:1", datetime(2021, 3, 4)]):
        book.active.append(row)
    book.save(content)
    assert next(read_cases(source(content.getvalue(), "cases.xlsx"))).date == date(2021, 3, 4)
    doubtful = [case(date=written) for written in ("03/04/2021", "unknown", ["a"])]
    assert [(row.year, row.date, bool(row.unread_date)) for row in doubtful] == [
        (2021, None, True),
        *[(None, None, True)] * 2,
    ]
