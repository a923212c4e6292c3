"""Small inputs that many tests share."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile

import lexweave
from lexweave.formats.sources import Source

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
