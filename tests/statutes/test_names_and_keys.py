"""People see a jurisdiction's name and a provision's proper citation. Programs keep getting the key."""

from importlib import import_module

import pytest
from django.apps import apps

from lexweave.annotation.api.judgments import SuggestionSerializer
from lexweave.annotation.api.projects import AssignmentSerializer
from lexweave.annotation.models import Assignment
from lexweave.statutes.importing import import_code
from lexweave.statutes.models import Citation, Code, Jurisdiction
from lexweave.statutes.naming import name_code, name_jurisdiction, names_after_import
from tests.samples import node, provision, source


@pytest.fixture
def named(law):
    for jurisdiction in Jurisdiction.objects.all():
        name_jurisdiction(jurisdiction.pk, f"The {jurisdiction.key.title()}")
    for code in Code.objects.all():
        name_code(code, f"{code.jurisdiction.key.title()} Stat. § {{number}}")


def test_counterparts_have_keys_in_the_api_and_citations_on_pages(named, cli, analyst):
    cli("counterparts", "north", "south")
    section, match = provision("s2"), provision("s2", "south")
    (search,) = analyst.api("get", f"provisions/{section.pk}/counterparts/").json()["results"]
    assert search["other"] == "south"
    for page in (section.get_absolute_url(), f"/provisions/{section.pk}/counterparts/{match.pk}/"):
        assert f"South Stat. § {match.number}" in analyst.get(page).text


def test_suggestions_and_assignments_keep_the_key(named, analyst):
    section = provision("s1")
    suggested = {"provision_id": section.pk, "provision": section, "tag": "marriage", "score": 1}
    assert SuggestionSerializer(suggested).data["jurisdiction"] == "north"
    assignment = Assignment(jurisdiction=section.jurisdiction)
    title = AssignmentSerializer().fields["title"].get_attribute(assignment)
    assert (title, str(assignment)) == ("north", "The North")


def test_a_hit_has_its_citation(db, analyst):
    import_code([source([node("14-2-106", None, "A marriage licence.", "us-co")])])
    assert "Colo. Rev. Stat. § 14-2-106" in analyst.get("/search/", {"q": "licence"}).text


def test_a_preview_has_the_names_that_the_import_will_give(named):
    names = names_after_import(["north", "ke", "east"])
    assert [names[key] for key in ("north", "ke", "east")] == ["The North", "Kenya", "east"]


def test_an_upgrade_gives_stored_references_their_laws(db):
    import_code([source([node("1-1", None, "See Idaho Code § 32-717. See also section 1-2.", "us-ut")])])
    Citation.objects.update(law="")
    import_module("lexweave.statutes.migrations.0007_names").read_references_again(apps, None)
    assert sorted(Citation.objects.values_list("number", "law")) == [("1-2", ""), ("32-717", "Idaho Code")]
