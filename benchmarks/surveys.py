"""Surveys: `python -m benchmarks.surveys [whole | firearms [HOME] | speed HOME | server URL MODEL]`.

`HOME` is a site that has the five whole codes already. It is copied, and left as it is.
"""

import json
import shutil
import sys
import time
from collections import Counter
from typing import Any

import httpx

from benchmarks.common import DATA, code_files, empty_site, report, scored, timed, written
from tests.samples import read_jsonl
from tests.site import Site

QUESTIONS, ANSWERS = DATA / "gold" / "family-questions.json", DATA / "gold" / "family-answers.jsonl"
GOLD = {(row["question"], row["jurisdiction"]): row for row in read_jsonl(ANSWERS.read_bytes())}
# The first three by name, as a reviewer would meet them.
CONFIRMED = ("us-ak", "us-ca", "us-co")
FIREARMS_QUESTIONS = DATA / "gold" / "firearms-questions.json"
FIREARMS_ANSWERS = DATA / "gold" / "firearms-answers.jsonl"
WHOLE_CODES = ["us-ak", "us-dc", "us-hi", "us-nm", "us-ut"]


def score(step: str, rows: list[dict[str, Any]], left_out: tuple[str, ...] = ()) -> None:
    absent = {key for _, key in GOLD} - {row["jurisdiction"] for row in rows}
    verdicts = Counter(
        f"{row['method']} {'unlabelled' if gold is None else set(gold['answer']) == set(row['answer'])}"
        for row in rows
        if row["method"] and row["jurisdiction"] not in left_out
        for gold in [GOLD.get((row["question"], row["jurisdiction"]))]
    )
    report(step=step, **scored("survey", ANSWERS, rows, *left_out, *absent), right_by_method=dict(verdicts))


def ask(api: httpx.Client, jurisdictions: list[str], question: dict[str, Any]) -> None:
    """As a new survey, so that the worker has only the models and the stored embeddings."""
    url = f"surveys/{api.post('surveys/', json={'name': question['id'], 'jurisdictions': jurisdictions}).json()['pk']}/"
    api.post(f"{url}questions/", json=question).raise_for_status()
    started, first = time.perf_counter(), None
    api.post(f"{url}search/").raise_for_status()
    while not (job := api.get(f"{url}search/").json())["finished_at"]:
        first = first or (job["progress"] > 0.5 and time.perf_counter() - started)
        time.sleep(0.3)
    report(question=question["id"], status=job["status"], seconds=time.perf_counter() - started, first_cell=first)


def on_family_codes(site: Site) -> None:
    site.run("import", "code", *code_files("family"))
    score("words alone", site.run("survey", QUESTIONS, "--name", "words", "--words-alone"))
    seconds, rows = timed(lambda: site.run("survey", QUESTIONS, "--name", "all"))
    report(step="the first survey, which encodes the codes", seconds=seconds)
    score("nothing confirmed", rows)
    score("nothing confirmed, on the other twelve", rows, CONFIRMED)
    answers = written(site, [row for (_, key), row in GOLD.items() if key in CONFIRMED])
    site.run("import", "answers", answers, "--survey", "all", "--user", "model-labelled")
    score("three confirmed, on the other twelve", site.run("survey", QUESTIONS, "--name", "all"), CONFIRMED)
    with site.start().api("analyst", "analyst") as api:
        for question in json.loads(QUESTIONS.read_text())[:4]:
            ask(api, sorted({row["jurisdiction"] for row in rows}), question)


def on_whole_codes(site: Site) -> None:
    site.run("import", "code", *code_files("whole"))
    seconds, rows = timed(lambda: site.run("survey", QUESTIONS))
    report(step="four whole codes, not yet encoded", seconds=seconds)
    score("four whole codes", rows)


def load_whole_codes(site: Site, home: str) -> None:
    if home:
        shutil.copytree(home, site.home, dirs_exist_ok=True)
    else:
        site.run("import", "code", *code_files("whole"), *code_files("recent"))


def on_firearms(site: Site, home: str = "") -> None:
    load_whole_codes(site, home)
    options = [word for key in WHOLE_CODES for word in ("--jurisdiction", key)]
    seconds, rows = timed(lambda: site.run("survey", FIREARMS_QUESTIONS, *options))
    report(step="twelve questions over five whole codes", seconds=seconds)
    ids = [question["id"] for question in json.loads(FIREARMS_QUESTIONS.read_text())]
    gold = read_jsonl(FIREARMS_ANSWERS.read_bytes())
    for step, questions in (("the development half", ids[::2]), ("the held-out half", ids[1::2]), ("all", ids)):
        labels = written(site, [row for row in gold if row["question"] in questions])
        report(step=step, **scored("survey", labels, rows))


def new_questions(site: Site, home: str) -> None:
    """The first also loads the models."""
    load_whole_codes(site, home)
    with site.start().api("surveyor", "analyst") as api:
        for question in json.loads(FIREARMS_QUESTIONS.read_text())[:3]:
            ask(api, WHOLE_CODES, question)


def with_server(site: Site, url: str, model: str) -> None:
    """One jurisdiction, since a CPU takes long over each reply."""
    site.run("import", "code", code_files("family")[-1])
    site.run("answer-server", "set", url, model, "--timeout", 600)
    seconds, rows = timed(lambda: site.run("survey", QUESTIONS, "--ask-server"))
    report(step=model, seconds=seconds)
    score(model, rows)
    notes = "import json; from lexweave.surveys.models import Cell\n"
    notes += "print(json.dumps([cell.server_note for cell in Cell.objects.all()]))"
    report(not_counted=Counter(filter(None, site.run("shell", "--verbosity", 0, "--command", notes)[0])))


if __name__ == "__main__":
    steps = {"whole": on_whole_codes, "firearms": on_firearms, "speed": new_questions, "server": with_server}
    with empty_site() as site:
        steps.get("".join(sys.argv[1:2]), on_family_codes)(site, *sys.argv[2:])
