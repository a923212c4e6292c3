"""Small inputs that many tests share."""

import io
import json
import re
import tempfile
import zipfile
from functools import cache
from pathlib import Path

import numpy as np
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile

import lexweave
from lexweave.formats.sources import Source
from lexweave.ml.predictors.registry import PREDICTORS

ROOT = Path(__file__).parent.parent
SAMPLE = Path(lexweave.__file__).parent / "platform" / "demo" / "sample"


def jsonl(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()


def read_jsonl(content):
    return [json.loads(line) for line in content.splitlines()]


def source(content, name="rows.jsonl"):
    content = jsonl(content) if isinstance(content, list) else content.encode() if isinstance(content, str) else content
    return Source(name, lambda: io.BytesIO(content))


def zipped(files, name="code.zip"):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return source(buffer.getvalue(), name)


def upload(rows, name="rows.jsonl"):
    return SimpleUploadedFile(name, jsonl(rows))


def node(id, parent=None, text="", jurisdiction="north", **fields):
    level = "section" if text else "chapter"
    row = {"jurisdiction": jurisdiction, "id": id, "parent": parent, "level": level, "number": id, "heading": ""}
    return {**row, "text": text, **fields}


def tagged(id, *tags, jurisdiction="north", **fields):
    return {"jurisdiction": jurisdiction, "id": id, "tags": list(tags), **fields}


def provision(id, jurisdiction="north"):
    return apps.get_model("statutes", "Provision").objects.get(jurisdiction__key=jurisdiction, key=id)


LAW = [
    node("c1", heading="Divorce"),
    node("s1", "c1", "Adultery and desertion are grounds for divorce.", heading="Grounds"),
    node("s2", "c1", "Alimony is paid to the spouse in need.", heading="Alimony"),
    node("c2", heading="Children"),
    node("s3", "c2", "Custody follows the interests of the child.", heading="Custody"),
    node("s1", None, "The grounds for divorce are adultery or desertion.", "south", heading="Grounds"),
    node("s2", None, "A spouse in need is paid alimony.", "south", heading="Alimony"),
    node("s3", None, "The interests of the child decide custody.", "south", heading="Custody"),
]
CASES = read_jsonl((SAMPLE / "cases.jsonl").read_text(encoding="utf-8"))


def settings_for_tests(method):
    """What lets a method that needs a pretrained encoder train offline, in a moment."""
    if not PREDICTORS.entry(method).pretrained:
        return {}
    narrow_beam = {"beam_width": 4} if method == "transformer-jgm" else {}
    return {"encoder": tiny_encoder().name, "layers": 1, "chunks": 1, "head_epochs": 3, **narrow_beam}


@cache
def tiny_encoder(kind="bert"):
    """A temporary folder with an encoder of random weights, which knows the words of the sample and reads 64 tokens."""
    import torch
    import transformers

    words = {word for case in CASES for word in re.findall(r"\w+|\S", case["fact"].lower())} | set(
        "被告人盗窃取手机钱包"
    )
    tokens = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]", "##s", *sorted(words)]
    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=len(tokens),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=66,
        pad_token_id=1,
        **{"hidden_dim" if kind == "distilbert" else "intermediate_size": 32},
    )
    folder = tempfile.TemporaryDirectory(prefix="lexweave-encoder-")
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder.name)
    transformers.BertTokenizer(vocab={token: index for index, token in enumerate(tokens)}).save_pretrained(folder.name)
    return folder


class WordReader:
    """It says yes to law that has one word."""

    name, can_choose = "word", False

    def __init__(self, word):
        self.word = word

    def chances(self, prompt, replies):
        return np.array([0.98, 0.01, 0.01] if self.word in prompt else [0.1, 0.8, 0.1])


class IndifferentReranker:
    """It finds every passage relevant, and needs no download."""

    name = "indifferent"

    def logits(self, question, passages):
        return np.zeros(len(passages))


def one_line(html):
    """A template's line may be broken wherever it has a space."""
    return " ".join(html.split())
