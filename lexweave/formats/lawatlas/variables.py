"""Telling a variable's kind and options from its values, and reading its answers."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from lexweave.errors import InvalidInput
from lexweave.formats.answer_cells import as_written
from lexweave.formats.day_columns import DayReader
from lexweave.formats.lawatlas.codebook import Description
from lexweave.formats.lawatlas.options import can_be_options, options_between, split_list
from lexweave.formats.lawatlas.sheets import Value, is_missing
from lexweave.formats.lawatlas.spelling import Spelling
from lexweave.formats.questions import YES_NO
from lexweave.formats.record import MAX_NAME_LENGTH
from lexweave.formats.typed import read_number

# None where it is missing, and empty where none of the options is ticked.
Answer = tuple[str, ...] | None
# With more different values than this, most of them given once, a column is free text.
FEW_VALUES = 12
_FIGURES = re.compile(r"-?\d[\d., ]*")
_DAY = re.compile(r"\d{1,4}[/.\-]\d\d?[/.\-]\d{1,4}\b.*|(?:\d\d?[ \-])?[A-Za-z]{3,9}\.?[ \-](?:\d\d?,? )?\d{2,4}")


@dataclass
class Variable:
    spelling: Spelling
    answers: list[Answer]
    # What had to be guessed.
    doubt: str = ""


class VariableReader:
    """`numbers` and `words` are a variable's cells in the two sheets. A file with one sheet has only `numbers`."""

    def __init__(self, name: str, wheres: Sequence[str], description: Description, days: DayReader) -> None:
        self.name = name
        self.wheres = wheres
        self.description = description
        self.days = days

    def ticked(
        self, ticks: Mapping[str, str], table: Mapping[str, Sequence[Value]], words: Sequence[Value]
    ) -> Variable:
        answers: list[Answer] = []
        vocabulary = set(_terms(" ".join(ticks)))
        for index, written in enumerate(words):
            cells = {option: table[column][index] for option, column in ticks.items()}
            answer = tuple(option for option, cell in cells.items() if cell == 1)
            terms = _terms(tidy(written))
            if terms and terms != _terms(" ".join(answer)) and set(terms) <= vocabulary:
                raise self._error(index, f"one sheet ticks {'; '.join(answer) or 'nothing'}, the other says {written}.")
            answers.append(None if all(map(is_missing, cells.values())) else answer)
        has_semicolons = any("; ".join(answer) in words for answer in answers if answer and len(answer) > 1)
        codes: dict[str, Value] = dict(ticks)
        if len(codes) == 1:
            # A question needs two options.
            codes["None of these"] = ""
        return Variable(Spelling(self.name, "multi", codes, separator="; " if has_semicolons else ", "), answers)

    def plain(self, numbers: Sequence[Value], words: Sequence[Value]) -> Variable:
        both = [
            (index, number, word)
            for index, (number, word) in enumerate(zip(numbers, words, strict=True))
            if not is_missing(number) and not is_missing(word)
        ]
        differing = [index for index, number, word in both if tidy(number) != tidy(word)]
        if differing and all(isinstance(number, int | float) for _, number, _ in both):
            if all(isinstance(word, int | float) for _, _, word in both) and len(differing) * 2 < len(both):
                raise self._disagreement(differing[0], numbers, words)
            return self._coded(numbers, words, self._labels(both))
        variable = self._uncoded(
            [word if is_missing(number) else number for number, word in zip(numbers, words, strict=True)]
        )
        if all(map(is_missing, words)) and set(variable.spelling.codes) != set(YES_NO):
            variable.spelling.standard_has_codes = False
        for index in differing:
            if variable.spelling.kind != "date" or self._day(index, words[index]) != self._day(index, numbers[index]):
                raise self._disagreement(index, numbers, words)
        return variable

    def _labels(self, both: Sequence[tuple[int, Value, Value]]) -> dict[Value, str]:
        labels: dict[Value, str] = {}
        codes: dict[str, Value] = {}
        for index, number, word in both:
            label = labels.setdefault(number, tidy(word))
            code = codes.setdefault(tidy(word).casefold(), number)
            if label.casefold() != tidy(word).casefold():
                raise self._error(index, f"the code {number} is {word!r} here, but {label!r} in an earlier row.")
            if code != number:
                raise self._error(index, f"{word!r} has the code {number} here, but {code} in an earlier row.")
        return labels

    def _coded(self, numbers: Sequence[Value], words: Sequence[Value], labels: dict[Value, str]) -> Variable:
        labels = self.description.labels | labels
        if len(labels) == 1 and set(labels) < {0, 1} and (label := min(labels.values())) in YES_NO:
            labels[1 if 0 in labels else 0] = YES_NO[1 - YES_NO.index(label)]
        unlabelled = sorted({tidy(number) for number in numbers if not is_missing(number) and number not in labels})
        labels |= {number: tidy(number) for number in numbers if tidy(number) in unlabelled}
        answers: list[Answer] = []
        for number, word in zip(numbers, words, strict=True):
            label = labels.get(number) or tidy(word)
            answers.append((label,) if label in labels.values() else None)
        codes = {labels[code]: code for code in sorted(labels, key=lambda code: (isinstance(code, str), code))}
        doubt = f"nothing says what the code {', '.join(unlabelled)} means" if unlabelled else ""
        return Variable(_single(self.name, codes), answers, doubt)

    def _uncoded(self, values: Sequence[Value]) -> Variable:
        given = [value for value in values if not is_missing(value)]
        kind = self.description.kind
        if kind not in ("number", "date", "text") and all(isinstance(value, int | float) for value in given):
            if self.description.labels or set(given) <= {0, 1}:
                variable = self._coded(values, [""] * len(values), self.description.labels or {1: "Yes", 0: "No"})
                variable.spelling.standard_has_codes = True
                return variable
            is_unclear = all(isinstance(value, int) and 0 <= value < len(set(given)) + 2 for value in given)
            doubt = "it is read as a number, but may be codes; only the standard sheet or a codebook can tell"
            return Variable(Spelling(self.name, "number"), self._answers(values, "number"), doubt if is_unclear else "")
        if not kind and all(isinstance(value, date) or _DAY.fullmatch(tidy(value)) for value in given):
            kind = "date" if all(_is_a_day(value) for value in given) else ""
        if not kind and all(_FIGURES.fullmatch(tidy(value)) for value in given):
            kind = "number"
        if kind in ("number", "date", "text"):
            return Variable(Spelling(self.name, kind), self._answers(values, kind))
        variable = self._in_words(values)
        texts = [value for value in given if not isinstance(value, int | float | date)]
        if 0 < len(texts) * 2 < len(given):
            variable.doubt = f"it is read as words, not as numbers or dates, because of {tidy(texts[0])[:50]!r}"
        return variable

    def _in_words(self, values: Sequence[Value]) -> Variable:
        written = [tidy(value) for value in values]
        distinct = list(dict.fromkeys(filter(None, written)))
        for separator in ("; ", ", "):
            if options := options_between(separator, distinct):
                codes: dict[str, Value] = {option: f"{self.name}_{option}" for option in options}
                answers = [tuple(split_list(separator, text)) if text else None for text in written]
                return Variable(Spelling(self.name, "multi", codes, separator=separator), answers)
        spelt = {text.casefold(): text for text in reversed(distinct)}
        options = [text for text in distinct if spelt[text.casefold()] == text]
        is_free = len(options) > FEW_VALUES and len(options) * 2 > len(list(filter(None, written)))
        codes = {option: number for number, option in enumerate(options, start=1)}
        if set(spelt) <= {"yes", "no"}:
            codes = {spelt.get("yes", "Yes"): 1, spelt.get("no", "No"): 0}
        if is_free or len(codes) < 2 or not can_be_options(options):
            return Variable(Spelling(self.name, "text"), self._answers(values, "text"))
        return Variable(_single(self.name, codes), [(spelt[text.casefold()],) if text else None for text in written])

    def _answers(self, values: Sequence[Value], kind: str) -> list[Answer]:
        answers: list[Answer] = []
        for index, value in enumerate(values):
            text = tidy(value)
            if text and kind == "date":
                text = self._day(index, value).isoformat()
            elif text and kind == "number":
                try:
                    text = read_number(text, self.description.unit)
                except InvalidInput as error:
                    raise self._error(index, str(error)) from error
            answers.append((text,) if text else None)
        return answers

    def _day(self, index: int, value: Value) -> date:
        try:
            return self.days.read(value)
        except InvalidInput as error:
            raise self._error(index, str(error)) from error

    def _disagreement(self, index: int, numbers: Sequence[Value], words: Sequence[Value]) -> InvalidInput:
        return self._error(index, f"one sheet has {tidy(numbers[index])}, and the other {tidy(words[index])}.")

    def _error(self, index: int, cause: str) -> InvalidInput:
        return InvalidInput(f'{self.wheres[index]}, "{self.name}": {cause}')


def tidy(value: Value) -> str:
    return "" if is_missing(value) else " ".join(str(as_written(value)).split())


def _terms(text: str) -> list[str]:
    return sorted(re.findall(r"\w+", text.casefold()))


def _is_a_day(value: Value) -> bool:
    for day_first in (False, True):
        with suppress(InvalidInput):
            return bool(DayReader([], day_first).read(value))
    return False


def _single(name: str, codes: dict[str, Value]) -> Spelling:
    if len(codes) == 1:
        # A question needs two options.
        codes = codes | {f"Not: {min(codes)}"[:MAX_NAME_LENGTH]: 1 if 0 in codes.values() else 0}
    if {option.casefold() for option in codes} == {"yes", "no"}:
        codes = dict(sorted(codes.items(), key=lambda pair: pair[0].casefold() != "yes"))
    return Spelling(name, "single", codes)
