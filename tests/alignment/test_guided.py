import json
import re

import pytest
from django.urls import reverse

from lexweave.alignment.models import Run
from lexweave.annotation.importing import import_codebook, import_tags
from lexweave.annotation.models import Project
from lexweave.statutes.importing import import_code
from tests.samples import LAW, jsonl, node, provision, source, tagged

NORTH = [tagged("s1", "ending"), tagged("s2", "money"), tagged("s3", "children")]
SOUTH = [{**row, "jurisdiction": "south"} for row in NORTH]


@pytest.fixture
def guided(law, cli, tmp_path):
    def guided(rows, *options, **expected):
        (tmp_path / "units.jsonl").write_bytes(jsonl(rows))
        return cli("align", "--units", tmp_path / "units.jsonl", "--guide", "p", *options, **expected)

    return guided


def test_tags_carry_to_a_jurisdiction_that_has_none(guided):
    import_tags(source(NORTH), "p", "amy")
    misleading = [{**row, "tags": ["never read"]} for row in SOUTH]
    assert [row["clusters"] for row in guided(misleading)] == [row["tags"] for row in SOUTH]
    suggestions = Project.objects.get().suggestions.values_list("provision__jurisdiction__key", "tag__name")
    assert set(suggestions) == {("south", "ending"), ("south", "money"), ("south", "children")}


def test_a_codebook_alone_gives_a_first_guess(guided, analyst):
    definitions = {"ending": "Grounds such as adultery", "money": "Alimony for a spouse", "children": "Custody"}
    import_codebook(source([{"tag": tag, "definition": text} for tag, text in definitions.items()]), "p")
    assert [row["clusters"] for row in guided(NORTH + SOUTH)] == [row["tags"] for row in NORTH + SOUTH]
    assert "quality is unknown" in analyst.get(Run.objects.get().get_absolute_url()).text


def test_a_correction_stands_and_reaches_the_next_jurisdiction(guided, admin, worker):
    import_code([source([{**row, "jurisdiction": "west"} for row in LAW if row["jurisdiction"] == "south"])])
    import_tags(source([tagged("s1", "ending"), tagged("s2", "money")]), "p", "amy")
    guided([*SOUTH, *({**row, "jurisdiction": "west"} for row in NORTH)])
    import_tags(source([SOUTH[2]]), "p", "amy")
    admin.api("post", f"alignments/{Run.objects.get().pk}/repeat/")
    members = Run.objects.first().clusters.get(name="children").members
    assert set(members.values_list("provision__jurisdiction__key", "provision__key")) == {
        ("south", "s3"),
        ("west", "s3"),
    }
    assert not Project.objects.get().suggestions.filter(provision__jurisdiction__key="south", provision__key="s3")


def test_expected_quality_never_sees_the_tags_that_it_is_scored_on(guided):
    import_tags(source([*NORTH, *SOUTH[:2], tagged("s3", "money", jurisdiction="south")]), "p", "amy")
    guided(NORTH + SOUTH)
    assert [(row["jurisdiction"], row["units"]) for row in Run.objects.get().expected] == [("north", 3), ("south", 3)]
    assert Run.objects.get().expected[1]["recall"] == pytest.approx(2 / 3)


def test_what_resembles_nothing_applies_gets_no_tag(guided):
    import_code(
        [source([node("s9", None, "This act has a short title.", jurisdiction) for jurisdiction in ("north", "south")])]
    )
    import_tags(source([*NORTH, tagged("s9")]), "p", "amy")
    assert guided([tagged("s9", jurisdiction="south")])[0]["clusters"] == []


def test_a_guide_without_tags_or_with_another_method_is_refused(guided):
    import_tags(source([tagged("s1")]), "p", "amy")
    assert "needs a codebook or some tags" in guided(SOUTH, fails=True)
    assert "method of its own" in guided(SOUTH, "--method", "ctm", fails=True)


TAXES = [
    "A tax is levied on the sale of fuel, and is paid monthly.",
    "The department assesses a tax on each parcel of land.",
    "A dealer in fuel keeps records of each sale for the department.",
]


@pytest.fixture
def taxes(law):
    import_code([source([node(f"t{number}", None, text, "south") for number, text in enumerate(TAXES)])])
    return [tagged(f"t{number}", jurisdiction="south") for number in range(len(TAXES))]


@pytest.mark.parametrize("guide", [[], NORTH[1:2], [NORTH[1], tagged("s3")]], ids=["codebook", "positives", "untagged"])
def test_one_tag_goes_only_where_it_applies(guided, taxes, guide):
    import_codebook(source([{"tag": "money", "definition": "Alimony for a spouse"}]), "p")
    if guide:
        import_tags(source(guide), "p", "amy")
    assert [row["clusters"] for row in guided([*SOUTH, *taxes])] == [[], ["money"], [], [], [], []]


def test_without_strictness_a_far_provision_gets_its_nearest_tag(guided, taxes):
    import_tags(source(NORTH[1:2]), "p", "amy")
    assert guided([*taxes, *SOUTH], "--set", "strictness=0")[0]["clusters"] == ["money"]


def test_the_page_and_the_exports_say_that_nothing_applies(guided, taxes, analyst):
    import_tags(source(NORTH), "p", "amy")
    assert not any(row["clusters"] for row in guided(taxes))
    address = Run.objects.get().get_absolute_url()
    assert "no tag fits any of these provisions" in analyst.get(address).text
    members = analyst.get(f"{address}export/?format=csv").getvalue().decode().splitlines()
    assert [line.split(",")[:3] for line in members[1:]] == [["(nothing applies)", "south", row["id"]] for row in taxes]
    assert b"(nothing applies),3" in analyst.get(f"{address}export/?format=csv&matrix").getvalue()


@pytest.mark.parametrize("is_offered", [True, False])
def test_the_workbench_says_that_nothing_applies_only_where_suggestions_are_offered(guided, taxes, admin, is_offered):
    import_tags(source([*NORTH, tagged("t2", jurisdiction="south")]), "p", "amy")
    Project.objects.update(offer_suggestions=is_offered)
    guided(SOUTH)
    guided(taxes[:1])
    project = Project.objects.get()

    def says_so(key):
        page = admin.get(reverse("tag", args=[project.pk, provision(key, "south").pk]))
        return json.loads(re.search(r'<script id="judgment"[^>]*>(.*?)</script>', page.text)[1])["suggestsNothing"]

    assert [says_so(key) for key in ("t0", "t1", "s2")] == [is_offered, False, False]
    assert {row["id"] for row in admin.api("get", f"projects/{project.pk}/suggestions/").json()["results"]} == {
        "s1",
        "s2",
        "s3",
    }
