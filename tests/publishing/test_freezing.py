"""What a release holds."""

import csv
import hashlib
import io
import json
from datetime import date

import pytest
import yaml

from lexweave.errors import LexweaveError
from lexweave.publishing.files import Part, content_of, read_part
from lexweave.publishing.protocols import save_protocol
from lexweave.screening.models import Screening
from lexweave.statutes.saved_searches.keeping import save_search
from lexweave.surveys.cells.citing import Cited
from lexweave.surveys.cells.deciding import decide
from lexweave.surveys.coding.codings import save_coding
from lexweave.surveys.models import Assignment, Cell
from tests.publishing.conftest import (
    SEVENTEEN,
    SIXTEEN,
    amend_utah,
    cell,
    new_user,
    package_of,
    release,
    settle,
    unzipped,
)
from tests.samples import provision

# The snapshot is a transaction of its own on PostgreSQL, which test_races.py tries.
pytestmark = pytest.mark.either_stack


def table(package, name):
    return list(csv.DictReader(io.StringIO(package[f"data/{name}.csv"].decode())))


def everything(made):
    """The bytes of all its files, those inside the workbook too."""
    files = package_of(made) | {f"site/{name}": file for name, file in unzipped(read_part(made, Part.SITE)).items()}
    files |= unzipped(files["data/workbook.xlsx"])
    return b"".join(file for name, file in files.items() if not name.endswith((".zip", ".xlsx", ".png")))


def code_twice(survey, *answers):
    for coder, answer in zip([new_user("zelda"), new_user("yorick")], answers, strict=True):
        Assignment.objects.create(survey=survey, jurisdiction=cell("minors", "us-ut").jurisdiction, coder=coder)
        save_coding(cell("minors", "us-ut"), coder, "confirmed", [answer], [Cited(provision("1", "us-ut"))])


def test_the_package_has_typed_dated_rows_and_a_panel(study):
    package = package_of(release(study))
    shown = ("name", "effective", "until", "minors", "age", "status_age")
    assert [[row[column] for column in shown] for row in table(package, "answers")] == [
        ["Utah", "2020-01-01", "", "Yes", "16", "confirmed"],
        ["Vermont", "2021-07-01", "", "No", "", "not-applicable"],
    ]
    vermont = [(row["year"], row["minors"]) for row in table(package, "panel") if row["jurisdiction"] == "us-vt"]
    assert vermont == [("2020", ""), ("2021", ""), ("2022", "0"), ("2023", "0"), ("2024", "0")]
    resources = {resource["name"]: resource for resource in json.loads(package["datapackage.json"])["resources"]}
    types = {field["name"]: field["type"] for field in resources["answers"]["schema"]["fields"]}
    assert (types["effective"], types["age"], types["minors"]) == ("date", "number", "string")
    outside = table(package, "evidence")[-1]
    assert (outside["url"], outside["quotation"]) == ("https://example.org/4", "'=No licence issues to a minor.")
    authors = yaml.safe_load(package["CITATION.cff"])["authors"]
    assert authors == [{"family-names": "Roe", "given-names": "Rita"}, {"name": "Law Lab"}]


def test_every_file_has_its_checksum(study):
    package = package_of(release(study))
    listed = dict(line.split("  ")[::-1] for line in package.pop("SHA256SUMS").decode().splitlines())
    assert listed == {name: hashlib.sha256(file).hexdigest() for name, file in package.items()}
    for resource in json.loads(package["datapackage.json"])["resources"]:
        assert resource["hash"] == f"sha256:{listed[resource['path']]}"


def test_each_period_quotes_its_wording_and_the_changes_are_listed(study, analyst):
    release(study)
    amend_utah()
    with pytest.raises(LexweaveError, match="since an amendment: 2"):
        release(study)
    settle(analyst.user, "minors", "us-ut", "Yes", "A minor may marry", effective=date(2023, 5, 3))
    settle(analyst.user, "age", "us-ut", "17", "seventeen", effective=date(2023, 5, 3))
    content = content_of(release(study))
    ages = [row.answers["age"] for row in content.rows if row.jurisdiction == "us-ut"]
    laws = [content.laws[age.citations[0].law] for age in ages]
    assert [(law.edition, law.text) for law in laws] == [("2020", SIXTEEN), ("2023", SEVENTEEN)]
    [change] = [change for change in content.changes if change.question == "age"]
    assert change.before == "16, from 2020-01-01"
    assert change.after == "16, from 2020-01-01 through 2023-05-02 | 17, from 2023-05-03"
    assert content.citation.endswith("Marriage of minors (Version 2) [Data set].")


def test_a_proposal_is_in_no_file(study, analyst):
    decide(cell("age", "us-ut"), analyst.user, "reopened")
    found = {"provision": provision("1", "us-ut").pk, "span": [0, 7]}
    proposal = {"method": "amount", "answer": ["987654321"], **found}
    Cell.objects.filter(pk=cell("age", "us-ut").pk).update(found=[found], proposals=[proposal], searched_by=1)
    made = release(study, accept_gaps=True)
    assert b"987654321" not in everything(made)
    assert table(package_of(made), "gaps") == [{"jurisdiction": "us-ut", "question": "age", "reason": "unanswered"}]


def test_an_amendment_after_the_last_day_of_the_study_leaves_no_gap(study, analyst):
    amend_utah()
    save_protocol(study, analyst.user, valid_through=date(2023, 5, 2))
    assert content_of(release(study)).gaps == []


def test_codings_that_the_study_has_no_use_for_leave_no_gap(study):
    coder = new_user("zelda")
    for question, jurisdiction, answer, effective in [
        ("age", "us-vt", "18", None),
        ("age", "us-ut", "17", date(2025, 1, 1)),
    ]:
        target = cell(question, jurisdiction)
        Assignment.objects.create(survey=study, jurisdiction=target.jurisdiction, coder=coder)
        save_coding(target, coder, "confirmed", [answer], searched=[], effective=effective)
    content = content_of(release(study))
    assert (content.gaps, content.reliability.cells) == ([], 3)


def test_reliability_is_published_without_login_names_unless_the_protocol_says_so(study, analyst):
    code_twice(study, "Yes", "No")
    supervisor = new_user("xanthippe", "analyst")
    settle(supervisor, "age", "us-ut", "15", "", effective=date(2020, 1, 1))
    save_protocol(study, supervisor, searches=[save_search(supervisor, "Minors", "minor", is_shared=True)])
    made = release(study, accept_gaps=True)
    content = content_of(made)
    assert (content.reliability.coded_twice, content.reliability.cells) == (1, 3)
    assert content.reliability.pairs == [{"a": "Coder 1", "b": "Coder 2", "cells": 1, "divergence": 1, "kappa": 0}]
    assert [(gap.question, gap.reason) for gap in content.gaps] == [("minors", "unreconciled")]
    assert not any(name in everything(made) for name in (b"zelda", b"yorick", b"xanthippe"))
    save_protocol(study, analyst.user, names_coders=True)
    assert all(name in everything(release(study, accept_gaps=True)) for name in (b"zelda", b"yorick", b"xanthippe"))


def test_the_log_has_a_private_search_only_if_its_owner_makes_the_release(study, analyst, admin, project):
    screening = Screening.objects.create(project=project, target_recall=0.8, started_by=admin.user)
    save_protocol(study, analyst.user, searches=[save_search(analyst.user, "Mine", "minor")], screenings=[screening])
    with pytest.raises(LexweaveError, match="Private searches of colleagues"):
        release(study, admin.user)
    logs = content_of(release(study, admin.user, accept_gaps=True)).logs
    assert [log.kind for log in logs] == ["survey", "screening"]
    assert logs[1].rows[0]["started_by"].startswith("Coder ")
    search = content_of(release(study, analyst.user)).logs[1]
    assert [row["record"] for row in search.rows if row.get("jurisdiction") == "us-ut"] == ["edition", "hit"]
