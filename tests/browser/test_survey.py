import json
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import follow, keys, press, shows
from tests.site import wait_for

QUESTION = {
    "id": "residence",
    "question": "How long must a party have been a resident before filing for divorce?",
    "kind": "single",
    "options": ["Less than 6 months", "6 months", "1 year or more"],
}
JURISDICTIONS = ["Aldermoor (invented)", "Brindle (invented)", "Corvania (invented)"]


@pytest.fixture
def survey(team, log_in, request):
    """One question that has been searched, with its first cell open in `page`."""
    made = team.api.post("surveys/", json={"name": request.node.name, "jurisdictions": JURISDICTIONS}).json()
    url = f"surveys/{made['pk']}/"
    question = team.api.post(f"{url}questions/", json=QUESTION).json()
    team.api.post(f"{url}search/")
    wait_for(lambda: team.api.get(f"{url}search/").json()["finished_at"])

    def rows():
        return team.api.get(f"{url}cells/").json()["results"]

    cells = [f"/{url}cells/{row['pk']}/" for row in rows()]
    page = log_in("boss", team.admin_password)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(cells[0])
    return SimpleNamespace(page=page, rows=rows, cells=cells, question=f"{url}questions/{question['pk']}/")


def entered(page):
    return page.evaluate(
        """() => {
          const form = new FormData(document.getElementById("decision"));
          const cited = form.getAll("cite").map((pk) => [pk, form.get(`quote-${pk}`), form.get(`quoted-by-${pk}`)]);
          return [form.getAll("option"), form.get("note"), cited];
        }"""
    )


def enter_a_draft(page):
    """With a provision of the reviewer's own finding in place of the program's."""
    for box in page.locator("[name=cite]").all():
        box.uncheck()
    keys(page, "/", *"custody", "Enter")
    expect(page.locator("#other [name=cite]").first).to_be_focused()
    page.locator("#other mark").first.select_text()
    page.evaluate("getSelection().modify('extend', 'backward', 'character')")
    press(page, "m Quote the selection")
    keys(page, "3")


def states(survey):
    return [row["state"] for row in survey.rows()]


def test_a_question_is_asked_reviewed_by_keyboard_and_charted(team, log_in):
    page = log_in("boss", team.admin_password)
    follow(page, "Start a survey")
    page.get_by_label("Name").fill("Residence")
    for name in JURISDICTIONS:
        page.get_by_role("checkbox", name=name).check()
    press(page, "Go on to the questions")
    page.get_by_label("Question").fill("How long must a party have been a resident before filing for divorce?")
    page.get_by_label("Kind").select_option("single")
    page.locator("#id_options").fill("Less than 6 months\n6 months\n1 year or more")
    press(page, "Ask")
    expect(page.locator("#cells .answer")).to_have_text(["Unanswered"] * 3)

    follow(page, "Review the open cells")
    expect(page.locator("mark").first).to_contain_text("for six months")
    # The law is shown before htmx has started, and until then a decision loads a whole new page.
    page.wait_for_load_state()
    # Typed before the next cell has loaded, these letters are still a note and no commands.
    keys(page, "2", "Enter", "c", *"see sec 2", "Escape", "2", "j")
    expect(page.locator("h1")).to_contain_text("Corvania")
    keys(page, "k")
    expect(page.get_by_label("Note")).to_have_value("see sec 2")
    expect(page.locator("[name=cite]:checked")).to_have_count(0)
    keys(page, "/", *"minister", "Enter")
    expect(page.locator("#other [name=cite]")).to_be_focused()
    page.locator("#other mark").select_text()
    page.evaluate("getSelection().modify('extend', 'backward', 'character')")
    keys(page, "m", "Enter")
    expect(page.locator("h1")).to_contain_text("Corvania")
    # A deciding key counts only once the cell could have been seen.
    page.wait_for_timeout(600)
    keys(page, "s")
    expect(page.locator("#cells")).to_contain_text("The code is silent")

    rows = team.api.get(f"{page.url.split('/', 3)[3]}cells/").json()["results"]
    assert [(row["answer"], row["evidence"], row["note"]) for row in rows] == [
        (["6 months"], ["section-7-202"], ""),
        (["6 months"], ["section-11"], "see sec 2"),
        (None, [], ""),
    ]
    assert rows[1]["quotes"][0].endswith("one witness")
    follow(page, "Maps and report")
    expect(page.locator(".survey-figure")).to_contain_text("Aldermoor (invented), Brindle (invented)")


@pytest.mark.parametrize("slip", ["Enter twice", "held s", "double click"])
@pytest.mark.parametrize("latency", [0, 0.4])
def test_a_repeated_press_decides_one_cell_only(survey, network, slip, latency):
    page = survey.page
    # Each has a draft that one more Enter would confirm.
    for cell in reversed(survey.cells):
        page.goto(cell)
        page.locator("[name=cite]").first.check()
        keys(page, "2")
        shows(page, "Saved")
    network.delay(latency)
    if slip == "Enter twice":
        keys(page, "Enter")
        page.wait_for_timeout(80)
        keys(page, "Enter")
    elif slip == "held s":
        for _ in range(40):
            page.keyboard.down("s")
            page.wait_for_timeout(40)
        page.keyboard.up("s")
    else:
        page.get_by_role("button", name="Confirm", exact=True).dblclick(delay=80)
    expect(page.locator("h1")).to_contain_text("Brindle")
    page.wait_for_load_state("networkidle")
    assert [row["user"] for row in survey.rows()] == ["boss", None, None]


def test_a_draft_outlasts_a_hanging_network_and_a_closed_tab_and_reaches_another_device(survey, network, log_in, team):
    page = survey.page
    enter_a_draft(page)
    network.hang()
    keys(page, "c", *"on the train")
    typed = entered(page)
    expect(page.locator("#save-state")).not_to_have_text("Saved")
    again = page.context.new_page()
    page.close()
    network.restore()
    again.goto(survey.cells[0])
    assert entered(again) == typed
    shows(again, "Saved")

    other = log_in("boss", team.admin_password)
    other.goto(survey.cells[0])
    assert entered(other) == typed
    assert "confirmed" not in states(survey)
    keys(other, "c", "End", *" again")
    shows(other, "Saved")
    keys(again, "1")
    expect(again.locator("#other-draft")).to_contain_text("on the train again")
    press(again, "Take what is there")
    expect(again.get_by_label("Note")).to_have_value("on the train again")


def test_a_draft_that_never_left_the_browser_brings_the_provision_that_the_reviewer_found(survey):
    page = survey.page
    page.context.route("**/draft/", lambda route: route.abort())
    page.reload()
    enter_a_draft(page)
    typed = entered(page)
    page.reload()
    expect(page.locator("[data-blank] blockquote")).to_have_text(typed[2][0][1])
    assert entered(page) == typed
    keys(page, "Enter")
    expect(page.locator("h1")).to_contain_text("Brindle")
    assert survey.rows()[0]["quotes"] == [typed[2][0][1].strip()]


def test_enter_confirms_after_the_button_has_quoted_and_the_draft_is_gone(survey):
    page = survey.page
    enter_a_draft(page)
    keys(page, "Enter")
    expect(page.locator("h1")).to_contain_text("Brindle")
    row = survey.rows()[0]
    assert (row["answer"], row["cited_by"], row["quoted_by"]) == (["1 year or more"], ["reviewer"], ["reviewer"])
    keys(page, "k")
    expect(page.locator("#history")).to_be_visible()
    expect(page.locator("#draft")).to_be_hidden()
    expect(page.locator("#unsaved")).to_be_empty()


@pytest.mark.parametrize("fault", ["hang", "drop_replies"])
def test_a_decision_without_a_reply_is_visibly_refused_and_counts_once(survey, network, team, fault):
    page = survey.page
    enter_a_draft(page)
    typed = entered(page)
    page.evaluate("htmx.config.timeout = 1000")
    getattr(network, fault)()
    keys(page, "Enter")
    expect(page.get_by_text("The server has not confirmed your decision")).to_be_in_viewport()
    assert entered(page) == typed
    network.restore()
    page.evaluate("htmx.config.timeout = 0")
    page.wait_for_timeout(500)
    keys(page, "Enter")
    expect(page.locator("h1")).to_contain_text("Brindle")
    assert team.api.get(f"{survey.cells[0][1:]}decisions/").json()["count"] == 1
    expect(page.locator("#unsaved")).to_be_empty()


def test_a_draft_of_an_edited_question_needs_a_deliberate_tick(survey, team):
    page = survey.page
    enter_a_draft(page)
    shows(page, "Saved")
    team.api.patch(survey.question, json={"options": QUESTION["options"][::-1]}).raise_for_status()
    page.reload()
    expect(page.locator("#changed")).to_contain_text("an earlier version")
    expect(page.get_by_label("1 year or more")).to_be_checked()
    keys(page, "c", "x", "Escape", "Enter")
    expect(page.locator("#decision [role=alert]")).to_contain_text("has changed meanwhile")
    page.get_by_label("I have read what changed").check()
    press(page, "Confirm")
    expect(page.locator("h1")).to_contain_text("Brindle")
    assert survey.rows()[0]["answer"] == ["1 year or more"]


def test_a_draft_that_a_release_left_in_the_tab_is_restored(survey):
    page = survey.page
    stored = json.loads(Path(__file__).with_name("lexweave-draft-1.json").read_text())
    key = stored["key"].format(path=survey.cells[0], version=survey.rows()[0]["version"])
    page.evaluate("([key, value]) => sessionStorage.setItem(key, value)", [key, stored["value"]])
    page.reload()
    shows(page, "Saved")
    page.reload()
    assert entered(page) == [["2"], "Ask about sec. 2", []]


@pytest.mark.parametrize(("name", "effective"), [("lexweave-outbox-2-draft", ""), ("lexweave-draft-2", "2021-07-01")])
def test_a_draft_that_a_release_left_in_the_outbox_is_shown_and_sent(survey, name, effective):
    page = survey.page
    stored = (Path(__file__).parent / "stored" / f"{name}.json").read_text()
    page.evaluate(
        """(stored) => {
          const { user, userSince } = document.documentElement.dataset;
          localStorage.setItem(`lexweave-outbox-2/${user}/${userSince}/${JSON.parse(stored).key}`, stored);
        }""",
        stored.replace("{path}", survey.cells[0]).replace("{version}", survey.rows()[0]["version"]),
    )
    # First from the outbox, and then from the server.
    for _ in range(2):
        page.reload()
        shows(page, "Saved")
        assert entered(page) == [["2"], "Ask about sec. 2", []]
        expect(page.get_by_label("In force from")).to_have_value(effective)
        expect(page.locator("[data-source]")).to_have_count(int(bool(effective)))
