"""The citations of a LawAtlas data set, against five whole codes.

What a citation means is judged without the parser: the row names its state, and the number is what follows the sign.
"""

import gzip
import os
import re
from collections import Counter

import django
import openpyxl

from benchmarks.common import DATA, code_files, empty_site, report, written
from tests.samples import read_jsonl

LOADED = {
    "Alaska": "us-ak",
    "District of Columbia": "us-dc",
    "Hawaii": "us-hi",
    "New Mexico": "us-nm",
    "Utah": "us-ut",
}
NUMBER = re.compile(r"§\s*(\d[\w.:–-]*\w)")


def cells() -> Counter[tuple[str, str]]:
    """How often each state has each text in a column of citations."""
    counts: Counter[tuple[str, str]] = Counter()
    for path in sorted((DATA / "formats" / "lawatlas").glob("*.xlsx")):
        header, *rows = openpyxl.load_workbook(path, read_only=True)["Standard Data"].values
        for row in rows:
            cited = (text for name, text in zip(header, row, strict=False) if str(name).startswith("_citation"))
            counts.update((str(row[0]), str(text)) for text in cited if text)
    return counts


def measure(sections: dict[tuple[str, str], str]) -> None:
    from lexweave.statutes.citing import citations_in_text

    counts: Counter[str] = Counter()
    distinct = set()
    for (state, text), times in cells().items():
        numbers = [(LOADED.get(state, ""), number.replace("–", "-")) for number in NUMBER.findall(text)]
        wanted = {(number[0], sections[number]) for number in numbers if number in sections}
        found = {(cited.jurisdiction, cited.provision.key) for cited in citations_in_text(text) if cited.provision}
        distinct |= wanted
        counts["citations"] += times * len(set(numbers))
        counts["loaded"] += times * len(wanted)
        counts["resolved"] += times * len(wanted & found)
        counts["wrong"] += times * len(found - wanted)
        if found != wanted:
            report(state=state, text=text, missed=sorted(wanted - found), wrong=sorted(found - wanted))
    report(**counts, distinct_sections=len(distinct), share=counts["resolved"] / counts["loaded"])


def main() -> None:
    files = [*code_files("whole"), *code_files("recent")]
    rows = [row for file in files for row in read_jsonl(gzip.decompress(file.read_bytes()))]
    # Hawaii's file writes 329-43.6 as 329-43_6.
    sections = {
        (row["jurisdiction"], row["number"].replace("_", ".")): row["id"] for row in rows if row["level"] == "section"
    }
    # The words of the law play no part, and importing them takes minutes. Every number stays, to be mistaken.
    with empty_site() as site:
        site.run("import", "code", written(site, [{**row, "heading": "", "text": row["text"][:20]} for row in rows]))
        os.environ.update(LEXWEAVE_HOME=str(site.home), DJANGO_SETTINGS_MODULE="lexweave.platform.settings")
        django.setup()
        measure(sections)


if __name__ == "__main__":
    main()
