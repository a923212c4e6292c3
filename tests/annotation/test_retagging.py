"""Tags can change at any time, and every change can be undone."""

from importlib import import_module

import pytest
from django.apps import apps

from lexweave.annotation.exporting import export_gold, export_tags
from lexweave.annotation.models import Tag, TagChange
from lexweave.annotation.tags.retagging import merge_tags
from lexweave.annotation.tags.vocabulary import nested, tags_named
from lexweave.annotation.team.projects import save_project
from tests.samples import provision


@pytest.fixture
def change(project, admin):
    def change(method, name, action="", person=admin, body=None):
        pk = Tag.objects.live().get(name=name).pk
        return person.api(method, f"projects/{project.pk}/tags/{pk}/{action}", body)

    return change


@pytest.fixture
def undo(project, admin):
    return lambda done=None, person=admin: person.api(
        "post", f"projects/{project.pk}/tag-changes/{(done or TagChange.objects.first()).pk}/undo/"
    )


@pytest.fixture
def work(put, cli):
    put("c1", ["a", "b"], passages=[{"tag": "a", "quote": "one"}, {"tag": "b", "quote": "two"}])
    put("s1", ["a"], note="Kept.", passages=[{"tag": "a", "quote": "three"}])
    put("s2", ["c", "b"])
    cli("project", "adjudicate", "family", "north", "s1", "a")


def snapshot(project):
    rows = [*export_tags(project), *export_gold(project)]
    tidied = [
        {**row, "tags": sorted(row["tags"]), "passages": sorted(map(str, row.get("passages", [])))} for row in rows
    ]
    return tidied, [tag.name for tag in Tag.objects.live()]


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("rename", {"c1": ["z", "b"], "s1": ["z"], "s2": ["c", "b"]}),
        ("merge", {"c1": ["b"], "s1": ["b"], "s2": ["c", "b"]}),
        ("split", {"c1": ["a", "b"], "s1": ["z"], "s2": ["c", "b"]}),
        ("delete", {"c1": ["b"], "s2": ["c", "b"]}),
    ],
)
def test_a_change_reaches_judgments_and_gold_and_is_undone_whole(work, project, change, undo, stored, kind, expected):
    before = snapshot(project)
    {
        "rename": lambda: rename(change),
        "merge": lambda: change("post", "a", "merge/", body={"into": Tag.objects.get(name="b").pk}),
        "split": lambda: split(change),
        "delete": lambda: change("delete", "a"),
    }[kind]()
    assert stored() == expected
    assert {row["id"]: set(row["tags"]) for row in export_gold(project)} == {k: set(v) for k, v in expected.items()}
    assert undo().status_code == 200
    assert snapshot(project) == before
    assert undo().status_code == 409


def rename(change, old="a", new="z", **options):
    return change("patch", old, body={"name": new}, **options)


def split(change):
    return change("post", "a", "split/", body={"name": "z", "provisions": [provision("s1").pk]})


def test_an_undo_keeps_what_was_decided_since(work, put, change, undo, stored):
    split(change)
    put("s1", ["z", "later"])
    put("s2", ["z"])
    undo()
    assert stored() == {"c1": ["a", "b"], "s1": ["a", "later"], "s2": ["z"]}
    assert Tag.objects.live().filter(name="z").exists()


def test_changes_to_one_tag_are_undone_from_the_last(work, change, undo, stored):
    rename(change)
    first = TagChange.objects.get()
    change("delete", "z")
    assert "Deleted “z”" in undo(first).json()["detail"]
    undo()
    undo(first)
    assert stored()["s1"] == ["a"]


def test_an_undo_does_not_take_a_name_that_is_in_use_again(work, put, change, undo, stored):
    change("delete", "a")
    put("s2", ["a"])
    assert undo().status_code == 409
    assert stored() == {"c1": ["b"], "s2": ["a"]}


def test_a_tab_that_has_the_old_name_gets_a_conflict(work, put, change):
    rename(change)
    assert put("s1", ["a", "x"], revision=1).json()["current"]["tags"] == ["z"]


def test_renaming_onto_another_tag_is_refused(work, change):
    assert "merge them" in rename(change, new="B").json()["detail"]


def test_annotators_change_their_own_free_tags_and_nobody_elses(
    project, put, change, undo, annotator, colleague, stored
):
    save_project(project, vocabulary="free")
    put("s1", ["a"])
    put("s1", ["b"], colleague)
    assert rename(change, person=colleague).status_code == 404
    assert change("post", "a", "merge/", body={"into": Tag.objects.get(name="b").pk}).status_code == 400
    rename(change, person=annotator)
    assert undo(person=colleague).status_code == 404
    assert (stored(), stored("otto")) == ({"s1": ["z"]}, {"s1": ["b"]})


def test_the_pages_split_and_undo(work, project, admin, stored):
    form = {"change": "split", "split-name": "z", "split-provisions": [provision("c1").pk]}
    page = admin.post(Tag.objects.get(name="a").get_absolute_url(), form, follow=True)
    assert (stored()["c1"], "Split 1 of the uses of “a” to “z”" in page.text) == (["z", "b"], True)
    admin.post(f"/projects/{project.pk}/tag-changes/{TagChange.objects.get().pk}/undo/")
    assert stored()["c1"] == ["a", "b"]


def test_undoing_a_deletion_spares_whoever_has_decided_since(work, project, put, change, undo, stored, cli):
    put("s2", ["a"])
    change("delete", "a")
    put("s1", [])
    put("c1", ["b", "c"])
    put("s2", None, note="Only a note.")
    cli("project", "adjudicate", "family", "north", "s1", "b")
    assert undo().json()["left_alone"] == 3
    assert stored() == {"c1": ["b", "c"], "s1": [], "s2": ["a"]}
    assert [row["tags"] for row in export_gold(project) if row["adjudicated"]] == [["b"]]


def test_undoing_a_merge_spares_a_tag_given_anew_and_gold_settled_anew(work, project, put, change, undo, stored, cli):
    change("post", "a", "merge/", body={"into": Tag.objects.get(name="b").pk})
    put("s1", ["c"])
    put("s1", ["b"])
    put("c1", ["b"], passages=[])
    cli("project", "adjudicate", "family", "north", "s1", "b")
    undo()
    assert stored() == {"c1": ["a", "b"], "s1": ["b"], "s2": ["c", "b"]}
    assert not any("passages" in row for row in export_tags(project))
    assert [row["tags"] for row in export_gold(project) if row["adjudicated"]] == [["b"]]


def test_an_undo_leaves_a_tag_in_the_codebook_that_was_put_there_since(work, change, undo):
    rename(change)
    change("patch", "z", body={"in_codebook": True})
    undo()
    assert Tag.objects.get(name="a").in_codebook


def test_changes_from_before_tags_had_ids_are_traced(work, change):
    rename(change)
    change("post", "z", "merge/", body={"into": Tag.objects.get(name="b").pk})
    change("post", "b", "merge/", body={"into": Tag.objects.get(name="c").pk})

    def traces():
        return [*Tag.objects.values_list("merged_into", "former_keys"), *TagChange.objects.values_list("kind")]

    expected = traces()
    Tag.objects.update(merged_into=None, former_keys=[])
    TagChange.objects.update(kind="")
    import_module("lexweave.annotation.migrations.0003_trace_changed_tags").trace(apps, None)
    assert traces() == expected


@pytest.mark.parametrize(
    ("into", "expected"),
    [("other", {"other": [], "child": ["other"]}), ("child", {"other": [], "child": []})],
)
def test_the_children_of_a_merged_tag_go_under_its_heir(project, into, expected):
    tags = tags_named(project, None, ["parent", "child", "other"])
    Tag.objects.filter(pk=tags["child"].pk).update(parent=tags["parent"])
    merge_tags([tags["parent"]], tags[into], None)
    assert {tag.name: [parent.name for parent in above] for tag, above in nested(project.tags.live())} == expected
