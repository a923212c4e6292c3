"""Citations in Chinese: 《中华人民共和国刑法》第六十七条第三款, 刑法264条, 刑诉法第十五、十六条."""

import re
from collections.abc import Iterator

from lexweave.formats.citations import CHINESE_NUMBER, TITLE, article_number
from lexweave.formats.codes.numerals import numeral
from lexweave.formats.written_citation import IsName, WrittenCitation
from lexweave.ml.text.tokens import HAN

_AND = r"(?:[、，,和及与至到~～－-]|以及|或者?)"
_ITEM = rf"[（(]?{CHINESE_NUMBER}[）)]?"
_ARTICLES = re.compile(
    rf"""(?P<ordinal>第\s?)?(?P<numbers>{CHINESE_NUMBER}(?:{_AND}第?{CHINESE_NUMBER}){{0,30}})\s?条
    (?:之(?P<inserted>{CHINESE_NUMBER}))?
    (?P<pinpoint>(?:{_AND}?第?{_ITEM}(?:{_AND}第?{_ITEM}){{0,20}}[款项]){{0,20}})""",
    re.VERBOSE,
)
_DIVISIONS = rf"(?:[（(][^（()）]{{0,40}}[）)])?(?:第{CHINESE_NUMBER}[编章节])*[\s的中]{{0,2}}$"
_BRACKETED = re.compile(TITLE + _DIVISIONS)
_BARE = re.compile(rf"(?P<name>[{HAN}《》〈〉]{{1,80}}?(?:[（(][一二三四五六七八九十]{{1,3}}[）)])?){_DIVISIONS}")
LAW_ENDING = re.compile(
    r"(?:法|法典|通则|总则|细则|规则|条例|解释|规定|决定|意见|公约|条约|修正案|批复|通知|纪要|规程)(?:[（(].*)?$"
)
_LEAD = "根据|依照|依据|按照|参照|违反了?|触犯了?|符合|构成|属于|援引|引用|参见"
_ANY_LEAD = re.compile(rf"(?:^|{_LEAD}|适用|实施|具有|具备|认定为|[和及与或依按据见照的了是在于犯以对为有])$")
_SAME_LAW = re.compile(r"(?:(?<![合基日])[本该同此]法|[本该同](?:法典|解释|司法解释|条例|规定))$")
PRIVATE_PAPER = re.compile(r"(?:合同|协议书?|章程|条款|保单|保险单|判决书?|裁定书?|规约|制度)[》”]?的?中?$")
# 德国《刑法》 is not 《刑法》.
_ABROAD = re.compile(
    r"""(?P<where>[德法美英韩泰]国|日本|俄罗斯(?:联邦)?|前?苏联|意大利|西班牙|葡萄牙|瑞士|瑞典|奥地利|荷兰|加拿大
    |澳大利亚|新加坡|印度|越南|巴西|中华民国|(?:台湾|香港|澳门)(?:地区|特别行政区|特区)?)的?(?:现行)?$""",
    re.VERBOSE,
)
_VERSION = re.compile(
    r"""(?P<before>(?:19|20)\d\d)年?的?(?:修[正订]的)?《[^《》]{1,80}》$
    | [（(](?P<after>(?:19|20)\d\d)年?(?:修[正订改]本?|版)?[）)]》?$""",
    re.VERBOSE,
)


def chinese_citations(text: str, is_name: IsName) -> Iterator[WrittenCitation]:
    law = last_named = ""
    done = 0
    years: dict[str, int | None] = {}
    for found in _ARTICLES.finditer(text):
        begins = max(done, found.start() - 240)
        before = text[begins : found.start()]
        name, length = _law_before(before, is_name)
        goes_on = bool(done and re.fullmatch(rf"\s?{_AND}\s?", before))
        # 三条 alone counts things.
        if not (name or found["ordinal"] or goes_on):
            continue
        titles = [title for title in re.findall(TITLE, text[done : found.start()]) if LAW_ENDING.search(title)]
        last_named = name if LAW_ENDING.search(name) or (name and is_name(name)) else [last_named, *titles][-1]
        if not name and (same := _SAME_LAW.search(before)):
            law, length = last_named, len(same[0])
        # A law holds to the end of its sentence, or until a contract or the like is cited.
        elif name or "。" in text[done : found.start()] or PRIVATE_PAPER.search(before):
            law = name
        elif titles:
            law = last_named
        if name:
            years[name] = _version_year(before, length)
        done = found.end()
        pinpoint = re.sub(r"\d+", lambda digits: numeral(int(digits[0]), "一"), found["pinpoint"])
        # A contract numbers its clauses 第3-2条, and no range runs backwards.
        if (pair := re.fullmatch(r"(\d+)[-－](\d+)", found["numbers"])) and not law and int(pair[1]) >= int(pair[2]):
            continue
        members = list(re.finditer(rf"({_AND})?第?({CHINESE_NUMBER})", found["numbers"]))
        for member in members:
            is_last = member is members[-1]
            if number := article_number(member[2], found["inserted"] if is_last else None):
                cited = WrittenCitation(
                    found.start() - length,
                    done,
                    number,
                    pinpoint if is_last else "",
                    law,
                    level="条",
                    year=years.get(law),
                )
                joint = member[1] or (before.strip() if goes_on else "")
                yield cited._replace(last=number) if joint and joint in "至到~～－-" else cited


def _version_year(before: str, name_length: int) -> int | None:
    if version := _VERSION.search(before):
        return int(version["before"] or version["after"])
    # As in 1979年刑法, without brackets.
    year = re.search(r"((?:19|20)\d\d)年的?$", before[: len(before) - name_length])
    return int(year[1]) if year else None


def name_at_end(words: str, is_name: IsName) -> str:
    """合同法 is not what 劳动合同法 means, so a name must follow a word that leads up to one."""
    endings = (words[start:] for start in range(len(words)) if _ANY_LEAD.search(words[:start]))
    return next(filter(is_name, endings), "")


def _law_before(before: str, is_name: IsName) -> tuple[str, int]:
    """Its name, and how far back that begins."""
    if bracketed := _BRACKETED.search(before):
        if abroad := _ABROAD.search(before, 0, bracketed.start()):
            return abroad["where"] + bracketed["title"], len(abroad[0] + bracketed[0])
        return bracketed["title"], len(bracketed[0])
    if not (bare := _BARE.search(before)) or _SAME_LAW.search(bare["name"]):
        return "", 0
    words = bare["name"]
    if before[: bare.start()][-1:].isdigit() and is_name(dated := re.sub("^年的?", "", words)):
        return dated, len(bare[0]) - len(words) + len(dated)
    if name := name_at_end(words, is_name):
        return name, len(bare[0]) - len(words) + len(name)
    name = re.split(_LEAD, words)[-1]
    if LAW_ENDING.search(name) and name not in ("的规定", "之规定", "规定"):
        return name, len(bare[0]) - len(words) + len(name)
    return "", 0
