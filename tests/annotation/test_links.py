import pytest

from lexweave.annotation.importing import import_links
from lexweave.annotation.models import Link
from lexweave.errors import InvalidInput
from tests.samples import jsonl, provision, source


def linked(id, counterpart, user, jurisdiction="north", other="south"):
    return {"jurisdiction": jurisdiction, "id": id, "other": other, "counterpart": counterpart, "user": user}


def test_links_are_many_to_many_without_direction_and_round_trip(law, cli):
    rows = [linked("s1", "s1", "a"), linked("s1", "s2", "a"), linked("s2", "s2", "a"), linked("s3", None, "a")]
    assert import_links(source([*rows, linked("s1", "s1", "a", "south", "north")]), "p").added == 4
    exported = cli("export", "links", "--project", "p")
    assert (exported[0]["citation"], exported[0]["counterpart_citation"]) == ("north s1", "south s1")
    assert [{name: row[name] for name in rows[0]} for row in exported] == rows


def test_agreement_counts_links_from_provisions_that_both_worked_on(law, cli):
    ours = [linked("s1", "s1", "a"), linked("s2", "s2", "a"), linked("s3", "s3", "a")]
    import_links(source([*ours, linked("s1", "s1", "b", "south", "north"), linked("s2", None, "b")]), "p")
    (row,) = cli("agreement", "p", "--of", "links")
    assert (row["units"], row["precision"], row["recall"]) == (3, 1, 0.5)


def test_no_counterpart_gives_way_to_a_link_and_not_the_other_way_round(law):
    import_links(source([linked("s1", None, "a"), linked("s1", "s1", "a", "south", "north")]), "p")
    assert [bool(link.withdrawn_at) for link in Link.objects.order_by("pk")] == [True, False]
    with pytest.raises(InvalidInput, match=r"line 1: .* remove those links first"):
        import_links(source([linked("s1", None, "a")]), "p")


def test_a_withdrawn_link_is_kept_but_no_longer_counts(project, annotator, cli):
    ends = {"provision": provision("s1").pk, "counterpart": provision("s1", "south").pk}
    pk = annotator.api("post", f"projects/{project.pk}/links/", ends).json()["pk"]
    annotator.api("delete", f"projects/{project.pk}/links/{pk}/")
    assert (cli("export", "links", "--project", "family"), Link.objects.count()) == ([], 1)


def test_links_score_an_alignment(project, cli, analyst, tmp_path):
    import_links(source([linked("s1", "s1", "a"), linked("s2", "s3", "a")]), "family")
    units = [
        {"jurisdiction": jurisdiction, "id": id} for jurisdiction in ("north", "south") for id in ("s1", "s2", "s3")
    ]
    (tmp_path / "units.jsonl").write_bytes(jsonl(units))
    cli("align", "--units", tmp_path / "units.jsonl", "--k", 3)
    pk = analyst.api("get", "alignments/").json()["results"][0]["pk"]
    scores = analyst.api("get", f"alignments/{pk}/scores/", {"project": "family"}).json()["links"]
    assert (scores["recall"], scores["predicted_pairs"]) == (0.5, 3)


def test_an_annotator_sees_a_list_of_their_links_alone(project, annotator, colleague):
    ends = {"provision": provision("s1").pk, "counterpart": provision("s2", "south").pk}
    annotator.api("post", f"projects/{project.pk}/links/", ends)
    counterpart = f'href="{provision("s2", "south").get_absolute_url()}"'
    assert counterpart in annotator.get(f"/projects/{project.pk}/links/").text
    assert counterpart not in colleague.get(f"/projects/{project.pk}/links/").text
