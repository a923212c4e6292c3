"""With a tiny encoder made on the spot, so that nothing is downloaded."""

import shutil

import numpy as np
import pytest
import torch
import transformers
from safetensors.numpy import load_file, save_file
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import StaticEmbedding
from tokenizers import Tokenizer, models, pre_tokenizers

from lexweave.alignment.embeddings import StoredVectors
from lexweave.errors import InvalidInput
from lexweave.ml.aligners.base import Unit
from lexweave.ml.aligners.guided import Guided
from lexweave.ml.aligners.registry import ALIGNERS
from lexweave.ml.monitor import SILENT
from lexweave.ml.text import encoder

SYNONYMS = [("alimony", "maintenance"), ("custody", "guardianship"), ("wedding", "nuptials")]


@pytest.fixture
def folder(tmp_path):
    words = ["[UNK]", *(word for pair in SYNONYMS for word in pair)]
    tokenizer = Tokenizer(models.WordLevel({word: index for index, word in enumerate(words)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.enable_truncation(256)
    weights = np.eye(4, 3, -1, dtype="f4")[[0, 1, 1, 2, 2, 3, 3]]
    SentenceTransformer(modules=[StaticEmbedding(tokenizer, weights)]).save(str(tmp_path / "encoder"))
    return str(tmp_path / "encoder")


def test_an_encoder_joins_what_shares_no_word_even_at_the_end_of_a_long_text(folder):
    units = [
        Unit(jurisdiction, "", "1 " * 600 + word)
        for pair in SYNONYMS
        for jurisdiction, word in zip("ab", pair, strict=True)
    ]
    aligner = ALIGNERS.create("auto", settings={"encoder": folder}).fit(units, 3)
    assert sorted(sorted(dict(cluster.members)) for cluster in aligner.clusters) == [[0, 1], [2, 3], [4, 5]]
    assert aligner.encoder == folder


def test_stored_vectors_need_no_encoder(folder, db, monkeypatch):
    first = encoder.embed(folder, ["alimony", "custody"], SILENT, StoredVectors()).vectors
    monkeypatch.delattr(encoder, "_load")
    assert (encoder.embed(folder, ["custody", "alimony"], SILENT, StoredVectors()).vectors == first[::-1]).all()


def test_only_an_encoder_asked_for_by_name_has_to_load(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXWEAVE_ENCODER", missing := str(tmp_path / "missing"))
    assert encoder.embed(encoder.BY_LANGUAGE, ["alimony"], SILENT) is None
    with pytest.raises(InvalidInput, match="cannot be loaded"):
        encoder.embed(missing, ["alimony"], SILENT)


def retrain(folder):
    weights = load_file(file := f"{folder}/model.safetensors")
    save_file({name: rows[::-1].copy() for name, rows in weights.items()}, file)


def test_an_encoder_is_known_by_its_weights_and_tokenizer_and_not_by_its_folder(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    (copy / "README.md").write_text("Another model card.")
    first = encoder.fingerprint(folder)
    assert encoder.fingerprint(str(copy)) == first
    retrain(folder)
    (copy / "tokenizer.json").write_text((copy / "tokenizer.json").read_text().replace("alimony", "support"))
    assert len({first, encoder.fingerprint(folder), encoder.fingerprint(str(copy))}) == 3


def test_new_weights_in_the_same_folder_get_no_old_vectors(folder, db):
    assert encoder.embed(folder, ["alimony"], SILENT, StoredVectors()).vectors.tolist() == [[1, 0, 0]]
    retrain(folder)
    assert encoder.embed(folder, ["alimony"], SILENT, StoredVectors()).vectors.tolist() == [[0, 0, 1]]


def test_a_guided_run_recalls_nothing_of_other_weights(folder):
    class Asked(encoder.VectorCache):
        keys = []

        def recall(self, key):
            self.keys.append(key)

    def run():
        units = [
            Unit(jurisdiction, "", word) for pair in SYNONYMS for jurisdiction, word in zip("ab", pair, strict=True)
        ]
        method = Guided(encoder=folder)
        method.cache = Asked()
        method.fit(units, {0: ["alimony"]}, {"alimony": ""})

    run()
    run()
    retrain(folder)
    run()
    assert Asked.keys[0] == Asked.keys[1] != Asked.keys[2]


@pytest.mark.parametrize("opening", ["law " * 100, "法" * 100, "law," * 100], ids=["words", "chinese", "no spaces"])
def test_an_encoder_reads_past_its_longest_input(opening, tmp_path):
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "law", "法", ",", "alimony", "custody"]
    torch.manual_seed(0)
    shape = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    config = transformers.BertConfig(vocab_size=len(words), max_position_embeddings=16, **shape)
    transformers.BertModel(config).save_pretrained(tmp_path)
    transformers.BertTokenizer(vocab={word: index for index, word in enumerate(words)}).save_pretrained(tmp_path)
    first, second = encoder.embed(str(tmp_path), [opening + "alimony", opening + "custody"], SILENT).vectors
    assert (first != second).any()
    pieces = encoder.readable_pieces(encoder.load_encoder(str(tmp_path)), opening + "alimony")
    assert "".join(pieces).replace(" ", "") == opening.replace(" ", "") + "alimony"
