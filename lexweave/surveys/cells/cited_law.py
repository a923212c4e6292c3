"""The provisions that some cells cite or were found for, read together, each in the words that it was cited in."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import copy

from lexweave.statutes.as_of import LawOnDay
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Edition, Provision
from lexweave.statutes.proper_citations import ProperCitation, citations_of
from lexweave.surveys.cells.entries import Evidence
from lexweave.surveys.models import Cell, Support

NO_CITATION = ProperCitation("", "")


class CitedLaw:
    """Without `quotes` it reads no text and makes no proper citation."""

    def __init__(self, cells: Sequence[Cell], found_pks: Iterable[int], quotes: bool) -> None:
        self._quotes = quotes
        supports = [(cell, support) for cell in cells if cell.decision for support in cell.decision.supports.all()]
        provisions = Provision.objects.select_related("edition", "code__jurisdiction")
        provisions = provisions if quotes else provisions.defer("text")
        wanted = {*found_pks, *(support.provision_id for _, support in supports)}
        self._latest = {
            provision.pk: provision for pks in chunks(wanted) for provision in provisions.filter(pk__in=pks)
        }
        self._citations = citations_of(self._latest.values()) if quotes else {}
        self._earlier: dict[tuple[int, int], tuple[Provision, ProperCitation]] = {}
        self._read_earlier([support for cell, support in supports if cell.until])

    def cited(self, cell: Cell) -> list[Evidence]:
        if (decision := cell.decision) is None:
            return []
        evidence = []
        for support in decision.supports.all():
            pk = support.provision_id
            provision, proper = self._latest[pk], self._citations.get(pk, NO_CITATION)
            if cell.until:
                provision, proper = self._earlier.get((pk, support.edition_id), (provision, proper))
            is_other = bool(decision.other_edition)
            evidence.append(
                Evidence(
                    provision,
                    support.quote,
                    "",
                    support.cited_by,
                    support.quoted_by,
                    is_other,
                    proper,
                    support.pinpoint,
                )
            )
        return evidence

    def found(self, pk: int, span: Sequence[int], via: str) -> Evidence | None:
        if (provision := self._latest.get(pk)) is None:
            return None
        quote = provision.text[slice(*span)] if self._quotes else ""
        return Evidence(provision, quote, via, proper=self._citations.get(pk, NO_CITATION))

    def _read_earlier(self, supports: Sequence[Support]) -> None:
        by_edition = defaultdict(set)
        for support in supports:
            provision = self._latest[support.provision_id]
            if provision.repealed or provision.edition_id != support.edition_id:
                by_edition[support.edition_id].add(provision.pk)
        for edition in Edition.objects.filter(pk__in=list(by_edition)):
            provisions = [copy(self._latest[pk]) for pk in by_edition[edition.pk]]
            LawOnDay(edition.starts, edition.pk).reword(provisions)
            citations = citations_of(provisions) if self._quotes else {}
            for provision in provisions:
                provision.edition = edition
                provision.repealed = False
                self._earlier[provision.pk, edition.pk] = provision, citations.get(provision.pk, NO_CITATION)
