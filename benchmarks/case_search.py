"""Importing and searching as many cases as the paper has, and the page of the provision that most of them cite.

For PostgreSQL, put `python -m tests.services` before the command.
"""

import gzip
import os
import statistics
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice
from typing import Any
from unittest.mock import patch

from benchmarks.common import DATA, case_rows, empty_site, report, timed
from lexweave.platform.home import migrate, start_django
from tests.samples import read_jsonl, source

PAPERS_CASES = 82_756
REPEATS = 3
SEARCHES: list[dict[str, str | int]] = [
    {},
    {"q": "啤酒瓶"},
    {"q": "被告人"},
    {"q": "醉酒 摩托车 逃逸"},
    {"q": "驾驶 /10 摩托车"},
    {"q": "轻伤", "statute": "刑法:234", "court": "第7", "from_year": 2015},
    {"statute": "67", "outcome": "缓刑"},
]


def named(count: int) -> Iterator[dict[str, Any]]:
    """Real cases over and over. They have no names, courts, days or outcomes, so those are made up."""
    for number, case in enumerate(islice(cycle(case_rows("cn-criminal", "train")), count)):
        yield case | {
            "id": number,
            "name": f"第{number}号案",
            "court": f"第{number % 300}人民法院",
            "year": None,
            "date": f"{2010 + number % 13}-{1 + number % 12:02}-{1 + number % 25:02}",
            "outcome": ("缓刑", "拘役", "有期徒刑")[number % 3],
        }


def median_ms(work: Callable[[], Any]) -> int:
    return round(1000 * statistics.median(timed(work)[0] for _ in range(REPEATS)))


def measure(count: int) -> None:
    """In this process, so that no worker competes with the pages."""
    from django.db import connection
    from django.test import Client

    from lexweave.accounts.models import User
    from lexweave.prediction import importing, indexing
    from lexweave.prediction.views.citing import panel
    from lexweave.statutes.importing import import_code
    from lexweave.statutes.labels import resolve_labels

    law = read_jsonl(gzip.decompress((DATA / "codes" / "cn-national.jsonl.gz").read_bytes()))
    import_code([source([row for row in law if row["code"] == "刑法"])])
    cases, indexing_seconds = source(list(named(count))), []
    with patch.object(
        importing, "index_cases", lambda batch: indexing_seconds.append(timed(partial(indexing.index_cases, batch))[0])
    ):
        seconds, _ = timed(lambda: importing.import_cases([cases], "large"))
    report(database=connection.vendor, cases=count, import_seconds=seconds, of_which_indexing=sum(indexing_seconds))
    if connection.vendor == "postgresql":
        # Autovacuum would do this within a minute or two.
        connection.cursor().execute("VACUUM ANALYZE")
    client = Client(headers={"host": "localhost"})
    client.force_login(User.objects.create(username="ana", key="ana", role="analyst"))
    for asked in SEARCHES:
        hits = client.get("/api/v1/cases/search/", asked).json()["count"]
        report(search=asked, hits=hits, page_ms=median_ms(partial(client.get, "/cases/search/", asked)))
    for label, cited in resolve_labels(["刑法:67", "刑法:264", "刑法:102"]).items():
        request = client.get(cited.url).wsgi_request
        report(
            provision=label,
            cases=client.get("/api/v1/cases/search/", {"provision": cited.provision.pk}).json()["count"],
            page_ms=median_ms(partial(client.get, cited.url)),
            of_which_panel_ms=median_ms(partial(panel, request, cited.provision)),
        )


if __name__ == "__main__":
    with empty_site() as site:
        os.environ.update(site.environment)
        start_django()
        migrate()
        measure(int(sys.argv[1]) if len(sys.argv) > 1 else PAPERS_CASES)
