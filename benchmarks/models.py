"""Predictors on the development data: `python -m benchmarks.models [DATASET [MODEL…]] [NAME=VALUE…] [OPTION…]`."""

import argparse
import random
import shutil
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from benchmarks.common import DATA, case_file, case_rows, empty_site, import_cases, report, scored, timed, written
from lexweave.ml.predictors.registry import SELF_CONTAINED
from tests.site import Site

CITED_LAWS = (DATA / "laws" / "cn", "--jurisdiction", "cn")
CONVENTION = (DATA / "laws" / "echr.jsonl",)
# For each data set, the arguments of `import code` that load its law.
LAWS: dict[str, tuple[Path | str, ...]] = {
    "cn-criminal": CITED_LAWS,
    "cn-civil": CITED_LAWS,
    "cn-questions": (DATA / "codes" / "cn-national.jsonl.gz",),
    "echr": CONVENTION,
    "echr-violations": CONVENTION,
}
CURVE = (0, 20, 100, 300)
ISSUES = 4


def measure(site: Site, dataset: str, model: str, options: Sequence[str], cases: str = "", **labels: object) -> str:
    """`cases` names the data set on the site, if that is a part of `dataset`. Returns the model's name."""
    name, test = f"{dataset} {model}", case_file(dataset, "test")
    arguments = [cases or dataset, "--model", model, "--name", name, "--promote", *options]
    seconds, (version,) = timed(lambda: site.run("train", *arguments))
    independent = scored("prediction", test, site.run("predict", name, test))
    # The scorer gives a model without charges an accuracy of 0, and the product none.
    equal = {measure: round(version["test"].get(measure, 0), 4) for measure in independent} == independent
    report(dataset=dataset, model=model, **labels, seconds=round(seconds), **version["test"], equal_to_scorer=equal)
    return name


def learning_curve(site: Site, dataset: str, options: Sequence[str]) -> None:
    """Each sample of the training cases holds the one before."""
    rows = case_rows(dataset, "train")
    random.Random(0).shuffle(rows)
    jurisdiction = "coe" if LAWS[dataset] == CONVENTION else "cn"
    for size in CURVE:
        sample = [row | {"split": "train"} for row in rows[:size]]
        test = [row | {"split": "test"} for row in case_rows(dataset, "test")]
        cases = f"{dataset} {size}"
        site.run("import", "cases", written(site, sample + test), "--dataset", cases, "--keep-uncited")
        chosen = [] if size else ["--jurisdiction", jurisdiction]
        measure(site, dataset, "auto", [*options, *chosen], cases, trained_on=size)


def stories(site: Site, dataset: str, name: str, **labels: object) -> None:
    """Test cases are joined in fours. They share the common statutes, so the rarest of each is the harder test."""
    citations = Counter(label for row in case_rows(dataset, "train") for label in row["statutes"])
    rows = [row for row in case_rows(dataset, "test") if row["statutes"]]
    random.Random(0).shuffle(rows)
    groups = [rows[start : start + ISSUES] for start in range(0, len(rows) - ISSUES + 1, ISSUES)]
    facts = [{"id": group[0]["id"], "fact": "\n".join(row["fact"] for row in group)} for group in groups]
    named = [{each["label"] for each in row["statutes"]} for row in site.run("predict", name, written(site, facts))]
    issues = [(row["statutes"], said) for group, said in zip(groups, named, strict=True) for row in group]
    cited = [{label for row in group for label in row["statutes"]} for group in groups]
    right = sum(len(wanted & said) for wanted, said in zip(cited, named, strict=True))
    report(
        dataset=dataset,
        **labels,
        stories=len(groups),
        issues_with_a_right_statute=fmean(bool(said & set(wanted)) for wanted, said in issues),
        issues_with_their_rarest=fmean(min(wanted, key=citations.__getitem__) in said for wanted, said in issues),
        f1_micro=2 * right / sum(map(len, cited + named)),
    )


def compare(dataset: str, models: Sequence[str], options: Sequence[str], arguments: argparse.Namespace) -> None:
    with empty_site() as site:
        if arguments.home:
            shutil.copytree(arguments.home, site.home, dirs_exist_ok=True)
        import_cases(site, dataset, "--keep-uncited")
        if not arguments.home:
            if arguments.without_law:
                measure(site, dataset, "auto", options, codes="not loaded")
            site.run("import", "code", *LAWS[dataset])
        if arguments.curve:
            learning_curve(site, dataset, options)
        for model in models:
            name = measure(site, dataset, model, options)
            if arguments.stories and model == "auto":
                stories(site, dataset, name, in_parts=True)
                measure(site, dataset, model, [*options, "--set=in_parts=false"], in_parts=False)
                stories(site, dataset, name, in_parts=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="a data set, then models, and settings as NAME=VALUE")
    parser.add_argument("--home", type=Path, help="copy this SQLite home, which has the law, in place of importing it")
    parser.add_argument("--without-law", action="store_true", help="also train auto before the law is imported")
    parser.add_argument("--curve", action="store_true", help=f"also train auto on {CURVE} cases")
    parser.add_argument(
        "--stories", action="store_true", help="also ask auto stories of four cases, whole and in parts"
    )
    arguments = parser.parse_intermixed_args()
    names = [word for word in arguments.words if "=" not in word]
    options = [f"--set={word}" for word in arguments.words if "=" in word]
    for dataset in names[:1] or LAWS:
        compare(dataset, names[1:] or SELF_CONTAINED, options, arguments)


if __name__ == "__main__":
    main()
