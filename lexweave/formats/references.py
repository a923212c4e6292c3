"""References to sections in a statute's text: "AS 25.05.171", "Section 30-3-5", "本法第六十七条"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lexweave.formats.citations import CHINESE_NUMBER, TITLE, article_number, law_name
from lexweave.formats.law_names import codes_named, is_generic, split_state
from lexweave.formats.record import MAX_NAME_LENGTH
from lexweave.ml.text.tokens import HAN

_AFTER_A_DIGIT = r"\d{0,5}[A-Za-z]{0,2}(?:[-‑–.:]\d{1,6}[A-Za-z]{0,2}){0,5}(?![\w%]|,\d{3})"
NUMBER = rf"[0-9]{_AFTER_A_DIGIT}"
_PINPOINT = r"\s?\([\w.-]{1,6}\)"
_JOINT = r"(?:,?\s(?:and|or|through|to|and/or)\s|,\s|\s?[—–]\s?|\s-\s)"
_SECTION = r"(?:§§?\s?|\b(?:(?:[Cc]ode )?[Ss]ections?|[Ss]ecs?\.)\s)"
_PART = r"\b[Ss]ub(?:section|division|paragraph)s?\s"
_ABBREVIATION = r"\b(?:[A-Z]{2,5}|(?:[A-Z]\.\s?){1,3}[A-Z]\.)"
# A search for the number, which then looks back for its cue, is many times faster than one for every cue.
_FIRST = re.compile(rf"[0-9](?<![\w.$/-].){_AFTER_A_DIGIT}")
_CUE = re.compile(
    rf"(?:(?:(?P<title>(?<![-‑–.:])\b\d{{1,3}}[A-Z]?)\s)?(?P<code>{_ABBREVIATION})\s?(?P<sign>{_SECTION})?"
    rf"|(?P<section>{_SECTION})|(?P<part>{_PART})|(?P<article>\b[Aa]rt(?:icles?|\.)\s))$"
)
_CUE_ENDINGS = re.compile(r"(?:§|[nshe.A-Z])\s?$")
_NEXT = re.compile(rf"(?:{_PINPOINT}|{_JOINT}(?=\())*{_JOINT}(?P<sign>{_SECTION})?(?P<number>{NUMBER})")
_COMMENCING = r" \(commencing with Section [\w.-]{1,12}\)"
# The divisions that lie between a section and its law: ") of Part 1 of Division 2", then "of the Penal Code".
_DIVISION = (
    r"(?:(?:[Ss]ub)?(?:[Pp]art|[Dd]ivision|[Cc]hapter|[Aa]rticle)|Title|Book) "
    r"(?:\d[\w.-]{0,8}(?<!\.)|[IVXL]{1,7}|[A-Z])\b"
    rf"(?:{_COMMENCING})?"
)
_CHAIN = re.compile(
    rf"(?:{_PINPOINT})*(?:\)|{_COMMENCING}|,? (?:of|in) {_DIVISION})"
    rf"(?:(?:,? (?:of|in|and|or) |, |,? (?:and|or) of ){_DIVISION}){{0,12}}"
)
_WHOSE = re.compile(
    rf"(?:{_PINPOINT}|{_JOINT}(?=\()|,? et seq\.|, inclusive)*,? (?:of|in) "
    r"(?:[Tt]itle (?P<title>\d+[A-Z]?)(?P<federal>(?:,| of the) United States Code)?"
    r"|(?P<other>(?:the federal|that|such|said) \w+|Public Law|Pub\. L\.|Act \d|[Cc]hapter \d+, )"
    r"|(?:the )?(?P<law>(?:[A-Z][\w.'’-]*,? (?:(?:and|of|for|the|on|in|to) ){0,2}){0,14}?"
    r"(?:(?:Code|Statutes|Laws|Convention)(?: (?:of|on)(?: the)?(?: (?:of )?[A-Z][a-z]+){1,4})?"
    r"|Act|Law|Constitution|Regulations|Rules|Charter|Compact|Ordinance|Treaty)\b|[A-Z]{3,6}\b))"
)
# A year, a chapter or a law's number comes before the sign in a history: "L 1870, c 16, §1".
_HISTORY = re.compile(r"(?:\d[A-Z]?\)?|\b[IVX]+|Sess\.?|Ed\.),\s$")
_NAME = r"(?:[A-Z][\w.'’]*,?\s(?:(?:and|of|&)\s)?){1,6}(?:Code|Statutes|Stat\.|Laws?|Ann\.|Annotated)"
# "Idaho Code § 32-717", and "section 32-717, Idaho Code".
_NAME_BEFORE = re.compile(rf"(?P<name>{_NAME}),?\s(?:§§?|[Ss]ections?|[Ss]ecs?\.)\s?$")
_NAME_AFTER = re.compile(
    rf"(?:{_PINPOINT})*(?:,\s(?P<name>{_NAME})|,?\s(?P<initials>{_ABBREVIATION})(?!\w|\s?§|\s?(?!19\d\d\b)\d))"
)
_CHINESE = re.compile(rf"第({CHINESE_NUMBER})条(?:之({CHINESE_NUMBER}))?")
_CHINESE_LAW = re.compile(
    rf"(?:{TITLE}(?:[（(][^（()）]{{0,40}}[）)])?|(?P<own>本(?:法典?|解释|条例|规定|办法|编|章|节))|(?P<bare>[{HAN}]{{1,30}}(?:法|法典|通则|条例|解释|规定|决定)))(?:第{CHINESE_NUMBER}[编章节])*$"
)
_CHINESE_JOINT = re.compile(
    rf"(?:第?{CHINESE_NUMBER}[款项]|第?[（(]{CHINESE_NUMBER}[）)]项?|[、，和至及与]|或者?|以及|的?规定)*"
)


class Target(NamedTuple):
    number: str
    # The title that it lies in, and the name of its law, where the text gives them.
    title: str = ""
    # In Chinese without brackets, all the characters before it, of which the name is the last.
    law: str = ""
    is_article: bool = False


class Reference(NamedTuple):
    start: int
    end: int
    target: Target


def references(text: str) -> Iterator[Reference]:
    """In the order of the text."""
    return _chinese(text) if "条" in text else _english(text)


def _english(text: str) -> Iterator[Reference]:
    done = 0
    for first in _FIRST.finditer(text):
        offset = first.start()
        if (
            offset < done
            or not _CUE_ENDINGS.search(text, max(offset - 2, 0), offset)
            or not (cue := _CUE.search(text, max(offset - 30, 0), offset))
        ):
            continue
        is_compound, code = not first[0].isalnum(), re.sub(r"\W", "", cue["code"] or "")
        spans = [first.span()]
        while (more := _NEXT.match(text, spans[-1][1])) and _goes_on(text, more, first[0], bool(cue["title"])):
            spans.append(more.span("number"))
        done, whose = spans[-1][1], _whose(text, spans[-1][1])
        title, law = cue["title"] or (whose and whose["title"]) or "", code if code and codes_named(code) else ""
        if whose and not law:
            law = "USC" if whose["federal"] else whose["law"] or ""
        law = law or _name_before(text, offset) or _name_after(text, done, bool(cue["article"]))
        is_history = cue["section"] and _HISTORY.search(text, max(cue.start() - 8, 0), cue.start())
        is_vague = not is_compound and (cue["part"] or (code and not (cue["sign"] or cue["title"])))
        if not (is_history or is_vague or (whose and whose["other"])):
            for start, end in spans:
                number = re.sub("[‑–]", "-", text[start:end])
                yield Reference(start, end, Target(number, title, law[:MAX_NAME_LENGTH], bool(cue["article"])))


def _name_before(text: str, number_start: int) -> str:
    """Only that of a known code, since the capitals in "Under Code Section 19-3-1" name none."""
    found = _NAME_BEFORE.search(text, max(number_start - 90, 0), number_start)
    words = found["name"].split() if found else []
    names = (" ".join(words[start:]) for start in range(len(words)))
    return next(filter(_is_known_code, names), "")


def _name_after(text: str, end: int, is_article: bool) -> str:
    """A name that has its own number after it begins the next citation."""
    if not (found := _NAME_AFTER.match(text, end)) or re.match(
        rf",?\s{_SECTION}", text[found.end() : found.end() + 16]
    ):
        return ""
    if initials := re.sub(r"\W", "", found["initials"] or ""):
        # "Article 6 ECHR". Two capitals may be any word.
        return initials if len(initials) > 2 and (codes_named(initials) or (is_article and len(initials) > 3)) else ""
    return found["name"] if _is_known_code(found["name"]) else ""


def _is_known_code(name: str) -> bool:
    if split_state(name)[0]:
        return bool(codes_named(name))
    return not is_generic(name) and any(codes_named(name, state) for state in ("us-ca", "us-ny", "us-tx"))


def _whose(text: str, end: int) -> re.Match[str] | None:
    """The words after a number that say where it lies, at once or at the end of a chain of divisions."""
    direct = _WHOSE.match(text, end)
    if direct and (direct["federal"] or direct["other"]):
        return direct
    chain = _CHAIN.match(text, end)
    chained = chain and _WHOSE.match(text, chain.end())
    return chained if chained and (chained["law"] or chained["other"] or chained["federal"]) else direct


def _goes_on(text: str, more: re.Match[str], first: str, has_title: bool) -> bool:
    """In "section 12-3 and 30 days" and "42 U.S.C. 601 and 45 C.F.R. 3" the list has ended."""
    if more["sign"]:
        return not has_title or "§" not in more["sign"]
    follows = text[more.end() : more.end() + 12]
    is_quantity = re.match(rf"\s(?:{_ABBREVIATION}|days?|months?|years?|percent|hours?)", follows)
    return (
        not is_quantity
        and ("-" in more["number"]) == ("-" in first)
        and (more["number"].count(".") > 1) >= (first.count(".") > 1 and "-" not in first)
    )


def _chinese(text: str) -> Iterator[Reference]:
    law, done = "", None
    for article in _CHINESE.finditer(text):
        if (
            done is None
            or not _CHINESE_JOINT.fullmatch(text, done, min(article.start(), done + 100))
            or article.start() > done + 100
        ):
            named = _CHINESE_LAW.search(text, max(article.start() - 120, 0), article.start())
            bare = named["bare"] or "" if named else ""
            is_own = re.search("(?<!基)本(法典?|解释|条例|规定|办法)$", bare)
            law = "" if not named or is_own else law_name(named["title"] or bare)
        done = article.end()
        if number := article_number(*article.groups()):
            yield Reference(*article.span(), Target(number, "", law))
