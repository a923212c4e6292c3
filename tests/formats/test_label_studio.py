"""The shapes are those that Label Studio 1.23 wrote, without the fields that nothing reads."""

import json

import pytest

from lexweave.errors import InvalidInput
from lexweave.formats.judgments import read_judgment_file
from lexweave.formats.label_studio import labeling_config, task_lines
from lexweave.formats.label_studio.accounts import read_annotators
from tests.samples import source

TEXT = "Adultery and desertion are grounds for divorce."
PLACED = {"text": TEXT, "jurisdiction": "north", "provision": "s1"}


def result(name, type, id=None, **value):
    return {"id": id, "from_name": name, "to_name": "text", "type": type, "value": value, "origin": "manual"}


def choices(name, *chosen):
    return result(name, "choices", choices=list(chosen))


def annotation(account, *results, **fields):
    return {"id": 9, "completed_by": account, "updated_by": account, "import_id": None, "result": results, **fields}


def task(*annotations, **fields):
    return {"id": 1, "data": {"text": TEXT}, "annotations": annotations, "meta": {}, **fields}


def read(content, names=""):
    return read_judgment_file(source(content, "export"), read_annotators(names))


def judged(content, names=""):
    return [(row.user, row.tags) for row in read(content, names).rows]


EVERY_KIND = [
    choices("duty", "Yes"),
    choices("topic", "a", ["b", "c"]),
    result("span", "labels", "x", start=0, end=8, text="Adultery", labels=["ground"]),
    result("span", "labels", "y", start=39, end=46, labels=["result"]),
    {"type": "relation", "from_id": "x", "to_id": "y", "direction": "right", "labels": ["leads to"]},
    result("tax", "taxonomy", taxonomy=[["Family", "Divorce"]]),
    result("why", "textarea", text=["Plain words."]),
    result("clarity", "rating", rating=4),
    result("years", "number", number=0),
    result("since", "datetime", datetime="2021-07-01"),
]


def test_every_kind_of_result_becomes_a_tag_a_passage_or_a_note():
    (row,) = read([task(annotation(1, *EVERY_KIND))]).rows
    assert row.tags == [
        *("duty: Yes", "topic: a", "topic: b/c", "ground", "result", "Family/Divorce"),
        *("clarity: 4", "years: 0", "since: 2021-07-01"),
    ]
    assert row.extras == {
        "note": "leads to: “Adultery” → “divorce”\nwhy: Plain words.",
        "passages": [{"tag": "ground", "quote": "Adultery"}, {"tag": "result", "quote": "divorce"}],
    }


@pytest.mark.parametrize("kind", ["labels", "hypertextlabels", "paragraphlabels"])
def test_any_span_keeps_its_words(kind):
    (row,) = read([task(annotation(1, result("span", kind, start="/p[1]", text="desertion", **{kind: ["a"]})))]).rows
    assert (row.tags, row.extras) == (["a"], {"passages": [{"tag": "a", "quote": "desertion"}]})


def test_spans_past_the_limits_keep_their_tags():
    spans = [result("span", "labels", start=0, text=f"word {number}", labels=["a"]) for number in range(25)]
    file = read([task(annotation(1, *spans, result("span", "labels", start=0, text="x" * 1500, labels=["b"])))])
    passages = file.rows[0].extras["passages"]
    assert (len(passages), passages[-1]) == (20, {"tag": "b", "quote": "x" * 1000})
    assert [count for remark, count in file.remarks.items() if remark.startswith("Spans")] == [6, 1]


def test_answers_to_two_questions_stay_apart():
    first = annotation(1, choices("duty", "Yes"), choices("penalty", "No"))
    second = annotation(2, choices("duty", "No"))
    assert judged([task(first), task(second)]) == [
        ("label-studio-1", ["duty: Yes", "penalty: No"]),
        ("label-studio-2", ["duty: No"]),
    ]


def test_words_alone_do_not_say_that_nothing_applies():
    annotations = annotation(1, choices("q", "a")), annotation(2, result("why", "textarea", text=["?"])), annotation(3)
    assert [tags for _, tags in judged([task(*annotations)])] == [["a"], None, []]


def test_an_accepted_prediction_is_marked():
    (row,) = read([task(annotation(1, choices("q", "a"), parent_prediction=4))]).rows
    assert row.extras == {"suggestions_visible": True}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (task(annotation(1, choices("q", "a"), result("pw", "pairwise", selected="left"))), "'pairwise' result 'pw'"),
        (task(annotation(1, result("order", "ranker", ranker={"order": ["1"]}))), "'ranker' result 'order'"),
        (task(annotation(1, result("box", "rectangle", x=1, y=1))), "'rectangle' result 'box'"),
        (task(annotation(1, result("why", "textarea", text=["So."]))), "'textarea' results give no tags"),
        (task(annotation(1, was_cancelled=True)), "no submitted annotation. Skipped annotations"),
        (task(drafts=[{"result": []}], predictions=[3]), "no submitted annotation. Drafts .* Predictions"),
        ({"text": TEXT, "id": 1, "pw": [{"selected": "left"}], "annotator": 1, "annotation_id": 1}, "'pairwise'"),
        ({"text": TEXT, "id": 1, "why": "It says so plainly.", "annotator": 1, "annotation_id": 1}, "'textarea'"),
        ({"lexweave_judgments": 2, "tags": "a", "annotator": 1, "annotation_id": 1}, "drop the authors"),
    ],
)
def test_what_cannot_be_a_judgment_is_refused_by_name(row, cause):
    with pytest.raises(InvalidInput, match=cause):
        read([row])


def test_accounts_are_named_by_the_user_or_by_an_address_in_the_file():
    annotations = [annotation(account) for account in (1, 2, {"id": 3, "email": "di@example.org"}, 4)]
    file = read(
        [task(*annotations, drafts=[{"created_username": "Cy Li cy@example.org, 2"}])], "1=amy\nDI@example.org=di"
    )
    assert [row.user for row in file.rows] == ["amy", "cy@example.org", "di", "label-studio-4"]
    assert any("--annotator 4=NAME" in remark for remark in file.remarks)


@pytest.mark.parametrize("names", ["amy", "=amy", "7=", "7=amy\n7=bo"])
def test_unusable_names_are_refused(names):
    with pytest.raises(InvalidInput, match="annotator"):
        read_annotators(names)


def test_an_annotation_in_a_target_storage_holds_its_task():
    stored = {**annotation({"id": 1, "email": "a@example.org"}, choices("q", "a")), "task": {"data": {"text": TEXT}}}
    assert judged([stored]) == [("a@example.org", ["a"])]


def test_json_min_has_a_row_for_each_annotator():
    data = {"text": TEXT, "source": "gazette", "id": 55}
    rows = [
        {**data, "topic": "b", "annotator": 2, "annotation_id": 20, "updated_at": "2026-12-29T18:09:35Z"},
        {**data, "topic": {"choices": ["a", "b"]}, "annotator": 1, "annotation_id": 19, "updated_at": "2026-12-29"},
        {**data, "id": 56, "annotator": None, "annotation_id": None},
    ]
    assert judged(rows) == [("label-studio-1", ["a", "b"]), ("label-studio-2", ["b"])]
    sparse = {"id": 1, "text": TEXT, "label": "homicide", "annotator": 1, "annotation_id": 1}
    assert judged([sparse]) == [("label-studio-1", ["homicide"])]


CSV = f'''"annotation_id","annotator","clarity","duty","id","span","text"
20,"2","","No",55,"","{TEXT}"
19,"1","[{{""rating"":4}}]","Yes",55,"[{{""start"":0,""end"":8,""labels"":[""ground""]}}]","{TEXT}"
'''


def test_its_csv_has_results_as_json_in_cells():
    assert judged(CSV) == [("label-studio-2", ["No"]), ("label-studio-1", ["Yes", "clarity: 4", "ground"])]


def test_a_column_that_may_be_the_tasks_own_is_refused():
    with pytest.raises(InvalidInput, match='"duty" may be an answer or a field of the task'):
        read(CSV.replace('"No"', '"Yes"'))


def returned(**changes):
    """Amy's judgment, uploaded from account 1."""
    (sent,) = json.loads("".join(task_lines([(PLACED, [{"tags": ["old"], "user": "amy", "note": "Mine."}])])))
    (ours,) = sent["annotations"]
    back = annotation(1, *ours["result"], import_id=ours["id"], updated_by=None)
    return [{**sent, "annotations": [back | changes]}]


# Taking off the only choice drops the result, and its metadata with it.
REPLACED = [choices("tags", "new")]
AMYS = ("amy", ["old"], "Mine.")


@pytest.mark.parametrize(
    ("changes", "names", "expected"),
    [
        ({}, "1=admin", [AMYS]),
        ({"updated_by": 2, "result": [choices("tags", "old")]}, "", [AMYS]),
        (
            {"updated_by": 1, "result": REPLACED},
            "",
            [("amy", ["new"], "Mine.\nChanged in Label Studio, from its account 1.")],
        ),
        ({"updated_by": 2, "result": REPLACED}, "2=Amy", [("amy", ["new"], "Mine.")]),
        ({"updated_by": 2, "result": []}, "2=amy", [("amy", [], "Mine.")]),
        ({"updated_by": 2, "result": REPLACED}, "", [AMYS, ("label-studio-2", ["new"], None)]),
        ({"updated_by": 1, "result": REPLACED}, "1=admin", [AMYS, ("admin", ["new"], None)]),
        ({"completed_by": 2, "import_id": None, "parent_annotation": 9}, "2=bo", [("bo", ["old"], None)]),
    ],
)
def test_a_judgment_comes_back_in_the_name_of_who_made_it(changes, names, expected):
    rows = read(returned(**changes), names).rows
    assert [(row.user, row.tags, row.extras.get("note")) for row in rows] == expected


def test_an_export_of_an_earlier_release_keeps_its_authors():
    ours = choices("tags", "a") | {"meta": {"lexweave": {"user": "amy"}}}
    assert judged([task(annotation(1, ours, updated_by=None))]) == [("amy", ["a"])]


@pytest.mark.parametrize(("names", "user"), [("", "label-studio-2"), ("2=bo", "bo"), ("2=amy", "amy")])
def test_what_a_second_account_saved_of_an_earlier_export_is_that_accounts(names, user):
    ours = choices("tags", "a", "added") | {"meta": {"lexweave": {"user": "amy"}}}
    assert judged([task(annotation(1, ours, updated_by=2))], names) == [(user, ["a", "added"])]


def test_the_interface_shows_definitions_and_keeps_a_dollar_sign():
    config = labeling_config(["custody", "$500"], {"custody": 'Who "decides".'})
    assert '<Choice value="custody" hint="Who &quot;decides&quot;." />' in config
    assert '<Choice value="$\N{WORD JOINER}500" alias="$500" />' in config
