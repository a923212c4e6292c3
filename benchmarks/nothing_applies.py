"""How often a guided run tags what is unrelated to its guide: `python -m benchmarks.nothing_applies [--words]`."""

import random
import sys
from collections.abc import Collection, Mapping, Sequence
from statistics import mean
from typing import Any

from benchmarks.common import DATA, code_rows, report
from lexweave.ml.aligners.base import Unit
from lexweave.ml.aligners.guided import Guided
from lexweave.ml.text.encoder import BY_LANGUAGE, VectorCache
from tests.samples import read_jsonl

GUIDES = ("us-ut", "us-hi")
# The bars were chosen on other tags, on Alaska's tax title and on another sample.
SINGLE_TAGS = ("child custody", "property division", "attorney fees")
SECTIONS = 100
LONGEST_SECTION = 3000

Labelled = list[tuple[Unit, list[str]]]


class InMemory(VectorCache):
    def __init__(self) -> None:
        self.kept: dict[str, bytes] = {}

    def get(self, keys: Collection[str]) -> dict[str, bytes]:
        return {key: self.kept[key] for key in keys if key in self.kept}

    def put(self, vectors: Mapping[str, bytes]) -> None:
        self.kept |= vectors

    def recall(self, key: str) -> bytes | None:
        return self.kept.get(key)

    def remember(self, key: str, content: bytes) -> None:
        self.kept[key] = content


def sections(rows: Sequence[dict[str, Any]]) -> dict[tuple[str, str], Unit]:
    positions = {(row["jurisdiction"], row["id"]): position for position, row in enumerate(rows)}
    return {
        (row["jurisdiction"], row["id"]): Unit(
            row["jurisdiction"],
            row.get("heading", ""),
            row["text"],
            parent=positions.get((row["jurisdiction"], row["parent"])),
            position=position,
        )
        for position, row in enumerate(rows)
        if row.get("text")
    }


def unrelated_sets(family: Collection[tuple[str, str]]) -> dict[str, list[Unit]]:
    whole = sections(code_rows("whole"))
    short = {key: unit for key, unit in whole.items() if len(unit.text) < LONGEST_SECTION and key not in family}
    vehicles = [unit for (code, id_), unit in short.items() if code == "us-ut" and id_.startswith("title-41/")]
    return {"vehicles": vehicles[20:][:SECTIONS], "random": random.Random(1).sample(list(short.values()), SECTIONS)}


def measure(
    name: str, guide: Labelled, asked: Labelled, definitions: Mapping[str, str], encoder: str, cache: VectorCache
) -> None:
    """`guide` has the finished provisions. Those `asked` without a tag are the unrelated ones."""
    units = [unit for unit, _ in [*guide, *asked]]
    known = {index: tags for index, (_, tags) in enumerate(guide)}
    figures = {}
    for when, strictness in (("before", 0), ("after", 1)):
        method = Guided(0, encoder=encoder, strictness=strictness)
        method.cache = cache
        tagged = method.fit(units, known, definitions).tagged[len(guide) :]
        for kind, is_related in (("unrelated", False), ("related", True)):
            got = [bool(given) for given, (_, tags) in zip(tagged, asked, strict=True) if bool(tags) == is_related]
            if got:
                figures[f"{kind}_n"], figures[f"{kind}_{when}"] = len(got), float(mean(got))
    report(case=name, **figures)


def main(encoder: str, cache: VectorCache) -> None:
    family = sections(code_rows("family"))
    gold = read_jsonl((DATA / "gold" / "divorce.jsonl").read_text())
    labelled = [(family[row["jurisdiction"], row["id"]], row["tags"]) for row in gold]
    codebook = {row["tag"]: row["definition"] for row in read_jsonl((DATA / "gold" / "divorce-tags.jsonl").read_text())}
    guide = [(unit, tags) for unit, tags in labelled if unit.jurisdiction in GUIDES]
    names = {tag: "" for _, tags in guide for tag in tags}
    for name, units in unrelated_sets(family).items():
        asked: Labelled = [(unit, []) for unit in units]
        measure(f"{name}: codebook", [], asked, codebook, encoder, cache)
        measure(f"{name}: positives", guide, asked, names, encoder, cache)
    for tag in SINGLE_TAGS:
        narrowed = [(unit, [tag] if tag in tags else []) for unit, tags in labelled]
        guide = [(unit, tags) for unit, tags in narrowed if unit.jurisdiction in GUIDES]
        asked = [(unit, tags) for unit, tags in narrowed if unit.jurisdiction not in GUIDES]
        measure(f"{tag}: codebook", [], asked, {tag: codebook[tag]}, encoder, cache)
        measure(f"{tag}: positives", [(unit, tags) for unit, tags in guide if tags], asked, {tag: ""}, encoder, cache)
        measure(f"{tag}: with untagged", guide, asked, {tag: ""}, encoder, cache)


if __name__ == "__main__":
    main("" if "--words" in sys.argv else BY_LANGUAGE, InMemory())
