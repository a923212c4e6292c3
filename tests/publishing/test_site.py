import posixpath
from urllib.parse import unquote, urlsplit

import pytest
from lxml import etree, html

from lexweave.publishing.content import Content
from lexweave.publishing.site import questions, site_files
from tests.publishing.small_release import HOSTILE, small_release
from tests.surveys.figures import tiles_of, words_of


@pytest.fixture(scope="module")
def site():
    return dict(site_files(small_release(), {"data/answers 1.csv": b"a,b\n"}))


def text_of(site, path, xpath="//main"):
    return [" ".join(part.text_content().split()) for part in html.fromstring(site[path]).xpath(xpath)]


def test_every_link_leads_to_a_file_and_an_anchor_of_the_site(site):
    pages = {path: html.fromstring(file) for path, file in site.items() if path.endswith(".html")}
    outside = set()
    for path, page in pages.items():
        for address in page.xpath("//@href | //@src"):
            link = urlsplit(address)
            if link.scheme:
                outside.add(address)
                continue
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(link.path)))
            assert not link.path or target in site
            assert not link.fragment or pages[target if link.path else path].xpath(f"//*[@id='{link.fragment}']")
    assert outside == {"https://example.org/rule", "https://creativecommons.org/licenses/by/4.0/"}


def test_users_text_stays_text_and_names_no_file(site):
    for path, file in site.items():
        assert ".." not in path
        assert b"<script" not in file
        if path.endswith(".svg"):
            etree.fromstring(file)
    assert HOSTILE in text_of(site, "index.html")[0]


def test_a_reader_steps_back_to_the_day_of_each_change(site):
    path, seen = "questions/1-allowed.html", []
    while path:
        page = html.fromstring(site[path])
        seen.append(tiles_of(site[page.xpath("//a[@download]/@href")[0].removeprefix("../")]))
        path = next((f"questions/{name}" for name in page.xpath("//a[@rel='prev']/@href")), "")
    assert [tiles["UT"] for tiles in seen] == ["Yes", "Yes", "No"]
    assert {tiles["VT"] for tiles in seen} == {"Yes*"}


def test_a_study_that_has_ended_opens_on_its_last_day():
    content = small_release()
    protocol = content.protocol.model_copy(update={"valid_through": None})
    ended = content.model_copy(update={"rows": content.rows[:3], "protocol": protocol})
    assert text_of(dict(site_files(ended)), "table.html", "//h1") == ["All answers on 2021-12-31"]


def test_the_chart_leaves_undated_answers_out_and_says_so(site):
    assert text_of(site, "questions/1-allowed.html", "//details//tbody/tr")[1:3] == ["2016-12-31 01", "2017-12-31 10"]
    assert "undated answers are left out: 1." in words_of(site["maps/1-allowed-adoption.svg"])


def test_a_jurisdiction_has_each_period_once_with_its_quotation_and_law(site):
    assert text_of(site, "jurisdictions/1-us-ut.html", "//*[@id='q1-allowed']/div") == [
        "from 2017-07-01 through 2021-12-31 Yes Utah Code § 2(a) may marry",
        "from 2015-01-01 through 2017-06-30 No",
    ]
    assert "A minor may marry." in text_of(site, "jurisdictions/1-us-ut.html", "//*[@id='law-0']")[0]


def test_too_many_changes_are_thinned_and_the_page_says_so(monkeypatch):
    monkeypatch.setattr(questions, "MOST_DAYS", 2)
    site = dict(site_files(small_release()))
    assert "also changed between these days" in text_of(site, "questions/2-age.html")[0]


def test_the_stored_content_gives_the_same_site():
    first = dict(site_files(small_release()))
    assert dict(site_files(Content.model_validate_json(first["data/release.json"]))) == first


def test_a_day_that_stands_in_for_an_unknown_one_is_never_shown():
    stored = small_release().model_dump()
    for dated in (stored["rows"][2], stored["rows"][2]["answers"]["age"]):
        dated["effective_dating"] = "year"
    site = dict(site_files(Content.model_validate(stored)))
    assert "from the edition of 2020 (day unknown)" in text_of(site, "jurisdictions/1-us-ut.html")[0]
    assert not any(b"2020-01-01" in file for path, file in site.items() if path.endswith((".html", ".svg")))
