"""What lets a lawyer check a prediction: the marked facts, and the decided cases that bear on them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property
from math import ceil
from typing import Any

from django.db.models.functions import Left

from lexweave.ml.text.passages import Span
from lexweave.ml.text.similar_lines import most_similar_first
from lexweave.ml.text.similar_passage import similar_passage
from lexweave.ml.text.term_lines import term_line
from lexweave.prediction.citing import cases_citing
from lexweave.prediction.models import SHARED_KEY, Case, CaseTerms, Query
from lexweave.statutes.labels import Labels

STRENGTHS = 3
WORDS_LISTED = 6
SUPPORTING_CASES = 3
# Supporting cases are chosen while the page loads, from the openings of the newest cases that cite the statute.
CASES_COMPARED, CHARACTERS_COMPARED = 200, 6000


@dataclass(frozen=True)
class Precedent:
    """A case beside the facts that were asked about. Its passage is never stored, so it goes when the case does."""

    case: Case
    facts: str
    # None unless the model named it among the most similar.
    similarity: float | None = None

    @cached_property
    def span(self) -> Span | None:
        return similar_passage(self.facts, self.case.fact)

    @property
    def passage(self) -> str:
        return self.case.fact[slice(*self.span)] if self.span else ""

    @property
    def url(self) -> str:
        return self.case.get_absolute_url() + ("?passage={}-{}".format(*self.span) if self.span else "")

    @property
    def when(self) -> str:
        return str(self.case.date or self.case.year or "")

    def as_row(self) -> dict[str, Any]:
        case, span = self.case, self.span
        return {
            "pk": case.pk,
            "name": case.name,
            "court": case.court,
            "year": case.year,
            "date": case.date and case.date.isoformat(),
            "link": case.link,
            "outcome": case.outcome,
            "statutes": case.statutes,
            "passage": span and {"start": span[0], "end": span[1], "text": self.passage},
        }


@dataclass(frozen=True)
class Support:
    """Of one statute."""

    precedents: list[Precedent]
    # The decided cases of the model's data set that cite it.
    citing: int


def marked_facts(fact: str, words: Iterable[Mapping[str, Any]]) -> Iterator[tuple[str, int]]:
    """The facts in pieces, each with a strength from 0 for unmarked to `STRENGTHS`."""
    done = 0
    for word in sorted(words, key=lambda word: word["start"]):
        # The words of two issues may overlap, and no part of the facts may be shown twice.
        if word["start"] >= done:
            yield fact[done : word["start"]], 0
            yield fact[word["start"] : word["end"]], ceil(word["weight"] * STRENGTHS)
            done = word["end"]
    yield fact[done:], 0


def strongest_words(words: Sequence[Mapping[str, Any]]) -> list[str]:
    return list(dict.fromkeys(word["text"].lower() for word in words))[:WORDS_LISTED]


def similar_cases(query: Query) -> list[Precedent]:
    """Those that this site holds, the most similar first. An imported model may know cases that are not here."""
    scores = {similar["id"]: similar["score"] for similar in query.answer.get("similar_cases", [])}
    cases = Case.objects.filter(dataset=query.version.dataset_id, key__in=scores) if query.version else []
    return [Precedent(case, query.fact, scores[case.key]) for case in sorted(cases, key=lambda case: -scores[case.key])]


def describe_similar_cases(query: Query) -> None:
    """Adds to each similar case of the answer what this site knows of it."""
    rows = {precedent.case.key: precedent.as_row() for precedent in similar_cases(query)}
    for similar in query.answer.get("similar_cases", []):
        similar |= rows.get(similar["id"], {})


def supporting_cases(query: Query, label: str, labels: Labels, similar: Sequence[Precedent]) -> Support | None:
    """The decided cases that cite a statute: the similar ones, and then the closest others. None if there is none."""
    if not (query.version and query.version.dataset):
        return None

    @cache
    def meant(year: int | None, day: date | None) -> int | None:
        cited = labels.cited(label, year, day)
        return cited.provision.pk if cited else None

    # Before or after a renumbering, a court meant another provision by the same number.
    rows = cases_citing([label], query.version.dataset).values_list("pk", "key", "year", "date")
    citing = [
        pk
        for pk, key, year, day in rows
        if meant(year, day) == meant(query.year, query.date) and not SHARED_KEY.fullmatch(key)
    ]
    precedents = [precedent for precedent in similar if precedent.case.pk in citing][:SUPPORTING_CASES]
    if missing := SUPPORTING_CASES - len(precedents):
        named = {precedent.case.pk for precedent in precedents}
        facts = _facts_behind(query, label)
        others = [pk for pk in citing[:CASES_COMPARED] if pk not in named]
        precedents += [Precedent(case, facts) for case in _closest(facts, others, missing)]
    return Support(precedents, len(citing)) if precedents else None


def _closest(facts: str, pks: Sequence[int], count: int) -> list[Case]:
    lines = dict(CaseTerms.objects.filter(pk__in=pks).values_list("pk", Left("line", CHARACTERS_COMPARED)))
    order = most_similar_first(term_line(facts[:CHARACTERS_COMPARED]), [lines.get(pk, "") for pk in pks])
    closest = [pks[index] for index in order[:count]]
    return sorted(Case.objects.filter(pk__in=closest), key=lambda case: closest.index(case.pk))


def _facts_behind(query: Query, label: str) -> str:
    issues = [issue for issue in query.answer.get("issues", []) if label in issue["statutes"]]
    return "\n".join(query.fact[issue["start"] : issue["end"]] for issue in issues) or query.fact
