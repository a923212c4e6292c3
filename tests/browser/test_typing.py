"""What is typed on the tagging screen means what the annotator meant, with an input method too."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import add_tags, at, holds_the_stretch, keys, shows
from tests.site import wait_for

# What a browser reports for a key that an input method has taken.
TAKEN_KEY = {"type": "rawKeyDown", "windowsVirtualKeyCode": 229}


def compose(page, spelling, characters):
    browser = page.context.new_cdp_session(page)
    browser.send("Input.dispatchKeyEvent", TAKEN_KEY | {"key": "Process"})
    browser.send("Input.imeSetComposition", {"text": spelling, "selectionStart": 1, "selectionEnd": 1})
    browser.send("Input.insertText", {"text": characters})


@pytest.mark.parametrize("name", ["1 year", "12-month rule"])
def test_a_number_made_of_recent_tags_digits_toggles_none_of_them(page, name):
    add_tags(page, "money", "grounds")
    page.keyboard.type(f"{name}\n")
    shows(page, "Saved")
    assert page.stored() == {"part-I": ["money", "grounds", name]}


def test_a_chinese_tag_keeps_the_digit_that_it_begins_with(page):
    keys(page, "7")
    compose(page, "tian", "天")
    keys(page, "Enter")
    shows(page, "Saved")
    assert page.stored() == {"part-I": ["7天"]}


def test_an_input_methods_wide_marks_are_commands_and_become_no_tag(page):
    compose(page, "！", "！")
    expect(page.locator("#flag")).to_have_attribute("aria-pressed", "true")
    page.keyboard.insert_text("。")
    at(page, "§ 11")
    expect(page.get_by_role("combobox", name="Add a tag")).to_have_value("")
    shows(page, "Saved")


def test_the_enter_that_ends_a_composition_adds_no_tag(page):
    compose(page, "dna", "DNA")
    # Safari sends it after the composition has ended.
    page.context.new_cdp_session(page).send("Input.dispatchKeyEvent", TAKEN_KEY | {"key": "Enter"})
    compose(page, "jianding", "鉴定")
    keys(page, "Enter")
    shows(page, "Saved")
    assert page.stored() == {"part-I": ["DNA鉴定"]}


def test_markup_in_a_note_sends_no_tag_to_another_provision(page):
    page.get_by_label("Note").fill("The source has </script> here.")
    shows(page, "Saved")
    page.reload()
    keys(page, "Enter", "ArrowLeft")
    at(page, "Part I")
    add_tags(page, "meant")
    shows(page, "Saved")
    assert page.stored() == {"part-I": ["meant"]}


def test_a_new_tag_keeps_its_digit_when_an_older_list_of_tags_arrives_late(page):
    holds_the_stretch(page)
    late = []
    page.route("**/ahead/**", lambda route: late.append((route, route.fetch())))
    page.reload()
    assert wait_for(lambda: page.title() and late)
    add_tags(page, "new")
    shows(page, "Saved")
    route, response = late[0]
    with page.expect_request("**/ahead/**"):
        route.fulfill(response=response)
    keys(page, "Enter", "1")
    shows(page, "Saved")
    assert page.stored() == {"part-I": ["new"], "section-11": ["new"]}
    page.unroute_all(behavior="ignoreErrors")


def test_going_back_closes_the_dialog_that_offers_the_other_provisions_words(page):
    holds_the_stretch(page)
    page.keyboard.type('marriage\n\nage\n"')
    expect(page.locator("#passage")).to_be_visible()
    page.go_back()
    at(page, "Part I")
    expect(page.locator("#passage")).to_be_hidden()
