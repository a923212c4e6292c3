"""Results that rest on law that has since changed."""

import csv
import io
from importlib import import_module

import openpyxl
import pytest
from django.apps import apps
from django.utils import timezone

from lexweave.alignment import aligning
from lexweave.alignment.models import CounterpartSearch, Run
from lexweave.alignment.outdated import changes_to
from lexweave.annotation.importing import import_tags
from lexweave.annotation.models import Suggestion
from lexweave.statutes.importing import import_code
from tests.samples import LAW, node, one_line, provision, read_jsonl, source, tagged

NORTH = LAW[:5]
# s1 is rewritten, s2 repealed and s3 renumbered, and s4 is new.
AMENDED = [
    NORTH[0],
    {**NORTH[1], "text": "A marriage that has broken down is dissolved."},
    NORTH[3],
    {**NORTH[4], "number": "30"},
    node("s4", "c2", "A guardian is named for an orphan.", heading="Guardians"),
]
FATES = {"s1": "rewritten", "s2": "repealed", "s3": "renumbered"}
COUNTS = {"repealed": 1, "rewritten": 1, "renumbered": 1, "new": 1}


def amend(rows=AMENDED):
    import_code([source(rows)], edition="2021", replace=True)


@pytest.fixture
def align(law, admin, worker):
    def align(**options):
        admin.api("post", "alignments/", {"method": "wv-body", "k": 2, **options})
        return Run.objects.first()

    return align


@pytest.fixture
def run(align):
    return align(jurisdictions=["north", "south"], k=3)


def cluster_of(run, key):
    return run.clusters.get(members__provision=provision(key))


def test_every_page_has_the_notice_and_marks_the_provision(run, project, analyst):
    import_tags(source([tagged("s2", "money")]), "family", "ann")
    url, cluster = run.get_absolute_url(), cluster_of(run, "s2").get_absolute_url()
    marks = {
        url: "△1",
        f"{url}strips/": "<title>repealed since</title>",
        f"{url}scores/?project={project.pk}": "1 changed since",
        f"{url}changes/": "Guardians",
        cluster: 'failed">repealed since',
        f"{cluster}side-by-side/": 'failed">repealed since',
    }
    assert not any('id="outdated"' in analyst.get(page).text for page in marks)
    amend()
    for page, mark in marks.items():
        text = analyst.get(page).text
        assert mark in text, page
        assert all(f"<b>1</b> {fate} since" in one_line(text) for fate in COUNTS), page


def test_the_api_and_every_export_mark_them(run, project, analyst):
    amend()
    path, cluster = f"alignments/{run.pk}/", cluster_of(run, "s2")

    def get(rest, **query):
        return analyst.api("get", path + rest, query)

    def table(**query):
        return list(csv.DictReader(io.StringIO(get("export/", format="csv", **query).getvalue().decode("utf-8-sig"))))

    assert get("").json()["changed"] == get("scores/", project="family").json()["changed"] == COUNTS
    assert get("clusters/").json()["results"][cluster.number - 1]["changed"] == {"repealed": 1}
    assert [row["changed"] for row in get(f"clusters/{cluster.number}/members/").json()["results"]] == [
        "repealed",
        None,
    ]
    listed = {row["provision"]["id"]: row["changed"] for row in get("changes/").json()["results"]}
    assert listed == FATES | {"s4": "new"}
    assert {row["id"]: row["changed"] for row in read_jsonl(get("export/").getvalue()) if "changed" in row} == FATES
    assert {row["id"]: row["changed since"] for row in table() if row["changed since"]} == FATES
    assert table(matrix=True)[cluster.number - 1]["repealed since"] == "1"
    workbook = openpyxl.load_workbook(io.BytesIO(get("export/", format="xlsx").getvalue()))
    assert {row[1]: row[4] for row in list(workbook["Changed since"].values)[1:]} == listed


def test_running_it_again_drops_the_repealed_and_takes_in_the_new(run, admin):
    amend()
    admin.post(f"{run.get_absolute_url()}repeat/")
    again = Run.objects.exclude(pk=run.pk).get()
    assert {unit.key for unit in again.units.filter(jurisdiction__key="north")} == {"s1", "s3", "s4"}
    assert (again.method, again.requested_k, bool(changes_to(again))) == ("wv-body", 3, False)


def test_a_new_provision_counts_only_where_the_run_covers_its_neighbours(align):
    run = align(subtrees=[provision("c1").pk])
    import_code([source([node("in", "c1", "New."), node("out", "c2", "New."), node("c3"), node("far", "c3", "New.")])])
    assert changes_to(run).new == [provision("in").pk]


def test_a_new_code_is_new_to_a_run_over_its_whole_jurisdiction(run):
    import_code([source([node("x1", None, "Fishing requires a permit.")])], code="Fisheries Act")
    assert changes_to(run).new == [provision("x1").pk]


def test_a_chapter_is_rewritten_when_what_it_holds_is(align):
    run = align(jurisdictions=["north"], level="chapter")
    amend([*NORTH[:2], NORTH[3], {**NORTH[4], "number": "30"}, node("c3"), node("s9", "c3", "New.")])
    changes = changes_to(run)
    assert (changes.fates, changes.new) == ({provision("c1").pk: "rewritten"}, [provision("c3").pk])


def test_an_unchanged_edition_and_a_repeal_that_was_taken_back_mark_nothing(run):
    amend(NORTH[:2])
    amend(NORTH)
    assert not changes_to(run)


def test_an_amendment_while_the_job_runs_is_marked(align, monkeypatch):
    read = aligning.read_units
    monkeypatch.setattr(aligning, "read_units", lambda *arguments: (read(*arguments), amend())[0])
    assert changes_to(align(jurisdictions=["north"])).counts() == COUNTS


def test_adopting_leaves_out_what_was_repealed_and_refuses_a_stale_page(run, project, admin):
    cluster = cluster_of(run, "s2")
    seen = admin.get(cluster.get_absolute_url()).context["form"].initial["seen"]
    amend()
    form = {"project": project.pk, "name": "Support", "seen": seen}
    assert admin.post(f"{cluster.get_absolute_url()}adopt/", form).status_code == 409
    assert not project.tags.exists()
    adopted = admin.api("post", f"{cluster.get_absolute_url()[1:]}adopt/", {"project": "family", "name": "Support"})
    assert (adopted.json()["suggested"], adopted.json()["outdated"]) == (1, 1)
    assert project.suggestions.get().provision == provision("s2", "south")


def test_suggestions_for_words_that_are_gone_go_with_them(run, project, admin):
    for cluster in run.clusters.all():
        admin.api("post", f"{cluster.get_absolute_url()[1:]}adopt/", {"project": "family", "name": cluster.subject})
    amend()
    assert project.suggestions.get(provision__jurisdiction__key="north").provision.key == "s3"


def test_counterparts_say_what_changed(law, cli, analyst):
    cli("counterparts", "north", "south")
    amend()
    exported = analyst.api("get", "counterparts/", {"jurisdiction": "south", "other": "north"})
    s1, s2, s3 = read_jsonl(exported.getvalue())
    assert [row["matches"][0]["changed"] for row in (s1, s3)] == ["rewritten", "renumbered"]
    assert (s2["found"], s2["repealed_counterpart"]) == (False, "s2")
    for key, fate in FATES.items():
        ours = provision(key, "south")
        panel = analyst.get(ours.get_absolute_url()).text
        assert f'failed">{fate} since' in panel
        assert "<b>1</b> new since" in one_line(panel)
        assert f'failed">{fate}' in analyst.get(f"/provisions/{ours.pk}/counterparts/{provision(key).pk}/").text
    (search,) = analyst.api("get", f"provisions/{provision('s1', 'south').pk}/counterparts/").json()["results"]
    assert (search["other"], search["matches"][0]["changed"], search["changed_in_other"]) == (
        "north",
        "rewritten",
        COUNTS,
    )
    assert "since counterparts were searched for" in analyst.get(provision("s1").get_absolute_url()).text


def test_the_migration_dates_earlier_results_by_their_jobs(run, project, cli):
    cli("counterparts", "north", "south")
    amend()
    tag = project.tags.create(name="t", key="t")
    for key in ("s1", "s3"):
        Suggestion.objects.create(project=project, provision=provision(key), tag=tag, score=1)
    CounterpartSearch.objects.all().delete()
    Run.objects.update(law_as_of=timezone.now())
    for operation in import_module("lexweave.alignment.migrations.0004_date_earlier_results").Migration.operations:
        operation.code(apps, None)
    assert changes_to(Run.objects.get()).counts() == COUNTS
    search = CounterpartSearch.objects.get(jurisdiction__key="south", is_whole=True)
    assert run.created_at < search.law_as_of < provision("s1").since.imported_at
    assert Suggestion.objects.get().provision.key == "s3"
