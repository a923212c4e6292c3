"""Which columns belong to which variable."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from lexweave.formats.lawatlas.codebook import Description
from lexweave.formats.lawatlas.sheets import Value, is_missing

# By column, a value for each row.
Table = Mapping[str, Sequence[Value]]


@dataclass
class Columns:
    name: str
    # Of a multiple choice: the column of each option.
    ticks: dict[str, str] = field(default_factory=dict)


def variables_in(table: Table, names: Sequence[str], described: Mapping[str, Description]) -> list[Columns]:
    """`names` are the standard sheet's variables. Without them, only the columns' own names show a multiple choice."""
    unmatched = [name for name in names if name not in table]
    variables = {name: Columns(name) for name in names}
    unclaimed = []
    for column in table:
        if column in variables:
            continue
        parent = _described_parent(column, described) or max(
            (name for name in unmatched if column.startswith(name)), key=len, default=""
        )
        if parent and _is_ticks(table[column]):
            option = " ".join(column.removeprefix(parent).removeprefix("_").split())
            variables.setdefault(parent, Columns(parent)).ticks[option] = column
        else:
            unclaimed.append(column)
    for (stem, _), run in groupby(unclaimed, lambda column: _stem_and_gaps(column, table)):
        ticks = {" ".join(column[len(stem) + 1 :].split()): column for column in run}
        if stem and stem not in table and stem not in variables and _are_options(stem, list(ticks)):
            variables[stem] = Columns(stem, ticks)
        else:
            variables |= {column: Columns(column) for column in ticks.values()}
    if names:
        return list(variables.values())
    order = {column: index for index, column in enumerate(table)}
    return sorted(variables.values(), key=lambda found: order[next(iter(found.ticks.values()), found.name)])


def _described_parent(column: str, described: Mapping[str, Description]) -> str:
    description = described.get(column)
    if description and description.kind == "multi" and column.endswith(f"_{description.labels.get(1)}"):
        return column.removesuffix(f"_{description.labels[1]}")
    choices = (name for name, known in described.items() if known.kind == "multi" and name != column)
    return max((name for name in choices if column.startswith(f"{name}_")), key=len, default="")


def _is_ticks(values: Sequence[Value]) -> bool:
    return all(value in (0, 1) or is_missing(value) for value in values)


def _stem_and_gaps(column: str, table: Table) -> tuple[str, object]:
    """The options of one question are all missing in the same rows. A name may have underscores, but no spaces."""
    stem = re.split(r"\s", column)[0].rpartition("_")[0]
    if stem and _is_ticks(table[column]):
        return stem, [is_missing(value) for value in table[column]]
    return "", column


def _are_options(stem: str, endings: Sequence[str]) -> bool:
    """MWP_Law and MWP_Waiver are two questions, whereas cs_Arrest and cs_Charge are options of one."""
    are_words = any(" " in ending or ending == "None" for ending in endings)
    return len(endings) > 1 and (are_words or (stem.islower() and all(ending.istitle() for ending in endings)))
