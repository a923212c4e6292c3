"""Where the name of a law begins and ends, beside the number that is cited from it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lexweave.formats.law_names import codes_named, is_generic, split_state
from lexweave.formats.written_citation import IsName

_LEADS_TO_NAME = re.compile(r",? (?:(?P<of>of (?:the )?)|in the (?=(?-i:[A-Z])))?|,", re.IGNORECASE)
# "Section 5 (Probate Code)" and "§ 30-3-5 (Ala. 1975)", but not a heading such as "(Conflict of laws)".
_ASIDE = re.compile(r" \((?P<law>(?:[A-Z][A-Za-z.]* ){0,5}[A-Z][A-Za-z.]*(?: \d{4})?)\)")
_OTHER_LAW = re.compile(r"(?:that|such|said) (?:act|code|law|statute)\b", re.IGNORECASE)
_LOCAL = re.compile(r"^\S+, [\w. ]+, (?:Rev\. )?Code\b|^(?:City|County),? ")
_OWN_NUMBER = re.compile(r"(?:(?! and |, (?![A-Z])| or )[^\d§;]){0,40}(?:§|(?!(?:19|20)\d\d\b)\d)")
_WORD = re.compile(r"[^\s;()\[\]“”\"§—，。；]+")
LAW_WORD = re.compile(
    r"\b(?:act|codes?|laws?|stat(?:ute)?s?|const(?:itution)?|convention|reg(?:ulation)?s?|rules|charter|ordinances?"
    r"|treaty|covenant|protocol|directive|agreement|ann)\b",
    re.IGNORECASE,
)
# Laws that go by a number, which is no section's.
_NUMBERED = r"""\b(?:(?:Council\ )?(?:Regulation|Directive|Decision)\ (?:\(E[A-Z]{1,2}\)\ )?
        (?:No\.?\ )?\d+/\d+(?:/[A-Z]{2,4})?
    |Protocol\ (?:No\.?\ ?)?\d{1,2}\b(?:\ to\ the(?:\ [A-Z][A-Za-z]+)+(?:\ (?:on|of|for)(?:\ [A-Z][a-z]+)+)?)?
    |Pub(?:lic|\.)\ ?L(?:aw|\.)\ (?:No\.\ )?\d+-\d+
    |(?:Law|Act|Decree)\ [Nn]o\.\ ?\d[\w/-]*)"""
NUMBERED_LAW = re.compile(_NUMBERED, re.VERBOSE)
_NUMBERED_BEFORE = re.compile(rf"(?P<law>{_NUMBERED}),?\ *$", re.VERBOSE)
_JOINING = {"of", "the", "and", "&", "on", "for", "art.", "amend."}
_LEADING = {"see", "also", "under", "in", "cf", "eg", "per", "but", "compare", "accord", "pursuant", "to", "by", "with"}
_LEADING |= {"or", "both", "because", "although", "while", "if", "when", "however", "thus", "here", "a", "this", "as"}
_LEADING |= {"of", "the", "and", "for", "on", "that", "since", "unlike", "like", "neither", "nor", "former", "at"}
_LEADING |= {"violating", "applying", "citing", "construing", "quoting", "interpreting", "contra", "whether", "unless"}
MOST_NAME_WORDS = 12
# No further than this is a name taken to begin the text. Looking back from every number would take quadratic time.
_OPENING = 200
_VOLUME = re.compile(r", \d{1,2}[A-C]? (?=[A-Z])")


class Mention(NamedTuple):
    start: int
    end: int
    law: str = ""
    is_known: bool = False


def is_only_a_kind(name: str) -> bool:
    """As "the Act" and "that convention" are, which only the reader of the whole text can identify."""
    return bool(
        re.fullmatch(r"(?:that |such |said )?(?:act|code|law|statute|convention|treaty|covenant)", name.lower())
    )


def _is_known(name: str, is_name: IsName) -> bool:
    # A sentence that begins with "In" or "As" names neither India nor the Alaska Statutes.
    is_word = name.istitle() and name.lower() in _LEADING
    return not (is_word or is_generic(name)) and bool(codes_named(name) or is_name(name))


def _is_leading(word: str) -> bool:
    return not (word.isupper() and len(word) > 1) and re.sub(r"\W", "", word.lower()) in _LEADING


def _ends_sentence(word: str) -> bool:
    """Abbreviations are short."""
    return word.endswith(":") or (word.endswith(".") and word[:-1].isalpha() and len(word) > 8)


def name_before(text: str, done: int, end: int, is_name: IsName) -> Mention:
    """Between `done` and `end`. Without a name, it is empty at `end`."""
    if numbered := _NUMBERED_BEFORE.search(text, max(done, end - 60), end):
        return Mention(numbered.start(), end, numbered["law"], is_name(numbered["law"]))
    words: list[re.Match[str]] = []
    reach = end
    for word in reversed(list(_WORD.finditer(text, max(done, end - 160), end))[-MOST_NAME_WORDS:]):
        if text[word.end() : reach].strip():
            break
        words.insert(0, word)
        reach = word.start()

    def name_from(index: int) -> Mention:
        law = text[words[index].start() : end].strip(" ,")
        return Mention(words[index].start(), end, law, _is_known(law, is_name))

    # The capitalised words before the number are one name: "Model Penal Code" is no "Penal Code".
    run = len(words)
    while run and (words[run - 1][0][0].isupper() or words[run - 1][0] in _JOINING):
        spelt = words[run - 1][0]
        if _ends_sentence(spelt) or (run < len(words) and spelt.endswith(",") and not LAW_WORD.search(spelt)):
            break
        run -= 1
    while run < len(words) and _is_leading(words[run][0]):
        run += 1
    for index, word in enumerate(words):
        is_first = word.start() < _OPENING and not text[: word.start()].strip()
        if not (is_first or word[0][0].isalpha()) or (_is_leading(word[0]) and not is_first and word[0] != "Or."):
            continue
        name = name_from(index)
        if name.is_known and not (is_first and _is_leading(word[0]) and _is_known(name.law[len(word[0]) :], is_name)):
            # A state's code may follow any word, but "Seattle, Wash., Code" is a city's.
            is_local = index and _LOCAL.search(text[words[index - 1].start() : end])
            if is_local and codes_named(name.law):
                return name_from(index - 1)
            if index <= run or (codes_named(name.law) and not is_generic(word[0])):
                return name
    # In "the Act. Under section 28" a sentence has begun.
    if run < len(words) and not (words[-1][0].istitle() and len(words[-1][0]) > 2 and _is_leading(words[-1][0])):
        name = name_from(run)
        return Mention(name.start, end) if is_generic(name.law) else name
    # In lower case, only the few words that begin the text are taken for a name.
    for index, word in enumerate(words if end < _OPENING else ()):
        if word[0][0].isalpha() and len(words) - index <= 4 and re.fullmatch(r"[\d\s]*", text[: word.start()]):
            name = name_from(index)
            if not _is_leading(words[-1][0]) and not is_generic(name.law):
                return name
    return Mention(end, end)


def name_after(text: str, start: int, is_name: IsName) -> Mention:
    """As in "of the Penal Code", ", C.R.S." and "ECHR". Without a name, it is empty at `start`."""
    nothing = Mention(start, start)
    # In "§ 14-10-114, 5 C.R.S." the 5 is a volume. Before a code that is cited by title, it begins another citation.
    if (volume := _VOLUME.match(text, start)) and not _OWN_NUMBER.match(text, volume.end()):
        for name in reversed(list(_names_from(text, volume.end(), False, is_name))):
            if name.law.isupper() and any("{title}" not in code.form for code in codes_named(name.law)):
                return name
    if aside := _ASIDE.match(text, start):
        law = aside["law"]
        if _is_known(law, is_name) or re.search(r" (?:Code|Act)(?: \d{4})?$", law):
            return Mention(aside.start("law"), aside.end(), law, _is_known(law, is_name))
    if not (lead := _LEADS_TO_NAME.match(text, start)):
        return nothing
    if other := _OTHER_LAW.match(text, lead.end()):
        return Mention(other.start(), other.end(), other[0])
    if lead["of"] and (numbered := NUMBERED_LAW.match(text, lead.end())):
        return Mention(numbered.start(), numbered.end(), numbered[0], is_name(numbered[0]))
    # A name that goes on to its own number begins the next citation.
    if not lead["of"] and _OWN_NUMBER.match(text, lead.end()):
        return nothing
    # Only what is typed alone may name a law in lower case.
    is_short = len(text) - start < 60 and start < 40
    for name in reversed(list(_names_from(text, lead.end(), is_short, is_name))):
        is_law = LAW_WORD.search(name.law.split()[-1]) or (name.law.isupper() and len(name.law) > 2)
        is_all = is_short and not text[name.end :].strip(" .")
        is_set_off = lead["of"] or "," in lead[0] or split_state(name.law)[0] or name.law.isupper()
        if (
            name.is_known
            or is_law
            or (lead["of"] and name.law[0].isupper())
            or (is_all and is_set_off and name.law[1:])
        ):
            return Mention(name.start, name.end) if is_generic(name.law) else name
    return nothing


def _names_from(text: str, start: int, allows_lower_case: bool, is_name: IsName) -> Iterator[Mention]:
    """Longer and longer, as far as one name can go."""
    reach = start
    is_complete = False
    allows_lower_case &= text[start : start + 1].islower()
    for word in list(_WORD.finditer(text, start, start + 160))[:MOST_NAME_WORDS]:
        is_year = reach > start and re.fullmatch(r"\d{4}\W?", word[0])
        is_joining = word[0] in _JOINING
        is_name_word = word[0][0].isupper() or (word[0][0].isalpha() and allows_lower_case)
        has_ended = (is_complete and word[0] in ("and", "the")) or word[0].lower().startswith(("section", "article"))
        if text[reach : word.start()].strip() or has_ended or not (is_name_word or is_joining or is_year):
            return
        reach = word.end()
        law = text[start:reach].rstrip(",:")
        ends_sentence = re.search(r"(?:\w{6}|Act|Code|Laws?|[A-Z\d]{2})\.$", law)
        law = law[:-1] if ends_sentence else law
        if not is_joining:
            yield Mention(start, start + len(law), law, _is_known(law, is_name))
        if ends_sentence or is_year:
            return
        is_complete = bool(LAW_WORD.search(word[0])) or word[0].isupper()
