"""The schema of a finished job's `result`, by the job's `kind`. A later release may add fields."""

from typing import Any

Schema = dict[str, Any]

INTEGER = {"type": "integer"}
NUMBER = {"type": "number"}
TEXT = {"type": "string"}
FLAG = {"type": "boolean"}
OBJECT = {"type": "object"}
ROWS = {"type": "array", "items": OBJECT}


def _fields(**properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties)}


def _or_null(schema: Schema) -> Schema:
    return {**schema, "nullable": True}


COUNTS = {"added": INTEGER, "changed": INTEGER, "unchanged": INTEGER, "skipped": INTEGER}
VERSION = _fields(
    name=TEXT,
    version=INTEGER,
    model=TEXT,
    serving=FLAG,
    test=_or_null(OBJECT),
    valid=_or_null(OBJECT),
    settings=OBJECT,
)

RESULTS = {
    "import-code": _fields(**COUNTS, repealed=INTEGER),
    "preview-code": _fields(preview=INTEGER),
    "paste-provision": _fields(**COUNTS, provision=_or_null(INTEGER)),
    "date-edition": _fields(edition=INTEGER, effective=TEXT),
    "index-for-find": _fields(jurisdictions=INTEGER),
    "import-tags": _fields(**COUNTS),
    "import-links": _fields(**COUNTS),
    "import-codebook": _fields(**COUNTS),
    "import-cases": _fields(**COUNTS),
    "profile": OBJECT,
    "train": VERSION,
    "import-model": VERSION,
    "trial": _fields(f1_micro=NUMBER),
    "predict-batch": _fields(cases=INTEGER, doubtful=INTEGER),
    "align": _fields(alignment=INTEGER),
    "guide": _fields(alignment=INTEGER, provisions=INTEGER, suggestions=INTEGER),
    "counterparts": _fields(searches=INTEGER, found=INTEGER),
    "correspondence": _fields(table=INTEGER),
    "borrowing": _fields(search=INTEGER, pairs=INTEGER),
    "survey": _fields(survey=INTEGER, confirmed=INTEGER, silent=INTEGER, proposed=INTEGER, unanswered=INTEGER),
    "survey-server": _fields(survey=INTEGER, asked=INTEGER, proposed=INTEGER),
    "survey-score": _fields(cells=INTEGER, proposed=INTEGER, right=INTEGER, questions=ROWS, misses=ROWS),
    "import-survey": _fields(**COUNTS, rows=INTEGER, questions=INTEGER, notes={"type": "array", "items": TEXT}),
    "release": _fields(pk=INTEGER, number=INTEGER, title=TEXT, citation=TEXT, sha256=OBJECT, is_new=FLAG),
}
