"""The product on real law, beside the independent scorer. These need the development data next to the checkout."""

import gzip
import html
import json
import re
import subprocess
import sys
from collections import Counter, defaultdict
from itertools import permutations

import pytest
from lxml import etree

from lexweave.alignment.models import Run
from lexweave.alignment.results import evaluate
from lexweave.annotation.models import Project
from lexweave.formats.codes.reading import read_code
from lexweave.formats.judgments import read_judgments
from lexweave.formats.sources import Source
from lexweave.ml.aligners.base import Unit
from lexweave.ml.aligners.guided import Guided
from lexweave.ml.metrics.reliability import Ratings
from lexweave.ml.metrics.sets import masi
from lexweave.ml.text.tokens import UNIT
from lexweave.statutes.labels import resolve_labels
from lexweave.statutes.models import Amendment
from tests.samples import ROOT, jsonl, read_jsonl

SHARED = ROOT.parent / "shared"
DATA = SHARED / "data"
pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="no development data in ../shared")


def scored(task, gold, rows, tmp_path):
    (tmp_path / "output.jsonl").write_bytes(jsonl(rows))
    return json.loads(
        subprocess.check_output([sys.executable, SHARED / "score.py", task, gold, tmp_path / "output.jsonl"])
    )


@pytest.mark.either_stack
def test_the_family_codes_round_trip_and_align_as_the_scorer_says(cli, tmp_path):
    codes, gold = sorted((DATA / "codes" / "family").iterdir()), DATA / "gold" / "divorce.jsonl"
    assert cli("import", "code", *codes)[0]["added"] == 7905
    assert cli("export", "code", "--jurisdiction", "us-ak") == read_jsonl(gzip.decompress(codes[0].read_bytes()))
    cli("import", "tags", gold, "--project", "divorce", "--user", "model-labelled")
    expected = scored("alignment", gold, cli("align", "--units", gold, "--method", "wv-body", "--k", 31), tmp_path)
    assert evaluate(Run.objects.get(), Project.objects.get()).scores.cross_jurisdiction.f1 == pytest.approx(
        expected["f1"], abs=1e-4
    )
    assert expected["f1"] > 0.23


@pytest.mark.either_stack
def test_training_reports_the_scorers_figures(cli, tmp_path):
    folder = DATA / "cases" / "cn-criminal"
    for split in ("train", "valid", "test"):
        cli("import", "cases", folder / f"{split}.jsonl.gz", "--dataset", "d", "--split", split)
    (version,) = cli("train", "d", "--model", "se", "--name", "m")
    expected = scored("prediction", folder / "test.jsonl.gz", cli("predict", "m", folder / "test.jsonl.gz"), tmp_path)
    assert {measure: version["test"][measure] for measure in expected} == pytest.approx(expected, abs=1e-4)
    assert expected["f1_micro"] > 0.58


@pytest.mark.parametrize("name", ["leoka", "appropriateness"])
def test_alpha_on_real_tags_equals_its_definition(name):
    by_annotator, by_item = defaultdict(dict), defaultdict(list)
    for row in read_jsonl(gzip.decompress((DATA / "agreement" / f"{name}.jsonl.gz").read_bytes())):
        by_annotator[row["annotator"]][row["item"]] = frozenset(row["tags"])
    for each in by_annotator.values():
        for item, tags in each.items():
            by_item[item].append(tags)

    def distance(a, b):
        return 0 if a == b else 1 - len(a & b) / len(a | b) * (2 / 3 if a < b or b < a else 1 / 3)

    units = [sets for sets in by_item.values() if len(sets) > 1]
    counts = Counter(tags for sets in units for tags in sets)
    observed = sum(distance(a, b) / (len(sets) - 1) for sets in units for a, b in permutations(sets, 2))
    expected = sum(counts[a] * counts[b] * distance(a, b) for a, b in permutations(counts, 2)) / (counts.total() - 1)
    assert Ratings.of(by_annotator).alpha(masi) == pytest.approx(1 - observed / expected)


def test_the_other_tools_own_examples_are_read():
    studio = list(read_judgments(Source.at(DATA / "formats" / "label-studio" / "taxonomy_leoka_5_tasks_scrubbed.json")))
    assert {"Killed/Feloniously Killed", "Date"} <= set(studio[0].tags)
    for path in (DATA / "formats" / "label-studio").glob("choices*"):
        assert [len(row.tags) for row in read_judgments(Source.at(path))] == [1]
    for path in (DATA / "formats" / "doccano").iterdir():
        assert [row.tags for row in read_judgments(Source.at(path))] == [["negative"], ["positive"], ["positive"]]


def words(text):
    return Counter(UNIT.findall(text.lower()))


def read_words(path):
    rows = read_code([Source.at(path)], "somewhere").rows
    return words(" ".join(f"{row.heading} {row.text}" for row in rows))


NOTES = (
    "ancestor::*["
    + " or ".join(
        f"local-name()='{name}'"
        for name in [
            "meta",
            "preface",
            "toc",
            "note",
            "notes",
            "editorialNote",
            "sourceCredit",
            "annotations",
            "history",
            "section_number",
            "prefix",
        ]
    )
    + " or @name='sourceCredit' or contains(@class, 'footnoteRef')]"
)


@pytest.mark.parametrize("files", ["uslm/*", "akn/*", "statedecoded/*", "dc-library/sections/*"])
def test_every_word_of_real_xml_is_kept_but_those_of_notes(files):
    for path in (DATA / "formats").glob(files):
        texts = etree.parse(path).xpath(f"//text()[not({NOTES}) and local-name(..) != 'num']")
        lost = words(" ".join(texts).replace("\\n", " ")) - read_words(path)
        # Two publishers say a section's number and heading again in its text.
        echoes = words(" ".join(etree.parse(path).xpath("//*[local-name()='num' or local-name()='heading']/text()")))
        assert not (lost - echoes if "akn" in files else lost), path.name


def test_no_word_of_real_xml_is_unaccounted_for():
    paths = list((DATA / "formats").rglob("*.xml"))
    assert paths
    for path in paths:
        reading = read_code([Source.at(path)], "north")
        shares = reading.findings.words.shares(reading.rows)
        assert shares.law, path.name
        assert not shares.lost, path.name


def test_every_word_before_a_sections_history_is_kept_and_no_case_note():
    for path in (DATA / "formats" / "cic-html").iterdir():
        sections = re.findall(r"</h3>((?:(?!<h[2-4]|<nav).)*?)<b>\s*History\.", path.read_text(), re.DOTALL)
        operative, read = words(html.unescape(re.sub("<[^>]*>", " ", " ".join(sections)))), read_words(path)
        assert len(sections) > 10
        assert not operative - read
        assert not {"lexis", "periodicals"} & set(read)


def test_every_word_of_real_text_is_kept_but_those_of_its_numbers():
    numbering = set("第零一二三四五六七八九十百千条之分编章节") | {"division", "chapter", "article"}
    texts = list((DATA / "formats" / "text").rglob("*.txt"))
    for path in [*texts, *(DATA / "laws" / "cn").iterdir()]:
        unlinked = re.sub(r"\]\(\S*\)|<!--.*-->|\A.*（\d+年修正本）", "", path.read_text())
        unlinked = "\n".join(dict.fromkeys(unlinked.splitlines()))
        lost = {word for word in words(unlinked) - read_words(path) if not word.isdigit()} - numbering
        if "目录" in re.sub(r"\s", "", unlinked):
            contents = ["目录", *re.findall(r"^\W*第.{1,4}[编章节].*", unlinked, re.MULTILINE)]
            lost -= set(words(" ".join(contents)))
        assert not lost, path.name


@pytest.mark.either_stack
def test_a_folder_of_chinese_laws_opens_each_label_in_the_edition_of_its_year(cli):
    arguments = ("import", "code", DATA / "laws" / "cn", "--jurisdiction", "cn")
    cli(*arguments)
    inserted = resolve_labels(["刑法:133-1"])["刑法:133-1"].provision
    assert (inserted.designation, inserted.text[:9]) == ("第一百三十三条之一", "在道路上驾驶机动车")
    then, now = (
        resolve_labels(["民事诉讼法:64"], 2018)["民事诉讼法:64"],
        resolve_labels(["民事诉讼法:67"], 2024)["民事诉讼法:67"],
    )
    assert then.provision == now.provision
    assert then.wording.text.startswith("当事人对自己提出的主张")
    (again,) = cli(*arguments)
    assert (again["added"], again["changed"]) == (0, 0)


@pytest.mark.either_stack
def test_a_title_or_book_is_replaced_alone_and_its_first_import_amends_nothing(cli):
    uslm, laws = DATA / "formats" / "uslm", DATA / "laws" / "cn"
    for files in ([uslm / "usc01.xml", uslm / "usc09.xml"], [laws / "继承编.md", laws / "人格权编.md"]):
        for file in files:
            cli("import", "code", file, "--jurisdiction", file.parent.name)
        (again,) = cli("import", "code", files[1], "--jurisdiction", files[1].parent.name, "--replace-parts")
        assert (again["changed"], again["repealed"]) == (0, 0)
    assert not Amendment.objects.exists()


def test_a_single_tag_is_not_drowned_by_the_sections_to_which_nothing_applies():
    sections = {
        (row["jurisdiction"], row["id"]): Unit(row["jurisdiction"], row.get("heading", ""), row["text"])
        for code in (DATA / "codes" / "family").iterdir()
        for row in read_jsonl(gzip.decompress(code.read_bytes()))
    }
    gold = read_jsonl((DATA / "gold" / "divorce.jsonl").read_text())
    has_tag = {index for index, row in enumerate(gold) if "child custody" in row["tags"]}
    guides = [index for index, row in enumerate(gold) if row["jurisdiction"] in ("us-ut", "us-hi")]
    known = {index: ["child custody"] if index in has_tag else [] for index in guides}
    units = [sections[row["jurisdiction"], row["id"]] for row in gold]
    tagged = Guided(0, encoder="").fit(units, known, {"child custody": ""}).tagged
    found = {index for index, tags in enumerate(tagged) if tags and index not in known}
    assert len(found & has_tag) >= 18
    assert len(found - has_tag) <= 8
