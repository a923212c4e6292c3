"""“Saved” means that the server has it, and no mishap loses a tag."""

from playwright.sync_api import expect

from tests.browser.conftest import (
    add_tags,
    at,
    closed_for_another,
    fill_in_login,
    follow,
    holds_the_stretch,
    keys,
    press,
    shows,
)
from tests.samples import ROOT, SAMPLE, jsonl, read_jsonl
from tests.site import wait_for

SAVES = "**/judgments/**"


def tag_pk(team, page, name):
    tags = team.api.get(f"projects/{page.project}/tags/").json()["results"]
    return next(tag["pk"] for tag in tags if tag["name"] == name)


def test_tags_typed_on_a_hanging_network_outlast_the_tab_and_are_sent_by_any_page(page, network):
    network.hang()
    page.keyboard.type("\none\n\ntwo\n\nthree\n#a note")
    shows(page, "Saving…")
    expect(page.locator("#unsaved")).to_contain_text("3 changes are kept in this browser")
    shows(page, "Not saved")
    with page.expect_event("dialog") as warning:
        page.close(run_before_unload=True)
    warning.value.accept()
    assert (warning.value.type, page.stored()) == ("beforeunload", {})
    network.restore()
    page.context.new_page().goto("/search/")
    typed = [("section-11", ["one"], None), ("section-12", ["two"], None), ("part-II", ["three"], "a note")]
    assert wait_for(lambda: [(row["id"], row["tags"], row.get("note")) for row in page.rows()] == typed)


def test_a_whole_project_is_tagged_offline_with_each_tag_on_its_own_provision(page, network, team):
    holds_the_stretch(page)
    network.refuse()
    headings = []
    while (heading := page.locator("h1").inner_text()) not in headings[-1:]:
        page.keyboard.type(f"tag {len(headings):02}\n{'.' if len(headings) % 2 else chr(10)}")
        headings.append(heading)
    shows(page, "Not saved")
    page.mouse.wheel(0, 5000)
    expect(page.locator("#unsaved")).to_be_in_viewport()
    network.restore()
    expect(page.locator(".notices")).to_have_text("", use_inner_text=True)
    progress = team.api.get(f"projects/{page.project}/progress/").json()["results"]
    assert list(page.stored().values()) == [[f"tag {n:02}"] for n in range(sum(row["of"] for row in progress))]


def test_latency_moves_no_letter_from_a_note_to_the_tag_box(page, network):
    network.delay(0.8)
    page.keyboard.type("\n#check this", delay=100)
    expect(page.get_by_role("combobox", name="Add a tag")).to_have_value("")
    shows(page, "Saved")
    assert [(row["id"], row["note"]) for row in page.rows()] == [("section-11", "check this")]


def test_what_is_typed_for_a_provision_that_has_not_loaded_is_refused_whole(page, network):
    add_tags(page, "here")
    shows(page, "Saved")
    network.refuse()
    page.keyboard.type(";there\n1")
    expect(page.locator("#refused")).to_contain_text("did nothing: there⏎1")
    shows(page, "Not taken")
    network.restore()
    shows(page, "Saved")
    assert page.stored() == {"part-I": ["here"]}


def test_a_change_whose_reply_was_lost_is_no_conflict_for_the_next(page, network, team):
    network.drop_replies()
    add_tags(page, "first")
    shows(page, "Not saved")
    assert page.stored() == {"part-I": ["first"]}
    add_tags(page, "second")
    url = page.url
    reopened = closed_for_another(page)
    network.restore()
    reopened.goto(url)
    shows(reopened, "Saved")
    assert page.stored() == {"part-I": ["first", "second"]}
    add_tags(reopened, "third")
    shows(reopened, "Saved")
    reopened.reload()
    expect(reopened.locator("#context li")).to_have_count(3)


def test_a_range_whose_reply_was_lost_is_done_once_and_can_be_undone(page, network):
    add_tags(page, "marriage")
    shows(page, "Saved")
    network.drop_replies()
    keys(page, "*", "Enter")
    expect(page.locator("#range-problem")).to_contain_text("has not confirmed")
    network.restore()
    press(page, "Tag them all")
    expect(page.locator("#told")).to_have_text(f"Provisions changed: {len(page.stored()) - 1}.")
    keys(page, "Enter")
    add_tags(page, "more")
    shows(page, "Saved")
    assert page.stored()["section-11"] == ["marriage", "more"]


def test_a_change_that_the_first_release_left_waiting_is_sent(page):
    stored = (ROOT / "tests/browser/stored/lexweave-outbox-1.json").read_text()
    provision = page.url.split("/")[-2]
    page.evaluate(
        """([project, provision, stored]) => {
          const { user, userSince } = document.documentElement.dataset;
          localStorage.setItem(`lexweave-outbox-1/${user}/${userSince}/${project}/${provision}`, stored);
        }""",
        [page.project, provision, stored.replace("/1/judgments/1/", f"/{page.project}/judgments/{provision}/")],
    )
    page.goto("/")
    (row,) = wait_for(page.rows)
    assert (row["tags"], row["flagged"], row["note"]) == (["marriage", "age"], True, "Ask about this.")
    assert [(passage["tag"], passage["quote"]) for passage in row["passages"]] == [("age", "Marriage")]


def test_a_browser_with_no_room_says_so_and_still_sends(page, network):
    page.evaluate("Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }; 0")
    network.refuse()
    add_tags(page, "tight")
    expect(page.locator("#unsaved")).to_contain_text("no room")
    network.restore()
    shows(page, "Saved")
    assert page.stored() == {"part-I": ["tight"]}


def test_a_save_past_the_limit_on_requests_is_sent_again(page):
    page.route(SAVES, lambda route: route.fulfill(status=429, json={"detail": "Too many requests."}), times=1)
    # Chromium starts to intercept a moment after the route is set.
    page.reload()
    add_tags(page, "hasty")
    shows(page, "Saved")
    assert page.stored() == {"part-I": ["hasty"]}


def test_a_tag_made_after_the_login_expired_is_saved_after_the_next_login(page, team):
    page.context.clear_cookies()
    add_tags(page, "patient")
    shows(page, "Not saved")
    follow(page, "Log in to save")
    fill_in_login(page, "amy", team.password)
    shows(page, "Saved")
    assert page.stored() == {"part-I": ["patient"]}


def test_another_users_login_does_not_send_a_waiting_change_in_their_name(page, network, team):
    network.refuse()
    add_tags(page, "amy's")
    shows(page, "Not saved")
    page.context.clear_cookies()
    network.restore()
    other = page.context.new_page()
    other.goto("/")
    fill_in_login(other, "boss", team.admin_password)
    with page.expect_response(lambda response: response.status == 403):
        expect(page.locator("#unsaved")).to_contain_text("no longer logged in")
    expect(other.locator("#unsaved")).to_be_empty()
    assert page.rows() == []


def test_two_tabs_of_one_browser_build_on_each_other(page):
    other = page.context.new_page()
    other.goto(page.url)
    add_tags(page, "here")
    shows(page, "Saved")
    expect(other.locator("#chips .chip")).to_have_text(["here×"])
    add_tags(other, "there")
    shows(other, "Saved")
    assert page.stored() == {"part-I": ["here", "there"]}


def test_two_devices_on_one_provision_lose_neither_tag_and_any_page_settles_it(page, log_in, team):
    other = log_in("amy", team.password)
    other.goto(page.url)
    add_tags(page, "here")
    shows(page, "Saved")
    add_tags(other, "there")
    shows(other, "Not saved")
    other.goto("/codes/")
    press(other, "Keep both")
    assert wait_for(lambda: page.stored() == {"part-I": ["here", "there"]})


def test_removing_the_last_tag_is_not_nothing_applies(page):
    add_tags(page, "<b>slip</b>")
    press(page, "Remove <b>slip</b>")
    shows(page, "Saved")
    assert page.stored() == {}
    press(page, "Nothing applies")
    shows(page, "Saved")
    assert page.stored() == {"part-I": []}


def test_a_half_typed_tag_stays_with_its_provision_and_is_not_called_saved(page):
    add_tags(page, "whole")
    page.get_by_role("combobox", name="Add a tag").fill("half")
    follow(page, "Next →")
    at(page, "§ 11")
    expect(page.get_by_role("combobox", name="Add a tag")).to_have_value("")
    shows(page, "Typed, not added")
    url = page.url
    reopened = closed_for_another(page)
    reopened.goto(url)
    follow(reopened, "“half” was not added to Part I")
    expect(reopened.get_by_role("combobox", name="Add a tag")).to_have_value("half")
    keys(reopened, "Enter", "Enter")
    shows(reopened, "Saved")
    assert page.stored() == {"part-I": ["whole", "half"]}


def test_a_note_that_is_still_being_typed_survives_closing_the_tab(page, team):
    page.get_by_label("Note").fill("Unfinished thought")
    url = page.url
    reopened = closed_for_another(page)
    reopened.goto(url)
    expect(reopened.get_by_label("Note")).to_have_value("Unfinished thought")
    shows(reopened, "Saved")
    assert page.rows()[0]["note"] == "Unfinished thought"


def test_a_reimport_under_an_open_page_loses_no_tag(page, site, tmp_path):
    add_tags(page, "before")
    shows(page, "Saved")
    (row,) = [row for row in read_jsonl((SAMPLE / "codes.jsonl").read_bytes()) if row["id"] == "part-I"]
    (tmp_path / "new.jsonl").write_bytes(jsonl([row | {"text": "New."}]))
    site.run("import", "code", tmp_path / "new.jsonl")
    page.reload()
    press(page, "My tags still hold")
    add_tags(page, "after")
    shows(page, "Saved")
    assert page.stored() == {"part-I": ["before", "after"]}


def test_a_tag_deleted_under_an_open_page_does_not_come_back_and_takes_no_other_with_it(page, team):
    add_tags(page, "doomed", "safe")
    shows(page, "Saved")
    change = team.api.delete(f"projects/{page.project}/tags/{tag_pk(team, page, 'doomed')}/").json()
    add_tags(page, "later")
    expect(page.locator("#unsaved")).to_contain_text("There: safe.")
    assert page.stored() == {"part-I": ["safe"]}
    press(page, "Keep both")
    shows(page, "Saved")
    assert page.stored() == {"part-I": ["safe", "later"]}
    team.api.post(f"projects/{page.project}/tag-changes/{change['pk']}/undo/").raise_for_status()


def test_a_tag_renamed_while_a_change_waits_keeps_its_new_name(page, network, team):
    add_tags(page, "old")
    shows(page, "Saved")
    network.refuse()
    page.keyboard.type("more\n\n1")
    shows(page, "Not saved")
    team.api.patch(f"projects/{page.project}/tags/{tag_pk(team, page, 'old')}/", json={"name": "new"})
    network.restore()
    shows(page, "Saved")
    assert page.stored() == {"part-I": ["new", "more"], "section-11": ["new"]}
    expect(page.locator("#chips .chip")).to_have_text(["new×"])
