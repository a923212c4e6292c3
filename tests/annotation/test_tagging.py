from dataclasses import asdict

import pytest
from django.db.models import ProtectedError

from lexweave.annotation.judging.judgments import JudgmentState
from lexweave.annotation.models import Project, Revision, Tag
from lexweave.annotation.team.projects import save_project
from lexweave.statutes.importing import import_code
from tests.annotation.conftest import screen
from tests.samples import LAW, node, provision, source


def standing(tags, revision):
    return asdict(JudgmentState(tags, revision, tag_ids=[Tag.objects.get(name=name).pk for name in tags]))


def test_tags_are_made_on_first_use_and_keep_their_first_spelling(put):
    assert put("c1", ["Grounds", " fault  based"]).json() == standing(["Grounds", "fault based"], 1)
    assert put("s1", ["grounds", "GROUNDS"]).json()["tags"] == ["Grounds"]
    assert Tag.objects.count() == 2


def test_nothing_applies_is_not_unread(put, cli):
    put("s1", [])
    put("s2", ["alimony"])
    put("s2", None)
    assert cli("export", "tags", "--project", "family") == [
        {"jurisdiction": "north", "id": "s1", "tags": [], "user": "ann", "citation": "north s1"}
    ]


def test_every_change_is_kept(put, project, annotator):
    for tags in (["a"], ["a", "b"], ["b", "a"], None):
        put("s1", tags)
    history = annotator.api("get", f"projects/{project.pk}/judgments/{provision('s1').pk}/history/").json()
    assert [revision["tags"] for revision in history["results"]] == [None, ["a", "b"], ["a"]]


def test_a_save_over_unseen_work_is_refused_and_changes_nothing(put):
    put("s1", ["first tab"], revision=0)
    refused = put("s1", ["second tab"], revision=0)
    assert (refused.status_code, refused.json()["current"]) == (409, standing(["first tab"], 1))
    assert (Tag.objects.count(), Revision.objects.count()) == (1, 1)


def test_a_save_sent_twice_is_no_conflict(put):
    assert put("s1", ["a"], revision=0).json() == put("s1", ["a"], revision=0).json() == standing(["a"], 1)


def test_only_members_tag_and_only_what_the_project_covers(put, project, outsider):
    assert put("s3", ["custody"]).status_code == 400
    assert put("s1", ["a"], outsider).status_code == 404
    save_project(project, open_to_all=True)
    assert put("s1", ["a"], outsider).status_code == 200


def test_unsent_work_is_not_saved_under_another_login(project, admin, annotator):
    url = f"/api/v1/projects/{project.pk}/judgments/{provision('s1').pk}/"
    response = admin.put(url, {"tags": ["a"]}, "application/json", headers={"X-Lexweave-User": str(annotator.user.pk)})
    assert response.status_code == 403


@pytest.mark.parametrize(("vocabulary", "offered"), [("shared", ["mine", "theirs"]), ("free", ["mine"])])
def test_a_free_vocabulary_hides_other_peoples_tags(put, project, annotator, admin, vocabulary, offered):
    save_project(project, vocabulary=vocabulary, blind=False)
    put("s1", ["mine"])
    put("s1", ["theirs"], admin)
    assert [tag["name"] for tag in annotator.api("get", f"projects/{project.pk}/tags/").json()["results"]] == offered


def test_judgments_outlive_a_reimport_and_block_deletions(put, cli, annotator):
    put("s1", ["grounds"])
    import_code([source(LAW[3:5])], replace=True)
    assert cli("export", "tags", "--project", "family")[0]["tags"] == ["grounds"]
    for thing in (Tag.objects.get(), annotator.user, provision("s1"), Project.objects.get()):
        with pytest.raises(ProtectedError):
            thing.delete()


def test_next_leaves_a_subtree_for_the_next_part_of_the_project(project, annotator):
    last, first = provision("s2"), provision("s1", "south")
    assert screen(annotator.get(f"/projects/{project.pk}/tag/{last.pk}/"))["next"] == first
    assert screen(annotator.get(f"/projects/{project.pk}/tag/{first.pk}/"))["previous"] == last


def test_tagging_resumes_after_the_last_judgment_and_then_goes_back_for_the_rest(put, project, annotator):
    put("s1", ["a"])
    assert screen(annotator.get(f"/projects/{project.pk}/tag/", follow=True))["provision"] == provision("s2")
    put("s3", ["a"], jurisdiction="south")
    assert screen(annotator.get(f"/projects/{project.pk}/tag/", follow=True))["provision"] == provision("c1")


def test_a_chapters_tags_show_below_it_but_are_not_exported(put, project, annotator, cli):
    put("c1", ["divorce law"])
    (chapter,) = screen(annotator.get(f"/projects/{project.pk}/tag/{provision('s1').pk}/"))["editor"]["above"]
    assert chapter["standing"]["tags"] == ["divorce law"]
    assert [row["id"] for row in cli("export", "tags", "--project", "family")] == ["c1"]


def test_a_project_is_opened_alike_by_api_and_command(law, admin, cli):
    by_api = admin.api("post", "projects/", {"name": "a", "jurisdictions": ["south"], "subtrees": [provision("c1").pk]})
    (by_command,) = cli("project", "add", "b", "--jurisdiction", "south", "--subtree", "north:c1")
    assert {**by_api.json(), "pk": 0, "name": ""} == {**by_command, "pk": 0, "name": ""}
    assert admin.api("post", "projects/", {"name": "a", "jurisdictions": ["south"]}).status_code == 409
    assert cli("project", "tag", "b", "north", "s1", "x", "y", "--user", "ada")[0]["tags"] == ["x", "y"]


def test_saving_the_settings_page_untouched_keeps_the_project(project, admin):
    url = f"/projects/{project.pk}/settings/"
    form = admin.get(url).context["form"]
    assert admin.post(url, {field.name: field.value() for field in form if field.value()}).status_code == 302
    saved = Project.objects.get()
    assert (saved.selection.parts, saved.members.count(), saved.open_to_all) == (project.selection.parts, 1, False)
    assert (saved.blind, saved.offer_suggestions) == (True, None)


def test_a_flag_note_and_passage_stay_until_they_are_changed(put):
    passage = {"tag": "grounds", "quote": "Adultery"}
    put("s1", ["grounds", "fault"], flagged=True, note="Unsure.", passages=[{**passage, "tag": "GROUNDS"}])
    kept = put("s1", ["grounds"]).json()
    assert (kept["flagged"], kept["note"], kept["passages"]) == (True, "Unsure.", [passage])
    assert put("s1", ["fault"], flagged=False).json()["passages"] == []
    assert Revision.objects.get(number=2).extras == {"flagged": True, "note": "Unsure.", "passages": [passage]}


def test_an_amendment_is_pointed_out_until_the_tags_are_confirmed(put, project, annotator):
    def amended():
        return screen(annotator.get(f"/projects/{project.pk}/tag/{provision('s1').pk}/"))["editor"]["amended"]

    put("s1", ["grounds"])
    assert not amended()
    import_code([source([node("s1", "c1", "New grounds.")])])
    assert amended()
    put("s1", ["grounds"], revision=1)
    assert not amended()


def test_a_range_adds_to_what_is_there_and_its_undo_spares_later_work(put, project, annotator, stored):
    put("s1", ["grounds"])
    chapter = {"first": provision("c1").pk, "last": provision("c2").pk, "tags": ["divorce"]}
    undo = annotator.api("post", f"projects/{project.pk}/judgments/range/", chapter).json()
    assert stored() == {"c1": ["divorce"], "s1": ["grounds", "divorce"], "s2": ["divorce"]}
    put("s2", ["divorce", "alimony"])
    assert annotator.api("post", f"projects/{project.pk}/judgments/", undo).json()["stale"] == [provision("s2").pk]
    assert stored() == {"s1": ["grounds"], "s2": ["divorce", "alimony"]}


def test_tags_are_added_to_listed_provisions_and_an_impossible_id_is_only_unknown(put, project, annotator, stored):
    judgments, impossible = f"projects/{project.pk}/judgments/", 2**63
    put("s1", ["grounds"])
    annotator.api("post", f"{judgments}add/", {"provisions": [provision("s1").pk, impossible], "tags": ["divorce"]})
    refusal = annotator.api("post", judgments, {"judgments": [{"provision": -2 * impossible, "tags": ["lost"]}]})
    assert "is not part of this project" in refusal.json()["detail"]
    form = {"project": project.pk, "tag": "lost", "provisions": [impossible]}
    assert annotator.post("/search/tag/?q=grounds", form).status_code == 400
    assert stored() == {"s1": ["grounds", "divorce"]}


def test_nothing_applies_over_a_range_takes_no_tag_away(put, project, annotator, stored):
    put("s1", ["grounds"])
    ends = {"first": provision("s2").pk, "last": provision("s1").pk, "tags": []}
    annotator.api("post", f"projects/{project.pk}/judgments/range/", ends)
    assert stored() == {"s1": ["grounds"], "s2": []}


def test_a_deactivated_annotators_judgments_stay(put, cli, stored):
    put("s1", ["grounds"])
    cli("user", "change", "ann", "--inactive")
    assert stored() == {"s1": ["grounds"]}
