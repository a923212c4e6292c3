"""The citations in what someone typed or pasted."""

import re
from collections.abc import Iterator

from lexweave.formats.chinese_citations import chinese_citations
from lexweave.formats.law_mentions import LAW_WORD, NUMBERED_LAW, Mention, name_after, name_before
from lexweave.formats.law_names import codes_named, is_chinese, name_key, split_state
from lexweave.formats.written_citation import IsName, WrittenCitation

# Each is replaced by one character, so that offsets stay.
_PLAIN = str.maketrans("‐‑‒–−\xa0\u2009\u202f\t\r\n’", "-----      '")
_NUMBER = r"""[0-9]{1,6}[a-z]{0,4}(?:[-.:/_][0-9]{1,6}[a-z]{0,3}|-[a-z]{1,2}(?![a-z])){0,9}
    (?![0-9a-z%]|,[0-9]{3}(?![-.:0-9]*[-.:][0-9]))"""
_PART = r"\((?:[0-9]{1,3}(?:\.[0-9]{1,2})?[a-z]?|[a-z]{1,2}(?:[-.][0-9]{1,2})?|[ivx]{3,5})\)"
_AND = r"(?:,?\ (?:and|or|&|and/or)\ |,\ ?)"
_THROUGH = r"(?:\ (?:to|through|thru)\ |\ ?[-—]\ ?)"
_SHORT_SIGN = r"(?<![.'\w])(?:ss?\.|(?-i:(?:u/)?ss?)(?=\ \d|\ $))"
# Elsewhere than in the CFR, a part's number is seldom enough to find it.
_PART_SIGN = r"(?:(?<=C\.F\.R\.\ )|(?<=CFR\ ))(?:pts?\.?|parts?)"
# With a capital it begins a law's name, or ends one such as "Fed. Reg."
_REGULATION_SIGN = r"\b(?-i:regs?\.?|regulation)(?=\ )"
_SIGN = (
    rf"(?:§§?|{_PART_SIGN}|{_REGULATION_SIGN}|\b(?:(?:sub)?sections?|secs?\.?|articles?|arts?\.?|rules?|{_SHORT_SIGN}))"
)
_SIGN_ENDINGS = frozenset("§cegnst")
_MEMBER = rf"""(?P<number>{_NUMBER})
    (?P<pinpoint>(?:\ ?{_PART}(?:(?:\ ?|{_AND}|{_THROUGH}){_PART}){{0,20}})?)
    (?:,?\ sub(?:d\.|division|section)\ (?P<subdivision>(?:{_PART})+))?"""
_TITLE = r"[0-9]{1,3}(?:-?[a-z])?"
_TITLE_WORD = r"\b(?:title|tit\.?|chapter|ch\.?|c\.)"
_FLAGS = re.IGNORECASE | re.VERBOSE
_FIRST = re.compile(rf"(?<![0-9$])(?<![0-9][-.,:/]){_MEMBER}", _FLAGS)
_NEXT = re.compile(
    rf"(?:{_AND}|(?P<through>{_THROUGH}))(?P<sign>{_SIGN}\ ?)?(?P<short>(?<=\ )[-.])?{_MEMBER}",
    _FLAGS,
)
_CUE = re.compile(
    rf"""(?:,?\ *{_TITLE_WORD}\ ?(?P<title>{_TITLE})(?=[,\ ])|,?\ \(?(?P<year>(?:19|20)[0-9]{{2}})\)?(?=[,\ ]))?
    ,?\ *(?P<sign>{_SIGN})\ *$""",
    _FLAGS,
)
_TITLE_BEFORE = re.compile(rf"(?:{_TITLE_WORD}\ ?)?(?<![\w.,-])(?P<title>{_TITLE})(?:,|\ of(?:\ the)?)?\ *$", _FLAGS)
_DIVISIONS_AFTER = re.compile(
    rf"""(?:,?\ et\.?\ seq\.?|,\ inclusive|,\ respectively|\ ff?\.)?
    # The law's name may follow these too, and without it the number would be taken for any law's.
    (?:,?\ (?:(?:sub)?(?:paragraph|para\.|clause)|subsection|abs\.|satz|(?-i:S\.|Nr\.)|lit\.|al\.|alinéa)
        \ (?:[0-9]{{1,3}}(?![-.:]?[0-9])|[a-z]\b|(?:{_PART})+)){{0,3}}
    (?:(?:,|\ of)\ (?:title\ (?P<title>{_TITLE})\b|(?:part|division|chapter|article)\ [0-9.]*[0-9]\w?))*""",
    _FLAGS,
)
_SUFFIX = re.compile(
    r"(?:,? et\.? seq\.?)?(?: ?\([^()]{0,50}(?:\b(?:1[89]|20)\d\d|West|Lexis\w*|McKinney)\b[^()]{0,40}\))?"
)
_NOT_A_SECTION = re.compile(
    r" (?:days?|weeks?|months?|years?|percent|hours?|[A-Z][\w.]{0,8} ?\d?[a-z]{0,2} \d+[ ,]|F\. ?(?:\dd|Supp))(?![a-z])"
)
_INITIALS = re.compile(r"[A-Z](?:\. ?)?[A-Z]")
MOST_INITIALS = 5
_AS_BEFORE = re.compile(r"\b(?:id|ibid)\.?,?(?: at)? ?$", re.IGNORECASE)
_ONE_PARAGRAPH = rf"\d{{1,3}}(?![-.:]?\d)(?:\ ?{_PART}){{0,3}}"
_PARAGRAPH = re.compile(
    rf""",?\ (?:§|para(?:graph|\.)?)\ ?(?P<one>{_ONE_PARAGRAPH})
    |,?\ (?:§§|para(?:graph)?s\.?)\ ?(?P<several>{_ONE_PARAGRAPH}(?:{_AND}{_ONE_PARAGRAPH}){{0,9}})""",
    _FLAGS,
)
# Between a Commonwealth act's name and its section: "1975 (Cth)", "(Cap. 63)", ", R.S.C. 1985, c. 3 (2nd Supp.)".
_ACT_DETAILS = re.compile(
    r"""(?:(?<=Act)|(?<=Code)|(?<=Ordinance)|(?<=Regulations))
    (?:,?\ (?P<year>(?:1[89]|20)\d\d))?
    (?:\ \(c\.?\ ?\d+\)|\ (?P<place>\((?:[A-Z][A-Za-z]{1,10}|Cap\.?\ ?\d+[A-Z]?)\))
    |,\ (?:[A-Z]\.?){2,5}\ \d{4},\ c\.?\ [\w.-]+(?:\ \(\w+\ Supp\.?\))?)?,?\ *$""",
    re.VERBOSE,
)


def read_citations(text: str, is_name: IsName = lambda name: False) -> list[WrittenCitation]:
    """In the order of the text."""
    found = list(_english(text.translate(_PLAIN), is_name))
    text = text.replace("條", "条").replace("項", "项")
    if "条" in text:
        chinese: list[WrittenCitation] = []
        for cited in chinese_citations(text, is_name):
            if cited.last and chinese:
                chinese[-1] = chinese[-1]._replace(last=cited.last, end=cited.end)
            else:
                chinese.append(cited)
        covered = {index for start, end in {cited[:2] for cited in chinese} for index in range(start, end)}
        found = chinese + [cited for cited in found if cited.end - 1 not in covered]
    return sorted(found, key=lambda cited: cited.start)


def _english(text: str, is_name: IsName) -> Iterator[WrittenCitation]:
    previous = WrittenCitation(0, 0, "")
    in_names = {index for name in NUMBERED_LAW.finditer(text) for index in range(*name.span())}
    for first in _FIRST.finditer(text):
        is_free = first.start() >= previous.end and first.start() not in in_names
        if is_free and (listed := _list_from(text, first, previous, is_name)):
            yield from listed
            previous = listed[-1]


def _list_from(text: str, first: re.Match[str], previous: WrittenCitation, is_name: IsName) -> list[WrittenCitation]:
    """The citations of the list that begins with this number, if it begins one."""
    reach = max(previous.end, first.start() - 50)
    may_have_sign = text[reach : first.start()].rstrip(" .")[-1:].lower() in _SIGN_ENDINGS
    cue = _CUE.search(text, reach, first.start()) if may_have_sign else None
    if not cue and (_is_plainly_prose(text, first, is_name) or _belongs_to_next(text, first)):
        return []
    sign = cue["sign"] if cue else ""
    name, title, start = _law_before(text, cue.start() if cue else first.start(), sign, previous, is_name)
    title = (cue and cue["title"]) or title
    details = cue and _ACT_DETAILS.search(text, max(previous.end, cue.start("sign") - 60), cue.start("sign"))
    if details and len(details[0].strip(", ")) > 4:
        name, title, start = _law_before(text, details.start(), sign, previous, is_name)
        # Two countries' acts may share a name and a year, so the place stays in the name.
        name = name._replace(law=" ".join(filter(None, [name.law, details["year"], details["place"]])))
    elif cue and cue["year"] and name.law and not codes_named(name.law):
        name = name._replace(law=f"{name.law} {cue['year']}")
    level = {"a": "article", "r": "rule"}.get(sign[:1].lower(), "section")
    if sign.startswith("reg"):
        level = "regulation"
    if sign[:1].lower() == "p" and first["number"].isalnum():
        level = "part"
    is_plural = sign.lower().rstrip(".").endswith(("§§", "s")) and sign.lower() not in ("s.", "s", "u/s")
    # In "Article 6 § 1" the sign marks a part of the article.
    paragraph = _PARAGRAPH.match(text, first.end()) if level == "article" else None
    members = _members(text, first, is_plural) if (cue or name.law) and not paragraph else [first]
    end = (paragraph or members[-1]).end()
    if not name.law and (divisions := _DIVISIONS_AFTER.match(text, end)):
        title = title or divisions["title"] or ""
        name = name_after(text, divisions.end(), is_name)
        end = name.end
    if suffix := _SUFFIX.match(text, end):
        end = suffix.end()
    is_alone = start < 10 and not text[:start].strip() and not text[end:].strip(" .")
    if not cue and not _needs_no_sign(first, name, title, is_alone):
        return []
    start = end - len(text[start:end].lstrip(", "))
    shared = WrittenCitation(start, end, "", law=name.law, title=title.upper(), level=level, may_be_range=is_plural)
    listed = _cited(members, shared)
    if paragraph:
        pinpoint = re.sub(r"(?<![(\d])(?=\d)", "§ ", paragraph["one"] or paragraph["several"])
        return [listed[0]._replace(pinpoint=pinpoint)]
    return listed


def _law_before(text: str, end: int, sign: str, previous: WrittenCitation, is_name: IsName) -> tuple[Mention, str, int]:
    """Its name, the title that precedes the name, and where the two begin."""
    if (same := _AS_BEFORE.search(text, max(previous.end, end - 12), end)) and previous.number:
        return Mention(same.start(), end, previous.law), previous.title, same.start()
    name = name_before(text, previous.end, end, is_name)
    # In "He moved to Idaho. Section 5 applies" a sentence has ended.
    if sign.istitle() and name.law.endswith(".") and not (name.law.isupper() or LAW_WORD.search(name.law)):
        name = Mention(end, end)
    codes = codes_named(name.law)
    may_have_title = any("{title}" in code.form for code in codes) if codes else name.law or name.start < 12
    if may_have_title and (before := _TITLE_BEFORE.search(text, max(previous.end, name.start - 30), name.start)):
        return name, before["title"], before.start()
    return name, "", name.start


def _needs_no_sign(first: re.Match[str], name: Mention, title: str, is_alone: bool) -> bool:
    """As in "AS 25.05.171" and "42 USC 1983", and not in "age 10" or "Utah 2019"."""
    is_compound = not first["number"].isalnum()
    is_worded_as_law = bool(LAW_WORD.search(name.law) or (name.law.isupper() and (name.is_known or title)))
    # "410 U.S. 113" and "2019 UT 12" are cases.
    if not is_compound and name_key(split_state(name.law)[1]) in ("", "us"):
        return False
    # In "42 USC 1983" the last number is no year.
    if not is_compound and name.start > first.start() and name.law[-1:].isdigit():
        return False
    if is_alone:
        is_label = name.law.endswith(":") or is_chinese(name.law)
        return is_compound or is_worded_as_law or (name.is_known and bool(title or is_label))
    if is_compound:
        return is_worded_as_law
    is_year = re.fullmatch(r"(?:1[89]|20)\d\d", first["number"]) and not title
    return is_worded_as_law and name.is_known and name.start < first.start() and not is_year


def _is_plainly_prose(text: str, number: re.Match[str], is_name: IsName) -> bool:
    """Most numbers of a long text are, and looking for a name beside each would take seconds."""
    if number.start() < 200:
        return False
    # A name reaches as far as the next number that is neither its year nor its volume.
    before = re.sub(r"\b(?:1[89]|20)\d\d\W*$", "", text[number.start() - 80 : number.start()])
    beside = [re.split(r"\d", before)[-1]]
    if not number["number"].isalnum():
        after = re.sub(r"^, \d{1,2}[A-C]? ", "", text[number.end() : number.end() + 80])
        beside.append(re.split(r"(?<!title )\d", after, maxsplit=1)[0])
    elif not LAW_WORD.search(beside[0]):
        words = re.split(r"[;(\[“\"—]", beside[0])[-1].split()[-MOST_INITIALS:]
        names = (" ".join(words[start:]).strip(",") for start in range(len(words)))
        return not any(name.isupper() and (codes_named(name) or is_name(name)) for name in names)
    return not any(_INITIALS.search(words) or LAW_WORD.search(words) for words in beside)


def _belongs_to_next(text: str, number: re.Match[str]) -> bool:
    """As the year does in "NMSA 1978, § 1-2-3", and the title in "tit. 18, § 4254"."""
    is_year = re.fullmatch(r"(?:19|20)\d\d", number["number"])
    is_signed = re.match(rf"\)?,? ?{_SIGN}", text[number.end() : number.end() + 20], re.IGNORECASE)
    return bool(is_signed and (is_year or re.fullmatch(_TITLE, number["number"], re.IGNORECASE)))


def _members(text: str, first: re.Match[str], is_plural: bool) -> list[re.Match[str]]:
    members = [first]
    while more := _NEXT.match(text, members[-1].end()):
        follows = text[more.end() : more.end() + 60]
        # In "42 U.S.C. 601 and 45 C.F.R. 3" the 45 begins another citation.
        is_title = re.match(r" [A-Z][^\d§;]{0,25}(?:§|\d)", follows) and re.fullmatch(_TITLE, more["number"], re.I)
        is_alike = more["short"] or more["number"].isalnum() == first["number"].isalnum()
        is_alike = is_alike or (is_plural and (first["number"].isalnum() or len(first["number"].split("-")) < 3))
        if not more["sign"] and (is_title or not is_alike or _NOT_A_SECTION.match(follows)):
            break
        members.append(more)
    return members


def _cited(members: list[re.Match[str]], shared: WrittenCitation) -> list[WrittenCitation]:
    listed: list[WrittenCitation] = []
    for member in members:
        number = member["number"]
        # "30-3-5 to -7" leaves out what both numbers share.
        if listed and member["short"]:
            number = listed[-1].number.rpartition(member["short"])[0] + member["short"] + number
        if listed and member["through"]:
            listed[-1] = listed[-1]._replace(last=number)
        else:
            pinpoint = (member["pinpoint"] + (member["subdivision"] or "")).strip().replace(") (", ")(")
            listed.append(shared._replace(number=number, pinpoint=pinpoint))
    return listed
