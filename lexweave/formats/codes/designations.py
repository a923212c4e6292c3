"""How a line opens if it is a heading: "Art. L. 123-4", "Erster Abschnitt", "NRS 432B.010", "3[304B." or "12"."""

import re
from typing import NamedTuple

from lexweave.formats.codes.headings import named_heading
from lexweave.formats.codes.labels import ATTACHMENTS, LEVELS
from lexweave.formats.codes.numbering import LATIN, is_roman, spelt_value

_LABEL = "|".join(re.escape(word) for word in sorted(LEVELS, key=len, reverse=True))
_INSERTED = rf"(?:[ -]?(?i:{'|'.join(LATIN)}|quáter)\b(?!\s\d)|[A-Za-z]{{1,3}}(?![A-Za-zÀ-ÿ]))"
_FIGURES = rf"""(?x:
    \d{{1,9}}{_INSERTED}?
    (?: [-–—.:]\d{{1,9}} (?:,\d{{2,3}}\b)? (?:v\d\b|{_INSERTED})? ){{0,7}}
    (?: -[A-Za-z]\b | (?<=[A-Z])\s?[13]/[24]\b | [½¾] )?
)"""
_RANGE = rf"{_FIGURES}(?:(?:\.?\s(?:to|through|and|bis|und|à|et|a|y)|,)\s{_FIGURES})?"
# An amended text is set in brackets, after the mark of the footnote that says who amended it.
_BRACKET = r"(?:(?:[\d⁰¹²³⁴-⁹]{1,3}|\*{1,3})?\s?\[){0,3}"
_REST = r"""(?x:
    (?![-.:]\d) [⁰¹²³⁴-⁹*]{0,4} \]?
    (?P<stop> \s\.(?=[A-Z]) | [.:]? )
    (?P<dash> \s*[-–—:|]+\s* | \s+ | $ | (?<=\.)(?=[A-Z(\[“]) )
    (?P<words> .* )
)"""
_WORD = r"[^\W\d_]{2,20}"

_LABELLED = re.compile(
    rf"""
    {_BRACKET}(?:NEW\sSECTION\.\s)?
    (?P<label>(?i:{_LABEL}))(?:\.(?=\s[\dIVX]))?\s*(?:No\.?\s)?
    (?:
        (?P<ordinal>\d{{1,4}}|(?<=\s)I)(?:\.?[º°ª]|er|re|ère|o(?=\.))
        (?P<inserted>\.?\s(?i:{"|".join(LATIN)})\b)?
      | (?P<number>
            (?<=§\s)\d{{1,4}}\s[a-z](?=\s[A-ZÄÖÜ(]|$)
          | (?:(?<=[\s.])(?:LO|[LRDA])\.?\s?\*?\s?(?=\d))?{_RANGE}
          | (?<![^\W\d])(?:[IVXLC]{{1,9}}(?:-?[A-Z]|\s(?:{"|".join(LATIN)})|[a-c])?|[A-Z]|[A-D]{{2}})
        )
    )
    {_REST}
    """,
    re.VERBOSE,
)
_SPELT_AFTER = [
    re.compile(rf"{_BRACKET}(?P<label>(?i:{_LABEL}))\s(?P<number>{_WORD}(?:[- ]{_WORD}){{{more}}}){_REST}")
    for more in (2, 1, 0)
]
_SPELT_BEFORE = re.compile(
    rf"{_BRACKET}(?:THE\s|The\s)?(?P<number>\d{{1,3}}[a-z]?\.|[IVX]{{1,5}}\.|{_WORD}(?:-{_WORD})?)\s"
    rf"(?P<label>(?i:{_LABEL})){_REST}"
)
_SOLE_ATTACHMENT = re.compile(rf"(?:THE\s|The\s)?(?P<label>(?i:{_LABEL}))(?P<number>){_REST}")
_BARE = re.compile(rf"{_BRACKET}(?P<number>{_RANGE}){_REST}")
# The name of a code, as in "RCW 26.09.010" and "42 U.S.C. § 1983", or a word for sections that is not in LEVELS.
_PREFIXED = re.compile(
    rf"""
    (?P<label>(?:\d{{1,3}}\s)?[^\W\d_][\w.&]{{0,19}}(?:\s[A-Z&][A-Za-z.]{{0,14}}){{0,4}}(?:\s§§?)?)
    (?:\s|(?<=§))(?P<number>{_FIGURES}){_REST}
    """,
    re.VERBOSE,
)
# "(35 ILCS 155/2) (from Ch. 120, par. 1702)", where 155 is the act and 2 its section.
_ACT_AND_SECTION = re.compile(
    rf"\(\d{{1,4}}\s[A-Z]{{2,6}}\s\d{{1,5}}/(?P<number>{_FIGURES})\)\s?(?:\(.{{1,80}}?\)\s?)?"
)
# California and France give each division's first and last section.
_SECTIONS_HELD = re.compile(
    r"""\s*(?:
        \[[\d.a-z]+\s-\s[\d.a-z]+\]
      | \(Articles\s[A-Z*]{0,3}\d[\w-]*\sà\s[A-Z*]{0,3}\d[\w-]*\)
      | \(Article\s[LRDA]\*?\d[\w-]*\)
    )$""",
    re.VERBOSE,
)
# The section that a German annex belongs to, as in "Anlage (zu § 3)".
_ENABLED_BY = re.compile(r"\(zu (?:§|Art)[^()]{1,60}\)")
_ENGLISH_CARDINAL = re.compile(r"(?i)(?:\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)|teen|ty)$")
# They follow a Mexican law, and are numbered afresh.
_TRANSITORY_ARTICLES = re.compile(r"(?i)(?:art[ií]culos )?transitorios?")
# The label of a section that opens with its own citation.
CITATION = "citation"
_SPACED_INSERTION = re.compile(rf"(?<=\d) ((?i:{'|'.join(LATIN)})|[a-z])$")
_PINPOINT = re.compile(r"(?:Abs|Nr|Buchst)\.|(?:Absatz|Satz|Nummer)\s\d")


class Designation(NamedTuple):
    # Empty after a bare number or an unknown label.
    level: str
    label: str
    number: str
    # What follows on its line.
    words: str
    # A full stop or a dash sets the number off.
    has_stop: bool = False


def designation_of(line: str) -> Designation | None:
    if line.startswith(("第", "附", "序")):
        heading = named_heading(line)
        return Designation(heading.level, heading.level, heading.number, heading.words) if heading else None
    if not line or line[0].islower():
        return None
    if _TRANSITORY_ARTICLES.fullmatch(line):
        return Designation("schedule", line, "", line)
    if cited := _ACT_AND_SECTION.match(line):
        rest = line[cited.end() :]
        return _labelled(rest) or Designation("section", CITATION, cited["number"], rest)
    return _labelled(line) or _spelt(line) or _unlabelled(line)


def _labelled(line: str) -> Designation | None:
    if not (match := _LABELLED.fullmatch(line)):
        return None
    if match["ordinal"]:
        return _designation(match, match["ordinal"] + (match["inserted"] or "").strip(". ").lower())
    # The French codes are cited as L123-4.
    return _designation(match, re.sub(r"^([A-Z]{1,2})[.*\s]+(?=\d)", r"\1", match["number"]))


def _spelt(line: str) -> Designation | None:
    for pattern in _SPELT_AFTER:
        if not (match := pattern.fullmatch(line)):
            continue
        if (value := spelt_value(match["number"])) is not None:
            # "Chapter Four" and "Título preliminar" are cited so, but "Article premier" as article 1.
            is_cited_in_words = not value or _ENGLISH_CARDINAL.search(match["number"])
            return _designation(match, match["number"] if is_cited_in_words else str(value))
    if match := _SPELT_BEFORE.fullmatch(line):
        written = match["number"]
        if written.endswith("."):
            # "2. Abschnitt" is a heading, but "2. Section 5 is amended" is section 2.
            if match["label"].lower() in ("buch", "teil", "titel", "kapitel", "abschnitt", "unterabschnitt"):
                return _designation(match, written.removesuffix("."))
        elif value := spelt_value(written):
            return _designation(match, str(value))
    match = _SOLE_ATTACHMENT.fullmatch(line)
    is_alone = match and (
        not match["words"] or _ENABLED_BY.match(match["words"]) or (match["label"].isupper() and match["dash"].strip())
    )
    if match and is_alone and LEVELS.get(match["label"].lower()) in ATTACHMENTS and not match["stop"]:
        return _designation(match, "")
    return None


def _unlabelled(line: str) -> Designation | None:
    match = _BARE.fullmatch(line)
    if match and (found := _designation(match, match["number"])):
        prefixed = _PREFIXED.fullmatch(line) if not found.has_stop else None
        if not (prefixed and is_code_name(prefixed["label"])):
            return found
    match = _PREFIXED.fullmatch(line)
    if not match or match["label"].lower() in LEVELS:
        return None
    # In "IC 31-15-2 Chapter 2. Actions" the citation only repeats the heading's number.
    cited = _labelled(match["words"]) if is_code_name(match["label"]) else None
    if cited and match["number"].endswith(f"-{cited.number}"):
        return cited
    return _designation(match, match["number"])


def is_code_name(label: str) -> bool:
    return label.endswith("§") or bool(re.fullmatch(r"(\d+ )?([A-Z]{2,5}|([A-Z][a-z]{0,5}\. ?){2,})", label))


def form_of(number: str) -> str:
    """ "1" for 12 and 12A, "1-1" for a number in parts, "I" for a Roman one and "A" for letters or words."""
    if re.match(r"[A-Z]{0,2}\d", number):
        return "1-1" if re.search(r"\w[-–.:]\d", number) else "1"
    return "I" if is_roman(number) else "A"


def _designation(match: re.Match[str], number: str) -> Designation | None:
    words, has_stop = match["words"], bool(match["stop"] or match["dash"].strip())
    # "Section 5 of this Act" and "§ 5 Abs. 2" begin sentences.
    opens_well = has_stop or not words or words[0].isupper() or words[0] in "[(“\"'‘«„¿"
    if not opens_well or _PINPOINT.match(words):
        return None
    label = match.groupdict().get("label", "")
    number = _SPACED_INSERTION.sub(lambda inserted: inserted[1].lower(), number.replace(". ", " "))
    return Designation(LEVELS.get(label.lower(), ""), label, number, _SECTIONS_HELD.sub("", words), has_stop)
