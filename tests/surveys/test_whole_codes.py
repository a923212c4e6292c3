import pytest

from lexweave.ml.evidence import models
from lexweave.ml.evidence.corpus import Corpus
from lexweave.ml.monitor import SILENT
from lexweave.statutes.importing import import_code
from lexweave.statutes.models import Jurisdiction
from lexweave.surveys.evidence import gathering, scope
from lexweave.surveys.evidence.trials import try_proposer
from lexweave.surveys.models import Survey
from tests.samples import IndifferentReranker, WordReader, node, provision, source
from tests.surveys.conftest import address, cell, decide, shown

HELMETS = {"id": "helmets", "question": "Must the rider of a bicycle wear a helmet?", "kind": "yes-no"}


def code(jurisdiction, *rules):
    texts = [
        *rules,
        *(f"A bicycle of class {number} has a bell." for number in range(30)),
        *(f"Tax {number} is due." if number % 20 else "A rider amends a contract." for number in range(64)),
    ]
    sections = [node(f"s{n}", "t", text, jurisdiction, number=f"10-{n}") for n, text in enumerate(texts)]
    return [node("t", None, "", jurisdiction), *sections]


@pytest.fixture
def helmets(analyst, worker, monkeypatch):
    """Two codes that are too large to be read whole, and models that need no download."""
    monkeypatch.setattr(scope, "READ_WHOLE_OF_ONE", 10)
    monkeypatch.setattr(models, "reader", lambda monitor: WordReader("shall"))
    monkeypatch.setattr(models, "reranker", lambda monitor: IndifferentReranker())
    monkeypatch.setattr(gathering, "_can_use_models", lambda corpus, asked: True)
    import_code([source(code("us-ut", "The rider of a bicycle shall wear a helmet.") + code("us-vt"))])
    made = analyst.api("post", "surveys/", {"name": "cycling", "jurisdictions": ["us-ut", "us-vt"]})
    url = f"surveys/{made.json()['pk']}/"
    analyst.api("post", f"{url}questions/", HELMETS)
    analyst.api("post", f"{url}search/")
    return url


def test_only_a_shortlist_of_a_large_code_is_read(helmets, analyst, monkeypatch):
    read = []
    monkeypatch.setattr(Corpus, "_embed", _counting(Corpus._embed, read))
    analyst.api("post", f"{helmets}search/")
    row = shown(analyst, "helmets", "us-ut")
    assert (row["answer"], row["evidence"][0], row["method"], row["model"]) == (["Yes"], "s0", "reader", "word")
    assert read
    assert not any("Tax" in text for text in read)


def _counting(embed, read):
    def counting(corpus, texts, *rest):
        read.extend(texts)
        embed(corpus, texts, *rest)

    return counting


def test_a_code_without_the_law_gets_no_with_what_was_searched(helmets, analyst):
    row = shown(analyst, "helmets", "us-vt")
    assert (row["answer"], row["method"]) == (["No"], "absence")
    assert "searched 94 sections for: rider, bicycle, wear, helmet" in row["searched"][0]
    assert "searched 94 sections" in analyst.get(f"/{address('helmets', 'us-vt')}").text
    page = analyst.get(cell("helmets", "us-vt").question.get_absolute_url()).text
    assert "No such law was found." in page
    assert "has a bell" not in page


def test_an_amendment_takes_that_proposal_back(helmets, analyst):
    import_code([source([node("new", "t", "A helmet shall be worn.", "us-vt")])])
    assert shown(analyst, "helmets", "us-vt")["answer"] is None


def test_no_law_is_called_absent_from_part_of_a_code(helmets, analyst):
    analyst.api("patch", helmets, {"jurisdictions": ["us-ut"], "subtrees": [provision("t", "us-vt").pk]})
    analyst.api("post", f"{helmets}search/")
    row = shown(analyst, "helmets", "us-vt")
    assert row["evidence"]
    assert row["answer"] is None


def test_nor_where_the_law_on_the_subject_is_not_loaded(helmets, analyst):
    import_code([source([node("1", None, "A bicycle is property.", "north")])])
    Jurisdiction.objects.create(key="south", name="South")
    analyst.api("patch", helmets, {"jurisdictions": ["us-ut", "north", "south"]})
    analyst.api("post", f"{helmets}search/")
    rows = [shown(analyst, "helmets", key) for key in ("north", "south")]
    assert [(row["answer"], row["evidence"]) for row in rows] == [(None, ["1"]), (None, [])]


def test_a_section_that_refers_to_the_best_one_is_gathered(helmets, analyst):
    fillers = [node(f"f{n}", "t", f"The rider of a bicycle may wear helmet {n}.", "us-ut") for n in range(6)]
    rule = node(
        "s0", "t", "The rider of a bicycle must wear a helmet.", "us-ut", number="10-0", heading="Bicycle helmet"
    )
    import_code([source([rule, *fillers, node("x", "t", "Section 10-0 is not for a toy bicycle helmet.", "us-ut")])])
    analyst.api("post", f"{helmets}search/")
    found = {row["provision"]: row["via"] for row in cell("helmets", "us-ut").found}
    assert found[provision("x", "us-ut").pk].startswith("It refers to")


def test_a_trial_does_not_see_the_decision_of_its_own_cell(survey, analyst):
    import_code([source([node("1", None, "(a) The grounds for divorce are cruelty or adultery.", "north")])])
    decide(analyst, "grounds", "us-vt", "Cruelty")
    vermont, north = cell("grounds", "us-vt"), cell("grounds", "north")
    tried = try_proposer(Survey.objects.get(), "same-words", [vermont, north], SILENT)
    assert (tried[vermont.pk], tried[north.pk].answer) == (None, ("Cruelty",))


def test_a_survey_that_fell_back_to_words_says_so(survey, analyst):
    pages = [f"/{survey}", f"/{address('grounds', 'us-ut')}"]
    assert shown(analyst, "grounds", "us-ut")["words_alone"]
    assert all("went by words alone" in analyst.get(page).text for page in pages)
    analyst.api("patch", survey, {"words_alone": True})
    assert not any("went by words alone" in analyst.get(page).text for page in pages)
