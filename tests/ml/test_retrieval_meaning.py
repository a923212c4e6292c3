import numpy as np
import pytest
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import StaticEmbedding
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from lexweave.ml.retrieval import close_reading, token_vectors
from lexweave.ml.retrieval.index import CodeIndex, vectors_like
from tests.ml.retrieval import CHINESE_LAW, LAW, Code

SYNONYMS = [("alimony", "maintenance"), ("nurses", "midwife"), ("barbers", "hairdresser"), ("dog", "puppy")]


def save_encoder(folder, scale=1):
    words = ["[UNK]", *(word for pair in SYNONYMS for word in pair)]
    tokenizer = Tokenizer(models.WordLevel({word: index for index, word in enumerate(words)}, "[UNK]"))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    weights = np.vstack([np.full(4, 0.25), np.eye(4).repeat(2, axis=0)]).astype("f4") * scale
    SentenceTransformer(modules=[StaticEmbedding(tokenizer, weights)]).save(str(folder))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    save_encoder(tmp_path / "encoder")
    monkeypatch.setenv("LEXWEAVE_ENCODER", str(tmp_path / "encoder"))
    return tmp_path / "encoder"


def test_near_words_decide_between_equal_sections():
    code = Code(with_meaning=True)
    assert code.keys("revoke hairdresser license")[:2] == [4, 3]
    assert code.keys("revoke midwife license")[:2] == [3, 4]


def test_it_finds_what_shares_no_word_and_marks_the_passage(tmp_path):
    code = Code(with_meaning=True)
    code.index.save(tmp_path / "index")
    code.index = CodeIndex.load(tmp_path / "index")
    finding = code.find("maintenance \ud800")
    assert code.passage(finding.matches[0]) == "The court may award alimony."
    assert (finding.uses_meaning, finding.fits_well) == (True, False)
    assert 5 not in code.keys("maintenance", among={0, 1})
    assert (code.index.vectors @ vectors_like(code.index, ["puppy"])[0]).argmax() == 6


def test_only_new_wordings_are_tokenized(monkeypatch):
    earlier, amended = Code(with_meaning=True), [("Animals", "Puppy", "A puppy."), *LAW[1:]]
    fresh = Code(amended, with_meaning=True)
    read, counts = [], token_vectors.TokenVectors.counts
    monkeypatch.setattr(
        token_vectors.TokenVectors, "counts", lambda self, texts: read.extend(texts) or counts(self, texts)
    )
    updated = Code(amended, with_meaning=True, earlier=earlier.index)
    assert sorted(read) == ["A puppy.", "Animals", "Puppy"]
    assert np.allclose(updated.index.vectors, fresh.index.vectors)
    assert updated.find("dog") == fresh.find("dog")


def test_new_weights_under_the_same_name_are_another_encoder(folder):
    code = Code(with_meaning=True)
    save_encoder(folder, scale=-1)
    assert not code.find("alimony").uses_meaning
    assert vectors_like(code.index, ["alimony"]) is None
    assert np.allclose(Code(with_meaning=True, earlier=code.index).index.vectors[5], -code.index.vectors[5])


def test_without_its_encoder_it_goes_on_with_words(folder, monkeypatch):
    built_before = Code(with_meaning=True)
    monkeypatch.setenv("LEXWEAVE_ENCODER", str(folder / "missing"))
    for code in (built_before, Code(with_meaning=True)):
        assert code.find("alimony") == Code().find("alimony")
        assert not code.find("alimony").uses_meaning


def test_a_code_without_vectors_does_not_lose_to_one_with_them():
    finding = Code(with_meaning=True).find("alimony", Code(first_key=100))
    assert not finding.uses_meaning
    assert finding.matches[0].score == finding.matches[1].score
    assert Code(with_meaning=True).find("alimony", Code(CHINESE_LAW, 100)).uses_meaning


def test_the_cross_encoder_reads_excerpts_of_english_only_when_asked(monkeypatch):
    class PrefersBarbers:
        read = []

        def logits(self, question, passages):
            self.read += passages
            return np.array([10.0 * ("Barbers" in passage) for passage in passages])

    monkeypatch.setenv("LEXWEAVE_RERANKER", "invented")
    monkeypatch.setattr(close_reading, "load_reranker", lambda name: PrefersBarbers())
    code = Code(with_meaning=True)
    assert code.keys("revoke license", deeply=False, limit=1) == Code().keys("revoke license", limit=1) == [3]
    assert Code(CHINESE_LAW, with_meaning=True).keys("应当支付")[0] == 1
    assert PrefersBarbers.read == []
    assert code.keys("revoke license", limit=1) == [4]
    assert "Barbers. Discipline. The board may revoke a license for fraud." in PrefersBarbers.read


def test_a_cross_encoder_that_cannot_be_loaded_is_gone_without(folder, monkeypatch):
    monkeypatch.setenv("LEXWEAVE_RERANKER", str(folder / "missing"))
    code = Code(with_meaning=True)
    assert code.find("revoke license") == code.find("revoke license", deeply=False)


def test_the_whole_encoder_reads_english_headings_with_the_one_above(tmp_path):
    rows = [("Code > Barbers", "Fees", "Fees are due."), ("Code > Others", "", "A dog has a fee.")]
    headings = Code(rows, with_meaning=True).index.meaning.headings
    assert headings.argmax(axis=1).tolist() == [2, 3]
    Code(CHINESE_LAW, with_meaning=True).index.save(tmp_path / "index")
    assert CodeIndex.load(tmp_path / "index").meaning.headings.shape == (3, 0)
