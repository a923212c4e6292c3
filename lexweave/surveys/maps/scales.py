"""The classes into which a question's answers fall, each with its colour, for every kind of question."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle, pairwise
from string import ascii_uppercase
from typing import NamedTuple

from django.utils.translation import gettext

from lexweave.errors import InvalidInput
from lexweave.surveys.maps import palettes
from lexweave.surveys.maps.data import Colours, MapData

# With more different values than this, they are put into ranges.
MOST_VALUES, RANGES = 7, 5
_YES, _NO = ("yes", "true", "是", "有"), ("no", "false", "否", "无")
_AMOUNT = re.compile(r"\d+|[一二两三四五六七八九十]+(?=个月|[年月日天岁周])")


class Category(NamedTuple):
    label: str
    colour: str


@dataclass
class Scale:
    categories: list[Category]
    # Both take an answer's values. The index is None for an answer that the question no longer offers.
    index_of: Callable[[Sequence[str]], int | None]
    words_for: Callable[[Sequence[str]], str]
    # Whether a category's letter can stand for its answers where their words do not fit.
    has_letters: bool = False


def letter(index: int) -> str:
    rounds, position = divmod(index, len(ascii_uppercase))
    return ascii_uppercase[position] + (str(rounds + 1) if rounds else "")


def scale_of(data: MapData) -> Scale:
    if data.option:
        if data.kind != "multi" or data.option not in data.options:
            raise InvalidInput(gettext("Only an option of a question that takes several answers has a map of its own."))
        return _one_option(data.option)
    given = [answer.values for answer in data.history if answer.values]
    given += [answer.values for answer in data.answers if answer.values and answer.values not in given]
    if data.kind == "multi":
        return _several_options(data.options, data.exclusive, given)
    if data.kind == "number":
        numbers = [float(values[0]) for values in given]
        return _ranges(numbers, float, lambda number: f"{number:,.10g}", data.unit)
    if data.kind == "date":
        years = [float(values[0][:4]) for values in given]
        return _ranges(years, lambda day: float(day[:4]), lambda year: f"{year:.0f}")
    if data.kind == "text":
        texts = sorted({values[0] for values in given})
        if len(texts) > MOST_VALUES:
            return Scale([Category(gettext("Answered in words"), palettes.YES)], lambda _: 0, lambda values: values[0])
        return _choice(texts, Colours.DISTINCT)
    return _choice(data.options, data.colours)


def _one_option(option: str) -> Scale:
    categories = [Category(gettext("Yes"), palettes.YES), Category(gettext("No"), palettes.NO)]
    return Scale(
        categories, lambda values: int(option not in values), lambda values: categories[option not in values].label
    )


def _several_options(options: Sequence[str], exclusive: Sequence[str], given: list[Sequence[str]]) -> Scale:
    """The colour says how many options apply, and the letters say which. "None" does not count as one."""
    sizes = [float(len(values)) for values in given if values[0] not in exclusive]
    counts = _ranges(sizes, float, lambda count: f"{count:.0f}")
    words = gettext("Options that apply: {count}")
    categories = [Category(words.format(count=label), colour) for label, colour in counts.categories]
    categories += map(Category, exclusive, cycle(palettes.BESIDE_ORDERED))

    def index_of(values: Sequence[str]) -> int | None:
        if values[0] in exclusive:
            return len(counts.categories) + exclusive.index(values[0])
        return counts.index_of([str(len(values))])

    def words_for(values: Sequence[str]) -> str:
        return " ".join(letter(index) for index, option in enumerate(options) if option in values)

    return Scale(categories, index_of, words_for)


def _ranges(numbers: list[float], read: Callable[[str], float], show: Callable[[float], str], unit: str = "") -> Scale:
    """Ranges hold about equally many answers, and are named for the least and the greatest that they hold."""
    numbers = sorted(numbers)
    floors = sorted(set(numbers))
    if len(floors) > MOST_VALUES:
        quantiles = sorted({numbers[len(numbers) * step // RANGES] for step in range(RANGES)})
        # Where most answers are one value, the quantiles would put all the rest together.
        floors = quantiles if len(quantiles) > 3 else [floors[len(floors) * step // RANGES] for step in range(RANGES)]
    categories = []
    for (floor, above), colour in zip(pairwise([*floors, float("inf")]), palettes.ordered(len(floors)), strict=True):
        greatest = max(number for number in numbers if number < above)
        label = show(floor) if greatest == floor else f"{show(floor)} – {show(greatest)}"
        categories.append(Category(f"{label} {unit}".strip(), colour))
    return Scale(
        categories,
        lambda values: sum(floor <= read(values[0]) for floor in floors) - 1,
        lambda values: show(read(values[0])),
    )


def _choice(options: Sequence[str], colours: Colours) -> Scale:
    colour_of = _colours_of(options, colours)
    if set(colour_of.values()) == {palettes.YES, palettes.NO}:
        options = sorted(options, key=lambda option: colour_of[option] != palettes.YES)
    indexes = {option: index for index, option in enumerate(options)}
    categories = [Category(option, colour_of[option]) for option in options]
    return Scale(categories, lambda values: indexes.get(values[0]), lambda values: values[0], has_letters=True)


def _colours_of(options: Sequence[str], colours: Colours) -> dict[str, str]:
    if colours == Colours.ORDERED:
        return dict(zip(options, palettes.ordered(len(options)), strict=True))
    known = dict.fromkeys(_YES, palettes.YES) | dict.fromkeys(_NO, palettes.NO)
    if len(options) == 2 and {known.get(option.casefold()) for option in options} == {palettes.YES, palettes.NO}:
        return {option: known[option.casefold()] for option in options}
    amounts = [option for option in options if _AMOUNT.search(option)]
    if colours == Colours.DISTINCT or len(amounts) < max(2, len(options) / 2):
        return dict(zip(options, cycle(palettes.DISTINCT)))
    others = [option for option in options if option not in amounts]
    ramp = dict(zip(_rising(amounts), palettes.ordered(len(amounts)), strict=True))
    return ramp | dict(zip(others, cycle(palettes.BESIDE_ORDERED)))


def _rising(amounts: list[str]) -> list[str]:
    """The author's order, unless the options differ in nothing but their numbers."""
    if len({re.sub(r"\d+", "", option) for option in amounts}) > 1:
        return amounts
    return sorted(amounts, key=lambda option: [int(digits) for digits in re.findall(r"\d{1,18}", option)])
