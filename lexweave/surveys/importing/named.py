"""The cells and the provisions that the rows of a file name."""

from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from datetime import date

from django.utils.translation import gettext

from lexweave.accounts.models import name_key
from lexweave.errors import InvalidInput, NotFound
from lexweave.formats.surveys import AnswerRow
from lexweave.ml.text.pinpoints import pinpoint_of_quotation
from lexweave.ml.text.quotations import locate
from lexweave.statutes.as_of import LawOnDay
from lexweave.statutes.lookup import chunks, jurisdictions_by_name
from lexweave.statutes.models import Jurisdiction, Provision
from lexweave.surveys.cells.citing import Cited, cited_by_id
from lexweave.surveys.cells.typed_evidence import ids_cited
from lexweave.surveys.models import Cell, Survey


class Named:
    """It reads all that the rows name at the start. Only citations and the law of past days take a query later."""

    def __init__(self, survey: Survey, rows: Sequence[AnswerRow]) -> None:
        self.survey = survey
        # The revisions are read before the law, so that an import in between shows as a change.
        self.jurisdictions = jurisdictions_by_name()
        by_pk = {jurisdiction.pk: jurisdiction for jurisdiction in self.jurisdictions.values()}
        named = {row.question.casefold() for row in rows}
        questions = {question.pk: question for question in survey.questions.all() if question.key.casefold() in named}
        self.cells: dict[tuple[str, int], Cell] = {}
        cells = Cell.objects.filter(question__in=list(questions), jurisdiction__in=list(by_pk))
        for cell in cells.select_related("latest__original").defer("found"):
            cell.question = questions[cell.question_id]
            cell.jurisdiction = by_pk[cell.jurisdiction_id]
            self.cells[cell.question.key.casefold(), cell.jurisdiction_id] = cell
        self.provisions = self._provisions_cited_by(rows)
        self.citations: dict[tuple[int, str], list[str]] = {}

    def cell(self, row: AnswerRow) -> Cell:
        if (jurisdiction := self.jurisdictions.get(name_key(row.jurisdiction))) is None:
            raise NotFound(gettext("There is no jurisdiction {key!r}.").format(key=row.jurisdiction))
        if cell := self.cells.get((row.question.casefold(), jurisdiction.pk)):
            return cell
        raise NotFound(
            gettext("{survey} does not ask {question!r} of {jurisdiction}.").format(
                survey=self.survey, question=row.question, jurisdiction=row.jurisdiction
            )
        )

    def evidence(self, cell: Cell, row: AnswerRow) -> list[Cited]:
        """In the words of the latest law."""
        if row.pinpoints and len(row.pinpoints) != len(row.evidence):
            raise InvalidInput(gettext("Give one pinpoint, which may be empty, for each provision."))
        row = self._with_ids(row, cell.jurisdiction)
        provisions = self.provisions[cell.jurisdiction_id]
        evidence = cited_by_id(cell, row.evidence, row.quotes, row.cited_by, row.quoted_by, provisions)
        pinpoints = row.pinpoints or [""] * len(evidence)
        return [cited._replace(pinpoint=pinpoint) for cited, pinpoint in zip(evidence, pinpoints, strict=True)]

    def _with_ids(self, row: AnswerRow, jurisdiction: Jurisdiction) -> AnswerRow:
        """Each provision of a list has the list's choosers, and its quotation if that stands in it."""
        provisions = self.provisions[jurisdiction.pk]
        beside = (row.quotes, row.cited_by, row.quoted_by)
        if any(column and len(column) != len(row.evidence) for column in beside):
            # `cited_by_id` refuses the row, and says why.
            return replace(row, evidence=tuple(self._ids(entry, jurisdiction)[0] for entry in row.evidence))
        entries: list[tuple[str, int]] = []
        quotes: list[str] = []
        for index, entry in enumerate(row.evidence):
            ids = self._ids(entry, jurisdiction)
            quote = row.quotes[index] if row.quotes else ""
            quoted = [id for id in ids if len(ids) > 1 and quote and locate(quote, provisions[id].text)] or ids
            for id in ids:
                is_repeated = any(id == earlier for earlier, _ in entries)
                if not is_repeated or (quote and id in quoted) or (row.pinpoints and row.pinpoints[index]):
                    entries.append((id, index))
                    quotes.append(quote if id in quoted else "")
        return replace(
            row,
            evidence=tuple(id for id, _ in entries),
            quotes=tuple(quotes) if row.quotes else (),
            cited_by=tuple(row.cited_by[index] for _, index in entries if row.cited_by),
            quoted_by=tuple(row.quoted_by[index] for _, index in entries if row.quoted_by),
            pinpoints=tuple(row.pinpoints[index] for _, index in entries if row.pinpoints),
        )

    def _ids(self, entry: str, jurisdiction: Jurisdiction) -> list[str]:
        provisions = self.provisions[jurisdiction.pk]
        if entry in provisions:
            return [entry]
        if (jurisdiction.pk, entry) not in self.citations:
            ids = self.citations[jurisdiction.pk, entry] = ids_cited(entry, jurisdiction)
            for chunk in chunks(ids):
                cited = jurisdiction.provisions.filter(key__in=chunk).select_related("edition")
                provisions.update({provision.key: provision for provision in cited})
        return self.citations[jurisdiction.pk, entry]

    def _provisions_cited_by(self, rows: Sequence[AnswerRow]) -> dict[int, dict[str, Provision]]:
        ids: dict[int, set[str]] = defaultdict(set)
        for row in rows:
            if jurisdiction := self.jurisdictions.get(name_key(row.jurisdiction)):
                ids[jurisdiction.pk].update(row.evidence)
        provisions = Provision.objects.select_related("edition")
        return {
            pk: {
                provision.key: provision
                for chunk in chunks(keys)
                for provision in provisions.filter(jurisdiction=pk, key__in=chunk)
            }
            for pk, keys in ids.items()
        }


def as_on_day(evidence: Sequence[Cited], day: date | None) -> list[Cited] | None:
    """In the words of that day, or None if those are not loaded. Without a day, the latest law."""
    if day is None or not evidence:
        return list(evidence)
    provisions = {cited.provision.pk: copy(cited.provision) for cited in evidence}
    if len(LawOnDay(day).reword(provisions.values())) < len(provisions):
        return None
    return [cited._replace(provision=provisions[cited.provision.pk]) for cited in evidence]


def without_implied_pinpoints(evidence: Sequence[Cited]) -> list[Cited]:
    """An export gives the subsection that a quotation stands in, also where nobody chose one."""
    return [
        cited._replace(pinpoint="")
        if cited.pinpoint and cited.quote and cited.pinpoint == pinpoint_of_quotation(cited.provision.text, cited.quote)
        else cited
        for cited in evidence
    ]
