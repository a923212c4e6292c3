"""What a codebook says of each variable, if the file has one."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from lexweave.formats.lawatlas.sheets import VARIABLE, Line, Sheet, Value
from lexweave.formats.record import cell_entries

# LawAtlas lists a variable's values in one cell: "0 = No 1 = Yes".
_LABEL = re.compile(r"(?:^|(?<=[\s,;]))(-?\d{1,9})\s*=\s*")
_KINDS = {"all that apply": "multi", "numeric": "number", "number": "number", "date": "date", "text": "text"}


@dataclass
class Description:
    question: str = ""
    # "multi", "number", "date", "text", or empty where the data must tell.
    kind: str = ""
    labels: dict[Value, str] = field(default_factory=dict)
    unit: str = ""
    definition: str = ""
    parent: str = ""
    applies_after: tuple[str, ...] = ()
    exclusive: list[str] = field(default_factory=list)


def descriptions_in(sheets: Iterable[Sheet]) -> dict[str, Description]:
    """By variable. A row without one goes on with the variable above it."""
    described: dict[str, Description] = {}
    for sheet in sheets:
        variable = ""
        for line in sheet.lines:
            variable = _text(sheet, line, VARIABLE) or variable
            _add(described.setdefault(variable, Description()), sheet, line)
    return described


def _add(description: Description, sheet: Sheet, line: Line) -> None:
    def text(*titles: str) -> str:
        return _text(sheet, line, titles)

    kind = text("type", "questiontype", "variabletype").casefold()
    description.question = description.question or text("question", "questiontext", "variablelabel", "description")
    description.kind = description.kind or next((_KINDS[words] for words in _KINDS if words in kind), "")
    description.unit = description.unit or text("unit")
    description.definition = description.definition or text("definition")
    if parent := text("parent"):
        description.parent = parent
        description.applies_after = tuple(str(option).strip() for option in cell_entries(text("appliesafter")))
    value = line.cells.get(sheet.column(["value", "values", "variablevalues", "code"]), "")
    meaning = text("meaning", "valuelabel", "valuelabels", "label")
    if isinstance(value, int | float) and meaning and not _LABEL.match(meaning):
        description.labels[value] = " ".join(meaning.split())
    else:
        _, *pairs = _LABEL.split(meaning if _LABEL.match(meaning) else str(value))
        for code, label in zip(pairs[::2], pairs[1::2], strict=True):
            description.labels[int(code)] = " ".join(label.split()).rstrip(",;")
    if text("excludestheothers"):
        description.exclusive.append(meaning)


def _text(sheet: Sheet, line: Line, titles: Sequence[str]) -> str:
    return str(line.cells.get(sheet.column(titles), "")).strip()
