import pytest

from lexweave.accounts.models import User
from lexweave.annotation.exporting import export_tags
from lexweave.annotation.gold.results import gold_tags
from lexweave.annotation.importing import import_codebook, import_tags
from lexweave.annotation.models import Project, Revision
from lexweave.annotation.team.projects import save_project
from lexweave.errors import InvalidInput
from tests.samples import provision, source, tagged, upload


def test_agreement_compares_groupings_on_what_both_finished(law, cli, analyst):
    import_tags(source([tagged("s1", "x"), tagged("s2", "x"), tagged("s3", "y"), tagged("c1", "x")]), "p", "amy")
    import_tags(source([tagged("s1", "all"), tagged("s2", "all"), tagged("s3", "all")]), "p", "bo")
    import_tags(source([tagged("c2", "z")]), "p", "cy")
    rows = cli("agreement", "p")
    assert [[row[key] for key in ("a", "b", "units", "precision", "recall", "f1")] for row in rows] == [
        ["amy", "bo", 3, 1 / 3, 1, 0.5],
        ["amy", "cy", 0, None, None, None],
        ["bo", "cy", 0, None, None, None],
    ]
    pk = Project.objects.get().pk
    assert analyst.api("get", f"projects/{pk}/agreement/").json()["results"] == rows
    page = analyst.get(f"/projects/{pk}/agreement/").text
    assert "0.333" in page
    assert "undefined" in page


def test_gold_is_each_tag_of_at_least_half_who_finished(law):
    rows = [tagged("s1", "x", "y", user="a"), tagged("s1", "x", user="b"), tagged("s1", user="c")]
    import_tags(source([*rows, tagged("s2", "y", user="a"), tagged("s2", user="b")]), "p")
    assert gold_tags(Project.objects.get()) == {provision("s1").pk: ["x"], provision("s2").pk: ["y"]}


def test_free_vocabularies_need_a_chosen_annotator_for_gold(project):
    save_project(project, vocabulary="free")
    import_tags(source([tagged("s1", "x", user="a"), tagged("s1", "y", user="b")]), "family")
    with pytest.raises(InvalidInput, match="whose tags are the gold"):
        gold_tags(project)
    save_project(project, gold_annotator=User.objects.get(username="b"))
    assert gold_tags(project) == {provision("s1").pk: ["y"]}


def test_an_export_imports_to_the_same_judgments(law):
    rows = [
        tagged("s1", "z", "a", user="amy"),
        tagged("s2", user="amy"),
        tagged("s1", "=1+1", jurisdiction="south", user="bo"),
    ]
    import_tags(source(rows), "p", "ignored")
    assert list(export_tags(Project.objects.get())) == rows
    assert not User.objects.filter(username="ignored").exists()


def test_a_row_supersedes_the_earlier_judgment_and_history_keeps_it(law):
    import_tags(source([tagged("s1", "old"), tagged("s2", "same")]), "p", "amy")
    counts = import_tags(
        source([tagged("s1", "x"), tagged("s1", "new"), tagged("s2", "same"), tagged("s3")]), "p", "amy"
    )
    assert counts.as_row() == {"added": 1, "changed": 1, "unchanged": 1, "skipped": 1}
    assert [revision.tags for revision in Revision.objects.filter(judgment__provision=provision("s1"))] == [
        ["new"],
        ["old"],
    ]


def test_an_unknown_provision_is_named_and_nothing_is_created(law):
    with pytest.raises(InvalidInput, match="line 2: the jurisdiction 'north' has no provision 's9'"):
        import_tags(source([tagged("s1", "x"), tagged("s9", "x")]), "p", "amy")
    assert not Project.objects.exists()
    assert not User.objects.exists()


def test_imported_tags_widen_the_project_just_enough(project, admin, worker):
    admin.api("post", "imports/tags/", {"file": upload([tagged("s3", "custody")]), "project": "family", "user": "ann"})
    selection = Project.objects.get().selection
    assert (provision("s3") in selection, provision("c2") in selection) == (True, False)


def test_a_codebook_defines_and_nests_new_and_existing_tags(law, cli):
    import_tags(source([tagged("s1", "Grounds")]), "p", "amy")
    counts = import_codebook(source("tag;definition;parent\ngrounds;Causes.;Divorce\ndivorce;All.;", "book.csv"), "p")
    assert (counts.added, counts.changed) == (1, 1)
    exported = cli("export", "codebook", "--project", "p")
    assert [list(row.values()) for row in exported] == [
        ["divorce", "All.", "", ""],
        ["Grounds", "Causes.", "", "divorce"],
    ]
    assert import_codebook(source(exported), "p").unchanged == 2
    with pytest.raises(InvalidInput, match="under itself"):
        import_codebook(source([{"tag": "divorce", "definition": "", "parent": "grounds"}]), "p")


def test_agreement_beyond_chance_is_for_codebooks_and_matching_tags_for_free_vocabularies(project, cli, analyst):
    rows = [tagged(id, tag, user=user) for user in "ab" for id, tag in (("s1", "x"), ("s2", "y"))]
    import_tags(source(rows), "shared")
    assert [cli("agreement", "shared", "--of", "tags")[0][key] for key in ("units", "alpha_masi")] == [2, 1]
    save_project(project, vocabulary="free")
    import_tags(source([{**row, "tags": [row["user"] + row["tags"][0]]} for row in rows]), "family")
    (pair,) = cli("agreement", "family", "--of", "tags")[0]["matches"]
    assert [(match["a_tag"], match["b_tag"]) for match in pair["tags"]] == [("ax", "bx"), ("ay", "by")]
    assert "Which of their tags match" in analyst.get(f"/projects/{project.pk}/agreement/").text
