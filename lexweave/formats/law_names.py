"""Which law a name means, and how that law is cited."""

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from lexweave.formats.american_codes import FEDERAL, STATES, SUBJECTS
from lexweave.formats.citations import law_name
from lexweave.formats.codes.numerals import chinese_designation
from lexweave.ml.text.tokens import HAN

_YEAR = r"(?<!\d)(?:1[89]|20)\d\d(?!\d)"
_CALIFORNIA_KEY = re.compile(r"us[-_ ]ca\W*$", re.IGNORECASE)
_SILENT = {"the", "of", "and", "ann", "annotated", "official", "wests", "vernons", "mckinneys", "deerings", "burns"}
_SILENT |= {"serv"}
_GENERIC = {"code", "codes", "law", "laws", "stat", "stats", "statute", "statutes", "st", "rev", "revised", "gen"}
_GENERIC |= {"general", "comp", "compiled", "cons", "consol", "consolidated", "cent", "century", "codified", "state"}
_CHINESE_SHORT = {
    "刑诉法": "刑事诉讼法",
    "民诉法": "民事诉讼法",
    "行诉法": "行政诉讼法",
    "道交法": "道路交通安全法",
    "消保法": "消费者权益保护法",
    "个保法": "个人信息保护法",
    "治安处罚法": "治安管理处罚法",
}
_CHINESE_SHORT |= {
    f"{name}{ending}": f"关于适用{full}的解释"
    for short, full in list(_CHINESE_SHORT.items())[:3]
    for name in (short, short[:-1], full)
    for ending in ("解释", "司法解释")
}
_SHORT = {"europeanconventiononhumanrights": "echr", "indianpenalcode": "ipc"}
_AMERICA = {"us", "usa", "unitedstates", "federal"}


class KnownCode(NamedTuple):
    jurisdiction: str
    name: str
    form: str
    # For the code of one subject, the keys of its names without the state.
    subject: frozenset[str] = frozenset()

    @property
    def title_level(self) -> str:
        """Massachusetts and Illinois cite by chapter where others cite by title."""
        return "chapter" if self.jurisdiction in ("us-ma", "us-il") else "title"


def _words(name: str) -> list[str]:
    """Without years, and without words that do not tell laws apart."""
    plain = re.sub(f"['’ʻ]|{_YEAR}", "", name.casefold())
    return [word for word in re.findall(r"[^\W_]+", plain) if word not in _SILENT]


def is_chinese(name: str) -> bool:
    return bool(re.search(f"[{HAN}]", name))


def name_key(name: str) -> str:
    """The same for all spellings of a name."""
    if not is_chinese(name):
        # Run together, the key us-ca would be the U.S.C.A.
        key = ("-" if _CALIFORNIA_KEY.match(name) else "").join(_words(name))
        return _SHORT.get(key, key)
    key = re.sub("^(?:我国|中国)", "", "".join(_words(law_name(name))))
    return _CHINESE_SHORT.get(key, key)


def is_generic(name: str) -> bool:
    """Whether it names no law in particular, as "Revised Statutes" does."""
    return _GENERIC.issuperset(_words(name))


def years_in(name: str) -> set[str]:
    return set(re.findall(_YEAR, name))


def _form(written: str) -> str:
    return written if "{number}" in written else f"{written} § {{number}}"


class _Table:
    def __init__(self) -> None:
        self.states: dict[str, str] = {}
        self.main: dict[str, KnownCode] = {}
        self.subjects: dict[str, list[KnownCode]] = defaultdict(list)
        self.initials: dict[str, list[KnownCode]] = defaultdict(list)
        for name, form, others in FEDERAL:
            code = KnownCode("us", name, form)
            self.main.setdefault("us", code)
            for other in (name, *others.split("|")):
                self.initials[name_key(other)].append(code)
        for postal, state, abbreviations, name, form, initials in STATES:
            key = f"us-{postal}"
            self.main[key] = KnownCode(key, name, _form(form))
            self.states |= {name_key(other): key for other in (postal, state, *abbreviations.split("|")) if other}
            for other in initials.split():
                self.initials[name_key(other)].append(self.main[key])
            form, subjects = SUBJECTS.get(postal, ("", ""))
            for subject in filter(None, subjects.split(";")):
                names = subject.strip().split("|")
                keys = frozenset(name_key(re.sub(r"(art\. )?\{number\}", "", other)) for other in names)
                self.subjects[key].append(KnownCode(key, f"{state} {names[0]}", _form(form.format(names[1])), keys))


@cache
def _table() -> _Table:
    return _Table()


def split_state(name: str) -> tuple[str, str]:
    """From "Cal. Penal Code", us-ca and "penal code". The state may come last. Without one, the key is empty."""
    words = _words(name)
    for length in range(min(3, len(words)), 0, -1):
        for state, rest in ((words[:length], words[length:]), (words[-length:], words[:-length])):
            spelt = "".join(state)
            # These are also ordinary words, and "Id." is the citation before.
            is_word = spelt in ("in", "or", "id", "me") and spelt.upper() not in name and not {"rev", "stat"} & {*rest}
            if spelt in _table().states and not is_word:
                return _table().states[spelt], " ".join(rest)
    return "", name


def main_code(jurisdiction: str) -> KnownCode | None:
    return _table().main.get(jurisdiction)


def has_subjects(jurisdiction: str) -> bool:
    """Whether all of its statutes lie in codes by subject. Louisiana's stand beside its Revised Statutes."""
    return jurisdiction != "us-la" and jurisdiction.removeprefix("us-") in SUBJECTS


def codes_named(name: str, jurisdiction: str = "") -> list[KnownCode]:
    """Several where states share initials. `jurisdiction` stands in for a state that the name leaves out."""
    if codes := _table().initials.get(name_key(name)):
        return codes
    state, rest = split_state(name)
    state = state or jurisdiction
    if is_generic(rest):
        return [_table().main[state]] if state in _table().main else []
    key = name_key(rest)
    spellings = {key, f"{key}code", f"{key}law", key.removeprefix("code").removesuffix("article")}
    return [code for code in _table().subjects.get(state, ()) if spellings & code.subject]


def american_key(key: str) -> str:
    """us-ut for "us-ut", "US_UT_2014" and "Utah family law". Not for "ca", which may as well be Canada."""
    words = _words(key)
    if "".join(words) in _AMERICA:
        return "us"
    is_american = bool(words) and words[0] in ("us", "usa")
    state, rest = split_state(" ".join(words[1:] if is_american else words).upper())
    return state if is_american or len("".join(words)) - len(name_key(rest)) > 2 else ""


def proper_citation(
    law: str, number: str, pinpoint: str = "", title: str = "", level: str = "section", code: KnownCode | None = None
) -> str:
    """In the form of `code` where that is known, and otherwise after the name `law`."""
    if is_chinese(law) or level == "条":
        name = law_name(law) if is_chinese(law) else law
        return (f"《{name}》" if name else "") + (chinese_designation("条", number) or f"第{number}条") + pinpoint
    pinpoint = pinpoint.replace("§", " §")
    number = number.replace("_", ".").replace("–", "-")
    if code and title and level == "part":
        return code.form.replace("§", "pt.").format(title=title, number=number) + pinpoint
    if code and (title or "{title}" not in code.form):
        return code.form.format(title=title, number=number) + pinpoint
    sign = {"section": "§", "article": "art.", "": "§"}.get(level, level)
    parts = [code.name if code else law, title and f"tit. {title},", sign if number[:1].isdigit() else "", number]
    return " ".join(filter(None, parts)) + pinpoint
