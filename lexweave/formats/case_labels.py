"""From what a case's "statutes" say to labels. It looks at no loaded law, so a file gives the same labels anywhere."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from lexweave.formats.citations import TITLE, law_name
from lexweave.formats.law_mentions import LAW_WORD
from lexweave.formats.law_names import codes_named, is_chinese, name_key, proper_citation
from lexweave.formats.record import MAX_LIST_LENGTH
from lexweave.formats.typed_citations import read_citations
from lexweave.formats.written_citation import WrittenCitation

_COLON = re.compile(r"\s*[:：]\s*")
_COMMA = re.compile(r"\s*[,，、]\s*")
# Names that were scraped from the web may hold &lt; and &gt;.
_BETWEEN_PIECES = re.compile(r"(?<!&[lg]t)(?<!&amp);|(?<!;)；|\n|(?<=[条款项])[、，,](?=[^:：第]{1,200}[:：])")
_NUMBER = r"\d[0-9A-Za-z.–()-]*"
# A comma may stand inside a code's name, so only one after a number ends a label.
_CODED = re.compile(
    rf"""(?P<code>[^:]{{1,200}}):(?P<numbers>{_NUMBER}(?:\s*[,，、]\s*{_NUMBER}(?=\s*(?:[,，、]|$)))*)
    (?:\s*[,，、]\s*|\s+|$)""",
    re.VERBOSE,
)
_NUMBERS_ALONE = re.compile(rf"{_NUMBER}(?:\s*[,，、;；]\s*{_NUMBER})+")
_SHORT_NAME = re.compile(rf"{TITLE}\s*[（(]以?下[简统]?称为?[：:]?[《“]?(?P<short>[^《》“”（()）]{{1,40}})")
_SIGN = re.compile(r"§|条|\b(?:sec(?:tion)?s?|art(?:icle)?s?|rule|ss?)\b", re.IGNORECASE)
_LEFT_OUT_NUMBER = re.compile(r"\d|[一二三四五六七八九十百千]条")


class Reading(NamedTuple):
    labels: tuple[str, ...] = ()
    # Words that gave no law and number. Where they stand alone, they are among the labels as written.
    unread: tuple[str, ...] = ()


@lru_cache(maxsize=4096)
def read_labels(entry: str) -> Reading:
    entry = re.sub(r"[^\S\n]+", " ", entry).strip()
    if _NUMBERS_ALONE.fullmatch(entry):
        numbers = tuple(re.findall(_NUMBER, entry))
        return Reading(numbers, numbers)
    reader = _Reader(entry)
    readings = [reader.read(piece.strip()) for piece in _BETWEEN_PIECES.split(entry) if piece.strip()]
    if readings and all(reading.labels == reading.unread for reading in readings):
        return _as_written(entry)
    labels = dict.fromkeys(label for reading in readings for label in reading.labels)
    return Reading(tuple(labels), tuple(words for reading in readings for words in reading.unread))


def labels_among(entry: str, stored: frozenset[str]) -> Reading:
    """A statute keeps the label that a data set has for it already, which its models have learnt."""
    labels, unread = read_labels(entry)
    if len(labels) == 1 and entry.strip() in stored:
        return Reading((entry.strip(),), unread)
    spellings = _spellings(stored)
    return Reading(tuple(label if label in stored else spellings.get(label, label) for label in labels), unread)


@lru_cache(maxsize=4)
def _spellings(stored: frozenset[str]) -> dict[str, str]:
    readings = ((label, read_labels(label).labels) for label in sorted(stored, key=lambda label: (-len(label), label)))
    return {labels[0]: label for label, labels in readings if len(labels) == 1}


def is_coded(label: str) -> bool:
    """Whether it is `code:number`. In "N.J. Stat. Ann. § 2C:11-3" the colon is part of the number."""
    code, colon, _ = label.replace("：", ":").partition(":")
    if not colon or not re.search(r"(?<![0-9])[0-9]{1,3}(?:-?[A-Z])?$", code):
        return bool(colon)
    laws = (cited.law for cited in read_citations(label) if ":" in cited.number)
    return "§" not in code and not any("{title}" not in known.form for law in laws for known in codes_named(law))


def has_other_numbers(text: str, citations: Sequence[WrittenCitation]) -> bool:
    gaps = zip([0, *(cited.end for cited in citations)], [*(cited.start for cited in citations), None], strict=True)
    return any(_LEFT_OUT_NUMBER.search(text[start:end]) for start, end in gaps)


def _as_written(text: str) -> Reading:
    label = " ".join(text.split())
    return Reading((label,), (label,))


class _Reader:
    """The pieces of one entry share its short names, and a piece that names no law continues the one before."""

    def __init__(self, entry: str) -> None:
        self.full_names = {law_name(found["short"]): found["title"] for found in _SHORT_NAME.finditer(entry)}
        self.previous = WrittenCitation(0, 0, "")

    def read(self, piece: str) -> Reading:
        if "《" in piece and "条" in piece and (cited := self._cited(_COLON.sub("", piece))):
            return cited
        if not is_coded(piece):
            return self._cited(piece) or _as_written(piece)
        self.previous = WrittenCitation(0, 0, "")
        code, number = _COLON.split(piece, maxsplit=1)
        if number.startswith("第") and (cited := self._cited(f"《{code}》{number}")):
            return cited
        return self._coded(piece)

    def _coded(self, piece: str) -> Reading:
        text = _COLON.sub(":", piece)
        labels = []
        done = 0
        while found := _CODED.match(text, done):
            labels += [f"{found['code']}:{number}" for number in _COMMA.split(found["numbers"])]
            done = found.end()
        if done == len(text):
            return Reading(tuple(labels))
        if labels and ":" not in text[done:] and (rest := self._cited(text[done:])):
            return Reading((*labels, *rest.labels), rest.unread)
        parts = list(filter(None, _COMMA.split(piece)))
        labels = [_COLON.sub(":", part, count=1) for part in (parts if all(map(_COLON.search, parts)) else [piece])]
        return Reading(tuple(labels), tuple(label for label in labels if not re.fullmatch("[^:]+:[^:]+", label)))

    def _cited(self, piece: str) -> Reading | None:
        labels: list[str] = []
        unread, done = [], 0
        citations = read_citations(piece)
        for written in citations:
            cited = self._with_law(written)
            if not cited.law or not _is_surely_law(cited, piece):
                continue
            unread.append(piece[done : cited.start])
            done, self.previous = cited.end, cited
            numbers = _numbers(cited, is_alone=sum(other.start == cited.start for other in citations) == 1)
            if numbers is None:
                numbers = [cited.number, cited.last]
                unread.append(f"{cited.number} to {cited.last}")
            labels += [_label(cited, number) for number in numbers]
        # In "Article 1 of Protocol No. 12" the number that is left over tells the laws apart.
        if not is_chinese(piece) and has_other_numbers(piece, citations):
            return None
        left_out = (words.strip(" ,，、.。") for words in (*unread, piece[done:]) if _LEFT_OUT_NUMBER.search(words))
        return Reading(tuple(labels), tuple(left_out)) if labels else None

    def _with_law(self, cited: WrittenCitation) -> WrittenCitation:
        if not cited.law and not cited.title and cited.level == self.previous.level:
            return cited._replace(law=self.previous.law, title=self.previous.title)
        if not cited.law and cited.title and re.fullmatch(r"\d+", cited.title):
            return cited._replace(law=self.previous.law if self.previous.title else "")
        if not is_chinese(cited.law):
            return cited._replace(law=cited.law.removesuffix(":"))
        name = law_name(re.sub("^(?:以及|[和及与])?(?:我国)?" if cited.start else "^我国", "", cited.law))
        name = law_name(self.full_names.get(name, name))
        # The key of a short name, such as 刑诉法, is the full one.
        return cited._replace(law=max(name, name_key(name), key=len))


def _is_surely_law(cited: WrittenCitation, piece: str) -> bool:
    """A label of the user's own, such as P1-1 or ICD 10.1, only looks like a citation."""
    words = piece[cited.start : cited.end]
    return bool(_SIGN.search(words) or LAW_WORD.search(cited.law) or (" " in words and codes_named(cited.law)))


def _numbers(cited: WrittenCitation, is_alone: bool) -> Sequence[str] | None:
    """None for a range whose members only the law itself could name."""
    # In "§§ 25-312, 25-313" the hyphens mark no ranges.
    ends = cited.ends() if cited.last or cited.title or is_alone else None
    if ends and (between := list(_between(*ends))):
        return between
    return None if cited.last else [cited.number]


def _between(first: str, last: str) -> Iterator[str]:
    start, end = (re.fullmatch(r"(.*?)([0-9]+)", number) for number in (first, last))
    if start and end and start[1] == end[1] and 0 < int(end[2]) - int(start[2]) < MAX_LIST_LENGTH:
        for number in range(int(start[2]), int(end[2]) + 1):
            yield start[1] + str(number).zfill(len(start[2]))


def _label(cited: WrittenCitation, number: str) -> str:
    """An American code has one citation form for all its names, and that is the label."""
    codes = codes_named(cited.law)
    if len(codes) == 1 and (cited.title or "{title}" not in codes[0].form):
        return proper_citation(cited.law, number, title=cited.title, code=codes[0])
    if cited.title or ":" in number:
        return proper_citation(cited.law, number, title=cited.title, level=cited.level)
    return f"{'ECHR' if name_key(cited.law) == 'echr' else cited.law}:{number}"
