"""A piece of the CFR from ecfr.gov, imported after its whole title."""

import re

import pytest

from tests.formats.publishers_xml import CFR_PART, CFR_TITLE

SUBPART = re.search(r"<DIV6.*?</DIV6>", CFR_PART, re.DOTALL)[0]
SECTION = re.search(r"<DIV8.*?</DIV8>", CFR_PART, re.DOTALL)[0]


@pytest.mark.parametrize("excerpt", [CFR_PART, SUBPART, SECTION], ids=["part", "subpart", "section"])
def test_an_excerpt_leaves_its_title_as_it_was(db, cli, tmp_path, excerpt):
    def tree_after(content):
        (tmp_path / "title-7.xml").write_text(content, encoding="utf-8")
        cli("import", "code", str(tmp_path / "title-7.xml"))
        rows = cli("export", "code", "--jurisdiction", "us")
        return [(row["id"], row["parent"], row["heading"], row["text"]) for row in rows]

    whole = tree_after(CFR_TITLE)
    assert whole[0][2] == "Agriculture"
    assert tree_after(excerpt) == whole
