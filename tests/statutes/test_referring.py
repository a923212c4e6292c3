import re

import pytest

from lexweave.errors import Conflict
from lexweave.statutes.importing import import_code
from lexweave.statutes.referring import cited_by, cites
from lexweave.statutes.removal import delete_jurisdiction
from tests.samples import node, provision, source


def keys(provisions):
    return [provision.key for provision in provisions]


def test_a_reference_is_a_link_with_a_preview_even_to_what_is_imported_later(db, annotator):
    import_code([source([node("4-1", text="As in Section 4-2, this Section 4-1 and § 9-9.")])])
    import_code(
        [source([node("4-2", text='The "fee" is <due>.'), node("4-2", text="Elsewhere.", jurisdiction="south")])]
    )
    page = annotator.get(provision("4-1").get_absolute_url()).text
    assert page.count('class="cited"') == 1
    assert (
        f'href="{provision("4-2").get_absolute_url()}" data-preview="§ 4-2\nThe &quot;fee&quot; is &lt;due&gt;.' in page
    )
    assert keys(cited_by(provision("4-2"))) == ["4-1"]
    assert cited_by(provision("4-2", "south")) == []
    import_code([source([node("4-1", text="No longer.")])])
    assert cited_by(provision("4-2")) == []


def test_a_plain_number_stays_in_its_title_unless_another_is_named(db):
    text = "See section 2; section 3; section 4 of title 9; but not section 5 of the Water Act."
    rows = [
        node("t1", level="title", number="1"),
        node("s", "t1", text),
        *(node(f"1/{n}", "t1", "Words.", number=n) for n in "245"),
    ]
    rows += [node("t9", level="title", number="9"), *(node(f"9/{n}", "t9", "Words.", number=n) for n in "234")]
    import_code([source(rows)])
    assert keys(cites(provision("s"))) == ["1/2", "9/4"]


def test_a_chinese_reference_goes_to_the_law_that_it_names(db):
    laws = {
        "刑法": "第二条 甲。\n第三条 依照本法第二条。",
        "某某解释": "第二条 乙。\n第三条 根据刑法第二条和《保险法》第二条。",
    }
    import_code([source(f"{name}\n{text}", "law.txt") for name, text in laws.items()], "north")
    assert keys(cited_by(provision("刑法/条-2"))) == ["刑法/条-3", "某某解释/条-3"]
    assert cited_by(provision("某某解释/条-2")) == []


def test_a_chapters_links_take_no_query_each(db, annotator, django_assert_max_num_queries):
    import_code([source([node("c"), *(node(f"1-{n}", "c", f"See § 1-{n + 1}.") for n in range(40))])])
    with django_assert_max_num_queries(20):
        assert annotator.get(provision("c").get_absolute_url()).text.count('class="cited"') == 39


def test_a_missing_heading_is_suggested_and_its_correction_outlives_an_amendment(db, annotator):
    rows = [
        node("a", text="“Spouse” includes a partner."),
        node("b", text="The tribunal shall award reasonable alimony."),
    ]
    import_code([source(rows)])
    assert "[“Spouse” defined]" in annotator.get(provision("a").get_absolute_url()).text
    address = f"provisions/{provision('b').pk}/heading/"
    assert "alimony" in annotator.api("get", address).json()["heading"]
    annotator.post(f"/{address}", {"heading": "Support"})
    import_code([source([{**rows[1], "text": "The tribunal may award costs."}])])
    corrected = annotator.api("get", address).json()
    assert (corrected["heading"], corrected["corrected_by"]) == ("Support", "ann")
    assert "costs" in annotator.api("put", address, {"heading": ""}).json()["heading"]
    assert provision("b").heading == ""
    with pytest.raises(Conflict):
        delete_jurisdiction(provision("b").jurisdiction)


def test_a_jurisdiction_gives_its_depth_and_levels(law, annotator):
    assert annotator.api("get", f"jurisdictions/{provision('c1').jurisdiction_id}/levels/").json() == {
        "depth": 2,
        "levels": [
            {"level": "chapter", "count": 2, "depths": [1, 1]},
            {"level": "section", "count": 3, "depths": [2, 2]},
        ],
    }


def test_subsections_have_anchors_and_a_reference_opens_at_its_pinpoint(db, annotator):
    text = "(8) (a) One.\n(a-1) Two, as in section 4-2 (8)(a-1) and 4-2."
    chapter = node("c", level="chapter", text="")
    import_code([source([chapter, node("4-1", parent="c", text=text), node("4-2", parent="c", text=text)])])
    page = annotator.get(provision("4-1").get_absolute_url()).text
    assert re.findall(r'id="(p-[^"]+)" href="#\1"', page) == ["p-8", "p-8-a", "p-8-a_1"]
    links = re.findall(r'class="cited" href="([^"]+)"[^>]*>([^<]+)', page)
    address = provision("4-2").get_absolute_url()
    assert links == [(f"{address}#p-8-a_1", "4-2 (8)(a-1)"), (address, "4-2")]
    anchors = re.findall(r'id="(p\d*-[^"]+)"', annotator.get(provision("c").get_absolute_url()).text)
    assert len(anchors) == len(set(anchors)) == 6


def test_a_chinese_reference_opens_at_its_paragraph(db, annotator):
    import_code([source([node("67", text="甲。\n乙。\n丙。"), node("68", text="依照本法第六十七条第三款处罚。")])])
    assert f'href="{provision("67").get_absolute_url()}#p-3"' in annotator.get(provision("68").get_absolute_url()).text
    assert 'id="p-3" href="#p-3" title="第三款"' in annotator.get(provision("67").get_absolute_url()).text
