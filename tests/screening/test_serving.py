import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from lexweave.annotation.team.assignments import assign
from lexweave.annotation.team.projects import save_project
from lexweave.jobs.models import Job
from lexweave.jobs.running import run_job
from lexweave.screening import rounds
from lexweave.screening.models import Pool, Screening, Serving
from lexweave.statutes.importing import import_code
from lexweave.statutes.selection import Selection
from tests.platform.test_access import routes
from tests.samples import node, provision, source
from tests.screening.conftest import BARS, DEFINITION, Reviewer, made_up_code, run_waiting_jobs


def browser_queue(reviewer, **report):
    return reviewer.person.get(f"/{reviewer.prefix}read/{provision('bar0').pk}/queue/", report).json()


def test_the_likeliest_come_first_and_the_order_learns(ann):
    assert set(ann.read(6)) == BARS
    # These three and work39 are about canals. The others share their duties.
    for number in (36, 37, 38):
        ann.judge(f"work{number}", tags=["bars"])
    for number in range(12):
        ann.judge(f"work{number}")
    assert ann.ids()[0] == "work39"


def test_two_annotators_get_different_provisions_until_one_stays_away(ann, otto):
    first, second = ann.ids(), otto.ids()
    assert (len(first), len(second), len({*first, *second})) == (30, 16, 46)
    Serving.objects.filter(annotator=ann.person.user).update(held_until=timezone.now())
    assert set(otto.ids()[:6]) == BARS


def test_what_a_browser_may_still_be_reading_goes_to_nobody_else(ann, otto):
    ann.queue()
    on_screen, passed = provision("bar0").pk, provision("bar1").pk
    order = browser_queue(ann, queued="", taken=on_screen, passed=passed)["order"]
    assert not {on_screen, passed} & {entry["provision"] for entry in order}
    assert not BARS & set(otto.ids())


def test_assignments_are_respected_and_estimated_apart(screening, ann, otto, estimate):
    for reviewer, chapter in [(ann, "works"), (otto, "trades")]:
        assign(screening.project, Selection.of([], [provision(chapter)]), [reviewer.person.user], 1)
    assert not BARS & {*ann.read(30), *ann.read(10)}
    assert (estimate()["missed_at_most"], estimate()["verdict"]) == (6, "read-on")
    assert set(otto.ids()) == BARS


def test_judgments_share_one_waiting_job_that_no_list_shows(ann):
    ann.read(5)
    assert browser_queue(ann)["ranking"] == "under-way"
    run_job(Job.objects.get(kind="rerank").pk, "test")
    assert (Pool.objects.get().round, browser_queue(ann)["ranking"]) == (2, "current")
    assert not Job.objects.listed().filter(kind="rerank").exists()


def test_a_ranking_that_fails_is_not_tried_in_a_loop(ann, monkeypatch):
    ann.read(1)
    monkeypatch.setattr(rounds, "rank_unread", lambda *arguments: 1 / 0)
    run_waiting_jobs()
    failed = Job.objects.get(kind="rerank")
    assert browser_queue(ann)["ranking"] == "failed"
    assert (Job.objects.get(kind="rerank"), len(ann.ids())) == (failed, 30)


def test_without_a_worker_provisions_come_in_a_steady_random_order(start, annotator):
    ann = Reviewer(annotator, start(definition=DEFINITION))
    assert {row["draw"] for row in ann.queue()} == {"random"}
    assert ann.ids() == ann.ids() != [f"work{number}" for number in range(30)]
    assert browser_queue(ann)["ranking"] == "no-worker"


def test_a_new_edition_changes_what_is_served(ann):
    ann.queue()
    ann.judge("work0")
    rows = [row for row in made_up_code("north") if row["id"] not in ("bar0", "work0")]
    rows += [node("work0", "works", "A felon may not survey roads."), node("bar9", "trades", DEFINITION)]
    import_code([source(rows)], edition="2021", replace=True)
    ann.queue()
    ids = ann.ids()
    assert (ids[0], set(ids[1:7])) == ("work0", BARS - {"bar0"} | {"bar9"})
    ann.judge("work0")
    assert "work0" not in ann.ids()


@pytest.mark.parametrize("vocabulary", ["shared", "free"])
@pytest.mark.either_stack
def test_no_route_gives_a_blind_annotator_anothers_work(screening, ann, otto, vocabulary):
    project = save_project(screening.project, blind=True, offer_suggestions=True, vocabulary=vocabulary)
    otto.queue()
    for id in ("bar0", "bar1", "bar2"):
        otto.judge(id, tags=["hush-tag"], note="hush-note")
    Serving.objects.update(held_until=timezone.now())
    templates = [route.replace("<pk>", str(project.pk)) for route in routes() if "screen" in route]
    urls = {re.sub(r"<\w+>", str(provision(id).pk), route) for route in templates for id in ("bar0", "bar3")}
    everything = "".join(ann.person.get(f"/{url}", follow=True).getvalue().decode() for url in urls) + str(ann.queue())
    assert "felony conviction" in everything
    assert re.findall(r"hush-\w+|otto|data-verdict|id=\"finds\"", everything) == []


def test_the_panes_of_one_request_list_the_laws_once(screening, ann):
    citing = [node(f"cite{number}", None, "See section 3 of the Companies Act 2006.") for number in range(40)]
    import_code([source(citing)], edition="2021")
    Screening.objects.update(examples=[{"citation": "", "text": "The Companies Act 2006"}] * 5)
    first = ann.queue()[0]["provision"]
    with CaptureQueriesContext(connection) as queries:
        panes = ann.person.get(f"/{ann.prefix}read/{first}/queue/").json()["panes"]
    assert sum("Companies Act" in pane["html"] for pane in panes) > 1
    assert sum('"has_parts"' in query["sql"] for query in queries) == 1
