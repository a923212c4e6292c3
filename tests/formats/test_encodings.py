import pytest

from lexweave.errors import InvalidInput
from lexweave.formats.reading import decoded

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]
WESTERN = [
    "mother’s",
    "id,heading,text\nt1,Family law,Guë Rôdô-Veçvéné\nt1/s1,Grounds,A court may grant a divorce.\n",
    "The court shall consider the mother’s income and the father’s.\r\n" * 10,
    "§ 1 Geltungsbereich für Ärzte",
    "Artículo 1. España se constituye en un Estado social.",
    "“Child” means a person under 18 – see § 2.",
    "No accent at all.",
]
CHINESE = ["id,tags\n1,离婚\n", "第二百六十四条 盗窃公私财物，数额较大的，处三年以下有期徒刑。"]


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
def test_western_text_is_read(encoding):
    assert [decoded("file", text.encode(encoding)) for text in WESTERN] == WESTERN


@pytest.mark.parametrize("encoding", [*UNICODE, "gb18030"])
def test_chinese_text_is_read(encoding):
    assert [decoded("file", text.encode(encoding)) for text in CHINESE] == CHINESE


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(encoding):
    text = "A court may grant a divorce.\n" * 20_000 + "the mother’s défense"
    assert decoded("file", text.encode(encoding)) == text


def test_an_empty_file_is_empty_text():
    assert decoded("file", b"") == ""


@pytest.mark.parametrize("content", [bytes(range(256)), "离婚自由".encode()[:-1], "odd".encode("utf-16")[:-1]])
def test_what_is_no_text_or_ends_within_a_character_is_refused(content):
    with pytest.raises(InvalidInput, match="file: not text in a known encoding"):
        decoded("file", content)
