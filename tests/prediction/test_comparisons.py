import statistics

import pytest

from lexweave.jobs.models import Job
from lexweave.prediction.models import Comparison, Trial, Version
from tests.samples import one_line


def test_a_comparison_has_the_scores_of_training_beside_the_baseline(dataset, cli):
    baseline, tree = cli("compare", "cases", "--model", "dt", "--seeds", 2, "--set", "dt.min_leaf=20")
    assert not Version.objects.exists()
    trained = [
        cli("train", "cases", "--model", "dt", "--name", "m", "--seed", seed, "--set", "min_leaf=20")[0]["test"]
        for seed in (0, 1)
    ]
    scores = [version["f1_micro"] for version in trained]
    assert tree["f1_micro"] == pytest.approx({"mean": statistics.mean(scores), "spread": statistics.stdev(scores)})
    assert (baseline["model"], baseline["f1_micro"]["mean"] < min(scores)) == ("most-frequent", True)


def test_a_method_stands_beside_its_preset(dataset, cli, analyst):
    short = ["--set=jgm.epochs=1", "--set=jgm.width=8", "--set=jgm:paper.epochs=1", "--set=jgm:paper.width=8"]
    rows = cli("compare", "cases", "--model", "jgm", "--preset", "paper", "--seeds", 2, *short)
    assert [(row["model"], row["preset"], row["seeds"]) for row in rows[1:]] == [("jgm", "", 2), ("jgm", "paper", 2)]
    options = ["--model", "jgm", "--preset", "paper", "--name", "m", "--seed", 1, "--set=epochs=1", "--set=width=8"]
    (version,) = cli("train", "cases", *options)
    scores = {trial.method: trial.scores for trial in Trial.objects.filter(seed=1)}
    assert scores["jgm"]["f1_micro"] != scores["jgm:paper"]["f1_micro"] == version["test"]["f1_micro"]
    page = analyst.get(Comparison.objects.get().get_absolute_url()).text
    assert "JGM (The paper's own)" in one_line(page)


def test_the_page_and_the_api_take_a_preset(dataset, admin):
    admin.post("/comparisons/new/", {"dataset": dataset.pk, "models": ["se", "jgm:paper"], "seeds": 1})
    admin.api("post", "comparisons/", {"dataset": "cases", "models": ["jgm", "se"], "preset": "paper", "seeds": 1})
    by_api, by_page = ([trial.method for trial in comparison.trials.all()] for comparison in Comparison.objects.all())
    assert by_page == ["most-frequent", "se", "jgm:paper"]
    assert by_api == ["most-frequent", "jgm", "jgm:paper", "se"]


@pytest.mark.parametrize(
    "plan",
    [
        {"models": ["se:paper"]},
        {"models": ["se"], "preset": "paper"},
        {"models": ["jgm"], "preset": "thesis"},
        {"models": ["jgm:paper"], "settings": {"jgm": {"epochs": 1}}},
    ],
)
def test_a_preset_or_a_setting_that_no_model_would_use_is_refused(dataset, admin, plan):
    assert admin.api("post", "comparisons/", {"dataset": "cases", **plan}).status_code == 400
    assert not Comparison.objects.exists()


def test_cases_that_cite_nothing_are_in_every_subset_and_have_a_bucket(dataset, cli, analyst):
    dataset.cases.filter(pk__in=list(dataset.cases.values_list("pk", flat=True))[::2]).update(statutes=[])
    rows = cli("compare", "cases", "--model", "most-frequent", "--subsets")
    assert 120 < rows[1]["cases"] < rows[2]["cases"] < 240
    charts = analyst.api("get", Trial.objects.get(share=1).get_absolute_url()[1:]).json()
    assert charts["count"][0]["bucket"] == "0"
    assert len(charts["count"][0]["wrong"]) == dataset.cases.filter(split="test", statutes=[]).count()


def test_subsets_grow_and_gains_are_relative(dataset, admin, worker):
    plan = {"dataset": "cases", "models": ["se", "tpp"], "seeds": 1, "subsets": True}
    rows = admin.api("post", "comparisons/", plan).json()["subsets"]
    se, tpp = ([row for row in rows if row["model"] == model] for model in ("se", "tpp"))
    assert se[0]["statutes"] < se[-1]["statutes"]
    assert se[0]["cases"] < se[-1]["cases"] == 240
    assert se[-1]["f1_micro_improvement"] == pytest.approx(se[-1]["f1_micro"] / tpp[-1]["f1_micro"] - 1)
    assert "With more and more statutes" in admin.get(Comparison.objects.get().get_absolute_url()).text


def test_each_chart_holds_every_citation_and_leads_to_its_wrong_cases(dataset, cli, analyst):
    cli("compare", "cases", "--model", "most-frequent")
    trial = Trial.objects.get()
    charts = analyst.api("get", trial.get_absolute_url()[1:]).json()
    citations = sum(len(case.statutes) for case in dataset.cases.filter(split="test"))
    assert [sum(bucket["cited"] for bucket in chart) for chart in charts.values()] == [citations] * 3
    bucket = charts["length"][0]
    page = analyst.get(trial.get_absolute_url(), {"by": "length", "bucket": bucket["bucket"]})
    assert [case.key for _, case, *_ in page.context["wrong"]] == bucket["wrong"] != []


def test_a_failed_trial_is_named_and_the_others_count(dataset, admin, worker):
    plan = {"dataset": "cases", "models": ["se", "dt"], "seeds": 1, "settings": {"se": {"cost": -1}}}
    summary = admin.api("post", "comparisons/", plan).json()
    assert [row["model"] for row in summary["models"]] == ["most-frequent", "dt"]
    assert "Setting cost" in summary["failures"][0]


def test_cancelling_stops_every_trial(dataset, admin):
    pk = admin.api("post", "comparisons/", {"dataset": "cases", "seeds": 1}).json()["pk"]
    assert admin.api("post", f"comparisons/{pk}/cancel/").json()["unfinished"] == 0
    assert [job.status for job in Job.objects.all()] == ["cancelled"] * 13
