import json
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexweave.errors import InvalidInput
from lexweave.ml.retrieval.documents import Document
from lexweave.ml.retrieval.finding import LONGEST_QUERY, similar
from lexweave.ml.retrieval.index import CodeIndex, term_counts
from lexweave.ml.retrieval.issues import MOST_ISSUES, issue_spans
from lexweave.ml.retrieval.priors import is_stub
from tests.ml.retrieval import CHINESE_LAW, LAW, Code

FACTS = [
    "My landlord kept the security deposit after I moved out. Mr. Jones says the deposit is his, as landlord.",
    "My employer did not pay overtime wages although I worked fifty hours in a week.",
    "Last month a dog bit me in the park, and its owner denies being liable for the injury.",
]
CHINESE_FACTS = [
    "我租的房子租赁期限届满以后，出租人一直不肯退还押金，已经拖了三个月。",
    "公司经常安排我周末加班，却从来没有向我支付过一分钱加班工资。",
    "邻居饲养的动物把孩子咬伤了，饲养人拒绝承担任何侵权责任。",
]


def test_the_headings_above_tell_equal_sections_apart():
    assert Code().keys("revoking a nurse's licenses")[:2] == [3, 4]
    assert Code().keys("revoking a barber's licenses")[:2] == [4, 3]


def test_words_in_the_querys_order_come_first():
    assert Code([("", "", "support child"), ("", "", "child support")]).keys("child support") == [1, 0]


@pytest.mark.parametrize("word", ["interest", "name", "title", "amount", "bill", "fire", "mine", "will", "Doe"])
def test_words_that_general_stop_lists_drop_are_found(word):
    assert Code([*LAW, ("", "", f"Of the {word}.")]).keys(f"the {word}") == [len(LAW)]


def test_case_accents_and_width_do_not_matter():
    assert (term_counts(["ＣＡＦＥ\u0301S, ﬁnes"]) != term_counts(["café fine"])).nnz == 0


@pytest.mark.parametrize(
    ("rows", "query", "passage"),
    [
        (LAW, "when is a deposit returned", "A landlord shall return the security deposit in 14 days."),
        (CHINESE_LAW, "押金能退吗？", "出租人应当退还押金。"),
    ],
)
def test_the_deciding_passage_is_marked(rows, query, passage):
    code = Code(rows)
    assert code.passage(code.find(query).matches[0]) == passage


def test_a_passage_is_short_even_in_a_text_without_full_stops():
    code = Code([("", "", "word " * 900 + "escheat " + "word " * 900)])
    passage = code.passage(code.find("escheat").matches[0])
    assert "escheat" in passage
    assert len(passage) < 600


@pytest.mark.parametrize(("rows", "facts", "joint"), [(LAW, FACTS, " "), (CHINESE_LAW, CHINESE_FACTS, "")])
def test_long_facts_have_results_for_each_issue(rows, facts, joint):
    query = joint.join(facts)
    finding = Code(rows).find(query, limit=3)
    expected = [0, 2, 6] if rows is LAW else [0, 1, 2]
    assert [query[slice(*issue.span)] for issue in finding.issues] == facts
    assert [issue.matches[0].key for issue in finding.issues] == expected
    assert sorted(match.key for match in finding.matches) == expected
    assert json.loads(json.dumps(asdict(finding)))["uses_meaning"] is False


def test_a_short_paragraph_is_an_issue_but_a_caption_is_not():
    paragraphs = [f"Facts\n\n{FACTS[0]}", FACTS[1], "My wife now wants alimony.", FACTS[2]]
    facts = "\n\n".join(paragraphs)
    assert [facts[slice(*span)] for span in issue_spans(facts)] == paragraphs


def test_a_short_question_is_not_split():
    assert Code().find(FACTS[0]).issues == []


@pytest.mark.parametrize("joint", [". ", " ", ".\n\n", ".\n- "])
def test_issues_are_few_and_leave_no_word_out(joint):
    facts = joint.join(" ".join(f"W{part}x{word}ab" for word in range(9)) for part in range(200))
    spans = issue_spans(facts)
    assert len(spans) == MOST_ISSUES
    assert [word for span in spans for word in facts[slice(*span)].split()] == facts.split()


@pytest.mark.parametrize(
    ("rows", "query", "fits"),
    [
        (LAW, "return of a security deposit", True),
        (LAW, "overtime", True),
        (LAW, "how to bake sourdough bread in a week", False),
        (LAW, "what is the", False),
        (CHINESE_LAW, "加班工资", True),
        (CHINESE_LAW, "红烧肉怎么做才能让人满意？", False),
    ],
)
def test_it_says_whether_anything_fits(rows, query, fits):
    assert Code(rows).find(query).fits_well is fits


@pytest.mark.parametrize(
    ("text", "stub"),
    [
        ("Repealed.", True),
        ("[Repealed, § 3 ch 12 SLA 1990.]", True),
        ("Repealed by Laws 1981, ch. 4.", True),
        ("(Reserved)", True),
        ("Renumbered as 12-3-4.", True),
        ("（删去）", True),
        ("Expired licenses are void.", False),
        ("Reserved to the state are all minerals.", False),
        ("(a) Repealed.\n(b) A landlord shall give notice.", False),
        ("Revoked, suspended or expired permits shall be returned.", False),
        ("删除信息的，应当通知用户。", False),
    ],
)
def test_stubs_are_told_from_law(text, stub):
    assert is_stub(Document(1, "", text, "")) is stub


def test_a_stub_comes_after_the_law_but_is_found():
    code = Code([("Housing", "Return of security deposit", "Repealed."), *LAW])
    assert code.keys("return of security deposit") == [1, 0]


def test_a_chinese_law_that_others_cite_comes_first():
    rule = "借款人应当返还借款。"
    rows = [("某条例", "", rule), ("中华人民共和国民法典", "", rule), ("解释", "", "依照民法典第五条处理。")]
    code = Code([*rows, ("办法", "", "根据《中华人民共和国民法典》制定。")])
    assert code.index.citers.tolist() == [0, 2, 0, 0]
    assert code.keys("返还借款") == [1, 0]


def test_a_term_weighs_the_same_in_each_code():
    rare = Code([("A", "", "Escheat applies."), *[("B", "", "Fees apply.")] * 9])
    common = Code([("A", "", "Escheat applies."), *[(str(n), "", "Escheat applies.") for n in range(9)]], 100)
    scores = {match.key: match.score for match in rare.find("escheat", common, limit=20).matches}
    assert scores[0] == pytest.approx(scores[100])


def test_a_code_in_another_language_or_an_empty_one_changes_nothing():
    english, chinese, empty = Code(), Code(CHINESE_LAW, 100), Code([])
    assert english.find("landlord notice", chinese, empty) == english.find("landlord notice")
    assert english.find("加班工资", chinese, empty) == chinese.find("加班工资")
    assert empty.keys("landlord") == []


def test_it_keeps_among_the_given_keys_beyond_the_shortlist():
    code = Code([("", "Fees", "Fees.")] * 300 + [("", "", "Other things and fees are due.")])
    assert code.keys("fees", among={300}) == [300]
    assert code.keys("fees", among=set()) == []
    assert len(code.keys("fees", limit=1000)) == 301


def test_a_provision_that_is_gone_is_left_out():
    code = Code()
    del code.documents[0]
    assert code.keys("landlord") == [1]


def test_a_provision_is_not_similar_to_itself():
    code = Code()
    assert [match.key for match in similar(code.documents[3], code.index, code.read, 1)] == [4]


def test_a_query_has_a_limit():
    assert Code().keys("overtime".ljust(LONGEST_QUERY)) == [2]
    with pytest.raises(InvalidInput, match="20,000 characters"):
        Code().find("a" * (LONGEST_QUERY + 1))


@pytest.mark.parametrize("rows", [LAW, CHINESE_LAW, []])
def test_a_saved_index_finds_the_same(rows, tmp_path):
    code = Code(rows)
    before, counts = code.find("landlord 加班"), code.index.counts
    code.index.save(tmp_path)
    code.index = CodeIndex.load(tmp_path)
    assert code.find("landlord 加班") == before
    assert (code.index.counts != counts).nnz == 0


PIECES = st.sampled_from(["landlord ", "Dog. ", "加班。", "\n\n", " ", "\0", "?! ", "\u3000", "word " * 45, "\ud800"])
TEXTS = st.lists(PIECES | st.text(max_size=3), max_size=25).map("".join)


@given(TEXTS, TEXTS)
@settings(deadline=None, max_examples=60)
def test_any_text_gives_ordered_matches_with_passages_inside_them(query, text):
    code = Code([*LAW, (text, text, text)])
    matches = code.find(query).matches
    assert [match.score for match in matches] == sorted((match.score for match in matches), reverse=True)
    assert all(0 <= match.passage[0] <= match.passage[1] <= len(code.documents[match.key].text) for match in matches)
