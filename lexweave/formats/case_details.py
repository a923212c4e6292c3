"""What makes a case citable: its name, court, link and outcome, under the names that people give those columns.

Files may use such columns for anything, so a value that does not fit is left out and reported, and never refused.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache

from lexweave.errors import InvalidInput
from lexweave.formats.record import Record

DETAILS = ("name", "court", "link", "outcome")
LONGEST = {"name": 1000, "court": 500, "link": 2000, "outcome": 20_000}
# Without spaces, hyphens and underscores. Of several that a row has, the first that is filled counts.
TITLES = {
    "name": ("casename", "casetitle", "caption", "docname", "案件名称", "案件名", "案名", "案例名称", "文书标题",
             "文书名称", "title", "标题", "name"),
    "court": ("court", "courtname", "tribunal", "审理法院", "法院", "法院名称", "审判法院", "裁判法院"),
    "link": ("link", "url", "caseurl", "caselink", "sourceurl", "absoluteurl", "permalink", "原始链接", "原文链接",
             "文书链接", "链接", "网址"),
    "outcome": ("outcome", "disposition", "verdict", "裁判结果", "判决结果", "审判结果", "审理结果", "result",
                "conclusion", "结果"),
    "date": ("decisiondate", "datedecided", "decided", "dateofdecision", "judgmentdate", "judgementdate",
             "dateofjudgment", "裁判日期", "判决日期", "裁判时间", "判决时间", "日期"),
}  # fmt: skip


def columns_for(field: str, record: Record, mapped: Mapping[str, str]) -> tuple[str, ...]:
    """The row's columns that may hold it. One that is `mapped` to another field means nothing else."""
    if field in mapped:
        return (field,) if field in record.values else ()
    return _titled(field, tuple(record.values), tuple(mapped.values()))


@lru_cache(maxsize=64)
def _titled(field: str, columns: Collection[str], taken: Collection[str]) -> tuple[str, ...]:
    free = {re.sub(r"[\s_-]", "", column): column for column in columns if column not in taken}
    return tuple(free[title] for title in TITLES[field] if title in free)


def read_details(record: Record, mapped: Mapping[str, str]) -> tuple[dict[str, str], list[str]]:
    """The details for which the row has a column, and why any was left out."""
    details: dict[str, str] = {}
    causes: list[str] = []
    for field in DETAILS:
        try:
            for text in _texts(record, field, columns_for(field, record, mapped)):
                details[field] = text
                if text:
                    break
        except InvalidInput as error:
            details.pop(field, None)
            causes.append(str(error).removeprefix(f"{record.where}: "))
    return details, causes


def _texts(record: Record, field: str, columns: Collection[str]) -> Iterator[str]:
    for column in columns:
        value = record.values[column]
        if isinstance(value, bool):
            value = str(value).lower()
        elif isinstance(value, list) and all(isinstance(entry, str) for entry in value):
            value = "; ".join(value)
        elif value != value:
            # pandas writes NaN for an empty cell.
            value = ""
        text = Record(record.where, {column: value}, record.from_table).name(column, limit=LONGEST[field])
        yield text if field == "outcome" else " ".join(text.split())
