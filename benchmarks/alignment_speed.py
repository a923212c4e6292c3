"""How long alignments take: the 15 family codes through a worker, and the four whole codes on words alone.

python -m benchmarks.alignment_speed [whole] [family]
"""

import resource
import sys
from typing import Any

from benchmarks.common import DATA, code_files, code_rows, empty_site, report, run_job, timed, written
from tests.samples import read_jsonl


def whole_codes() -> None:
    with empty_site() as site:
        site.run("import", "code", *code_files("whole"))
        units = written(site, [{"jurisdiction": row["jurisdiction"], "id": row["id"]} for row in code_rows("whole")])
        for options in ([], ["--method", "lda-body", "--k", 100, "--set", "inference=online"]):
            seconds, rows = timed(lambda: site.run("align", "--units", units, *options))  # noqa: B023
            peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20
            report(codes="whole", options=options, units=len(rows), seconds=seconds, peak_gb_so_far=peak)


def family_codes() -> None:
    with empty_site() as site, site.start().api("benchmark") as api:
        site.run("import", "code", *code_files("family"))
        jurisdictions = sorted({row["jurisdiction"] for row in code_rows("family")})

        def measure(step: str, path: str, **order: object) -> None:
            report(codes="family", step=step, seconds=timed(lambda: run_job(api, path, **order))[0])

        def guide(step: str, rows: list[dict[str, Any]]) -> None:
            site.run("import", "tags", written(site, rows), "--project", "guides", "--user", "imported")
            measure(step, "alignments/", jurisdictions=jurisdictions, guide="guides")

        for step in ("auto, cold", "auto, cached"):
            measure(step, "alignments/", jurisdictions=jurisdictions)
        gold = read_jsonl((DATA / "gold" / "divorce.jsonl").read_text())
        guides = [row for row in gold if row["jurisdiction"] in ("us-ut", "us-hi")]
        tags = {tag for row in guides for tag in row["tags"]}
        corrections = [row for row in gold if row["jurisdiction"] == "us-ak" and tags.issuperset(row["tags"])]
        guide("guided", guides)
        guide("guided, after corrections", corrections)
        guide("guided, after a new tag", [{**corrections[0], "tags": ["new"]}])
        measure("counterparts of all in all", "counterparts/", jurisdictions=jurisdictions)


if __name__ == "__main__":
    parts = {"whole": whole_codes, "family": family_codes}
    for name in sys.argv[1:] or parts:
        parts[name]()
