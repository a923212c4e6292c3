"""A page that was loaded before a tag was changed still means the same tag."""

import pytest

from lexweave.annotation.judging.rereading import outdated
from lexweave.annotation.models import Link, Project, Tag
from lexweave.annotation.tags import retagging
from lexweave.annotation.team.projects import save_project
from lexweave.statutes.importing import import_code
from tests.annotation.conftest import tag
from tests.samples import node, provision, source


def ref(name):
    return {"id": tag(name).pk, "name": name}


def test_an_id_outlasts_a_rename_and_two_merges(put):
    put("s1", ["a"], passages=[{"tag": "a", "quote": "words"}])
    put("s2", ["b", "c"])
    a = ref("a")
    retagging.rename_tag(tag("a"), "z", None)
    assert put("c1", [a], revision=0).json()["tags"] == ["z"]
    retagging.merge_tags([tag("z")], tag("b"), None)
    retagging.merge_tags([tag("b")], tag("c"), None)
    saved = put("s1", [a, "new"], revision=1, passages=[{"tag": a, "quote": "others"}]).json()
    assert (saved["tags"], saved["tag_ids"]) == (["c", "new"], [tag("c").pk, tag("new").pk])
    assert saved["passages"] == [{"tag": "c", "quote": "others"}]


def test_a_number_is_a_name_and_the_unread_have_no_ids(put):
    assert put("s1", [401]).json()["tags"] == ["401"]
    assert put("s1", None).json()["tag_ids"] is None


@pytest.mark.parametrize("bad", [{}, {"id": "x"}, {"id": 2**70}, {"id": 0}, [], None, {"name": " "}])
def test_what_names_no_tag_is_refused(put, bad):
    assert put("s1", [bad]).status_code == 400


@pytest.mark.parametrize("by_id", [True, False])
def test_a_deleted_tag_does_not_come_back(put, by_id):
    put("s1", ["a"])
    a = ref("a")
    deletion = retagging.delete_tag(tag("a"), None)
    refused = put("s2", [a if by_id else "a", "other"], revision=0)
    assert (refused.status_code, refused.json()["deleted_tags"]) == (409, [a["id"]])
    assert "“a”" in refused.json()["detail"]
    assert refused.json()["current"]["tags"] is None
    retagging.undo_change(deletion, None)
    assert [tag.name for tag in Tag.objects.all()] == ["a"]


def test_a_former_name_means_its_tag_unless_it_was_typed_anew(put):
    put("s1", ["a", "b", "c"])
    retagging.rename_tag(tag("a"), "z", None)
    retagging.merge_tags([tag("b")], tag("c"), None)
    assert put("s2", ["A", "b"], revision=0).json()["tags"] == ["z", "c"]
    assert put("c1", [{"name": "a"}], revision=0).json()["tags"] == ["a"]
    assert put("c1", ["b"], revision=1, wording=provision("c1").since_id).json()["tags"] == ["b"]


@pytest.mark.parametrize("vocabulary", ["shared", "free"])
def test_a_hidden_tag_is_refused_without_its_name(project, put, colleague, vocabulary):
    save_project(project, vocabulary=vocabulary)
    put("s1", ["secret"], colleague)
    elsewhere = Project.objects.create(name="other").tags.create(name="secret too", key="x", in_codebook=True)
    for pk in (tag("secret").pk, elsewhere.pk):
        refused = put("s1", [{"id": pk, "name": "guess"}])
        assert (refused.status_code, "secret" in refused.text) == (400, False)
    retagging.rename_tag(tag("secret"), "hidden", None)
    assert put("s1", ["secret"], revision=0).json()["tags"] == ["secret"]


def test_a_split_or_deletion_that_touched_the_judgment_is_a_conflict(put):
    put("s1", ["a", "b"])
    put("s2", ["a", "c"])
    retagging.split_tag(tag("a"), "z", [provision("s1").pk], None)
    retagging.delete_tag(tag("c"), None)
    assert put("s1", [ref("a")], revision=1).json()["current"]["tags"] == ["z", "b"]
    assert put("s2", [ref("b")], revision=1).json()["current"]["tags"] == ["a"]


def test_a_save_that_missed_the_undo_of_a_merge_does_not_merge_again(put):
    put("s1", ["a"])
    put("s2", ["a", "b"])
    merge = retagging.merge_tags([tag("a")], tag("b"), None)
    retagging.undo_change(merge, None)
    assert put("s1", [ref("b"), "x"], revision=2).json()["tags"] == ["a", "x"]
    assert put("s2", [ref("a")], revision=1).json()["tags"] == ["a"]


def test_a_range_is_undone_after_a_rename(project, put, annotator, stored):
    put("s1", ["a"])
    put("c1", ["b"])
    url = f"projects/{project.pk}/judgments/"
    ends = {"first": provision("s1").pk, "last": provision("s2").pk, "tags": [ref("b")]}
    undo = annotator.api("post", f"{url}range/", ends).json()
    retagging.rename_tag(tag("a"), "z", None)
    assert annotator.api("post", url, undo).json() == {"saved": 2, "stale": []}
    assert stored() == {"c1": ["b"], "s1": ["z"]}
    retagging.delete_tag(tag("b"), None)
    assert annotator.api("post", f"{url}range/", ends).json()["deleted_tags"] == [ends["tags"][0]["id"]]


def test_a_save_made_on_words_since_amended_says_so(project, put):
    read = provision("s1").since_id
    import_code([source([node("s1", "c1", "New grounds.")])])
    assert put("s1", ["a"], wording=read).status_code == 200
    assert outdated(project).count() == 1
    put("s1", ["a"], wording=provision("s1").since_id)
    assert put("s1", ["a"], wording=read, revision=0).status_code == 200
    assert outdated(project).count() == 0
    assert put("s1", ["b"], wording=10**6).status_code == 400


def test_a_link_is_set_without_its_pk_and_twice_is_once(project, annotator):
    def state(**body):
        answer = annotator.api("put", f"projects/{project.pk}/links/state/", body)
        assert (answer.status_code, answer.json()) == (200, body)
        return list(Link.objects.filter(withdrawn_at=None).values_list("counterpart", flat=True))

    north, south = provision("s1").pk, provision("s1", "south").pk
    assert state(provision=north, other="south", linked=True) == [None]
    assert state(provision=north, other="south", linked=False) == []
    for _ in range(2):
        assert state(provision=north, counterpart=south, linked=True) == [south]
    for _ in range(2):
        assert state(provision=south, counterpart=north, linked=False) == []
