import pytest

from lexweave.ml.evidence.corpus import content_words
from lexweave.ml.text.headings import suggest_headings
from lexweave.ml.text.ngrams import ngrams_of
from lexweave.ml.text.reduction import min_jurisdictions_for, reduced_bags
from lexweave.ml.text.subsections import paragraphs
from lexweave.ml.text.tokens import tokenize


def test_chinese_is_segmented_and_english_is_lowered():
    assert tokenize("被告人盗窃iPhone 1部，价值29.5元") == ["被告人", "盗窃", "iphone", "1", "部", "价值", "29.5", "元"]


def test_only_chinese_has_trigrams():
    assert len(ngrams_of("盗窃罪").hashes) == 6
    assert len(ngrams_of("three little words").hashes) == 5


def test_numbers_of_one_size_are_alike_but_years_are_not():
    def unit(text):
        return ngrams_of(text).hashes[0]

    assert unit("3500") == unit("7200") != unit("350")
    assert unit("2019") != unit("2021")


def test_reduction_stems_and_drops_stop_words_numbers_and_local_words():
    texts = ["The divorces under section 12 in Utah", "a divorce and divorces"]
    bags = reduced_bags(texts, ["ut", "hi"], None, 0.5)
    assert bags.words == ["divorces"]
    assert bags.counts.toarray().tolist() == [[1], [2]]


@pytest.mark.parametrize(
    "word",
    [
        "interest",
        "name",
        "title",
        "amount",
        "bill",
        "fire",
        "mine",
        "will",
        "third",
        "serious",
        "system",
        "call",
        "found",
        "part",
        "full",
        "own",
        "move",
    ],
)
def test_a_word_that_means_something_in_law_is_no_stop_word(word):
    assert content_words(f"What is the {word}?") == [word]
    assert reduced_bags([f"the {word}"], ["ut"], None, 1).words == [word]


def test_a_suggested_heading_keeps_such_words_but_not_the_title_of_a_code():
    texts = ["Under this title, the interest shall be the amount of the bill.", "The title to a mine."]
    assert suggest_headings(texts) == ["Interest; amount; bill", "Title; mine"]


def test_the_jurisdiction_minimum_scales_down():
    assert [min_jurisdictions_for(count) for count in (1, 2, 3, 4, 7, 27)] == [1, 2, 2, 3, 5, 5]


@pytest.mark.parametrize(
    ("markers", "indents"),
    [
        ("(a) (1) (A) (i) (ii) (2) (b)", [0, 1, 2, 3, 3, 1, 0]),
        ("(1) (a) (b) (2)", [0, 1, 1, 0]),
        ("(g) (h) (i) (j)", [0, 0, 0, 0]),
        ("(a)(1) (2) (b)", [0, 1, 0]),
        ("1. a. b. 2.", [0, 1, 1, 0]),
    ],
)
def test_subsections_nest_as_their_markers_do(markers, indents):
    text = "\n".join(f"{marker} words" for marker in markers.split())
    assert [paragraph.indent for paragraph in paragraphs(text)] == indents
