"""Links against a model-labelled sample, and suggested headings against publishers' own.

references.tsv has numbers drawn at random from the text of eight jurisdictions, by their offset. `means` is the section
that each refers to, or "-" for a date, a chapter or another government's law; `within` is how that section's id begins.
"""

import csv
import os
import statistics
from collections import Counter
from pathlib import Path

import django

from benchmarks.common import DATA, code_files, code_rows, empty_site, report
from lexweave.formats.references import references
from lexweave.ml.text.headings import suggest_headings
from lexweave.ml.text.terms import spaced_terms
from lexweave.statutes.search.query import FILLERS

LAWS = ("刑法.md", "刑事诉讼法(2018-10-26).md", "最高人民法院关于适用《刑事诉讼法》的解释(2021-01-26).md")


def links() -> None:
    from lexweave.statutes.models import Provision
    from lexweave.statutes.referring import resolve

    counts: Counter[str] = Counter()
    for row in csv.DictReader(Path(__file__).with_suffix(".tsv").read_text("utf-8").splitlines(), delimiter="\t"):
        provision = Provision.objects.filter(jurisdiction__key=row["jurisdiction"])
        source = provision.get(key=row["id"])
        meant = provision.filter(
            number=row["means"], level__in=["section", "条"], key__startswith=row["within"].strip("-")
        )
        wanted = set(meant.exclude(pk=source.pk))
        targets = (found.target for found in references(source.text) if found.start == int(row["offset"]))
        linked = set(resolve((source, target) for target in targets).values())
        counts.update(numbers=1, true=bool(wanted), linked=bool(linked), right=bool(linked & wanted))
        if (wanted or linked) and not linked & wanted:
            report(missed=bool(wanted), **row)
    report(**counts, precision=counts["right"] / counts["linked"], recall=counts["right"] / counts["true"])


def headings() -> None:
    def overlap(guess: str, heading: str) -> float:
        guessed, true = (set(spaced_terms(text).split()) - FILLERS for text in (guess, heading))
        return 2 * len(guessed & true) / max(len(guessed) + len(true), 1)

    rows = [row for row in code_rows("family") if row["heading"] and row["text"]]
    suggested = [
        heading
        for index in range(0, len(rows), 900)
        for heading in suggest_headings([r["text"] for r in rows[index : index + 900]])
    ]
    openings = [" ".join(row["text"].split()[:10]) for row in rows]
    for name, guesses in (("suggested", suggested), ("first ten words", openings)):
        report(headings=name, n=len(rows), word_f1=statistics.mean(map(overlap, guesses, (r["heading"] for r in rows))))


if __name__ == "__main__":
    headings()
    with empty_site() as site:
        parts = [path for path in code_files("family") if path.name[:5] in ("us-ca", "us-nd", "us-vt")]
        site.run(
            "import",
            "code",
            *code_files("whole"),
            *parts,
            *(DATA / "laws" / "cn" / law for law in LAWS),
            "--jurisdiction",
            "cn",
        )
        os.environ.update(LEXWEAVE_HOME=str(site.home), DJANGO_SETTINGS_MODULE="lexweave.platform.settings")
        django.setup()
        links()
