"""The search log of a release: how the law was looked for."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from lexweave.accounts.models import User
from lexweave.ml.evidence.chat import METHOD, without_address
from lexweave.publishing.content import Log
from lexweave.publishing.freezing.names import PublicNames
from lexweave.publishing.models import Protocol
from lexweave.publishing.protocols import screenings_of, searches_of
from lexweave.screening import log as screening_log
from lexweave.statutes.laws import citation_of
from lexweave.statutes.models import Edition, SavedSearch
from lexweave.statutes.saved_searches import log as search_log
from lexweave.surveys.cells.entries import METHODS
from lexweave.surveys.coding.assignments import plan_of
from lexweave.surveys.evidence.records import proposer_of
from lexweave.surveys.exporting.study import Study
from lexweave.surveys.models import Cell

Row = dict[str, Any]


def logs_of(study: Study, protocol: Protocol, user: User | None, names: PublicNames) -> list[Log]:
    logs = [_survey_log(study), *(_search_log(search, names) for search in searches_of(protocol, user))]
    screenings = [*screenings_of(protocol), study.survey.screening]
    for screening in dict.fromkeys(filter(None, screenings)):
        rows = [names.in_row(row) for row in screening_log.log_rows(screening)]
        logs.append(Log(kind="screening", name=str(screening), summary=rows[0]["methods"], rows=rows))
    return logs


def _search_log(search: SavedSearch, names: PublicNames) -> Log:
    rows = [names.in_row(row) for row in search_log.log_rows(search)]
    sentences = [f"The query was “{search.query}”."]
    for run in (row for row in rows if row["record"] == "run"):
        sentences.append(
            f"Run {run['run']} on {run['run_at'][:10]}, of the law of {run['as_of']}; hits: {run['hits']:,}."
        )
    return Log(kind="saved-search", name=search.name, summary=" ".join(sentences), rows=rows)


def _survey_log(study: Study) -> Log:
    survey = study.survey
    cells = Cell.objects.filter(question__in=study.questions, jurisdiction__in=study.grid.jurisdictions)
    settings = {
        "record": "settings",
        "cells": cells.count(),
        "searched": cells.exclude(searched_by=None, found=[]).count(),
        "words_alone": survey.words_alone,
        "asks_server": survey.ask_server,
        "hides_proposals_from_coders": plan_of(survey).hide_proposals,
        "tags": sorted(tag.name for tag in survey.tags.all()),
        "screening": str(survey.screening) if survey.screening else None,
    }
    proposers = list(_proposer_rows(study, cells.values_list("proposals", flat=True)))
    sentences = [
        f"Lexweave held the results of its search for {settings['searched']:,} of {settings['cells']:,} cells."
    ]
    if survey.words_alone:
        sentences.append("It used no pretrained model.")
    if proposers:
        methods = "; ".join(dict.fromkeys(row["description"] for row in proposers))
        sentences.append(f"Answers were proposed by: {methods}.")
    sentences.append("Only answers that a person settled are in the data.")
    rows = [settings, *_scope_rows(study), *_edition_rows(study), *proposers]
    return Log(kind="survey", name="The survey's search", summary=" ".join(sentences), rows=rows)


def _scope_rows(study: Study) -> Iterator[Row]:
    for part in study.survey.selection.parts:
        within = f"{citation_of(part.root)} {part.root.heading}".strip() if part.root else None
        yield {"record": "scope", "jurisdiction": part.jurisdiction.key, "within": within}


def _edition_rows(study: Study) -> Iterator[Row]:
    editions = Edition.objects.imported().filter(code__jurisdiction__in=study.grid.jurisdictions)
    for edition in editions.select_related("code__jurisdiction").in_order():
        yield {
            "record": "edition",
            "jurisdiction": edition.code.jurisdiction.key,
            "code": edition.code.name,
            "edition": edition.label,
            "since": edition.since,
            "source": edition.source,
            "imported_at": edition.imported_at.isoformat(timespec="seconds"),
        }


def _proposer_rows(study: Study, proposals_by_cell: Iterable[list[Row]]) -> Iterator[Row]:
    """`checked` and `agreed` are of the method with that model, with whatever prompt."""
    counts = Counter(
        (proposal["method"], proposal.get("model") or "", proposal.get("prompt") or "")
        for proposals in proposals_by_cell
        for proposal in proposals
    )
    for (method, model, prompt), count in sorted(counts.items()):
        record = study.grid.records.get((proposer_of({"method": method, "model": model}), None))
        yield {
            "record": "proposer",
            "method": method,
            "description": METHODS.get(method, method),
            "model": without_address(model) if method == METHOD else model,
            "prompt": prompt,
            "proposals": count,
            "checked": record.checked if record else 0,
            "agreed": record.agreed if record else 0,
        }
