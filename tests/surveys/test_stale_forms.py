import pytest

from lexweave.surveys.models import AnswerServer, Question, Survey
from tests.surveys.conftest import GROUNDS

SERVER = {"url": "http://127.0.0.1/v1", "model": "never asked"}


def test_stale_settings_keep_what_was_typed_and_change_nothing(survey, analyst):
    initial = analyst.get(f"/{survey}settings/").context["form"].initial
    analyst.api("patch", survey, {"jurisdictions": ["us-ut"]})
    refused = analyst.post(f"/{survey}settings/", {**initial, "name": "mine"})
    assert "It now has Where to look: us-ut" in refused.text
    assert (refused.context["form"]["name"].value(), Survey.objects.get().name) == ("mine", "divorce")


@pytest.mark.parametrize("act", ["retire", "delete"])
def test_a_question_that_has_changed_is_neither_retired_nor_deleted(survey, analyst, act):
    url = Question.objects.get(key="grounds").get_absolute_url()
    seen = analyst.get(f"{url}edit/").context["seen"]
    analyst.api("patch", url[1:], {"question": "Which grounds are there?"})
    assert analyst.post(f"{url}{act}/", {"seen": seen}).status_code == 409
    assert analyst.post(f"{url}{act}/", {"seen": analyst.get(f"{url}edit/").context["seen"]}).status_code == 302


def test_a_survey_is_not_deleted_with_a_question_that_was_added_since(survey, analyst):
    context = analyst.get(f"/{survey}settings/").context
    analyst.api("post", f"{survey}questions/", GROUNDS | {"id": "new"})
    assert (
        analyst.post(f"/{survey}delete/", {name: context[name] for name in ("seen", "seen_questions")}).status_code
        == 409
    )


@pytest.mark.parametrize("button", [{}, {"remove": ""}])
def test_a_stale_form_neither_replaces_nor_removes_the_answer_server(admin, button):
    initial = admin.get("/surveys/server/").context["form"].initial
    admin.api("put", "surveys/server/", SERVER)
    refused = admin.post("/surveys/server/", {**initial, **SERVER, "model": "x", "timeout": 9, "retries": 0, **button})
    assert "Model: never asked" in refused.text
    assert AnswerServer.objects.get().model == "never asked"


def test_the_api_refuses_a_stale_revision(survey, admin):
    admin.api("put", "surveys/server/", SERVER)
    question = Question.objects.first().get_absolute_url()[1:]
    for method, url, change in [
        ("put", "surveys/server/", SERVER | {"retries": 0}),
        ("patch", question, {"retired": True}),
        ("patch", survey, {"words_alone": True}),
    ]:
        revision = admin.api("get", url).json()["revision"]
        assert [admin.api(method, url, change | {"revision": revision}).status_code for _ in range(2)] == [200, 409]
        assert admin.api("delete", f"{url}?revision={revision}").status_code == 409
