import io

import openpyxl

from lexweave.alignment.aligning import selection_order
from lexweave.annotation.importing import import_tags
from lexweave.annotation.team.projects import save_project
from lexweave.screening.models import Sample
from lexweave.statutes.importing import import_code
from lexweave.statutes.models import Jurisdiction, Provision
from lexweave.statutes.selection import Selection
from lexweave.surveys.evidence.scope import Scope
from lexweave.surveys.models import Survey
from tests.samples import node, provision, source, tagged
from tests.screening.conftest import BARS, DEFINITION


def read_until_it_may_stop(reviewer, estimate):
    reviewer.read(30)
    ids = reviewer.ids()
    while estimate()["verdict"] == "read-on":
        reviewer.judge(ids.pop(0))


def test_the_rule_lets_the_reading_stop_before_the_end(screening, ann, estimate):
    assert estimate()["verdict"] == "not-begun"
    read_until_it_may_stop(ann, estimate)
    reached = estimate()
    assert (reached["verdict"], reached["found"], reached["curve"][:7]) == ("may-stop", 6, [1, 2, 3, 4, 5, 6, 6])
    assert reached["read"] < 46
    assert "You may stop" in ann.person.get(screening.get_absolute_url()).text


def test_imported_and_looked_up_judgments_are_not_draws(ann, estimate):
    ann.read(6)
    import_tags(source([tagged(f"work{number}") for number in range(36)]), "bars", "amy")
    ann.queue()
    ann.judge("work36", served=False)
    reached = estimate()
    assert (reached["read"], reached["counted"], reached["finished_otherwise"]) == (43, 6, 37)
    assert (reached["missed_at_most"], reached["verdict"]) == (3, "read-on")


def test_earlier_reading_says_nothing_of_new_provisions(ann, estimate):
    read_until_it_may_stop(ann, estimate)
    import_code([source([node("bar9", None, DEFINITION)])], edition="2021")
    assert (estimate()["counted"], estimate()["verdict"]) == (0, "read-on")


def test_anyone_may_read_again_what_was_amended(ann, otto, estimate):
    read_until_it_may_stop(ann, estimate)
    import_code([source([node("bar0", "trades", "Barbers need no licence.")])], edition="2021")
    assert (estimate()["amended_since_read"], estimate()["verdict"]) == (1, "loose-ends")
    otto.judge("bar0")
    assert estimate()["verdict"] == "may-stop"


def test_earlier_reading_says_nothing_of_a_wider_scope(screening, ann, estimate):
    save_project(screening.project, Selection.of([], [provision("works")]))
    ann.read(10)
    assert estimate()["counted"] == 10
    save_project(screening.project, Selection.of([provision("works").jurisdiction], []))
    assert estimate()["counted"] == 0


def test_a_provision_that_was_passed_over_must_be_judged_before_stopping(ann, estimate):
    read_until_it_may_stop(ann, estimate)
    doubtful = ann.queue()[0]
    ann.person.get(f"/{ann.prefix}read/{doubtful['provision']}/queue/?passed={doubtful['provision']}")
    assert estimate()["verdict"] == "loose-ends"
    ann.judge(doubtful["id"])
    assert estimate()["verdict"] == "may-stop"


def test_a_sample_is_served_first_and_counts_once_it_is_all_read(ann, analyst, estimate):
    ann.read(6)
    draws = [analyst.api("post", f"{ann.prefix}samples/", {"jurisdiction": "north"}).status_code for _ in range(2)]
    assert draws == [201, 409]
    drawn = Sample.objects.get().provisions
    assert [row["provision"] for row in ann.queue()] == drawn[:30]
    ann.read(30)
    assert estimate()["estimated_from"] == "order of reading"
    ann.read(len(drawn) - 30)
    assert (estimate()["estimated_from"], estimate()["verdict"]) == ("sample", "may-stop")


def test_the_log_has_what_was_sought_and_each_reading_in_order(screening, ann, cli, analyst):
    read = ann.read(3)
    screening.project.tags.update(definition="=1+1")
    import_tags(source([tagged("work5")]), "bars", "amy")
    ann.queue()
    rows = cli("export", "screening", "--project", "bars")
    readings = [row for row in rows if row["record"] == "reading"]
    assert [(row["id"], row["user"], row["how"], row["rank"], row["relevant"]) for row in readings] == [
        *((id, "ann", "ranked", rank, True) for rank, id in enumerate(read, 1)),
        ("work5", "amy", "imported", None, False),
    ]
    searches = [row for row in rows if row["record"] == "search"]
    assert [search["tags"][0]["definition"] for search in searches] == [DEFINITION, "=1+1"]
    assert (searches[0]["editions"][0]["edition"], searches[0]["uses_meaning"]) == ("2020", False)
    assert "4 of 46 were read and 3 found relevant" in rows[0]["methods"]
    assert rows[-1]["verdict"] == "read-on"
    workbook = analyst.api("get", f"{ann.prefix}export/?format=xlsx").getvalue()
    assert openpyxl.load_workbook(io.BytesIO(workbook))["Readings"].max_row == 5
    assert [row["id"] for row in cli("export", "finds", "--project", "bars")] == sorted(read)


def test_a_thousand_finds_are_a_surveys_or_an_alignments_scope(screening, analyst, admin):
    many = [node(f"more{number}", None, f"Rule {number} bars felons.") for number in range(1000)]
    import_code([source(many)], edition="2020")
    ids = BARS | {row["id"] for row in many}
    import_tags(source([*(tagged(id, "bars") for id in ids), tagged("work0")]), "bars", "amy")
    finds = set(Provision.objects.filter(jurisdiction__key="north", key__in=ids).values_list("pk", flat=True))
    created = analyst.api("post", "surveys/", {"name": "s", "jurisdictions": ["north"], "screening": "bars"})
    assert created.json()["screening"] == "bars"
    assert [set(sections) for sections in Scope(Survey.objects.get()).sections.values()] == [finds]
    assert set(selection_order(screening=screening).params["units"]) == finds
    for url in ("/surveys/new/", "/alignments/new/"):
        form = admin.get(url, {"screening": screening.pk}).context["form"]
        assert form["screening"].value() == screening.pk
        assert form.ticked("jurisdictions") == [Jurisdiction.objects.get(key="north").pk]
