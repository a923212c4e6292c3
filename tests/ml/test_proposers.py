import json
from dataclasses import replace

import pytest

from lexweave.ml.evidence.answering import proposals_for
from lexweave.ml.evidence.base import Asked, Searched, Section, Settled
from lexweave.ml.evidence.corpus import Corpus
from lexweave.ml.evidence.proposers import PROPOSERS
from lexweave.ml.evidence.proposers.base import Findings
from lexweave.ml.evidence.retrieval import Search
from lexweave.ml.monitor import SILENT
from lexweave.ml.text.encoder import NO_CACHE
from tests.samples import IndifferentReranker, WordReader

WITNESSES = Asked("Are witnesses needed?", ("Yes", "No"))
PERIOD = Asked("How long must a party reside here?", ("6 months", "1 year"))
DAYS = Asked("How long must a party reside here?", (), value_kind="number", unit="days")
AGE = Asked("At what age may a person marry?", (), value_kind="number", unit="years")
YOUNGEST = Asked("What is the youngest age at which one can marry?", ("18", "16 or 17", "No age floor"))
EXCEPTED = "A person 18 years of age may marry.\nA court may let one aged {} marry."
SEARCHED = Searched(40, ("witnesses",))
RESIDING = "A party must reside in this state for {} before a complaint is filed with the court."


def findings_of(asked, text, elsewhere="Fees are due.", confirmed=()):
    sections = [Section(1, 1, "", text), Section(2, 2, "", elsewhere)]
    search = Search(Corpus(sections, "", SILENT, NO_CACHE), asked, {}, IndifferentReranker(), NO_CACHE)
    settled = [Settled(confirmed, search.within(2))] if confirmed else []
    return Findings(search, search.within(1), settled, lambda: WordReader("shall"), SEARCHED)


def answers(findings):
    return [(proposal.method, *proposal.answer) for proposal in proposals_for(findings)]


# For each proposer, findings on which it must speak, and its answer.
CASES = {
    "same-words": (lambda: findings_of(PERIOD, *[RESIDING.format("a while")] * 2, confirmed=("1 year",)), "1 year"),
    "amount": (lambda: findings_of(PERIOD, RESIDING.format("six months")), "6 months"),
    "number": (lambda: findings_of(DAYS, RESIDING.format("six (6) weeks")), "42"),
    "youngest": (lambda: findings_of(YOUNGEST, EXCEPTED.format(16)), "16 or 17"),
    "reader": (lambda: findings_of(WITNESSES, "Two witnesses shall attend."), "Yes"),
    "absence": (lambda: findings_of(WITNESSES, "A judge attends."), "No"),
}


@pytest.mark.parametrize("name", PROPOSERS.names())
class TestEveryProposer:
    def test_says_what_it_rests_on_and_how_it_was_made(self, name):
        make, answer = CASES[name]
        findings = make()
        stored = json.loads(json.dumps(PROPOSERS.create(name).propose(findings).as_stored()))
        assert (stored["method"], stored["answer"]) == (name, [answer])
        assert bool(stored["model"]) == bool(stored["prompt"])
        if stored["provision"] is None:
            assert stored["searched"] == {"sections": 40, "words": ["witnesses"]}
        else:
            assert stored["provision"] == 1
            assert findings.evidence[0].section.text[slice(*stored["span"])]

    def test_is_silent_without_evidence(self, name):
        assert PROPOSERS.create(name).propose(replace(CASES[name][0](), evidence=[])) is None

    @pytest.mark.parametrize("kind", ["date", "text"])
    def test_leaves_dates_and_texts_to_people(self, name, kind):
        asked = Asked("When must a party reside here?", (), value_kind=kind)
        findings = findings_of(asked, *[RESIDING.format("six months")] * 2, confirmed=("2020-01-01",))
        assert PROPOSERS.create(name).propose(findings) is None


def test_no_law_is_called_absent_from_a_narrow_search_or_without_a_reader():
    findings = findings_of(WITNESSES, "A judge attends.")
    assert answers(replace(findings, searched=None)) == []
    assert answers(replace(findings, reader=lambda: None)) == []


def test_a_rule_that_lacks_the_word_which_other_codes_use_is_no_yes():
    assert answers(findings_of(WITNESSES, "A judge shall attend.", "Witnesses shall attend.")) == [("absence", "No")]


def test_no_law_is_called_absent_if_one_section_alone_names_the_very_thing():
    findings = findings_of(WITNESSES, "Witnesses attend.", "Witnesses shall attend.")
    assert answers(findings) == []
    other_passage = findings.evidence[0]._replace(passage=(10, 17), deciding=(10, 17))
    assert answers(replace(findings, evidence=[other_passage])) == []


def test_the_youngest_age_rests_on_the_exception_and_needs_one_that_an_option_names():
    text = EXCEPTED.format(17)
    (proposal,) = proposals_for(findings_of(YOUNGEST, text))
    assert text[slice(*proposal.span)] == "A court may let one aged 17 marry."
    assert answers(findings_of(YOUNGEST, EXCEPTED.format(4))) == []
    assert answers(findings_of(replace(YOUNGEST, text="What is the minimum age to marry?"), text)) == []


@pytest.mark.parametrize(
    ("asked", "text", "proposed"),
    [
        (DAYS, RESIDING.format("six months"), []),
        (DAYS, RESIDING.format("30 days or 60 days"), []),
        (AGE, "A person sixteen years of age may marry within 2 years.", [("number", "16")]),
        (AGE, "A person 18 years of age may marry.\nA court may let one aged 16 marry.", []),
    ],
)
def test_a_number_is_proposed_only_where_the_law_names_one_in_that_unit(asked, text, proposed):
    assert answers(findings_of(asked, text)) == proposed
