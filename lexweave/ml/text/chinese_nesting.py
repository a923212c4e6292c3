"""The 款, 项 and 目 of a Chinese article. A 款 has no marker: it is cited by counting the paragraphs."""

import re
from collections.abc import Sequence
from functools import lru_cache

import cn2an

from lexweave.ml.text.nesting import Level

NUMBER = r"(?:[一二三四五六七八九]?十[一二三四五六七八九]?|[一二三四五六七八九]|[1-9][0-9]?)"
_ITEM = re.compile(rf"[(（]((?![0-9]){NUMBER})[)）]")
_SUBITEM = re.compile(r"([1-9][0-9]?)[.．、](?![0-9])")
# Lists of other kinds, and the rows of a table, stay in the paragraph that they follow.
_OTHER_LIST = re.compile(rf"{NUMBER}、|[(（][0-9]+[)）]|[|①-⑳]")
_ENDINGS = tuple("。：；！？”）:;.)")


@lru_cache(maxsize=256)
def value_of(number: str) -> int:
    return int(number) if number.isdigit() else int(cn2an.cn2an(number, "smart"))


@lru_cache(maxsize=256)
def _in_characters(value: int) -> str:
    return str(cn2an.an2cn(value))


def nest_chinese(lines: Sequence[str]) -> list[Sequence[Level]]:
    """For each line, the subsections that it lies in, the outermost first."""
    result: list[Sequence[Level]] = []
    paragraphs: list[Level] = []
    levels: list[Level] = []
    for index, line in enumerate(lines):
        item = _ITEM.match(line)
        subitem = _SUBITEM.match(line)
        has_ended = index == 0 or lines[index - 1].endswith(_ENDINGS)
        if index == 0 or (has_ended and not (item or subitem or _OTHER_LIST.match(line))):
            number = len(paragraphs) + 1
            paragraphs.append(Level(f"第{_in_characters(number)}款", str(number)))
            levels = [paragraphs[-1]]
        if item:
            levels = [levels[0], Level(f"第（{item[1]}）项", str(value_of(item[1])))]
        elif subitem and len(levels) > 1:
            levels = [*levels[:2], Level(f"第{subitem[1]}目", subitem[1])]
        result.append(levels)
    # An article of one paragraph is cited without 第一款.
    if len(paragraphs) == 1:
        paragraphs[0].written = ""
    return result
