import numpy as np
import pytest

from lexweave.ml.evidence import models
from lexweave.ml.evidence.answering import propose
from lexweave.ml.evidence.base import Asked, Section
from lexweave.ml.evidence.corpus import Corpus
from lexweave.ml.evidence.quantities import amounts_in, option_for, ranges_of
from lexweave.ml.evidence.retrieval import Search
from lexweave.ml.monitor import SILENT
from lexweave.ml.text.encoder import NO_CACHE
from tests.samples import IndifferentReranker

PERIODS = ["30 days or less", "31-89 days", "About three months", "More than 6 months but less than 1 year", "1 year+"]
SUMS = ["Up to $500", "Between $501 and $1,000", "Over 1,000 dollars", "At least 10%"]


@pytest.mark.parametrize(
    ("options", "text", "chosen"),
    [
        (PERIODS, "within six (6) full weeks", [1]),
        (PERIODS, "for ninety-one days, or a thirty-day stay", [2, 0]),
        (PERIODS, "seventy-two hours", [0]),
        (PERIODS, "six months, nine months or twelve months", [None, 3, 4]),
        (PERIODS, "under section 30-1-7, a person eighteen years of age", []),
        (SUMS, "a fine of $500.00 or two thousand dollars, and 12 percent", [0, 2, 3]),
    ],
)
def test_an_amount_finds_its_option(options, text, chosen):
    assert [option_for(amount, list(map(ranges_of, options))) for amount in amounts_in(text)] == chosen


def searched(question, *texts, reranker=None):
    sections = [Section(index, index // 2, "", text) for index, text in enumerate(texts)]
    return Search(Corpus(sections, "", SILENT, NO_CACHE), question, {}, reranker, NO_CACHE)


def test_a_sentence_with_two_answers_gets_none():
    asked = Asked("How long must a party reside here?", ("6 months", "1 year"))
    rule = "A party must reside here for six months, or for one year if served abroad."
    search = searched(asked, rule, reranker=IndifferentReranker())
    assert propose(search, search.within(0), [], lambda: None) is None


def test_the_deciding_words_take_in_the_list_that_they_open():
    text = "Fees are due.\nThese are the grounds for divorce:\n(1) adultery;\n(2) cruelty.\nAppeals lie."
    (found,) = searched(Asked("What are the grounds for divorce?", ("Some", "None")), text).within(0)
    assert found.quote == "These are the grounds for divorce:\n(1) adultery;\n(2) cruelty."


@pytest.mark.parametrize(("yes", "place", "answer"), [(0.95, 0, ("Yes",)), (0.6, 0, None), (0.95, 1, None)])
def test_a_reader_counts_only_when_it_is_sure_and_the_law_names_the_subject(yes, place, answer):
    class Reader:
        name = "fixed"

        def chances(self, prompt, replies):
            return np.array([yes, 1 - yes, 0])

    texts = ["Witnesses attend.", "Fees.", "A judge attends."]
    search = searched(Asked("Are witnesses needed?", ("Yes", "No")), *texts, reranker=IndifferentReranker())
    proposal = propose(search, search.within(place), [], Reader)
    assert (proposal and proposal.answer) == answer


def test_models_load_from_a_folder_and_a_missing_one_is_gone_without(tmp_path, monkeypatch):
    import tokenizers
    import transformers

    vocabulary = {word: index for index, word in enumerate(["?", "Yes", "No", "It", "Witnesses", "witnesses"])}
    words = tokenizers.Tokenizer(tokenizers.models.WordLevel(vocabulary, "?"))
    words.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    bert = {"hidden_size": 12, "num_hidden_layers": 1, "intermediate_size": 8, "num_labels": 1}
    t5 = {"d_model": 8, "d_ff": 8, "num_layers": 1, "decoder_start_token_id": 0}
    for role, model in [
        ("RERANKER", transformers.BertForSequenceClassification(transformers.BertConfig(vocab_size=6, **bert))),
        ("READER", transformers.T5ForConditionalGeneration(transformers.T5Config(vocab_size=6, **t5))),
    ]:
        model.save_pretrained(tmp_path / role)
        transformers.PreTrainedTokenizerFast(tokenizer_object=words, pad_token="?").save_pretrained(tmp_path / role)
        monkeypatch.setenv(f"LEXWEAVE_{role}", str(tmp_path / role))
    asked = Asked("Are witnesses needed?", ("Yes", "No"))
    search = searched(asked, "Fees are due.", "Witnesses attend.", reranker=models.reranker(SILENT))
    assert [found.section.pk for found in search.within(0)] == [1, 0]
    assert models.reader(SILENT).chances("witnesses", ("Yes", "No", "It")).sum() == pytest.approx(1)
    monkeypatch.setenv("LEXWEAVE_READER", str(tmp_path))
    assert models.reader(SILENT) is None


def test_for_a_multiple_choice_they_take_in_the_list_that_they_stand_in():
    text = "Fees are due.\nA decree issues for:\n(1) adultery;\n(2) desertion as a ground;\n(3) cruelty.\nAppeals lie."
    (found,) = searched(Asked("Which grounds?", ("Desertion", "Bigamy"), is_multi=True), text).within(0)
    assert (found.quote[:8], found.quote[-8:]) == ("A decree", "cruelty.")
