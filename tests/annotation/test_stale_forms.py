"""A form that was opened before something changed does not undo that change unseen."""

import pytest

from lexweave.annotation.gold.results import Finished
from lexweave.annotation.gold.settling import settle
from lexweave.annotation.judging.rereading import outdated
from lexweave.annotation.models import Project, Tag
from lexweave.annotation.tags import retagging
from lexweave.annotation.tags.codebook import describe_tag
from lexweave.annotation.team.assignments import assign
from lexweave.annotation.team.projects import save_project
from lexweave.statutes.importing import import_code
from tests.annotation.conftest import OpenForm, tag
from tests.samples import LAW, node, provision, source

REFUSED = "changed since you opened"


@pytest.fixture
def verdict(project, put, colleague, admin):
    put("s1", ["a", "b"])
    put("s1", ["a"], colleague)
    put("s2", ["c"])
    return lambda button="Settle": OpenForm(admin, f"/projects/{project.pk}/adjudication/{provision('s1').pk}/", button)


def gold(project):
    return Finished(project).adjudicated.get(provision("s1").pk)


def test_settling_follows_a_rename_and_a_merge(project, verdict):
    form = verdict()
    rename = retagging.rename_tag(tag("a"), "z", None)
    retagging.merge_tags([tag("b")], tag("c"), None)
    form.send(others="A|new")
    assert gold(project) == ["c", "new", "z"]
    retagging.undo_change(rename, None)


def test_settling_on_a_deleted_tag_is_refused_and_it_can_then_be_made_anew(project, verdict):
    form = verdict()
    retagging.delete_tag(tag("c"), None)
    assert "have been deleted: “c”" in form.send(others="c")
    assert (gold(project), Tag.objects.live().count()) == (None, 2)
    form.send()
    assert gold(project) == ["a", "b", "c"]


@pytest.mark.parametrize("button", ["Settle", "Reopen"])
@pytest.mark.parametrize("change", ["tags", "flag", "newcomer", "split", "amendment"])
def test_a_verdict_names_the_judgments_that_were_seen(project, verdict, put, admin, button, change):
    settle(project, provision("s1"), ["c"], None)
    form = verdict(button)
    {
        "tags": lambda: put("s1", ["b"]),
        "flag": lambda: put("s1", ["a", "b"], flagged=True),
        "newcomer": lambda: put("s1", [], admin),
        "split": lambda: retagging.split_tag(tag("b"), "z", [provision("s1").pk], None),
        "amendment": lambda: import_code([source([node("s1", "c1", "New grounds.")])]),
    }[change]()
    assert REFUSED in form.send(tag_ids=[tag("a").pk], note="Typed.")
    assert (gold(project), form.values["note"]) == (["c"], ["Typed."])
    form.send()
    assert gold(project) == (["a"] if button == "Settle" else None)


def test_the_api_may_name_them_too(project, verdict, put, admin):
    url = f"projects/{project.pk}/adjudication/{provision('s1').pk}/"
    seen = admin.api("get", url).json()["judgments_revision"]
    put("s1", [])
    assert admin.api("put", url, {"tags": ["a"], "judgments_revision": seen}).status_code == 409
    assert admin.api("put", url, {"tags": ["a"]}).status_code == 200


def test_only_the_unanimous_that_were_counted_are_accepted(project, put, colleague, admin, annotator):
    def agree(id, *tags):
        for person in (annotator, colleague):
            put(id, tags, person)

    agree("c1", "a")
    agree("s1", "a")
    form = OpenForm(admin, f"/projects/{project.pk}/adjudication/", "Accept the 2")
    agree("s1", "b")
    agree("s2", "a")
    assert "left for you to look at" in form.send()
    assert Finished(project).adjudicated == {provision("c1").pk: ["a"]}


def test_results_say_when_they_rest_on_changed_law(project, verdict, put, colleague, admin, cli):
    put("s1", ["a"])
    put("s2", ["c"], colleague)
    import_code([source([LAW[0], node("s1", "c1", "New grounds.")])], replace=True)
    (row,) = cli("agreement", "family", "--of", "tags")
    assert (row["judgments_on_amended"], row["judgments_on_repealed"]) == (2, 2)
    pages = f"/projects/{project.pk}"
    assert "amended since: 2" in admin.get(f"{pages}/agreement/").text
    assert "amended since it was tagged" in admin.get(f"{pages}/adjudication/?state=unanimous").text
    assert "on earlier words" in admin.get(f"{pages}/adjudication/{provision('s1').pk}/").text
    assert "marked “amended”" in admin.get(f"{pages}/export/").text
    cli("project", "accept-unanimous", "family")
    assert outdated(project).filter(annotator=None).count() == 1


@pytest.mark.parametrize("button", ["Save", "Rename", "Merge", "Split", "Delete"])
def test_a_change_to_a_tag_names_the_tag_that_was_seen(project, verdict, admin, button):
    save_project(project, blind=False)
    form = OpenForm(admin, tag("a").get_absolute_url(), button)
    typed = {"describe-examples": "Mine.", "rename-name": "y", "merge-into": tag("b").pk, "split-name": "y"}
    describe_tag(tag("a"), definition="Something else.")
    assert "Definition: Something else." in form.send(**typed, **{"split-provisions": provision("s1").pk})
    assert (project.tag_changes.count(), tag("a").examples) == (0, "")
    form.send()
    assert project.tag_changes.count() or tag("a").examples == "Mine."


def test_a_deletion_names_the_uses_that_were_seen_and_a_gone_tag_is_not_revived(verdict, put, admin):
    delete, describe = (OpenForm(admin, tag("b").get_absolute_url(), button) for button in ("Delete", "Save"))
    put("c1", ["b"])
    assert "Uses: 2" in delete.send()
    delete.send()
    assert "merged or deleted meanwhile" in describe.send()
    assert not Tag.objects.live().filter(name="b").exists()


def test_the_api_checks_a_revision_where_one_is_given(project, verdict, admin):
    base = f"projects/{project.pk}/"
    tag_url = f"{base}tags/{tag('a').pk}/"
    of_project = admin.api("get", base).json()["revision"]
    of_tag = admin.api("get", f"{base}tags/").json()["results"][0]["revision"]
    of_work = admin.api("get", f"{base}assignments/").json()["revision"]
    changes = [
        ("patch", base, {"guidelines": "New.", "revision": of_project}),
        ("patch", tag_url, {"name": "z", "revision": of_tag}),
        ("post", f"{base}assignments/", {"annotators": ["ann"], "revision": of_work}),
    ]
    assert [[admin.api(*change).status_code for _ in range(2)] for change in changes] == [[200, 409]] * 3
    assert admin.api("delete", f"{tag_url}?revision={of_tag}").status_code == 409


def test_settings_do_not_bring_back_a_member_who_was_removed(project, admin):
    url = f"/projects/{project.pk}/settings/"
    settings, deletion = OpenForm(admin, url, "Save"), OpenForm(admin, url, "Delete")
    save_project(project, members=[])
    assert "Members: " in settings.send(guidelines="Typed.")
    assert REFUSED in deletion.send()
    assert (Project.objects.get().members.count(), settings.values["guidelines"][0].strip()) == (0, "Typed.")


def test_assignments_are_not_replaced_or_taken_back_unseen(project, admin, annotator, colleague):
    assign(project, None, [annotator.user], 1)
    url = f"/projects/{project.pk}/assign/"
    forms = [OpenForm(admin, url, button) for button in ("Assign", "Take back")]
    ticked = list(project.assignments.values_list("pk", flat=True))
    assign(project, None, [colleague.user], 1)
    assert all(REFUSED in form.send(assignment=ticked) for form in forms)
    assert {work.annotator for work in project.assignments.all()} == {colleague.user}


@pytest.fixture
def search(project, annotator):
    return lambda button="to all": OpenForm(annotator, "/search/?q=grounds&jurisdiction=north", button)


def test_tagging_results_follows_a_rename_and_refuses_a_deleted_tag(search, put, stored):
    put("s2", ["a", "b"])
    first, second = search(), search()
    retagging.rename_tag(tag("a"), "z", None)
    retagging.delete_tag(tag("b"), None)
    assert "got “z”" in first.send(tag="a")
    assert "have been deleted" in second.send(tag="b")
    assert stored()["s1"] == ["z"]
    search().send(tag="b")
    assert stored()["s1"] == ["z", "b"]


def test_a_tab_takes_back_only_the_tagging_that_it_shows(search, stored):
    search().send(tag="first")
    stale = search("Take back “first”")
    search().send(tag="second")
    assert "nothing was taken back" in stale.send()
    retagging.rename_tag(tag("first"), "renamed", None)
    search("Take back “second”").send()
    assert stored()["s1"] == ["renamed"]


def test_all_results_means_those_that_were_found(search, stored):
    form = search()
    import_code([source([node("s2", "c1", "More grounds.")])])
    assert "results have changed" in form.send(tag="a")
    assert stored() == {}
