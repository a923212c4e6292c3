"""Proximity, prefixes and brackets. These run on both databases, and expect the same of each."""

from datetime import date
from urllib.parse import urlencode

import pytest

from lexweave.errors import InvalidInput
from lexweave.ml.text.prefixes import shortened_stems
from lexweave.ml.text.terms import spaced_terms
from lexweave.statutes.importing import import_code
from lexweave.statutes.search import checking, finding
from lexweave.statutes.search.finding import search
from lexweave.statutes.search.parsing import parse_query
from lexweave.statutes.search.snippets import highlighted
from tests.samples import node, source

TEXTS = {
    "near": "Custody of the minor child follows its best interests.",
    "reverse": "A child in police custody is released.",
    "far": "Custody ends on the day on which a court so orders. The child is heard.",
    "list": "Under 42 U.S.C. Sec. A the court decides:\n1. Visitation; and\n2. Support of a parent.\nA child is heard.",
    "rules": "The regulations bind each licensee and custodian.",
    "regular": "A regular license may be terminated and/or halved by 1/2 under § 12/5.",
    "adoption": "An adoptive parent terminates no liability.",
    "chinese": "离婚后，子女由一方直接抚养。另一方应当负担费用。\n协议不成的，由法院判决。",
}
EXPECTED = {
    "custody /4 child": "near reverse",
    "custody /3 child": "reverse",
    "custody w/3 child": "reverse",
    "custody NEAR/3 child": "reverse",
    "custody pre/4 child": "near",
    "child +4 custody": "reverse",
    "custody /20 child": "near reverse far",
    "custody /20 custody": "",
    '"minor child" /3 "best interest"': "near",
    '"minor child" /2 "best interest"': "",
    "custody OR support /3 child OR parent": "reverse list",
    "(custody OR support) /3 (child OR parent)": "reverse list",
    "(police /1 custody) OR (adopt* /1 parent)": "reverse adoption",
    "(minor child) OR (regular license)": "near regular",
    "minor /1 child /3 best": "near",
    "minor /1 child /2 best": "",
    "custody /4 child -police": "near",
    "custody -(police /1 custody)": "near far",
    "custody BUT NOT police": "near far",
    "custody BUT NOT police OR minor": "far",
    "(-police custody) OR adoptive": "near far adoption",
    "child /1 in": "reverse",
    "custody /s child": "near reverse",
    "custody /p child": "near reverse far",
    "42 /s support": "list",
    "court /p support": "",
    "support /s child": "",
    "adopt*": "adoption",
    "terminat!": "regular adoption",
    "regulat*": "rules",
    "regul*": "rules regular",
    "custodi*": "rules",
    "custod*": "near reverse far rules",
    "licens*": "rules regular",
    "liabilit*": "adoption",
    '"adopt* parent"': "adoption",
    '"regular licens*"': "regular",
    "parent -adopt*": "list",
    "licens* /3 terminat!": "regular",
    "子女 /6 抚养": "chinese",
    "子女 /5 抚养": "",
    "子女 ／ｓ 抚养＊": "chinese",
    "子女 /s 费用": "",
    "子女 /p 费用": "chinese",
    "子女 /p 判决": "",
    "and/or": "regular",
    "1/2": "regular",
    "§ 12/5": "regular",
    "regular (license": "regular",
}


def found(q, **options):
    return {hit.provision.key for hit in search(q, **options)[:]}


@pytest.fixture
def texts(db):
    import_code([source([node(key, text=text) for key, text in TEXTS.items()])], effective="2020-01-01")


def test_what_each_query_finds(texts):
    expected = {q: set(keys.split()) for q, keys in EXPECTED.items()}
    assert {q: found(q) for q in EXPECTED} == expected


@pytest.mark.parametrize(
    ("q", "cause"),
    [
        ("ad*", "at least 3 letters"),
        ("wom*n", "only end a word"),
        ("*tion", "only end a word"),
        ("/5 child", "on each side"),
        ("custody /5", "on each side"),
        ("custody /5 -child", "on each side"),
        ("custody /0 child", "between 1 and 255"),
        ("custody /5000 child", "not understood"),
        ("custody w/seg child", "not understood"),
        ("custody/5 child", "not understood"),
        ("抚养/5子女", "not understood"),
        ("(minor child) /5 custody", "joined by OR"),
        ("(custody OR care /5 child", "in pairs"),
        ("child -police /3 custody", "use brackets"),
    ],
)
def test_what_would_be_misread_is_refused(q, cause):
    with pytest.raises(InvalidInput, match=cause):
        parse_query(q)


@pytest.mark.parametrize(
    ("q", "keys"),
    [("*police*", {"reverse"}), ("no! adoptive", {"adoption"}), ("(police or adoptive", {"reverse", "adoption"})],
)
def test_programs_get_what_the_grammar_refuses_as_plain_words(texts, annotator, cli, q, keys):
    answer = annotator.api("get", f"search/?{urlencode({'q': q})}").json()
    assert {hit["provision"]["id"] for hit in answer["results"]} == keys
    assert "read as plain words" in answer["warning"]
    assert {row["id"] for row in cli("search", q)} == keys


@pytest.mark.parametrize(
    "word",
    [
        "regulations",
        "custody",
        "liabilities",
        "possibility",
        "organizational",
        "dying",
        "hoping",
        "generously",
        "notifications",
        "agreed",
        "effectiveness",
        "nationality",
        "controlling",
        "admitted",
        "dependencies",
        "authoritatively",
    ],
)
def test_every_prefix_of_a_word_reaches_its_stem(word):
    stem = spaced_terms(word)
    for prefix in (word[:length] for length in range(3, len(word) + 1)):
        assert stem.startswith(prefix) or stem in shortened_stems(prefix), prefix


@pytest.mark.parametrize(
    ("q", "text", "marked"),
    [
        (
            "custod* /2 child",
            "A child is heard at ½ past ten. Custodial children, or a Custodian's child.",
            ["Custodian", "child"],
        ),
        ("抚养 /s 子女", "子女成年。抚养子女。", ["抚养", "子女"]),
    ],
)
def test_only_the_words_that_are_near_are_marked(q, text, marked):
    assert [piece.text for piece in highlighted(text, parse_query(q)) if piece.is_hit] == marked


def test_a_heading_is_not_near_its_text(db):
    import_code([source([node("s", text="Child support.", heading="Custody")])])
    assert (found("custody /5 child"), found("custod* child")) == (set(), {"s"})


def test_the_end_of_a_very_long_text_is_found(db):
    import_code([source([node("s", text="the law " * 9000 + "custody of the child")])])
    assert found('"of the child"') == found("custody /3 child") == found('law -"the custody"') == {"s"}
    assert found('law -"of the child"') == found('"child of"') == found("custody /2 child") == set()


def test_proximity_goes_by_the_words_of_the_day(texts):
    import_code([source([node("far", text="Custody of a child.")])], effective="2024-01-01")
    assert found("custody /3 child") == {"reverse", "far"}
    assert found("custody /3 child", as_of=date(2021, 1, 1)) == {"reverse"}


@pytest.mark.parametrize(
    ("module", "limit"), [(checking, "MAX_CANDIDATES"), (checking, "MAX_CHARACTERS"), (finding, "MAX_RANKED")]
)
def test_a_search_that_stops_at_a_limit_says_so(texts, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 1)
    results = search("custody /20 child")
    assert (len(results), results.is_complete, results.is_cut_by_reading) == (1, False, module is checking)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("consent to or notice of adoption", "consent OR notice adoption"),
        ("custody of the or visitation", "custody OR visitation"),
        ('"the court***shall"', '"the court shall"'),
        ('"the court*** shall"', '"the court shall"'),
    ],
)
def test_pasted_words_are_not_taken_for_operators(typed, meant):
    assert parse_query(typed) == parse_query(meant)
