"""The lines under a Chinese law's title, which say when it was adopted, amended and put in force."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date
from typing import NamedTuple

_DAY = r"((?:19|20)\d\d)\s?年\s?(\d\d?)\s?月\s?(\d\d?)\s?日"
_LINE = re.compile(rf"[(（]?(?:根据|自)?{_DAY}[^。]*(?:通过|修正|修订|公布|发布|施行)[^。]*")
_COMMENCEMENT = re.compile(rf"本[\u4e00-\u9fff]{{1,4}}自{_DAY}起施行")


class Step(NamedTuple):
    day: date
    # What follows the day, up to the next one.
    words: str

    @property
    def is_amendment(self) -> bool:
        return bool(re.search("修正|修订|修改", self.words))

    @property
    def is_adoption(self) -> bool:
        return bool(re.search("通过|公布|发布", self.words))


def enactment_lines(lines: Iterable[str]) -> list[str]:
    """A sentence of the law may begin with a day too, but it has a full stop."""
    return list(dict.fromkeys(line for line in lines if "。" not in line and _LINE.match(line)))


def steps_in(line: str) -> list[Step]:
    _, *parts = re.split(_DAY, line)
    steps = []
    for index in range(0, len(parts), 4):
        with suppress(ValueError):
            steps.append(Step(date(*map(int, parts[index : index + 3])), parts[index + 3]))
    return steps


def commencement(opening: Sequence[str], closing: Sequence[str]) -> date | None:
    """Of this version. An amended law keeps its first commencement clause, so only a day after every step counts."""
    steps = [step for line in enactment_lines(opening) for step in steps_in(line)]
    if not steps:
        return None
    days = [step.day for step in steps if re.match(r"\s*起?施行", step.words)]
    for line in closing:
        if clause := _COMMENCEMENT.match(line):
            days += [step.day for step in steps_in(clause[0])]
    latest = max(step.day for step in steps)
    return min((day for day in days if day >= latest), default=None)
