"""`auto` names statutes of the loaded law that no case cites."""

import pytest

from lexweave.jobs.models import Queue
from lexweave.ml.predictors.auto.predictor import LAW_MISSING, POOR_FIT
from lexweave.ml.predictors.library import Library
from lexweave.ml.predictors.trained import OTHER_FIELD, UNFAMILIAR
from lexweave.prediction.importing import import_cases
from lexweave.prediction.law import provide_law
from lexweave.prediction.law_changes import TEXT_DIFFERS
from lexweave.prediction.law_labels import Spelling
from lexweave.prediction.models import Dataset, NamedModel, Version
from lexweave.prediction.serving import load_model
from lexweave.prediction.training import training_order
from lexweave.retrieval import answering
from lexweave.retrieval.models import StoredIndex
from lexweave.statutes.importing import import_code
from lexweave.statutes.labels import resolve_labels
from lexweave.statutes.models import Code, Jurisdiction, Provision
from tests.formats.test_word_writing import part_of
from tests.ml.test_library import LAWSUIT, crimes
from tests.samples import jsonl, node, source

TEXTS = {
    "1": "Adultery and desertion are grounds for divorce.",
    "2": "Alimony is paid monthly to the spouse in need.",
    "3": "The keeper of a dog that bites a neighbour pays for the wound.",
    "4": "A landlord returns the deposit of a tenant when the lease ends.",
    "5": "A will is signed by the testator before two witnesses.",
}
DIVORCE = "The wife wants a divorce for adultery and desertion by her husband."
ALIMONY = "The spouse is in need and asks that alimony be paid monthly."
DOG = "A dog bites a neighbour, who asks its keeper to pay for the wound."
DEPOSIT = "The lease ends and the landlord never returns the deposit of the tenant."


def load(texts=TEXTS, jurisdiction="north", code="Civil Code", **options):
    rows = [node(f"s{number}", None, text, jurisdiction, code=code, number=number) for number, text in texts.items()]
    import_code([source(rows)], **options)


def add_cases(divorce="Civil Code:1", alimony="Civil Code:2"):
    rows = [
        {"id": f"{label} {day}", "fact": f"{fact} It began on day {'x' * day}.", "statutes": [label], "split": "train"}
        for day in range(1, 5)
        for fact, label in ((DIVORCE, divorce), (ALIMONY, alimony))
    ]
    rows += [
        {"id": "dog", "fact": DOG, "statutes": ["Civil Code:3"], "split": "test"},
        {"id": "divorce", "fact": DIVORCE, "statutes": [divorce], "split": "test"},
    ]
    import_cases([source(rows)], "cases")


@pytest.fixture
def predict(cli, tmp_path):
    def run(fact, name="m"):
        (tmp_path / "facts.jsonl").write_bytes(jsonl([{"id": "new", "fact": fact}]))
        return cli("predict", name, tmp_path / "facts.jsonl", "--explain")[0]

    return run


@pytest.fixture
def trained(cli):
    load(edition="2020")
    add_cases()
    return cli("train", "cases", "--name", "m")[0]


def labels(row):
    return [statute["label"] for statute in (*row["statutes"], *row["near_misses"])]


def test_a_statute_that_no_case_cites_is_named_marked_and_explained(trained, predict):
    statute = predict(DOG)["statutes"][0]
    assert (statute["label"], statute["unseen"]) == ("Civil Code:3", True)
    assert {word["text"] for word in statute["words"]} == {"dog", "bites", "neighbour", "keeper", "pay", "wound"}
    (statute,) = predict(DIVORCE)["statutes"]
    assert (statute["label"], "unseen" in statute) == ("Civil Code:1", False)


def test_seen_and_unseen_statutes_are_scored_apart(trained, admin):
    test = trained["test"]
    assert (test["citations_seen"], test["citations_unseen"]) == (1, 1)
    assert (test["recall_seen"], test["recall_unseen"]) == (1, 1)
    page = admin.get(NamedModel.objects.get().get_absolute_url()).text
    assert "Unseen: no training case does" in page
    assert "It searches the law of north." in page


def test_a_cited_statute_is_not_named_again_under_another_spelling(cli, predict):
    load()
    add_cases(divorce="Civil Code:1(a)")
    cli("train", "cases", "--name", "m")
    assert [label for label in labels(predict(DIVORCE)) if ":1" in label] == ["Civil Code:1(a)"]


@pytest.mark.parametrize(
    ("jurisdiction", "code", "cited", "spelt"),
    [
        ("north", "Civil Code", "Civil Code:1", "Civil Code:3"),
        ("north", "Civil Code", "Civil Code:1(a)", "Civil Code:3"),
        ("north", "Civil Code", "Civil Code § 1", "Civil Code § 3"),
        ("north", "Civil Code", None, "Civil Code:3"),
        ("us-ak", "", "AS § 1", "AS § 3"),
        ("us-ak", "", None, "Alaska Stat. § 3"),
        ("cn", "中华人民共和国刑法", "刑法:1", "刑法:3"),
    ],
)
def test_a_new_label_is_spelt_like_the_data_sets(db, jurisdiction, code, cited, spelt):
    load(jurisdiction=jurisdiction, code=code)
    third = Provision.objects.get(number="3").pk
    assert Spelling(resolve_labels([cited] if cited else [])).labels_of([third]) == {third: spelt}


def test_another_law_is_spelt_in_the_style_of_those_that_are_cited(db):
    load(jurisdiction="cn", code="最高人民法院关于审理甲案件的解释")
    load({"9": "借款合同。"}, "cn", "最高人民法院关于审理乙案件的规定")
    ninth = Provision.objects.get(number="9").pk
    for prefix in ("", "最高人民法院"):
        spelling = Spelling(resolve_labels([f"{prefix}关于审理甲案件的解释:1"]))
        assert spelling.labels_of([ninth]) == {ninth: f"{prefix}关于审理乙案件的规定:9"}


def test_no_label_is_given_that_means_another_provision(db):
    load()
    load(jurisdiction="south")
    thirds = list(Provision.objects.filter(number="3").values_list("pk", flat=True))
    named = Spelling({}).labels_of(thirds)
    assert len(named) == 2
    assert {label: found.provision.pk for label, found in resolve_labels(named.values()).items()} == {
        label: pk for pk, label in named.items()
    }


@pytest.mark.parametrize("most_built", [0, 100])
def test_a_warm_model_follows_the_law_even_before_it_is_indexed_again(
    trained, analyst, worker, monkeypatch, most_built
):
    monkeypatch.setattr(answering, "MOST_BUILT", most_built)

    def ask(fact):
        return labels(analyst.api("post", "predictions/", {"model": "m", "fact": fact}).json())

    assert ask(DOG)[0] == "Civil Code:3"
    load({number: text for number, text in TEXTS.items() if number != "3"}, edition="2021", replace=True)
    assert "Civil Code:3" not in ask(DOG)
    assert ask(DEPOSIT)[0] == "Civil Code:4"


def test_a_number_that_has_gone_to_another_rule_is_marked_by_a_warm_model(trained, analyst, worker):
    def ask(**when):
        row = analyst.api("post", "predictions/", {"model": "m", "fact": DIVORCE, **when}).json()
        first = next(statute for statute in row["statutes"] if statute["label"] == "Civil Code:1")
        return "text_differs" in first, TEXT_DIFFERS in row["warnings"]

    assert ask() == (False, False)
    load(TEXTS | {"1": TEXTS["5"], "5": TEXTS["1"]}, edition="2022", replace=True)
    assert ask() == (True, True)
    assert ask(date="2021-06-01") == (False, False)
    page = analyst.post("/predict/", {"model": NamedModel.objects.get().pk, "fact": DIVORCE}, follow=True)
    assert "another text than in training" in page.text


def test_a_model_of_any_method_notices_another_edition_on_the_site_that_imports_it(cli, predict, tmp_path):
    load()
    add_cases()
    cli("train", "cases", "--name", "m", "--model", "se")
    cli("export", "model", "m", tmp_path / "model")
    Jurisdiction.objects.all().delete()
    load(TEXTS | {"1": TEXTS["5"]})
    cli("import", "model", tmp_path / "model", "--name", "moved")
    assert [TEXT_DIFFERS in predict(fact, "moved")["warnings"] for fact in (DIVORCE, ALIMONY)] == [True, False]


def test_a_warm_model_reads_its_labels_again_when_a_law_gets_another_name(cli):
    load()
    add_cases(alimony="Family Act:2")
    cli("train", "cases", "--name", "m")
    predictor = load_model(Version.objects.get().file).predictor
    provide_law(predictor)
    assert "Family Act:2" not in predictor.law.provisions
    Code.objects.update(other_names=["Family Act"])
    provide_law(predictor)
    assert predictor.law.provisions["Family Act:2"] == Provision.objects.get(number="2").pk


def test_facts_from_another_field_get_a_doubtful_answer(cli, predict, monkeypatch):
    rows = [{"id": case.id, "fact": case.fact, "statutes": case.statutes, "split": "train"} for case in crimes(40)]
    import_cases([source(rows)], "cases")
    cli("train", "cases", "--name", "m")
    assert [predict(fact)["warnings"] for fact in (rows[0]["fact"], LAWSUIT)] == [[], [UNFAMILIAR]]
    # Real cases have so many words that those of a lawsuit are familiar.
    monkeypatch.setattr(Library, "is_unfamiliar", lambda self, fact: False)
    row = predict(LAWSUIT)
    assert (row["confident"], row["warnings"]) == (False, [OTHER_FIELD])


def test_a_worker_does_not_wait_for_a_large_index(trained, analyst, worker, monkeypatch):
    monkeypatch.setattr(answering, "MOST_BUILT", 0)
    StoredIndex.objects.all().delete()
    answer = analyst.api("post", "predictions/", {"model": "m", "fact": DIVORCE}).json()
    assert (labels(answer)[0], LAW_MISSING in answer["warnings"]) == ("Civil Code:1", True)


def test_without_its_law_a_model_answers_from_its_cases_and_says_so(trained, cli, predict, tmp_path):
    cli("export", "model", "m", tmp_path / "model")
    Jurisdiction.objects.all().delete()
    cli("import", "model", tmp_path / "model", "--name", "moved")
    row = predict(DIVORCE, "moved")
    assert (labels(row)[0], LAW_MISSING in row["warnings"], row["confident"]) == ("Civil Code:1", True, False)
    load(jurisdiction="the-same-law")
    row = predict(DOG, "moved")
    assert (labels(row)[0], LAW_MISSING in row["warnings"]) == ("Civil Code:3", False)


def test_a_model_is_made_from_the_law_alone(cli, predict):
    load()
    (version,) = cli("train", "--jurisdiction", "north", "--name", "m")
    assert (version["trained_on"]["train"], version["trained_on"]["jurisdictions"]) == (0, "north")
    assert [statute["label"] for statute in predict(DEPOSIT)["statutes"]] == ["Civil Code:4"]
    row = predict("Preheat ovens, whisk eggs, fold flour.")
    assert (row["statutes"], row["warnings"], "none_applies" in row) == ([], [POOR_FIT], False)
    Jurisdiction.objects.all().delete()
    row = predict(DEPOSIT)
    assert (row["statutes"], row["warnings"], "none_applies" in row) == ([], [LAW_MISSING], False)


def test_each_issue_of_a_story_gets_its_statute(cli, predict):
    load()
    cli("train", "--jurisdiction", "north", "--name", "m")
    story = "\n".join([DOG, DEPOSIT, DIVORCE, ALIMONY])
    assert {story[issue["start"] : issue["end"]]: issue["statutes"] for issue in predict(story)["issues"]} == {
        DOG: ["Civil Code:3"],
        DEPOSIT: ["Civil Code:4"],
        DIVORCE: ["Civil Code:1"],
        ALIMONY: ["Civil Code:2"],
    }


def test_the_page_and_the_api_train_from_no_cases(admin, worker):
    load()
    form = {"name": "page", "model": "auto", "seed": 0, "jurisdictions": ["north"], "dataset": ""}
    assert admin.post("/models/train/", form).status_code == 302
    admin.api("post", "models/", {"name": "api", "jurisdictions": ["north"]})
    assert [version.data["jurisdictions"] for version in Version.objects.all()] == ["north", "north"]
    assert "from the law alone" in admin.get(NamedModel.objects.first().get_absolute_url()).text


def test_scores_from_the_law_alone_are_not_called_probabilities(cli, analyst, worker):
    load()
    cli("train", "--jurisdiction", "north", "--name", "m")
    url = analyst.post("/predict/", {"model": NamedModel.objects.get().pk, "fact": DEPOSIT}).url
    assert "is no probability" in analyst.get(url).text
    assert "is no probability" in part_of(analyst.get(f"{url}memo/").getvalue(), "word/document.xml")


def test_auto_waits_for_the_gpu_only_with_a_member(db):
    add_cases()
    orders = [training_order(Dataset.objects.get(), "m", settings={"member": name}) for name in ("", "transformer")]
    assert [order.queue for order in orders] == [Queue.TRAIN, Queue.GPU]


def test_a_data_set_of_test_cases_scores_the_law_alone(cli):
    load()
    import_cases([source([{"id": "dog", "fact": DOG, "statutes": ["Civil Code:3"], "split": "test"}])], "cases")
    assert "no cases to train on" in cli("train", "cases", "--name", "m", fails=True)
    assert "Only the method auto" in cli("train", "--name", "m", "--model", "se", "--jurisdiction", "north", fails=True)
    assert cli("train", "cases", "--name", "m", "--jurisdiction", "north")[0]["test"]["f1_unseen"] == 1


def test_a_model_that_learnt_from_uncited_cases_says_that_no_statute_applies(cli, predict):
    load()
    weather = "It rained all through the summer and the harvest came late."
    rows = [
        {
            "id": f"{day}{len(cited)}",
            "fact": f"{fact} It began on day {'x' * day}.",
            "statutes": cited,
            "split": "train",
        }
        for day in range(1, 9)
        for fact, cited in ((DIVORCE, ["Civil Code:1"]), (weather, []))
    ]
    import_cases([source(rows)], "cases", keep_uncited=True)
    cli("train", "cases", "--name", "m")
    row = predict(weather)
    assert (row["statutes"], row["none_applies"]) == ([], True)
    assert "none_applies" not in predict(DIVORCE)
