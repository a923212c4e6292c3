"""A citation form that a person wrote, such as "{title} Del. C. § {number}" or "§ {number} BGB"."""

import re

from lexweave.formats.codes.numerals import chinese_designation
from lexweave.formats.law_names import is_chinese

_BLANK = re.compile(r"\{(title|number)\}")
_BLANK_WITH_ITS_SIGN = re.compile(
    r"""(?: (?<![\w.]) (?:tit|title|ch|chapter|art|article|s|sec|section|r|reg|rule) \.? | § )?
    \s* \{(?:title|number)\}""",
    re.VERBOSE | re.IGNORECASE,
)


def is_well_formed(form: str) -> bool:
    words = _BLANK.sub("", form)
    return "{" not in words and "}" not in words and form.count("{number}") <= 1 and bool(name_in(form))


def name_in(form: str) -> str:
    """By which a citation in this form names its law."""
    return " ".join(_BLANK_WITH_ITS_SIGN.sub(" ", form).split()).strip(" ,《》§")


def filled(form: str, number: str, pinpoint: str, title: str) -> str:
    """The number follows a form that has no blank for it."""
    if is_chinese(form):
        number = chinese_designation("条", number) or f"第{number}条"
    if "{number}" not in form:
        form += "{number}" if is_chinese(form) or form.endswith("§") else " § {number}"
    values = {"title": title, "number": number + pinpoint}
    return _BLANK.sub(lambda blank: values[blank[1]], form)
