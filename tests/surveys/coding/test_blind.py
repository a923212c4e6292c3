import re

import pytest

from lexweave.accounts.users import user_for_import
from lexweave.formats.surveys import read_questions
from lexweave.surveys.cells.citing import Outside
from lexweave.surveys.coding.assignments import deal_jurisdictions
from lexweave.surveys.coding.reconciling import Ruling, reconcile
from lexweave.surveys.models import Cell
from lexweave.surveys.questions import import_questions
from tests.platform.test_access import routes
from tests.samples import source
from tests.surveys.coding.conftest import code
from tests.surveys.conftest import cell


@pytest.fixture
def colleague(study):
    questions = [{"id": id, "question": f"What is its {id}?", "kind": "text"} for id in ("name", "title")]
    import_questions(study, read_questions(source(questions)))
    return user_for_import("secret-colleague")


def code_in_secret(colleague):
    return code(colleague, "SECRET answer", question="name", note="SECRET note", sources=[Outside("SECRET case")])


def everything_shown_to(person, study):
    """Each route that is a survey's or has no argument, with the questions and cells that hold secrets."""
    urls = set()
    for target in Cell.objects.filter(jurisdiction__key="east", question__kind="text"):
        values = {"pk": study.pk, "cell_pk": target.pk, "question_pk": target.question_id}
        values["jurisdiction_pk"] = target.jurisdiction_id
        for route in routes():
            if "surveys/" in route or ("<" not in route and not re.search("schema|sso|logout", route)):
                urls.add("/" + re.sub(r"<(?:\w+:)?(\w+)>", lambda name, pks=values: str(pks.get(name[1], 1)), route))
    provision = cell("name", "east").jurisdiction.provisions.first()
    urls |= {provision.get_absolute_url(), f"/api/v1/provisions/{provision.pk}/"}
    responses = {url: person.get(url, {"q": "fee"}, follow=True) for url in urls}
    assert [url for url, response in responses.items() if response.status_code >= 500] == []
    return {url: response.getvalue().decode(errors="replace").casefold() for url, response in responses.items()}


def test_no_route_shows_a_blind_coder_a_colleagues_words_the_settled_answer_or_a_proposal(
    study, colleague, annotator, analyst
):
    deal_jurisdictions(study, [colleague, annotator.user], 100, hide_proposals=True)
    coding = code_in_secret(colleague)
    ruling = Ruling(answer=["SECRET settled"], evidence=[f"{coding.pk}.s0"], reason="SECRET reason", note="SECRET why")
    reconcile(cell("name", "east"), analyst.user, ruling)
    provision = coding.supports.get().provision_id
    found = {"provision": provision, "span": [0, 5], "via": ""}
    proposal = {"method": "server", "model": "SECRET model", "prompt": "", "answer": ["SECRET proposal"], **found}
    Cell.objects.filter(question__kind="text").update(proposals=[proposal], found=[found], searched_by=1)
    code(annotator.user, "Mine", question="name", note="Words of my own")
    shown = everything_shown_to(annotator, study)
    assert [url for url, text in shown.items() if "secret" in text] == []
    desk = f"/surveys/{study.pk}/code/jurisdictions/{cell('name', 'east').jurisdiction_id}/"
    assert f'href="{desk}"' in shown["/coding/"]
    assert any("words of my own" in text for text in shown.values())
    # The same sweep finds each of them for someone who may see them.
    everything = " ".join(everything_shown_to(analyst, study).values())
    assert all(f"secret {word}" in everything for word in ("answer", "note", "case", "settled", "reason", "proposal"))


def test_an_analyst_who_codes_sees_no_colleagues_coding_until_they_have_finished(study, colleague, analyst):
    deal_jurisdictions(study, [colleague, analyst.user], 100)
    code_in_secret(colleague)
    code(analyst.user, "Mine", question="name")
    shown = everything_shown_to(analyst, study)
    assert [url for url, text in shown.items() if re.search("secret (answer|note|case)", text)] == []
    code(analyst.user, "No")
    code(analyst.user, question="grounds")
    code(analyst.user, question="title")
    assert "SECRET note" in analyst.get(f"/surveys/{study.pk}/coders/reconcile/{cell('name', 'east').pk}/").text
