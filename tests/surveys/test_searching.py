import json

import pytest

from lexweave.annotation.importing import import_tags
from lexweave.annotation.models import Tag
from lexweave.ml.evidence.retrieval import Search
from lexweave.statutes.importing import import_code
from lexweave.surveys.evidence import gathering, scope
from tests.samples import node, provision, source, tagged
from tests.surveys.conftest import GROUNDS, OTHERS, RESIDENCE, UTAH, decide, shown


@pytest.fixture
def ask(cli, tmp_path):
    def ask(questions, *options, **how):
        (path := tmp_path / "questions.json").write_text(json.dumps(questions))
        return cli("survey", path, *options, **how)

    return ask


def test_the_command_gives_each_cell_its_evidence_and_only_sure_answers(ask):
    import_code([source(UTAH + OTHERS)], edition="2020")
    rows = ask([RESIDENCE, GROUNDS], "--jurisdiction", "US-UT", "--jurisdiction", "us-vt")
    assert [
        (row["question"], row["jurisdiction"], row["answer"], row["evidence"][0], row["state"]) for row in rows
    ] == [
        ("residence", "us-ut", ["Less than 6 months"], "2", "proposed"),
        ("residence", "us-vt", ["1 year or more"], "2", "proposed"),
        ("grounds", "us-ut", None, "1", "unanswered"),
        ("grounds", "us-vt", None, "1", "unanswered"),
    ]
    assert rows[0]["quotes"][0] == "A party must be a resident for ninety (90) days before filing."
    assert {row["edition"] for row in rows} == {"2020"}
    assert [row["jurisdiction"] for row in ask([GROUNDS])] == ["north", "us-ut", "us-vt"]


def test_words_alone_find_evidence_but_guess_no_amount(ask, monkeypatch):
    monkeypatch.setattr(gathering, "Search", Search)
    import_code([source(UTAH)])
    assert [(row["evidence"][0], row["answer"]) for row in ask([RESIDENCE])] == [("2", None)]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"kind": "open"}, "item 1: The kind is single, multi, yes-no"),
        ({"options": ["Only"]}, "2 to 100 options"),
        ({"options": ["Yes", "yes"]}, "Two of the options are the same"),
        ({"question": " "}, '"question" is empty'),
    ],
)
def test_a_bad_question_is_named_and_changes_nothing(ask, law, analyst, change, cause):
    assert cause in ask([RESIDENCE | change], fails=True)
    assert analyst.api("get", "surveys/").json()["count"] == 0


def test_a_confirmed_cell_leads_to_its_counterparts(survey, analyst):
    import_code([source([node("9", None, "Infidelity, abandonment or brutality ends a union.", "us-ut")])])
    import_code([source([node("9", None, "For brutality or infidelity, a union ends.", "us-vt")])])
    import_code([source([node("2", None, "The grounds for divorce are pleaded in writing.", "north")])])
    analyst.api("post", f"{survey}search/")
    assert shown(analyst, "grounds", "north")["evidence"][0] == "2"
    for jurisdiction in ("us-ut", "us-vt"):
        decide(analyst, "grounds", jurisdiction, "Cruelty", evidence=["9"])
    assert shown(analyst, "grounds", "north")["evidence"][0] == "1"


def test_words_confirmed_elsewhere_get_the_same_answer(survey, analyst):
    import_code([source([node("1", None, "(a) The grounds for divorce are cruelty or adultery.", "north")])])
    decide(analyst, "grounds", "us-vt", "cruelty", "Adultery")
    row = shown(analyst, "grounds", "north")
    assert (row["state"], row["answer"], row["method"]) == ("proposed", ["Adultery", "Cruelty"], "same-words")


def test_a_method_that_reviewers_overrule_is_no_longer_shown(survey, analyst, monkeypatch):
    monkeypatch.setattr("lexweave.surveys.evidence.records.CHECKS_OF_QUESTION", 1)
    decide(analyst, "residence", "us-ut", "6 months")
    assert shown(analyst, "residence", "us-vt")["answer"] is None
    assert "agreed with 0 of 1" in analyst.get(f"/{survey}").text


def test_references_and_definitions_are_followed_even_out_of_the_scope(survey, analyst):
    rule = "A party must be a resident, as section 30-9 provides, before filing for divorce."
    fillers = [node(f"f{n}", "c1", f"A party filing for divorce before noon {n}.", "us-ut") for n in range(6)]
    defining = node("d", "c1", '"Resident" means one who is settled here.', "us-ut")
    cited = node("r", "c2", "It takes six months.", "us-ut", number="30-9")
    import_code([source([UTAH[0], node("2", "c1", rule, "us-ut"), *fillers, defining, UTAH[3], cited])])
    analyst.api("patch", survey, {"subtrees": [provision("c1", "us-ut").pk]})
    analyst.api("post", f"{survey}search/")
    evidence = shown(analyst, "residence", "us-ut")["evidence"]
    assert evidence[0] == "2"
    assert {"r", "d"} <= set(evidence)
    assert "3" not in evidence


def test_tags_narrow_the_search_to_what_lies_under_them(survey, analyst):
    import_tags(source([tagged("c2", "children", jurisdiction="us-ut")]), "family", "kim")
    analyst.api("patch", survey, {"tags": [Tag.objects.get().pk]})
    analyst.api("post", f"{survey}search/")
    assert [shown(analyst, "grounds", jurisdiction)["evidence"] for jurisdiction in ("us-ut", "us-vt")] == [["3"], []]


def test_a_large_scope_is_shortlisted_by_the_retrieval_engine(survey, analyst, monkeypatch):
    monkeypatch.setattr(scope, "READ_WHOLE", 1)
    analyst.api("post", f"{survey}search/")
    assert [shown(analyst, question, "us-ut")["evidence"][0] for question in ("residence", "grounds")] == ["2", "1"]


@pytest.mark.parametrize("read_whole", [1, 100])
def test_a_chinese_question_finds_its_article(ask, monkeypatch, read_whole):
    monkeypatch.setattr(scope, "READ_WHOLE", read_whole)
    texts = [
        "结婚年龄，男不得早于二十二周岁。",
        "夫妻双方自愿离婚的，应当签订书面离婚协议。",
        "继承从被继承人死亡时开始。",
    ]
    import_code([source([node(str(index), None, text, "cn") for index, text in enumerate(texts)])])
    (row,) = ask([{"id": "协议", "question": "自愿离婚是否需要书面协议？", "kind": "single", "options": ["是", "否"]}])
    assert row["evidence"][0] == "1"
