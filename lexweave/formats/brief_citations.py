"""Which citations of a brief or a judgment are to statutes, and which law each short form means."""

import re
from collections import defaultdict
from typing import NamedTuple

from lexweave.formats.chinese_citations import LAW_ENDING, PRIVATE_PAPER
from lexweave.formats.law_mentions import LAW_WORD, NUMBERED_LAW, is_only_a_kind
from lexweave.formats.law_names import codes_named, is_chinese, name_key, split_state
from lexweave.formats.short_names import short_names
from lexweave.formats.typed_citations import read_citations
from lexweave.formats.written_citation import IsName, WrittenCitation

_PAPER = r"""(?:agreement|contract|lease|policy|plan|by-?laws|deed|will|decree|judgment|order|brief|motion|memorandum
    |mem|mot|br|complaint|compl|petition|opinion|report|ex|exh|exhibit|appendix|app|aff|decl|dkt|doc|ecf|tr|cf
    |restatement|treatise|jur|c\.j\.s|a\.l\.r|manual|handbook)"""
_FLAGS = re.IGNORECASE | re.VERBOSE
_PAPER_NAME = re.compile(rf"\b{_PAPER}\b|\bof\ .*\bLaw$", _FLAGS)
_LEGISLATION = re.compile(r"\b(?:act|code|rules?|regulations?|statutes?|convention|treaty|procedure\ law)\b", _FLAGS)
_PAPER_BEFORE = re.compile(
    rf"""(?:\b{_PAPER}(?:\.?\ (?:no\.\ )?(?-i:[A-Z]|[\d-]+))?(?:,?\ at(?:\ \d+)?)?(?:,|['’]s)?
    |\b(?:supra|infra|ante|post),?(?:\ at)?|\bRestatement\ \(\w+\)[\w\ .]{{0,40}})\s*$""",
    _FLAGS,
)
_PAPER_AFTER = re.compile(
    rf""",?\ \(?(?:above|below|supra|infra|herein|hereof
    |of\ (?:this|the|our|their|his|her|its)\ (?:[\w'’]+\ )?{_PAPER})\b""",
    _FLAGS,
)
_COURT_RULES = re.compile(r"\bR\. ?(?:Civ|Crim|App|Evid)|\b(?:tit|ch)\.")
_AS_BEFORE = re.compile(r"(?:id|ibid)\b", re.IGNORECASE)


class BriefCitations(NamedTuple):
    statutes: list[WrittenCitation]
    # To contracts, the record, treatises and the brief's own sections.
    others: list[WrittenCitation]


def brief_citations(text: str, is_name: IsName) -> BriefCitations:
    found = BriefCitations([], [])
    was_statute = False
    full_names = short_names(text, is_name)

    def is_any_name(name: str) -> bool:
        return is_name(name) or bool(full_names and name_key(name) in full_names)

    for read in read_citations(text, is_any_name):
        cited = _with_law_corrected(text, read, is_any_name)
        full_name = full_names.get(name_key(cited.law), "")
        # The words before ("CRS") may be no more than the end of a citation.
        if full_name and (is_name(full_name) or is_chinese(full_name) or not codes_named(cited.law)):
            cited = cited._replace(law=full_name)
        if cited.law or not _AS_BEFORE.match(text, cited.start):
            was_statute = _is_statute(text, cited, is_name)
        (found.statutes if was_statute else found.others).append(cited)
    return found._replace(statutes=_with_short_forms(text, found.statutes))


def _with_law_corrected(text: str, cited: WrittenCitation, is_name: IsName) -> WrittenCitation:
    """In prose, a capital before "Section 5" may be a heading's or a party's. "Of the Code" does not say which."""
    law, written = cited.law, text[cited.start : cited.end]
    if not law and (kind := re.search(r"\bof\s+the\s+(Code|Law|Statute)\.?$", written)):
        return cited._replace(law=kind[1])
    if not law or not written.startswith(law.split()[0]) or is_chinese(law) or is_name(law) or codes_named(law):
        return cited
    after_name = written[len(law) :]
    is_heading = "\n" in written[len(law) : len(law) + 2] and law.isupper() and "." not in law
    is_word = re.fullmatch(r"[A-Z][a-z]+(?:['’]s?)?", law) and after_name.lstrip(", ").startswith(("S", "s", "A", "§"))
    is_named = LAW_WORD.search(law) or _PAPER_NAME.search(law) or split_state(law)[0]
    if is_heading or (is_word and not is_named):
        return cited._replace(law="", start=cited.end - len(after_name.lstrip(", \n")))
    return cited


def _is_statute(text: str, cited: WrittenCitation, is_name: IsName) -> bool:
    law, before = cited.law, text[max(0, cited.start - 60) : cited.start]
    if law and (is_name(law) or codes_named(law)):
        return True
    if cited.level == "条" or is_chinese(law):
        return bool(LAW_ENDING.search(law)) if law else not PRIVATE_PAPER.search(before)
    if _PAPER_BEFORE.search(before) and not _LEGISLATION.search(law):
        return False
    # A session law numbers its own sections.
    if not law and re.match(r"[\w.,\ ]{0,20}\bSess\. Laws", text[cited.end : cited.end + 40]):
        return False
    if law:
        if _PAPER_NAME.search(law) and not (_LEGISLATION.search(law) or _COURT_RULES.search(law)):
            return False
        is_initials = law.isupper() and len(name_key(law)) > 2
        return bool(
            LAW_WORD.search(law)
            or _COURT_RULES.search(law)
            or is_initials
            or split_state(law)[0]
            or NUMBERED_LAW.match(law)
        )
    # "Section 2. The facts" on a line of its own.
    is_heading = not before.rpartition("\n")[2].strip() and re.match(r"[.:]? +[A-Z][^.\n]*(?:\n|$)", text[cited.end :])
    return not (_PAPER_AFTER.match(text, cited.end) or (is_heading and not cited.number.count("-")))


def _with_short_forms(text: str, statutes: list[WrittenCitation]) -> list[WrittenCitation]:
    """A bare "§ 1983" is the "42 U.S.C. § 1983" of the same text, unless that cites two laws with the number."""
    named: dict[tuple[str, str], dict[object, WrittenCitation]] = defaultdict(dict)
    for cited in statutes:
        if cited.law and not is_only_a_kind(cited.law):
            law = tuple(codes_named(cited.law)) or name_key(cited.law)
            named[cited.number, cited.level][law, cited.title] = cited
    completed: list[WrittenCitation] = []
    for cited in statutes:
        fitting = [full for full in named[cited.number, cited.level].values() if cited.title in ("", full.title)]
        if not cited.law and completed and _AS_BEFORE.match(text, cited.start):
            fitting = completed[-1:]
        if not cited.law and len(fitting) == 1:
            completed.append(cited._replace(law=fitting[0].law, title=fitting[0].title))
        else:
            completed.append(cited)
    return completed
