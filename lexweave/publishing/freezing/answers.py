"""The settled answers of a release, and the law that they quote."""

from collections.abc import Sequence
from typing import Any

from lexweave.accounts.models import User
from lexweave.publishing.content import Answer, Citation, Law, Row
from lexweave.publishing.freezing.names import PublicNames
from lexweave.statutes.models import Edition
from lexweave.surveys.cells.entries import Entry, Evidence
from lexweave.surveys.dates.dated import DatedRow
from lexweave.surveys.dates.editions import edition_names
from lexweave.surveys.dates.period_names import HasDates, period_name


def keep_only_settled(rows: Sequence[DatedRow], names: PublicNames) -> None:
    """Takes proposals and login names out of the entries in memory, so that no table made from them can hold any."""
    renamed: set[int] = set()
    for entry in (entry for row in rows for entry in row.entries):
        if entry.is_open:
            entry.state = "unanswered"
            entry.answer = []
            entry.method = ""
            entry.evidence = []
        for step in (entry.cell.decision, entry.cell.latest, *entry.mappings):
            # By identity, since one stored step may be in memory more than once.
            if step and step.made_by and id(step) not in renamed:
                step.made_by = User(pk=step.made_by_id, username=names.of(step.made_by.username))
                renamed.add(id(step))


class FrozenAnswers:
    """It collects the cited wordings in `laws`, each once."""

    def __init__(self) -> None:
        self.laws: list[Law] = []
        self._indexes: dict[Law, int] = {}
        self._answers: dict[tuple[object, ...], Answer] = {}

    def row(self, row: DatedRow) -> Row:
        answers = {entry.cell.question.key: self._answer(entry) for entry in row.entries}
        return Row(jurisdiction=row.jurisdiction.key, answers=answers, **_dates(row))

    def _answer(self, entry: Entry) -> Answer:
        key = (entry.cell.pk, entry.cell.latest_id, entry.effective, entry.state)
        if key not in self._answers:
            self._answers[key] = self._read(entry)
        return self._answers[key]

    def _read(self, entry: Entry) -> Answer:
        fields: dict[str, Any] = {"state": str(entry.state), "caveat": entry.outdated, **_dates(entry.cell)}
        if not (decision := entry.cell.decision):
            return Answer(**fields)
        if not entry.outdated and any(_is_later(cited.provision.edition, entry) for cited in entry.cited):
            fields["caveat"] = "The cited wording is of an edition that is later than this period."
        outside = [
            Citation(citation=source.citation, quote=source.quote, url=source.url, is_outside=True)
            for source in entry.sources
        ]
        return Answer(
            answer=entry.answer,
            citations=[*(self._citation(entry, cited) for cited in entry.cited), *outside],
            searched=entry.searched,
            note=entry.note,
            decided_by=str(decision.made_by or ""),
            **fields,
        )

    def _citation(self, entry: Entry, cited: Evidence) -> Citation:
        provision = cited.provision
        # The loaded words are then not the ones that were cited, and must not pass for them.
        if cited.is_of_other_edition or cited.quote not in provision.text:
            edition = entry.edition if cited.is_of_other_edition else ""
            return Citation(citation=cited.citation, quote=cited.quote, edition=edition)
        law = Law(
            jurisdiction=entry.cell.jurisdiction.key,
            id=provision.key,
            citation=str(cited.proper),
            heading=provision.heading,
            edition=edition_names([provision.edition]),
            text=provision.text,
        )
        if law not in self._indexes:
            self._indexes[law] = len(self.laws)
            self.laws.append(law)
        return Citation(citation=cited.citation, quote=cited.quote, law=self._indexes[law], edition=law.edition)


def _is_later(edition: Edition, entry: Entry) -> bool:
    return edition.is_dated and entry.until is not None and entry.until < edition.starts


def _dates(dated: HasDates) -> dict[str, Any]:
    return {
        "effective": dated.effective,
        "until": dated.until,
        "effective_dating": str(dated.effective_dating),
        "until_dating": str(dated.until_dating),
        "period": period_name(dated),
    }
