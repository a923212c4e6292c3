"""Citations of laws whose schedules count their provisions anew."""

import pytest

from lexweave.statutes.citing import citations_in_text
from lexweave.statutes.importing import import_code
from lexweave.statutes.laws import citation_of
from lexweave.statutes.referring import cites
from tests.formats.publishers_xml import CANADA, CFR_TITLE, GERMANY, INSTRUMENT, UK_ACT
from tests.samples import provision, source


@pytest.fixture
def laws(db):
    laws = (UK_ACT, INSTRUMENT, CANADA, GERMANY, CFR_TITLE)
    import_code([source(xml, f"{index}.xml") for index, xml in enumerate(laws)])


def test_a_citation_means_the_act_and_not_its_schedule(laws):
    expected = {
        "Bees Act 1980, s 1": ["ukpga/1980/12/section-1"],
        "Bees Act 1980, s 7": [],
        "Bees Act 1980, art 3": ["ukpga/1980/12/schedule-1/article-3"],
        "Hive Regulations 2012, reg 1": ["uksi/2012/632/regulation-1"],
        "Règlement sur les ruches, art. 1": ["DORS/97-1/fr/section-1"],
        "7 C.F.R. § 322.1": ["CFR/title-7/section-322.1"],
        "8 C.F.R. § 322.1": [],
    }
    found = {text: [node.key for cited in citations_in_text(text) for node in cited.provisions] for text in expected}
    assert found == expected


def test_a_paragraph_is_cited_with_its_schedule_and_refers_to_the_acts_sections(laws):
    paragraph = provision("ukpga/1980/12/schedule-1-paragraph-7", "uk")
    assert citation_of(paragraph) == "Bees Act 1980, Schedule 1, Paragraph 7"
    assert [cited.key for cited in cites(paragraph)] == ["ukpga/1980/12/section-1"]
