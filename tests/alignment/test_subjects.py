import io

import docx
import pytest

from lexweave.alignment import storing
from lexweave.alignment.models import Correction, Membership, Run
from lexweave.alignment.subjects.correcting import rename
from lexweave.annotation.importing import import_tags
from lexweave.statutes.importing import import_code
from tests.ml.test_paragraphs import ALIMONY, CUSTODY, OMNIBUS
from tests.samples import LAW, node, provision, read_jsonl, source, tagged

SECTIONS = [row for row in LAW if row["text"]]


@pytest.fixture(params=["auto", "wv-body", "guided"])
def run(request, law, admin, worker):
    asked = {"jurisdictions": ["north", "south"], "method": request.param, "k": 3}
    if request.param == "guided":
        import_tags(
            source([tagged(row["id"], row["heading"]) for row in SECTIONS if row["jurisdiction"] == "north"]),
            "p",
            "amy",
        )
        asked = {"jurisdictions": ["north", "south"], "guide": "p"}
    admin.api("post", "alignments/", asked)
    return Run.objects.get()


only_auto = pytest.mark.parametrize("run", ["auto"], indirect=True)


def subject_of(run, key):
    return run.clusters.get(members__provision=provision(key))


def correct(person, cluster, kind, **fields):
    return person.api(
        "post", f"alignments/{cluster.run_id}/clusters/{cluster.number}/correct/", {"kind": kind, **fields}
    )


def members(run):
    return {
        cluster.subject: {
            f"{member.provision.jurisdiction.key} {member.provision.key}" for member in cluster.members.all()
        }
        for cluster in run.clusters.all()
    }


def repeated(admin):
    admin.api("post", f"alignments/{Run.objects.first().pk}/repeat/")
    return Run.objects.first()


def test_a_name_a_merge_and_a_split_survive_two_new_runs(run, analyst, admin):
    grounds, alimony, custody = (subject_of(run, key) for key in ("s1", "s2", "s3"))
    correct(analyst, grounds, "rename", name="Ending a marriage")
    correct(analyst, alimony, "merge", target=grounds.number)
    correct(analyst, custody, "split", name="Southern children", provisions=[provision("s3", "south").pk])
    corrected = members(run)
    assert corrected == {
        "Ending a marriage": {"north s1", "south s1", "north s2", "south s2"},
        custody.subject: {"north s3"},
        "Southern children": {"south s3"},
    }
    assert members(repeated(admin)) == members(repeated(admin)) == corrected
    assert Run.objects.count() == 3


def test_a_moved_provision_stays_moved_and_only_it_bears_the_persons_name(run, analyst, admin):
    grounds, moved = subject_of(run, "s1"), provision("s2", "south")
    correct(analyst, subject_of(run, "s2"), "move", target=grounds.number, provisions=[moved.pk])
    latest = repeated(admin)
    rows = analyst.api("get", f"provisions/{moved.pk}/subjects/").json()["results"]
    assert [
        (row["cluster"]["subject"], row["placed_by"]) for row in rows if row["cluster"]["alignment"] == latest.pk
    ] == [(grounds.subject, "ana")]
    assert subject_of(latest, "s1").members.exclude(placed_by=None).count() == 1


@only_auto
def test_a_correction_made_during_a_new_run_is_in_its_result(run, analyst, admin, monkeypatch):
    write = storing._write_rows

    def write_while_someone_corrects(*arguments):
        monkeypatch.setattr(storing, "_write_rows", write)
        rename(subject_of(run, "s1"), "Late", analyst.user)
        write(*arguments)

    monkeypatch.setattr(storing, "_write_rows", write_while_someone_corrects)
    assert members(repeated(admin))["Late"] == {"north s1", "south s1"}
    assert Run._base_manager.count() == 2


@only_auto
def test_an_earlier_run_cannot_be_corrected_and_the_corrected_one_is_deleted_last(run, analyst, admin):
    latest = repeated(admin)
    assert correct(analyst, subject_of(run, "s1"), "rename", name="Old").status_code == 409
    correct(analyst, subject_of(latest, "s1"), "rename", name="New")
    assert admin.api("delete", f"alignments/{latest.pk}/").status_code == 409
    admin.api("delete", f"alignments/{run.pk}/")
    assert Correction.objects.get().target == "New"


@only_auto
def test_a_stale_or_refused_form_changes_nothing_and_keeps_its_ticks(run, analyst, admin):
    grounds, pk = subject_of(run, "s1"), provision("s1").pk
    seen = analyst.get(grounds.get_absolute_url()).context["correction"]["seen"].value()
    correct(admin, grounds, "rename", name="Causes")
    split = {"kind": "split", "provisions": [pk], "new_subject": "Mine", "seen": seen}
    for sent, cause in ((split, "Name: Causes"), (split | {"seen": "", "new_subject": " CAUSES"}, "already")):
        page = analyst.post(f"{grounds.get_absolute_url()}correct/", sent)
        assert (cause in page.text, page.context["ticked"], run.clusters.count()) == (True, [pk], 3)


@only_auto
def test_subjects_are_found_by_name_and_listed_on_a_provisions_page(run, analyst, annotator):
    assert [row[0].subject for row in analyst.get(run.get_absolute_url(), {"q": "ALIM"}).context["rows"]] == ["Alimony"]
    url = subject_of(run, "s2").get_absolute_url()
    assert url in analyst.get(provision("s2").get_absolute_url()).text
    assert url not in annotator.get(provision("s2").get_absolute_url()).text


@pytest.fixture
def alimony(admin, worker):
    """The subject, which has one paragraph of the section "all"."""
    rows = [
        node(heading, None, text, jurisdiction, heading=heading)
        for jurisdiction in ("south", "west")
        for heading, text in (("Alimony", ALIMONY), ("Custody", CUSTODY))
    ]
    import_code([source([*rows, node("all", None, OMNIBUS, number="5", heading="Orders")])], edition="2020")
    admin.api("post", "alignments/", {"jurisdictions": ["north", "south", "west"], "k": 2})
    return Run.objects.get().clusters.get(name__endswith="Alimony")


def test_a_placed_provision_keeps_the_words_that_the_person_placed(alimony, admin, analyst):
    section, custody = provision("all"), alimony.run.clusters.get(name__endswith="Custody")
    correct(analyst, alimony, "split", name="Mine", provisions=[section.pk])
    correct(analyst, custody, "remove", provisions=[section.pk])
    correct(analyst, custody, "add", target=custody.number, provisions=[section.pk])
    for _ in range(2):
        placed = Membership.objects.filter(cluster__run=repeated(admin), provision=section).exclude(placed_by=None)
        openings = {member.cluster.subject: member.passage_opening[:7] for member in placed}
        assert openings == {"Mine": "(2) Ali", "Custody": ""}


@only_auto
def test_a_stale_page_cannot_reach_a_new_subject_by_the_number_of_a_merged_one(run, analyst, admin):
    first, second, last = run.clusters.all()
    correct(admin, last, "merge", target=second.number)
    correct(admin, second, "split", name="New", provisions=[second.members.first().provision_id])
    assert correct(analyst, first, "merge", target=last.number).status_code == 404
    assert "merged or deleted" in analyst.post(f"{last.get_absolute_url()}correct/", {"kind": "rename"}).text


@only_auto
def test_a_correction_that_comes_after_a_new_run_is_said_to_be_refused(run, analyst, admin):
    repeated(admin)
    page = analyst.post(f"{subject_of(run, 's1').get_absolute_url()}correct/", {"kind": "rename", "name": "Late"})
    assert "nothing was changed" in page.text


def test_a_long_section_is_read_and_exported_at_the_paragraph_that_treats_the_subject(alimony, analyst):
    page = analyst.get(f"{alimony.get_absolute_url()}side-by-side/").text
    assert f'<div class="pinpointed"><p class="indent-0">(2) {ALIMONY}</p></div>' in page
    export = f"{alimony.get_absolute_url()}export/"
    first = read_jsonl(analyst.get(export, {"format": "jsonl"}).getvalue())[0]
    assert (first["pinpoint"], first["citation"][-4:], first["text"]) == ("(2)", "5(2)", f"(2) {ALIMONY}")
    assert f"(2) {ALIMONY}" in [
        line.text for line in docx.Document(io.BytesIO(analyst.get(export).getvalue())).paragraphs
    ]


@only_auto
def test_the_pager_under_a_refused_correction_leads_to_the_subject(run, analyst):
    url = run.clusters.first().get_absolute_url()
    assert analyst.get(f"{url}correct/", {"page": 2}, follow=False).url == f"{url}?page=2"
