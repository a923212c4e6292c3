"""The shapes are those of the export pipeline of doccano 1.8.4."""

import pytest

from lexweave.errors import InvalidInput
from lexweave.formats.doccano import example_row
from lexweave.formats.judgments import read_judgments
from tests.samples import jsonl, source, zipped

TEXT = "Adultery is a ground."
PASSAGES = [{"tag": "cause", "quote": "Adultery"}]
ENTITIES = [
    {"id": 4, "label": "cause", "start_offset": 0, "end_offset": 8},
    {"id": 5, "label": "term", "start_offset": 14, "end_offset": 20},
]


def example(**fields):
    return {"id": 1, "text": TEXT, "Comments": [], **fields}


def judged(files):
    return [(row.user, row.tags) for row in read_judgments(zipped({name: jsonl(rows) for name, rows in files.items()}))]


@pytest.mark.parametrize(
    ("row", "tags", "extras"),
    [
        (example(label=["a"], Comments=["See #3."]), ["a"], {"note": "See #3."}),
        (example(label=[], Comments=["Unsure."]), None, {"note": "Unsure."}),
        (example(label=[[0, 8, "cause"]]), ["cause"], {"passages": PASSAGES}),
        (example(cats=["a"], entities=[[0, 8, "cause"]]), ["a", "cause"], {"passages": PASSAGES}),
        (
            example(
                entities=ENTITIES,
                relations=[{"id": 1, "from_id": 4, "to_id": 5, "type": "is"}],
                Comments=[{"id": 1, "comment": "Clear."}],
            ),
            ["cause", "term"],
            {"passages": [*PASSAGES, {"tag": "term", "quote": "ground"}], "note": "is: “Adultery” → “ground”\nClear."},
        ),
    ],
)
def test_each_kind_of_project_is_read(row, tags, extras):
    (judgment,) = read_judgments(source([row]))
    assert (judgment.tags, judgment.extras) == (tags, extras)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ([example(label=["One may divorce for adultery."])], "sequence-to-sequence"),
        ([example(label=[[30, 38, "cause"]])], "from 30 to 38 is not in the text"),
        ([example(label=[[0, "cause"]])], "not labels, spans, relations or comments"),
        ([{"id": 1, "filename": "a.png", "bbox": []}], "images and sound"),
        (f"__label__a {TEXT}", "fastText"),
    ],
)
def test_what_cannot_be_a_judgment_is_refused_by_name(content, cause):
    with pytest.raises(InvalidInput, match=cause):
        list(read_judgments(source(content)))


def test_a_member_who_labelled_nothing_has_no_judgments():
    files = {
        "amy.jsonl": [example(label=["a"]), example(label=[])],
        "approver.jsonl": [example(label=[]), example(label=[])],
        "idle.jsonl": [],
    }
    assert judged(files) == [("amy", ["a"]), ("amy", [])]


@pytest.mark.parametrize(
    ("uploaders", "bos", "expected"),
    [
        (["a"], [], [("amy", ["a"])]),
        (["a"], ["a"], [("amy", ["a"]), ("bo", ["a"])]),
        (["b"], [], [("admin", ["b"])]),
    ],
)
def test_an_exported_judgment_keeps_its_author_only_while_it_is_theirs(uploaders, bos, expected):
    sent = example_row({"text": TEXT, "jurisdiction": "north", "provision": "s1"}, {"tags": ["a"], "user": "amy"})
    assert judged({"admin.jsonl": [sent | {"label": uploaders}], "bo.jsonl": [sent | {"label": bos}]}) == expected


@pytest.mark.parametrize(
    ("labels", "note"),
    [(["a"], "Mine."), (["b"], "Mine.\nChanged in doccano, by a member whom its export does not name.")],
)
def test_a_change_to_shared_labels_is_not_passed_off_as_the_authors(labels, note):
    judgment = {"tags": ["a"], "user": "amy", "note": "Mine."}
    sent = example_row({"text": TEXT, "jurisdiction": "north", "provision": "s1"}, judgment)
    (row,) = read_judgments(zipped({"all.jsonl": jsonl([sent | {"label": labels}])}))
    assert (row.tags, row.extras["note"]) == (labels, note)
