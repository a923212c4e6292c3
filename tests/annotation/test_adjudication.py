import pytest

from lexweave.annotation.gold.results import gold_tags
from tests.samples import provision


@pytest.fixture
def states(project, put, colleague, admin):
    for id, ours, theirs in [("c1", ["a"], ["a"]), ("s1", ["a", "b"], ["a"]), ("s2", ["a"], [])]:
        put(id, ours)
        put(id, theirs, colleague)
    put("s1", ["alone"], jurisdiction="south")
    keys = {provision(id).pk: id for id in ("c1", "s1", "s2")}
    url = f"projects/{project.pk}/adjudication/"
    return lambda: [(keys[row["provision"]], row["state"]) for row in admin.api("get", url).json()["results"]]


def settle(admin, project, id, **form):
    return admin.post(f"/projects/{project.pk}/adjudication/{provision(id).pk}/", {"revision": 0, **form})


def test_the_worst_comes_first_and_settling_it_leads_to_the_next(states, project, admin, stored):
    assert states() == [("s2", "open"), ("s1", "open"), ("c1", "unanimous")]
    assert settle(admin, project, "s2", others="new|a").url.endswith(f"/{provision('s1').pk}/")
    assert settle(admin, project, "s1").url.endswith("/adjudication/")
    assert [sorted(gold_tags(project)[provision(id).pk]) for id in ("s2", "s1")] == [["a", "new"], []]
    assert stored()["s2"] == ["a"]


def test_bulk_acceptance_takes_the_unanimous_that_nobody_flagged(states, put, cli):
    put("s1", ["a"], flagged=True)
    assert cli("project", "accept-unanimous", "family") == [{"accepted": 1}]
    assert dict(states()) == {"c1": "settled", "s1": "open", "s2": "open"}


def test_a_later_change_reopens_a_provision_and_its_gold_stands(states, project, admin, put):
    settle(admin, project, "s2", tags=["a"])
    put("s2", ["b"])
    assert (dict(states())["s2"], gold_tags(project)[provision("s2").pk]) == ("open", ["a"])
    settle(admin, project, "s2", tags=["a"], revision=1)
    assert dict(states())["s2"] == "settled"


def test_two_adjudicators_do_not_overwrite_each_other_unseen(states, project, admin):
    settle(admin, project, "s2", tags=["a"])
    assert "changed the gold meanwhile, to: a" in settle(admin, project, "s2", tags=["b"]).text
    assert gold_tags(project)[provision("s2").pk] == ["a"]


def test_the_gold_is_no_annotator(states, project, admin, cli):
    before = (
        cli("agreement", "family"),
        cli("export", "tags", "--project", "family"),
        cli("project", "progress", "family"),
    )
    settle(admin, project, "s2", tags=["b"])
    assert before == (
        cli("agreement", "family"),
        cli("export", "tags", "--project", "family"),
        cli("project", "progress", "family"),
    )


def test_reopening_stays_on_its_provision(states, project, admin):
    settle(admin, project, "s2", tags=["a"])
    assert settle(admin, project, "s2", withdraw="", revision=1).url.endswith(f"/{provision('s2').pk}/")
    assert dict(states())["s2"] == "open"


def test_what_a_narrowed_project_no_longer_covers_is_not_listed(states, project, admin):
    admin.api("patch", f"projects/{project.pk}/", {"jurisdictions": ["south"]})
    assert states() == []
