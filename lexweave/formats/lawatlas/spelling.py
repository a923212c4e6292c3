"""How a workbook writes a variable's answers in its two sheets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from lexweave.formats.lawatlas.sheets import Value

STATISTICAL, STANDARD = "statistical", "standard"
CITATION, CAUTION = "_citation_", "_caution_"
# Only our own exports have these columns.
STATUS = "_status_"
DEFAULT_MISSING = {STATISTICAL: ".", STANDARD: ""}
# By sheet and column.
Cells = dict[str, dict[str, Value]]


@dataclass
class Spelling:
    name: str
    kind: str
    # By option: its value in the statistical sheet or, in a multiple choice, its column there.
    codes: dict[str, Value] = field(default_factory=dict)
    # The standard sheet mostly has words, but gives a yes or no as its code.
    standard_has_codes: bool = False
    separator: str = ", "

    def cells(self, answer: Sequence[str] | None, citation: str, caution: str, missing: Mapping[str, str]) -> Cells:
        """`answer` is None where there is none, and empty where the law has none of the options."""
        statistical: dict[str, Value]
        standard: Value = missing[STANDARD]
        if self.kind == "multi":
            statistical = {
                str(column): missing[STATISTICAL] if answer is None else int(option in answer)
                for option, column in self.codes.items()
                if column
            }
            standard = self.separator.join(answer) if answer else standard
        elif not answer:
            statistical = {self.name: missing[STATISTICAL]}
        elif self.kind == "single":
            statistical = {self.name: self.codes[answer[0]]}
            standard = self.codes[answer[0]] if self.standard_has_codes else answer[0]
        else:
            standard = self._typed(answer[0])
            statistical = {self.name: standard}
        return {
            STATISTICAL: statistical,
            STANDARD: {self.name: standard, CITATION + self.name: citation, CAUTION + self.name: caution},
        }

    def _typed(self, answer: str) -> Value:
        if self.kind == "number":
            return float(answer) if "." in answer else int(answer)
        return date.fromisoformat(answer) if self.kind == "date" else answer
