import html
import re

import pytest

from lexweave.alignment import nearest
from lexweave.jobs.models import Job
from lexweave.retrieval import answering
from lexweave.retrieval.indexes import index_of
from lexweave.statutes.importing import import_code
from tests.samples import LAW, node, provision, source

FISHING = "Fishing requires a permit."


def asked(person, key, *others, **options):
    return person.api("get", f"provisions/{provision(key).pk}/counterparts/nearest/", {"other": others, **options})


def best(person, key, other="south"):
    (answer,) = asked(person, key, other).json()
    return answer["found"] and answer["matches"][0]["provision"]["id"]


def next_row(text):
    link = re.search(r'<tr hx-get="([^"]+)"', text)
    return link and html.unescape(link[1])


def rows(person, text):
    """What the browser loads, one row after another."""
    loaded = []
    while link := next_row(text):
        text = person.get(link).text
        loaded.append(text)
    return loaded


def opened(person, key, **query):
    return person.get(provision(key).get_absolute_url(), query).text


def test_an_analyst_gets_the_counterpart_or_none_and_nothing_is_kept(law, worker, analyst):
    import_code([source([node("s4", "c2", "Fishing in the interests of sport requires a permit from the warden.")])])
    assert [best(analyst, key) for key in ("s1", "s2", "s3", "s4")] == ["s1", "s2", "s3", False]
    assert not Job.objects.filter(kind=nearest.KIND).exists()


def test_a_row_loads_for_each_jurisdiction_and_the_page_itself_asks_no_worker(law, worker, analyst, monkeypatch):
    import_code([source([node("s1", None, FISHING, "west")])])
    with monkeypatch.context() as patched:
        patched.delattr(nearest, "ask")
        page = opened(analyst, "s2", all=1)
    south, west = rows(analyst, page)
    assert f"/counterparts/{provision('s2', 'south').pk}/#side-by-side" in south
    assert "None found" in west


def test_the_browser_remembers_the_ticked_jurisdictions(law, analyst):
    assert 'value="south" checked' not in opened(analyst, "s1")
    analyst.get(f"/provisions/{provision('s2').pk}/counterparts/nearest/", {"other": "south"})
    assert 'value="south" checked' in opened(analyst, "s1")


def test_without_a_worker_it_says_so_once(law, analyst):
    import_code([source([node("s1", None, FISHING, "west")])])
    (row,) = rows(analyst, opened(analyst, "s1", all=1))
    assert "No worker is alive" in row
    assert asked(analyst, "s1", "south").status_code == 503


def test_only_the_latest_law_is_matched(law, worker, analyst):
    stale_tab = opened(analyst, "s1", other="south")
    assert best(analyst, "s1") == "s1"
    amended = [{**LAW[1], "heading": "Fishing", "text": FISHING}, node("s9", None, FISHING, "south", heading="Fishing")]
    import_code([source(amended)], edition="2021")
    assert best(analyst, "s1") == "s9"
    assert "has changed since it was shown" in rows(analyst, stale_tab)[0]
    assert 'id="counterparts"' not in opened(analyst, "s1", as_of="2020-06-01", other="south")
    assert asked(analyst, "s1", "south", as_of="2020-06-01").status_code == 400


def test_repealed_law_is_neither_matched_nor_offered(law, worker, analyst):
    assert best(analyst, "s3") == "s3"
    import_code([source(LAW[5:7])], edition="2021", replace=True)
    assert best(analyst, "s3") is False
    path = f"provisions/{provision('s3', 'south').pk}/counterparts/nearest/"
    assert "latest law in force" in analyst.api("get", path, {"other": "north"}).json()["detail"]


@pytest.mark.parametrize(("key", "others"), [("s1", []), ("s1", ["north"]), ("s1", ["nowhere"]), ("c1", ["south"])])
def test_a_question_without_an_answer_is_refused(law, worker, analyst, key, others):
    assert asked(analyst, key, *others).status_code == 400


def test_a_large_code_is_left_to_its_job_so_that_no_prediction_waits(law, worker, analyst, monkeypatch):
    monkeypatch.setattr(answering, "MOST_BUILT", -1)
    index_of(provision("s1").jurisdiction)
    refusal = asked(analyst, "s1", "south")
    assert (refusal.status_code, refusal.json()["detail"].split(".")[0]) == (503, "south: the index is being built")
    index_of(provision("s1", "south").jurisdiction)
    assert best(analyst, "s1") == "s1"


def test_a_match_that_was_amended_while_the_worker_answered_is_not_shown(law, worker, analyst, monkeypatch):
    ask = nearest.ask

    def overtaken(order, user):
        answer = ask(order, user)
        import_code([source([node("s1", None, FISHING, "south")])], edition="2021")
        return answer

    monkeypatch.setattr(nearest, "ask", overtaken)
    assert asked(analyst, "s1", "south").status_code == 503
