"""Who may work in a project, and whose tags they get to see."""

import pytest

from lexweave.annotation.exporting import export_tags
from lexweave.annotation.importing import import_codebook, import_tags
from lexweave.annotation.models import Project
from lexweave.annotation.tags import retagging
from lexweave.annotation.tags.codebook import export_codebook
from lexweave.annotation.tags.vocabulary import tags_offered
from lexweave.annotation.team.projects import save_project
from tests.annotation.conftest import OpenForm, tag
from tests.samples import provision, source, tagged


def admits(person):
    return Project.objects.visible_to(person.user).exists()


def test_ticking_members_limits_a_new_project(law, admin, annotator, outsider):
    form = OpenForm(admin, "/projects/new/", "Open the project")
    page = form.send(name="p", members=[annotator.user.pk], subtrees=[provision("c1").pk])
    assert "open to ann, and to no other" in page
    assert (admits(annotator), admits(outsider)) == (True, False)


def test_an_open_project_with_members_says_so_and_stays_open_until_one_is_ticked(project, admin, annotator, outsider):
    save_project(project, open_to_all=True)
    url = f"/projects/{project.pk}/settings/"
    assert "not only to its members (ann)" in admin.get(url).text
    OpenForm(admin, url, "Save").send()
    assert (admits(outsider), project.members.count()) == (True, 1)
    OpenForm(admin, url, "Save").send(members=[annotator.user.pk])
    assert not admits(outsider)
    OpenForm(admin, url, "Save").send(open_to_all="on")
    assert admits(outsider)


def test_naming_members_through_the_api_limits_it_unless_told_otherwise(project, admin, outsider):
    admin.api("patch", f"projects/{project.pk}/", {"members": ["ann"], "open_to_all": True})
    assert admits(outsider)
    admin.api("patch", f"projects/{project.pk}/", {"members": ["ann"]})
    assert not admits(outsider)


@pytest.fixture
def offered(project, put, annotator, colleague):
    put("s1", ["ann's"])
    put("s2", ["ann's"])
    put("s1", ["otto's"], colleague)
    return lambda person=colleague: [tag.name for tag in tags_offered(project, person.user)]


def test_splitting_a_private_tag_keeps_both_parts_private(offered, annotator):
    retagging.split_tag(tag("ann's"), "part", [provision("s1").pk], None)
    assert (offered(), offered(annotator)) == (["otto's"], ["ann's", "part"])


@pytest.mark.parametrize("button", ["Merge", "Split"])
def test_giving_someone_anothers_private_tag_asks_first(offered, admin, button):
    form = OpenForm(admin, tag("otto's").get_absolute_url(), button)
    typed = {"merge-into": tag("ann's").pk, "split-name": "ann's", "split-provisions": provision("s1").pk}
    assert "would show it to otto" in form.send(**typed)
    assert offered() == ["otto's"]
    form.send(**{f"{button.lower()}-reveal": "on"})
    assert "ann's" in offered()
    assert not tag("ann's").in_codebook


def test_importing_a_blind_projects_own_exports_reveals_nothing(project, offered):
    tags, codebook = list(export_tags(project)), list(export_codebook(project))
    import_tags(source([*tags, tagged("c1", "new of ann's", user="ann")]), "family")
    import_codebook(source(codebook), "family")
    assert offered() == ["otto's"]


@pytest.mark.parametrize(("keep_private", "expected"), [(False, ["ann's", "otto's"]), (True, ["otto's"])])
def test_a_new_project_takes_imported_tags_into_its_codebook_unless_told_not_to(
    project, offered, colleague, keep_private, expected
):
    import_tags(source(list(export_tags(project))), "copy", keep_private=keep_private)
    assert [tag.name for tag in tags_offered(Project.objects.get(name="copy"), colleague.user)] == expected
