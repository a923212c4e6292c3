"""Tables for statistical programs: names that Stata, R and pandas all take, and Stata's own files."""

import io
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import NamedTuple

MAX_NAME, MAX_LABEL = 32, 80
# What Stata or R keeps for itself.
_RESERVED = re.compile(
    r"""aggregate|array|boolean|break|byte|case|catch|class|colvector|complex|const|continue|default|delegate|delete
        |do|double|else|eltypedef|end|enum|explicit|export|external|float|for|friend|function|global|goto|if|in|inline
        |int|local|long|next|pragma|protected|quad|repeat|rowvector|short|str\d*|strl|typedef|typename|using|virtual
        |while|with""",
    re.VERBOSE,
)
_DTYPES = {"integer": "Int32", "number": "float64", "date": "datetime64[s]"}


class Column(NamedTuple):
    name: str
    label: str
    # "integer", "number", "date" or "text".
    type: str
    value_labels: Mapping[int, str] = {}


def with_valid_names(columns: Iterable[Column]) -> list[Column]:
    """Lower-case letters, digits and underscores. Names that then agree are numbered."""
    renamed: dict[str, Column] = {}
    for column in columns:
        plain = unicodedata.normalize("NFKD", column.name).encode("ascii", "ignore").decode().lower()
        plain = re.sub(r"[^a-z0-9]+", "_", plain).strip("_")
        if not plain[:1].isalpha() or _RESERVED.fullmatch(plain):
            plain = f"q_{plain}"
        endings = ("" if number == 1 else f"_{number}" for number in count(1))
        names = (plain[: MAX_NAME - len(ending)].rstrip("_") + ending for ending in endings)
        name = next(name for name in names if name not in renamed)
        renamed[name] = column._replace(name=name)
    return list(renamed.values())


def dta_bytes(columns: Sequence[Column], rows: Iterable[Sequence[object]], label: str) -> bytes:
    """In the format of Stata 14 and later, which holds Unicode. None is missing."""
    # It takes a second to import, which no other request should wait for.
    import pandas

    frame = pandas.DataFrame(list(rows), columns=[column.name for column in columns], dtype=object)
    for column in columns:
        values = frame[column.name]
        frame[column.name] = values.fillna("") if column.type == "text" else values.astype(_DTYPES[column.type])
    content = io.BytesIO()
    frame.to_stata(
        content,
        version=118,
        write_index=False,
        data_label=label[-MAX_LABEL:],
        convert_dates={column.name: "td" for column in columns if column.type == "date"},
        variable_labels={column.name: column.label[:MAX_LABEL] for column in columns},
        value_labels={column.name: dict(column.value_labels) for column in columns if column.value_labels},
    )
    return content.getvalue()
