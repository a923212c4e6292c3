"""An admin's corrections to how a code is read. They name their targets by words, so they fit later editions."""

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any, Self

from lexweave.formats.codes.accounting import words_in
from lexweave.formats.codes.numerals import chinese_designation

# So many words of a text or a line stand for it.
OPENING_WORDS = 12
LONGEST_QUOTED = 70


class Action(StrEnum):
    LEVEL = "level"
    SPLIT = "split"
    JOIN = "join"
    LEAVE_OUT = "leave_out"
    MARK = "mark"


class Outcome(StrEnum):
    APPLIED = "applied"
    NOT_FOUND = "not_found"
    # The files lack the title or chapter that it was made in.
    ELSEWHERE = "elsewhere"


def opening_of(text: str) -> str:
    return " ".join(words_in(text[: 50 * OPENING_WORDS])[:OPENING_WORDS])


def _quoted(words: str) -> str:
    return words if len(words) <= LONGEST_QUOTED else f"{words[:LONGEST_QUOTED]}…"


def designation_of(level: str, number: str) -> str:
    if level == "section":
        return f"§ {number}"
    return chinese_designation(level, number) or f"{level.capitalize()} {number}".strip()


@dataclass(frozen=True)
class Target:
    level: str = ""
    number: str = ""
    heading: str = ""
    # The `opening_of` its text, where the rest would not tell it from another. Otherwise the text may be amended.
    opening: str | None = None
    # The designations of the numbered divisions above it, from the top down.
    within: tuple[str, ...] = ()

    def __str__(self) -> str:
        words = _quoted(self.heading or self.opening or "")
        names = [designation_of(self.level, self.number) if self.number else "", f"“{words}”" if words else ""]
        return ", ".join([*self.within, " ".join(filter(None, names)) or self.level])


@dataclass(frozen=True)
class Correction:
    action: Action
    # A mark has none, since it holds for the whole code.
    target: Target = Target()
    # The words at which to split, or the line to leave out or to mark.
    line: str = ""
    # What the target becomes, or the second half of a split.
    level: str = ""
    number: str = ""
    heading: str = ""
    # What the lines that a mark makes into headings have in common. It is known once the line has been found.
    shape: str = field(default="", compare=False)

    def __str__(self) -> str:
        line = _quoted(self.line)
        match self.action:
            case Action.LEVEL:
                return f"Give {self.target} the level “{self.level}”"
            case Action.SPLIT:
                return f"Split {self.target} at “{line}”"
            case Action.JOIN:
                return f"Join {self.target} to the text before it"
            case Action.LEAVE_OUT:
                return f"Leave the line “{line}” out of {self.target}" if line else f"Leave out {self.target}"
            case Action.MARK:
                return f"Read lines like “{line}” as section headings"

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Self:
        target = Target(**values["target"] | {"within": tuple(values["target"]["within"])})
        texts = {name: values[name] for name in ("line", "level", "number", "heading", "shape")}
        return cls(Action(values["action"]), target, **texts)
