"""Nothing that the server sends to an annotator of a blind project holds another's work."""

import re

import pytest

from lexweave.annotation.models import Tag
from lexweave.annotation.tags.retagging import rename_tag
from lexweave.annotation.team.projects import save_project
from tests.annotation.conftest import screen
from tests.platform.test_access import routes
from tests.samples import provision


@pytest.fixture
def seen(project, put, annotator, colleague, cli):
    """All that the annotator can fetch once a colleague has worked."""

    def seen():
        put("s1", ["mine"])
        put("s1", ["mine", "hush-old"], colleague, note="hush-note", flagged=True)
        put("c1", ["hush-chapter"], colleague, passages=[{"tag": "hush-chapter", "quote": "hush-quote"}])
        rename_tag(Tag.objects.get(name="hush-old"), "hush-tag", None)
        cli("project", "adjudicate", "family", "north", "s1", "hush-gold")
        cli("project", "suggest", "family")
        colleague.api("post", f"projects/{project.pk}/links/", {"provision": provision("s1").pk, "other": "south"})
        keys = {*(provision(key).pk for key in ("c1", "s1", "s2")), *Tag.objects.values_list("pk", flat=True)}
        each = [route.replace("projects/<pk>", f"projects/{project.pk}") for route in routes()]
        urls = {re.sub(r"<\w+>", str(key), route) for route in each for key in keys} - {"api/v1/schema/"}
        return "".join(annotator.get(f"/{url}").getvalue().decode() for url in urls)

    return seen


@pytest.mark.parametrize("vocabulary", ["shared", "free"])
@pytest.mark.either_stack
def test_no_route_gives_away_anothers_work(project, seen, vocabulary):
    save_project(project, vocabulary=vocabulary)
    everything = seen()
    assert "mine" in everything
    assert re.findall(r"hush-\w+|\"(?:user|annotator)\": ?\"otto\"", everything) == []


@pytest.mark.either_stack
def test_a_project_that_is_not_blind_shows_it(project, seen):
    save_project(project, blind=False)
    assert {"hush-tag", "hush-note", "hush-quote"} <= set(re.findall(r"hush-\w+", seen()))


def test_two_who_type_the_same_hidden_tag_share_it(project, put, colleague):
    put("s1", ["Grounds"])
    put("s2", ["grounds"], colleague)
    (offered,) = colleague.api("get", f"projects/{project.pk}/tags/").json()["results"]
    assert (offered["uses"], Tag.objects.count()) == (1, 1)


@pytest.mark.parametrize(
    ("options", "visible"),
    [({}, False), ({"blind": False}, True), ({"offer_suggestions": True}, True)],
)
def test_a_judgment_records_whether_suggestions_were_visible(project, put, annotator, cli, options, visible):
    put("s1", ["grounds"])
    put("s2", ["alimony"])
    save_project(project, **options)
    cli("project", "suggest", "family")
    page = annotator.get(f"/projects/{project.pk}/tag/{provision('s2', 'south').pk}/")
    assert [suggestion["name"] for suggestion in screen(page)["editor"]["suggestions"]] == ["alimony"] * visible
    assert len(cli("export", "tags", "--project", "family")) == 2
    assert put("s2", ["alimony"], jurisdiction="south").json()["suggestions_visible"] == visible
