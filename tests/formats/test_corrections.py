import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexweave.formats.codes.accounting import words_in
from lexweave.formats.codes.corrections import Action, Correction, Outcome, Target, designation_of
from lexweave.formats.codes.documents import Document, Findings, Node
from lexweave.formats.codes.mending import LEFT_OUT, Mender
from lexweave.formats.codes.nesting import Nesting

IN_FIRST = ("Chapter 1",)
FEES = Target("section", "2", "Fees", within=IN_FIRST)
SECOND_CHAPTER = Target("chapter", "2", "Courts")


def act():
    fees = Node(
        "section", "2", "Fees", ["A fee is due.", "Page 4", "Sec. 2A. Refunds", "It is repaid. 2B. None waits."]
    )
    first = [Node("section", "1", "Title", ["This is the Act."]), fees, Node("section", "3", "Forms", ["Use a form."])]
    second = [Node("section", "4", "Appeals", ["An appeal lies."])]
    return Document("act.txt", [Node("chapter", "1", "General", [], first), Node("chapter", "2", "Courts", [], second)])


def mended(*corrections, document=None, findings=None):
    document, mender = document or act(), Mender(lambda jurisdiction, code: corrections)
    mender.mend("north", "", [document], findings or Findings())
    return document, list(mender.outcomes.values())


def drawn(nodes):
    return " ".join(
        node.level[0] + node.number + (f"({drawn(node.children)})" if node.children else "") for node in nodes
    )


@pytest.mark.parametrize(
    ("correction", "expected"),
    [
        (Correction(Action.LEVEL, FEES, level="chapter"), "c1(s1) c2(s3) c2(s4)"),
        (Correction(Action.LEVEL, FEES, level="group"), "c1(s1 g2(s3)) c2(s4)"),
        (Correction(Action.LEVEL, SECOND_CHAPTER, level="subchapter"), "c1(s1 s2 s3 s2(s4))"),
        (Correction(Action.LEVEL, SECOND_CHAPTER, level="section"), "c1(s1 s2 s3 s2 s4)"),
        (Correction(Action.LEVEL, Target("chapter", "1", "General"), level="title"), "t1(s1 s2 s3 c2(s4))"),
        (Correction(Action.SPLIT, FEES, "Sec. 2A."), "c1(s1 s2 s2A s3) c2(s4)"),
        (Correction(Action.SPLIT, FEES, "Sec. 2A.", level="chapter"), "c1(s1 s2) c2A(s3) c2(s4)"),
        (Correction(Action.JOIN, FEES), "c1(s1 s3) c2(s4)"),
        (Correction(Action.JOIN, SECOND_CHAPTER), "c1(s1 s2 s3 s4)"),
        (Correction(Action.LEAVE_OUT, SECOND_CHAPTER), "c1(s1 s2 s3)"),
    ],
)
def test_a_correction_reshapes_the_tree(correction, expected):
    stored = Correction.from_json(json.loads(json.dumps(correction.as_json())))
    document, outcomes = mended(stored)
    assert (drawn(document.nodes), outcomes) == (expected, [Outcome.APPLIED])


@pytest.mark.parametrize(
    ("words", "expected"),
    [("Sec. 2A.", ("2A", "Refunds", "It is repaid. 2B. None waits.")), ("2B. None", ("2B", "", "None waits."))],
)
def test_the_second_half_of_a_split_takes_its_number_and_heading_from_its_words(words, expected):
    second = mended(Correction(Action.SPLIT, FEES, words))[0].nodes[0].children[2]
    assert (second.number, second.heading, "".join(second.lines)) == expected


def test_a_section_is_joined_to_that_of_the_file_before():
    title, fees, _ = act().nodes[0].children
    files = [Document("law.xml", [Node("chapter", "1", "General", [], [section])]) for section in (title, fees)]
    Mender(lambda jurisdiction, code: [Correction(Action.JOIN, FEES)]).mend("north", "", files, Findings())
    assert title.lines[:3] == ["This is the Act.", "2. Fees", "A fee is due."]
    assert drawn(files[1].nodes) == "c1"


def test_what_is_left_out_counts_as_that():
    findings = Findings()
    findings.words.enter("Page 4 Courts Appeals An appeal lies.")
    mended(
        Correction(Action.LEAVE_OUT, FEES, "Page 4"), Correction(Action.LEAVE_OUT, SECOND_CHAPTER), findings=findings
    )
    assert findings.words.shares([]).left_out == {LEFT_OUT: 7}


def test_a_correction_finds_its_target_in_the_next_edition_or_says_that_it_did_not():
    later = act()
    later.nodes[0].children.insert(0, Node("section", "0", "Purpose", ["It helps."]))
    later.nodes[0].children[2].lines[0] = "A higher fee is due."
    later.nodes[1].heading = "Tribunals"
    elsewhere = Correction(Action.JOIN, Target("section", "2", "Fees", within=("Chapter 9",)))
    corrections = Correction(Action.SPLIT, FEES, "Sec. 2A."), Correction(Action.LEAVE_OUT, SECOND_CHAPTER), elsewhere
    document, outcomes = mended(*corrections, document=later)
    assert drawn(document.nodes) == "c1(s0 s1 s2 s2A s3) c2(s4)"
    assert outcomes == [Outcome.APPLIED, Outcome.NOT_FOUND, Outcome.ELSEWHERE]


def test_an_entry_of_the_contents_that_is_gone_does_not_take_its_section_with_it():
    entry = Target("section", "2", "Fees", opening="", within=IN_FIRST)
    assert mended(Correction(Action.LEAVE_OUT, entry))[1] == [Outcome.NOT_FOUND]


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.data())
def test_no_change_of_level_or_join_loses_a_word_or_moves_a_text(data):
    def words(document):
        return words_in(" ".join(text for node in Nesting(document).nodes for text in (node.heading, *node.lines)))

    document = act()
    for _ in range(4):
        tree, before = Nesting(document), words(document)
        node = data.draw(st.sampled_from(tree.nodes))
        within = tuple(designation_of(above.level, above.number) for above in tree.ancestors(node))
        action = data.draw(st.sampled_from([Action.LEVEL, Action.JOIN]))
        level = data.draw(st.sampled_from(["title", "chapter", "section", "article", "group"]))
        mended(
            Correction(action, Target(node.level, node.number, node.heading, None, within), level=level),
            document=document,
        )
        after = iter(words(document))
        assert all(word in after for word in before)
        assert (Counter(words(document)) - Counter(before)).total() <= 2
