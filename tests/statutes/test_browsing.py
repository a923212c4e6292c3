from lexweave.statutes.importing import import_code
from lexweave.statutes.labels import resolve_labels
from tests.samples import LAW, node, provision, read_jsonl, source


def test_a_chapter_shows_all_of_its_sections_and_no_others(law, annotator):
    pane = annotator.get(provision("c1").get_absolute_url(), headers={"HX-Target": "pane"}).text
    assert [row["text"] in pane for row in (LAW[1], LAW[2], LAW[4])] == [True, True, False]
    assert "Edition 2020, imported from rows.jsonl" in pane


def test_the_tree_is_open_only_down_to_the_provision(law, annotator):
    assert "Custody" not in annotator.get(provision("s1").get_absolute_url()).text
    assert "Custody" in annotator.get(f"/provisions/{provision('c2').pk}/children/").text


def test_the_api_gives_breadcrumbs_and_neighbours(law, annotator):
    found = annotator.api("get", "provisions/", {"jurisdiction": "north", "id": "s2"}).json()["results"][0]
    reading = annotator.api("get", f"provisions/{found['pk']}/").json()
    assert [reading["ancestors"][0]["id"], reading["previous"]["id"], reading["next"]["id"]] == ["c1", "s1", "c2"]
    assert annotator.api("get", f"provisions/{provision('s3').pk}/").json()["next"] is None


def test_the_command_line_walks_the_tree(law, cli):
    assert [row["id"] for row in cli("show", "provision", "north")] == ["c1", "c2"]
    assert [row["id"] for row in cli("show", "provision", "north", "c1")] == ["c1", "s1", "s2"]


def test_an_analyst_downloads_a_code(law, analyst):
    response = analyst.get(f"/codes/{provision('s1').jurisdiction_id}/export/")
    assert read_jsonl(response.getvalue()) == LAW[:5]


def test_markup_in_a_code_stays_text(annotator):
    import_code([source([node("x", text="<script>alert(1)</script>", heading='"><img src=x>')])])
    page = annotator.get(provision("x").get_absolute_url()).text
    assert "<script>alert" not in page
    assert "<img" not in page


def test_queries_do_not_grow_with_the_chapter(annotator, django_assert_max_num_queries):
    import_code([source([node("c"), *(node(f"s{n}", "c", "Text.") for n in range(100))])])
    url = provision("c").get_absolute_url()
    with django_assert_max_num_queries(15):
        assert annotator.get(url).status_code == 200


def test_a_label_opens_the_section_and_not_the_chapter_of_that_number(db):
    import_code([source([node("c", number="3"), node("s", "c", "Text.", number="3")])], code="刑法")
    cited = resolve_labels(["刑法:3", "刑法:4", "民法:3", "no colon"])
    assert {label: found.provision.key for label, found in cited.items()} == {"刑法:3": "s"}


def test_a_label_opens_the_edition_in_force_or_warns(annotator):
    for edition in ("2017", "2021"):
        import_code([source([node("64", text=f"Text of {edition}.")])], code="Procedure", edition=edition)

    def cited(**year):
        found = annotator.api("get", "label/", {"label": "Procedure:64", **year}).json()
        assert found["text"] in annotator.get(found["url"]).text
        return found["text"], found["editions_differ"]

    assert cited(year=2019) == ("Text of 2017.", False)
    assert cited(year=2022) == ("Text of 2021.", False)
    assert cited() == cited(year=2001) == ("Text of 2021.", True)
