"""Every aligner on the gold sets, by the independent scorer.

python -m benchmarks.alignment [SET…] [--default] [--home FOLDER]

Settings are chosen on half of a set's jurisdictions, and `held_out` is the F1 among the others.
"""

import argparse
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from benchmarks.common import DATA, code_files, empty_site, report, scored, written
from lexweave.ml.aligners.registry import ALIGNERS, DEFAULT_ALIGNER, MATCHERS, PAIRWISE
from tests.samples import read_jsonl
from tests.site import Site

WORDS_ALONE = ("--set", "encoder=")
SEEDS = 8


class GoldSet(NamedTuple):
    codes: list[Path]
    k: int = 0
    guides: tuple[str, ...] = ()
    pairs: tuple[str, ...] = ()
    # The half on which settings are chosen. None was chosen on a set without one.
    choosing: tuple[str, ...] = ()


# Every second one, by the alphabet.
CHOOSING_CONSTITUTIONS = (
    *("Algeria_2020", "Cameroon_2008", "Egypt_2019", "Gabon_2011", "Kenya_2010"),
    *("Malawi_2017", "Rwanda_2015", "South_Africa_2012", "Tanzania_2005", "Zimbabwe_2017"),
)
# With many guides, only these held-out ones are left to tag.
UNGUIDED = ("Botswana_2016", "Liberia_1986", "Namibia_2014", "Uganda_2017")

SETS = {
    "divorce": GoldSet(
        code_files("family"),
        31,
        ("us-ut", "us-hi"),
        ("us-ut:us-hi", "us-ak:us-ky", "us-nd:us-wy"),
        ("us-ut", "us-hi", "us-dc"),
    ),
    "titles": GoldSet(code_files("whole"), 35, ("us-ut", "us-hi")),
    "constitutions": GoldSet(
        [DATA / "codes" / "constitutions.jsonl.gz"],
        150,
        ("Kenya_2010", "Egypt_2019", "Ghana_1996", "Gabon_2011"),
        choosing=CHOOSING_CONSTITUTIONS,
    ),
    "uniform-acts": GoldSet(code_files("family"), pairs=("us-co:us-hi", "us-ut:us-nc", "us-ak:us-ca")),
}


def align(site: Site, gold: Path, *options: object, guides: tuple[str, ...] = ()) -> None:
    rows = site.run("align", "--units", gold, *options)
    clusters = len({cluster for row in rows for cluster in row["clusters"]})
    scores = scored("alignment", gold, rows, *guides)
    held_out = scored("alignment", gold, rows, *guides, *SETS[gold.stem].choosing)["f1"]
    report(gold=gold.stem, options=" ".join(map(str, options)), clusters=clusters, **scores, held_out=held_out)


def unguided(site: Site, gold: Path, k: int, only_default: bool) -> None:
    report(gold=gold.stem, options="one cluster", **scored("alignment", gold, one_cluster(gold)))
    for entry in ALIGNERS:
        if entry.name != PAIRWISE and (entry.name == DEFAULT_ALIGNER or not only_default):
            align(site, gold, "--method", entry.name, "--k", k, *(["--preset", "thesis"] if entry.presets else []))
    align(site, gold)
    align(site, gold, "--k", k, *WORDS_ALONE)


def other_seeds(site: Site, gold: Path, k: int) -> None:
    runs = (site.run("align", "--units", gold, "--k", k, "--seed", seed) for seed in range(SEEDS))
    figures = [scored("alignment", gold, rows)["f1"] for rows in runs]
    report(gold=gold.stem, seeds=SEEDS, mean=round(mean(figures), 4), least=min(figures), most=max(figures))


def one_cluster(gold: Path) -> list[dict[str, object]]:
    return [{**row, "clusters": ["all"]} for row in read_jsonl(gold.read_text())]


def guided(site: Site, gold: Path, guides: tuple[str, ...]) -> None:
    known = [row for row in read_jsonl(gold.read_text()) if row["jurisdiction"] in guides]
    site.run("import", "tags", written(site, known), "--project", "guides", "--user", "imported")
    for options in ((), WORDS_ALONE):
        align(site, gold, "--guide", "guides", *options, guides=guides)
    if gold.stem == "constitutions":
        known = [row for row in read_jsonl(gold.read_text()) if row["jurisdiction"] not in UNGUIDED]
        site.run("import", "tags", written(site, known), "--project", "many", "--user", "imported")
        align(site, gold, "--guide", "many", guides=tuple({row["jurisdiction"] for row in known}))
    if (codebook := gold.with_stem(f"{gold.stem}-tags")).exists():
        site.run("import", "codebook", codebook, "--project", "codebook")
        align(site, gold, "--guide", "codebook", guides=guides)


def counterparts(site: Site, gold: Path, pairs: tuple[str, ...]) -> None:
    for method in MATCHERS.names():
        rows = [row for pair in pairs for row in site.run("counterparts", *pair.split(":"), "--method", method)]
        held_out = [pair for pair in pairs if pair.split(":")[0] not in SETS[gold.stem].choosing]
        figures = scored("counterparts", gold, rows, *pairs)
        report(gold=gold.stem, counterparts=method, **figures, held_out=scored("counterparts", gold, rows, *held_out))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=list(SETS))
    parser.add_argument("--default", action="store_true", help="leave out the thesis's methods")
    parser.add_argument("--home", type=Path, help="start from a copy of this home, which has the codes")
    arguments = parser.parse_args()
    for name in arguments.sets:
        with empty_site(arguments.home) as site:
            (codes, k, guides, pairs, _), gold = SETS[name], DATA / "gold" / f"{name}.jsonl"
            if not arguments.home:
                site.run("import", "code", *codes)
            if k:
                unguided(site, gold, k, arguments.default)
                other_seeds(site, gold, k)
                guided(site, gold, guides)
            if pairs:
                counterparts(site, gold, pairs)
