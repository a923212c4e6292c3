import random

import pytest

from lexweave.ml.borrowing.families import families_of
from lexweave.ml.borrowing.search import overlap_of
from lexweave.ml.borrowing.words import Code

SENTENCE = (
    "A keeper of bees who moves a hive across the county line shall give written notice to every neighbour "
    "within two miles before the first day of the following month"
)
CHINESE = "养蜂人将蜂箱迁出本县的，应当在下月第一日以前书面通知两公里以内的每一位邻居，并且向县级主管部门办理备案手续"


def filler(seed, words=80):
    draw = random.Random(seed)
    return " ".join("".join(draw.choices("abcdefghij", k=6)) for _ in range(words))


def shared(texts, others):
    return overlap_of(Code.of(texts), Code.of(others)).pairs


@pytest.mark.parametrize(("sentence", "words"), [(SENTENCE, 30), (CHINESE, 51)])
def test_a_sentence_is_found_inside_unrelated_sections(sentence, words):
    text, other = f"😀 {filler(1)}. {sentence}. {filler(2)}", f"{filler(3, 500)}; {sentence.upper()}, {filler(4)}"
    (pair,) = shared([filler(5), text], [other, "", filler(6)])
    ((start, end, other_start, other_end),) = pair.passages
    assert (pair.text, pair.other_text, pair.words) == (1, 0, words)
    assert (text[start:end], other[other_start:other_end]) == (sentence, sentence.upper())


def test_a_passage_survives_changed_words_numbers_and_markers():
    text = f"(a) {SENTENCE} under section 30-3-5."
    other = (
        text.replace("(a)", "(1)")
        .replace("county", "parish or town")
        .replace("30-3-5", "14.10")
        .replace("keeper", "holder")
    )
    (pair,) = shared([text], [other])
    assert (pair.words, len(pair.passages)) == (31, 1)


def test_passages_in_another_order_are_each_counted_once():
    first, second = filler(1, 40), filler(2, 30)
    (pair,) = shared([f"{first} {second} {first}"], [f"{second} {filler(3)} {first}"])
    assert (pair.words, len(pair.passages)) == (70, 2)


def test_boilerplate_alone_makes_no_pair_and_does_not_count_as_distinctive():
    texts = [f"{filler(seed)} {SENTENCE}" for seed in range(12)]
    (pair,) = shared(texts, [f"{filler(99)} {SENTENCE}", texts[3]])
    assert (pair.text, pair.other_text, pair.words) == (3, 1, 110)
    assert 80 <= pair.distinctive <= 84


def test_a_short_provision_counts_if_most_of_it_is_shared():
    short = "Marriage between first cousins is void from its beginning"
    assert [pair.other_text for pair in shared([short], [filler(1), short])] == [1]
    assert shared([f"{filler(2)} {short}"], [f"{filler(3)} {short}"]) == []


def test_endless_repetition_and_empty_codes_give_nothing():
    assert (
        shared(["and so on " * 50_000], ["and so on " * 50_000])
        == shared([], [SENTENCE])
        == shared([SENTENCE], [])
        == []
    )


def test_the_words_of_a_code_count_once_however_many_share_them():
    overlap = overlap_of(Code.of([SENTENCE]), Code.of([SENTENCE, SENTENCE]))
    assert (overlap.words, overlap.other_words) == (30, 60)


def test_the_largest_family_comes_first():
    assert families_of([(1, 2), (3, 4), (4, 5)]) == [2, 1, 1]
