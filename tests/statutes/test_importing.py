import pytest

from lexweave.errors import InvalidInput
from lexweave.jobs.models import Job
from lexweave.statutes.exporting import export_code
from lexweave.statutes.importing import import_code
from lexweave.statutes.importing.layout import Numbering, merge_siblings
from lexweave.statutes.labels import resolve_labels
from lexweave.statutes.lookup import find_jurisdiction
from lexweave.statutes.models import Edition, Jurisdiction, Provision
from lexweave.statutes.signals import provisions_changed
from tests.samples import LAW, node, provision, source, upload

NORTH = LAW[:5]


def exported(key="north"):
    return list(export_code(find_jurisdiction(key)))


def test_the_export_is_the_import(law):
    assert exported() == NORTH


def test_importing_a_file_twice_changes_nothing(law):
    before = list(Provision.objects.values()), list(Edition.objects.values())
    assert import_code([source(LAW)], edition="2020").unchanged == len(LAW)
    assert (list(Provision.objects.values()), list(Edition.objects.values())) == before


def test_options_fill_only_what_the_rows_leave_out(db):
    import_code([source([node("a", jurisdiction=None), node("b", code="Own")])], jurisdiction="west", code="Given")
    assert (exported("west")[0]["code"], exported()[0]["code"]) == ("Given", "Own")


def test_an_amendment_keeps_the_provision_and_its_earlier_text(law):
    before, heard = provision("s1"), []

    def listen(amended, **_):
        heard.extend(amended)

    provisions_changed.connect(listen)
    counts = import_code([source([{**LAW[1], "text": "New."}, node("s1a", "c1", "Inserted.")])], edition="2024")
    assert (counts.added, counts.changed, heard) == (1, 1, [before.pk])
    assert [row["id"] for row in exported()] == ["c1", "s1", "s1a", "s2", "c2", "s3"]
    assert [(w.text, w.since.label) for w in before.earlier_wordings.all()] == [(before.text, "2020")]
    assert [below.key for below in provision("c2").subtree()] == ["c2", "s3"]


def test_a_provision_can_move_under_a_new_parent(law):
    import_code([source([node("t1"), {**LAW[3], "parent": "t1"}])])
    assert [above.key for above in provision("s3").ancestors()] == ["t1", "c2"]
    assert provision("s3").depth == 2


def test_only_replace_repeals_and_only_in_its_own_code(law):
    import_code([source([node("x", text="Other.", code="Other")])])
    assert import_code([source(NORTH[1:2])]).repealed == 0
    assert import_code([source(NORTH[1:2])], replace=True).repealed == 3
    assert [row["id"] for row in exported()] == ["c1", "s1", "x"]
    assert provision("s3").text == LAW[4]["text"]
    assert import_code([source(NORTH)]).changed == 3
    assert exported()[:5] == NORTH


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ([node("x", "nowhere", jurisdiction="west")], "line 9: the parent 'nowhere'"),
        ([node("x", "y"), node("y", "x")], "line 9: the parents of 'x' go round in a cycle"),
        ([node("s1", "c2", "Twice.")], "line 9: the same id as rows.jsonl, line 2"),
        ([node("x", jurisdiction="")], 'line 9: "jurisdiction" is missing'),
        ([{"jurisdiction": "north", "id": "x", "tags": []}], "line 9: there is neither"),
        ([node(f"d{n}", f"d{n - 1}" if n else None) for n in range(2000)], "line 41: the tree is more than 32"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_imported(db, bad, cause):
    with pytest.raises(InvalidInput, match=cause):
        import_code([source(LAW + bad)])
    assert not Jurisdiction.objects.exists()


@pytest.mark.parametrize(
    ("stored", "imported", "merged"),
    [
        *[
            ("c", "abcd", "abcd"),
            ("abcd", "c", "abcd"),
            ("xy", "ab", "xyab"),
            ("abc", "ax", "axbc"),
            ("abc", "ca", "cba"),
        ],
        *[("9", "1", "19"), ("25", "139", "12359"), ("52", "3", "523")],
    ],
)
def test_siblings_keep_the_sources_order(stored, imported, merged):
    assert "".join(merge_siblings(stored, imported, lambda key: Numbering("", "title", key))) == merged


def test_an_upload_runs_as_a_job_and_leaves_no_file(admin, worker, settings):
    job = admin.api("post", "imports/codes/", {"file": [upload(NORTH), upload(LAW[5:])]}).json()
    assert admin.api("get", f"jobs/{job['pk']}/").json()["result"]["added"] == len(LAW)
    assert list((settings.MEDIA_ROOT / "uploads").iterdir()) == []


def test_a_bad_upload_shows_its_line_on_the_job_page(admin, worker):
    response = admin.post("/codes/import/", {"file": upload([LAW[0], {"text": "x"}], "bad.jsonl")}, follow=True)
    assert "bad.jsonl, line 2: &quot;id&quot; is missing" in response.text
    assert Job.objects.get().status == "failed"


def test_a_field_that_a_row_lacks_keeps_its_stored_value(law):
    import_code([source([{"jurisdiction": "NORTH", "id": "s1", "text": "Amended."}])])
    amended = provision("s1")
    assert (amended.text, amended.heading, amended.parent.key) == ("Amended.", "Grounds", "c1")


def test_a_file_that_calls_the_text_otherwise_is_refused(db):
    with pytest.raises(InvalidInput, match='no row has "text"'):
        import_code([source([{"jurisdiction": "north", "id": "s1", "heading": "Grounds", "body": "Adultery."}])])


def test_an_older_edition_joins_the_history_unless_it_replaces(law):
    older = [source([node("s1", "c1", "Old words.")])]
    assert [import_code(older, edition="1990").changed for _ in range(2)] == [1, 0]
    assert provision("s1").text.startswith("Adultery")
    assert resolve_labels(["north:s1"], 1995)["north:s1"].wording.text == "Old words."
    import_code(older, edition="1990", replace=True)
    assert provision("s1").text == "Old words."


def test_a_jurisdiction_can_be_deleted_until_someone_works_on_it(project, cli):
    cli("project", "tag", "family", "north", "s1", "grounds", "--user", "ann")
    assert "People have worked" in cli("remove", "jurisdiction", "north", fails=True)
    assert "People have worked" in cli("remove", "project", "family", fails=True)
    cli("remove", "jurisdiction", "south")
    assert [row["jurisdiction"] for row in cli("show", "jurisdictions")] == ["north"]
