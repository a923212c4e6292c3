"""However much is imported or deleted, one transaction changes only a few rows, and so holds SQLite only briefly."""

from contextlib import contextmanager
from itertools import pairwise

import pytest
from django.db import connection

from lexweave.jobs import batches
from lexweave.statutes import bulk, indexing
from lexweave.statutes.importing import import_code
from lexweave.statutes.models import Jurisdiction
from lexweave.statutes.removal import delete_jurisdiction
from lexweave.statutes.search import engines
from tests.samples import jsonl, node, source, upload

# Only SQLite has one writer.
__test__ = connection.vendor == "sqlite"
pytestmark = [
    pytest.mark.django_db(transaction=True),
]
ROWS, BATCH = 400, 10
NUMBERS = list(map(str, range(ROWS)))
CODE = [node("top", jurisdiction="west"), *(node(number, "top", f"Law {number}.", "west") for number in NUMBERS)]


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch):
    monkeypatch.setattr(batches, "LARGEST_BATCH", BATCH)
    monkeypatch.setattr(bulk, "ROWS_AT_ONCE", BATCH)
    monkeypatch.setattr(indexing, "WRITTEN_AT_ONCE", BATCH)


@contextmanager
def in_short_transactions():
    database = connection.connection
    counts = [database.total_changes]

    def note(execute, *arguments):
        if not database.in_transaction:
            counts.append(database.total_changes)
        return execute(*arguments)

    with connection.execute_wrapper(note):
        yield
    counts.append(database.total_changes)
    assert counts[-1] - counts[0] >= ROWS
    assert max(after - before for before, after in pairwise(counts)) < ROWS / 2


def test_a_jurisdiction_is_imported_indexed_anew_and_deleted(monkeypatch):
    # This one quick statement would count as a change for each row of the full-text index.
    monkeypatch.setattr(engines.Sqlite, "clear", lambda engine: None)
    with in_short_transactions():
        import_code([source(CODE)])
    with in_short_transactions():
        indexing.rebuild()
    with in_short_transactions():
        delete_jurisdiction(Jurisdiction.objects.get())


def test_tags_are_imported(admin, worker):
    import_code([source(CODE)])
    rows = [{"jurisdiction": "west", "id": number, "user": "ann", "tags": ["one"]} for number in NUMBERS]
    with in_short_transactions():
        admin.api("post", "imports/tags/", {"file": upload(rows), "project": "imported"})


def test_cases_are_imported(admin, worker):
    rows = [{"id": number, "fact": f"Case {number}.", "statutes": ["Act:1"]} for number in NUMBERS]
    with in_short_transactions():
        admin.api("post", "imports/cases/", {"file": upload(rows), "dataset": "imported"})


def test_answers_are_imported(admin, cli, tmp_path):
    jurisdictions = [f"state {number}" for number in range(20)]
    import_code([source([node("1", text="Law.", jurisdiction=key) for key in jurisdictions])])
    survey = admin.api("post", "surveys/", {"name": "all", "jurisdictions": jurisdictions}).json()["pk"]
    questions = [f"q{number}" for number in range(ROWS // len(jurisdictions))]
    for question in questions:
        asked = {"id": question, "question": "Is it so?", "kind": "single", "options": ["Yes", "No"]}
        admin.api("post", f"surveys/{survey}/questions/", asked)
    rows = [
        {"question": question, "jurisdiction": key, "answer": ["Yes"], "evidence": ["1"]}
        for question in questions
        for key in jurisdictions
    ]
    (file := tmp_path / "answers.jsonl").write_bytes(jsonl(rows))
    with in_short_transactions():
        cli("import", "answers", file, "--survey", "all", "--user", "ada")
