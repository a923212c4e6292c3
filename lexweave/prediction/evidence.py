"""What lets a lawyer check a prediction: the marked facts, and the decided cases that bear on them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Any

from lexweave.ml.text.passages import Span
from lexweave.ml.text.similar_passage import similar_passage
from lexweave.prediction.citing import cases_citing
from lexweave.prediction.models import SHARED_KEY, Case, Query

STRENGTHS = 3
WORDS_LISTED = 6
SUPPORTING_CASES = 3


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

    @property
    def is_shared(self) -> bool:
        """Its statutes are an analyst's, and no court's."""
        return bool(SHARED_KEY.fullmatch(self.case.key))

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


def supporting_cases(query: Query, similar: Sequence[Precedent]) -> dict[str, Support]:
    """For each predicted statute the decided cases that cite it: the similar ones, and then the newest others."""
    labels = {statute["label"] for statute in query.answer["statutes"]}
    if not (labels and query.version and query.version.dataset):
        return {}
    newest: dict[str, list[int]] = defaultdict(list)
    counts = Counter[str]()
    for pk, key, cited in cases_citing(labels, query.version.dataset).values_list("pk", "key", "statutes"):
        for label in () if SHARED_KEY.fullmatch(key) else labels.intersection(cited):
            counts[label] += 1
            if counts[label] <= SUPPORTING_CASES:
                newest[label].append(pk)
    others = Case.objects.in_bulk({pk for pks in newest.values() for pk in pks})
    support = {}
    for label, pks in newest.items():
        alike = [precedent for precedent in similar if label in precedent.case.statutes and not precedent.is_shared]
        named = {precedent.case.pk for precedent in alike}
        facts = _facts_behind(query, label)
        # A case may have been withdrawn between the two queries.
        further = [Precedent(others[pk], facts) for pk in pks if pk in others and pk not in named]
        support[label] = Support([*alike, *further][:SUPPORTING_CASES], counts[label])
    return support


def _facts_behind(query: Query, label: str) -> str:
    issues = [issue for issue in query.answer.get("issues", []) if label in issue["statutes"]]
    return "\n".join(query.fact[issue["start"] : issue["end"]] for issue in issues) or query.fact
