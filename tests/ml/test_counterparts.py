import numpy as np

from lexweave.ml.retrieval.counterparts import counterparts_of
from lexweave.ml.retrieval.documents import Document
from lexweave.ml.retrieval.index import build_index

VENUE = "The action is brought in the county of residence."
DIVORCE = ["Adultery is a ground for divorce.", VENUE, "Alimony is paid after a divorce."]
PROBATE = [f"The executor of a will {duty}." for duty in ("sells land", "pays debts", "lists goods", "files", "swears")]


def matched(home, other, row, gone=()):
    """The provisions of `other` have keys from 100."""
    codes = [
        [Document(key, "", text, "") for key, text in enumerate(texts, start)]
        for texts, start in ((home, 0), (other, 100))
    ]
    documents = {document.key: document for code in codes for document in code if document.key not in gone}
    indexes = [build_index(code, with_meaning=False) for code in codes]
    return counterparts_of(row, *indexes, lambda keys: {key: documents[key] for key in keys if key in documents})


def test_the_sections_around_decide_between_equal_wordings():
    other = [*PROBATE, VENUE, *PROBATE, *PROBATE, *DIVORCE]
    result = matched(DIVORCE, other, 1)
    assert result.found
    assert [key for key, _ in result.matches[:2]] == [100 + len(other) - 2, 105]


def test_shared_numbers_make_no_match():
    assert matched(["Alimony, 14-13-201."], ["Fishing, 14-13-201.", "Mining."], 0).matches == []


def test_a_match_that_belongs_to_another_provision_is_no_counterpart():
    custody = "Custody follows the interests of the child."
    asked = "A child pays half the fare."
    assert (
        matched([asked, *PROBATE], [custody, "Mining."], 0).margin
        > matched([asked, *PROBATE, *PROBATE, custody], [custody, "Mining."], 0).margin + 0.1
    )
    assert not matched([asked, *PROBATE, *PROBATE, custody], [custody, "Mining."], 0).found


def test_chinese_is_matched():
    other = ["纳税人应当按时缴纳税款。", "离婚后，子女由父母协议抚养。"]
    result = matched(["父母离婚后，子女的抚养由双方协议。"], other, 0)
    assert (result.found, result.matches[0][0]) == (True, 101)


def test_what_is_gone_or_has_no_words_matches_nothing():
    assert 101 not in dict(matched(DIVORCE, DIVORCE, 1, gone=[101]).matches)
    assert not matched(DIVORCE, DIVORCE, 1, gone=[1]).found
    assert not matched(DIVORCE, [], 1).found
    assert not matched(["§ 12."], DIVORCE, 0).found
    assert np.isclose(matched([VENUE], [VENUE], 0).matches[0][1], 1)
