import pytest

from lexweave.annotation.judging.judgments import save_judgment
from lexweave.annotation.models import Project
from lexweave.annotation.team.projects import save_project
from lexweave.errors import Conflict
from lexweave.statutes.importing import import_code
from lexweave.statutes.importing.preparing import prepare
from lexweave.statutes.importing.writing import write
from lexweave.statutes.labels import resolve_labels
from lexweave.statutes.models import Amendment, EarlierWording, Edition, Jurisdiction, Preview, Provision
from lexweave.statutes.selection import Selection
from tests.samples import LAW, node, provision, source, upload

GROUNDS = "A court may grant a divorce for adultery, for desertion or for cruelty."
ALIMONY = "The court may order either spouse to pay alimony to the other for a term of five years."
CUSTODY = "Custody of a minor child follows the best interests of that child."
NEW = "Before any hearing the parties shall meet with a mediator."


def edition(*texts, name="law.txt", chapter="Chapter 1 Divorce"):
    return source("\n".join([chapter, *(f"§ {index}\n{text}" for index, text in enumerate(texts, start=1))]), name)


def section(number):
    return Provision.objects.in_force().get(level="section", number=number)


@pytest.fixture
def tagged(annotator):
    import_code([edition(GROUNDS, ALIMONY, CUSTODY)], "north", edition="2020")
    project = save_project(Project(), Selection.of(Jurisdiction.objects.all(), []), [annotator.user], name="p")
    for number, tag in enumerate(["grounds", "alimony", "custody"], start=1):
        save_judgment(project, annotator.user, section(number), [tag])
    return project


def tags_by_number(project):
    return dict(
        project.judgments.filter(provision__repealed=False).values_list("provision__number", "taggings__tag__name")
    )


def stored():
    return [
        list(model.objects.order_by("pk").values())
        for model in (Jurisdiction, Provision, Edition, EarlierWording, Amendment)
    ]


@pytest.mark.parametrize("replace", [False, True])
def test_tags_follow_the_law_and_only_changed_text_is_queued(tagged, annotator, replace):
    newer = edition(NEW, GROUNDS, ALIMONY.replace("five", "ten"), CUSTODY)
    import_code([newer], "north", edition="2024", replace=replace)
    assert tags_by_number(tagged) == {"2": "grounds", "3": "alimony", "4": "custody"}
    rows = annotator.api("get", f"editions/{section(1).edition_id}/amendments/").json()["results"]
    assert [row["change"] for row in rows] == ["added", "renumbered", "changed", "renumbered"]
    assert [edit["text"] for edit in rows[2]["redline"] if edit["kind"] != "kept"] == [" five", " ten"]
    assert "<del> five</del><ins> ten</ins>" in annotator.get(section(1).edition.get_absolute_url()).text
    assert resolve_labels(["north:1"], 2021)["north:1"].provision == section(2)

    assert [
        row["provision"]["number"] for row in annotator.api("get", f"projects/{tagged.pk}/amended/").json()["results"]
    ] == ["3"]
    assert "<ins> ten</ins>" in annotator.get(f"/projects/{tagged.pk}/tag/?amended", follow=True).text
    save_judgment(tagged, annotator.user, section(3), ["alimony"])
    assert "Every tag is on the words now in force" in annotator.get(f"/projects/{tagged.pk}/amended/").text

    before = stored()
    import_code([newer], "north", edition="2024", replace=replace)
    assert stored() == before


@pytest.mark.parametrize("replace", [False, True])
def test_a_provision_that_loses_its_id_keeps_its_tags_and_is_repealed_only_by_replacing(tagged, replace):
    counts = import_code([edition(ALIMONY, CUSTODY)], "north", edition="2024", replace=replace)
    gone = tagged.judgments.get(taggings__tag__name="grounds").provision
    assert (gone.text, gone.key, gone.repealed, counts.repealed) == (
        GROUNDS,
        "north/chapter-1/section-1~former1",
        replace,
        replace,
    )
    assert provision("north/chapter-1/section-1").judgments.get().taggings.get().tag.name == "alimony"


def test_two_sections_can_swap_and_a_chapter_follows_its_sections(tagged):
    chapter = provision("north/chapter-1")
    counts = import_code([edition(ALIMONY, GROUNDS, CUSTODY, chapter="Chapter 7 Divorce")], "north", replace=True)
    assert (counts.added, counts.repealed, provision("north/chapter-7")) == (0, 0, chapter)
    assert tags_by_number(tagged) == {"1": "alimony", "2": "grounds", "3": "custody"}


def test_headings_tell_alike_texts_apart_and_carry_a_rewritten_one(db):
    fine = "A person who violates section {} is guilty of a misdemeanor and shall be fined up to ${}."
    old = [("Grounds", GROUNDS), ("Fees", "The fee for filing is ten dollars, unless it is waived.")]
    old += [("Penalty", fine.format(3, 100)), ("Second offence", fine.format(5, 500))]
    new = [("Mediation", NEW), old[0], ("Fees", "Each party pays what the clerk demands, yearly in advance.")]
    new += [("Penalty", fine.format(4, 500)), ("Second offence", fine.format(6, 900))]
    kept = []
    for sections in (old, new):
        import_code([edition(*("\n".join(section) for section in sections))], "north", replace=True)
        kept.append(dict(Provision.objects.in_force().values_list("heading", "pk")))
    assert kept[0].items() < kept[1].items()


def test_another_chapter_with_the_same_words_is_no_renumbering(tagged):
    assert import_code([edition(GROUNDS, chapter="Chapter 2 Separation")], "north", edition="2024").added == 2
    assert provision("north/chapter-1/section-1").text == GROUNDS


def test_editions_give_the_same_law_in_any_order_and_in_one_import(db):
    editions = [
        edition(GROUNDS, ALIMONY, name="law(2020-01-01).txt"),
        edition(NEW, GROUNDS, ALIMONY, name="law(2024-01-01).txt"),
    ]
    import_code(editions[::-1], "north")
    for each in editions[::-1]:
        import_code([each], "south")
    for jurisdiction in ("north", "south"):
        then, now = (resolve_labels([f"{jurisdiction}:2"], year)[f"{jurisdiction}:2"] for year in (2021, 2025))
        assert (then.wording.text, then.provision.number, now.wording.text) == (ALIMONY, "3", GROUNDS)
    before = stored()
    import_code(editions, "north")
    assert stored() == before


def test_a_plan_that_another_import_overtook_is_refused(law):
    (plan,) = prepare([source([node("x", "c1", "First.")])]).plans
    import_code([source([node("y", "c1", "Second.")])])
    with pytest.raises(Conflict, match="another import"):
        write(plan)


def test_an_upload_is_shown_and_stored_only_on_the_admins_word(
    admin, worker, settings, django_capture_on_commit_callbacks
):
    for _ in range(2):
        admin.post("/codes/import/", {"file": upload(LAW)})
    kept, dropped = Preview.objects.all()
    assert "Adultery and desertion" in admin.get(kept.get_absolute_url()).text
    assert (kept.found["added"], Provision.objects.count()) == (len(LAW), 0)
    with django_capture_on_commit_callbacks(execute=True):
        assert admin.api("post", f"imports/codes/{kept.pk}/").status_code == 202
        admin.api("delete", f"imports/codes/{dropped.pk}/", "")
    assert (Provision.objects.count(), Preview.objects.count()) == (len(LAW), 0)
    assert list((settings.MEDIA_ROOT / "uploads").iterdir()) == []
