import pytest

from lexweave.ml.text.similar_passage import similar_passage

BACKGROUND = "The applicant was born in 1960 and lives in the capital. " * 12


@pytest.mark.parametrize(
    ("facts", "before", "passage", "after"),
    [
        (
            "The applicant says that guards were beating him in his cell and refusing him a doctor.",
            BACKGROUND,
            "Two guards entered the cell. They refused to call a doctor.",
            " He appealed. " + BACKGROUND,
        ),
        (
            "被告人醉酒后驾驶机动车，血液酒精含量很高",
            "被告人张某系本市居民。" * 20,
            "当晚其醉酒驾驶机动车回家。经鉴定血液酒精含量超标。",
            "案发后如实供述。",
        ),
    ],
)
def test_the_sentences_that_share_the_telling_words_are_found(facts, before, passage, after):
    assert similar_passage(facts, before + passage + after) == (len(before), len(before + passage))


@pytest.mark.parametrize("other", ["", "  \n", "It was the tenant who had left.", "被告人盗窃"])
def test_there_is_no_passage_without_a_shared_word(other):
    assert similar_passage("It was the dog who had bitten.", other) is None


def test_a_text_without_full_stops_gives_a_part_of_itself():
    other = "word " * 1000 + "stolen bicycle " + "word " * 1000
    start, end = similar_passage("a bicycle was stolen", other)
    assert "bicycle" in other[start:end]
    assert end - start < 700
