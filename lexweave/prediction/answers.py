"""A query's answer as it is read, on its page and in its memo: issue by issue, with the law and the cases."""

from dataclasses import dataclass
from typing import Any

from django.utils import timezone

from lexweave.prediction import evidence
from lexweave.prediction.memo_law import doubt_about_text
from lexweave.prediction.models import Query
from lexweave.prediction.outdated import mark_changed_statutes
from lexweave.statutes.labels import Labels

Statute = dict[str, Any]


@dataclass(frozen=True)
class Issue:
    # From 1. It is 0 for the statutes that the model gave for the facts as a whole.
    number: int
    facts: str
    statutes: list[Statute]
    near_misses: list[Statute]


@dataclass(frozen=True)
class LaidOutAnswer:
    """A statute has its row's keys, `cited`, `doubt`, `is_absent`, `drivers` and, unless a near miss, `support`."""

    statutes: list[Statute]
    near_misses: list[Statute]
    # Empty unless the facts were read in parts.
    issues: list[Issue]
    similar: list[evidence.Precedent]

    @property
    def has_unseen(self) -> bool:
        return any(statute.get("unseen") for statute in (*self.statutes, *self.near_misses))


def lay_out(query: Query) -> LaidOutAnswer:
    """The query need not be stored."""
    mark_changed_statutes([query.answer], query.created_at or timezone.now())
    labels = Labels(statute["label"] for statute in (*query.answer["statutes"], *query.answer["near_misses"]))
    similar = evidence.similar_cases(query)

    def with_law(statute: Statute) -> Statute:
        cited = labels.cited(statute["label"], query.year, query.date)
        return statute | {
            "cited": cited,
            "doubt": doubt_about_text(cited, query.year, query.date),
            "is_absent": labels.is_absent(statute["label"]),
            "drivers": evidence.strongest_words(statute.get("words", [])),
        }

    statutes = [with_law(statute) for statute in query.answer["statutes"]]
    for statute in statutes:
        statute["support"] = evidence.supporting_cases(query, statute["label"], labels, similar)
    near_misses = [with_law(statute) for statute in query.answer["near_misses"]]
    return LaidOutAnswer(statutes, near_misses, issues_of(query.answer, query.fact, statutes, near_misses), similar)


def issues_of(row: dict[str, Any], fact: str, statutes: list[Statute], near_misses: list[Statute]) -> list[Issue]:
    def among(candidates: list[Statute], labels: list[str]) -> list[Statute]:
        return [statute for label in labels for statute in candidates if statute["label"] == label]

    parts = row.get("issues", [])
    issues = [
        Issue(
            number,
            fact[part["start"] : part["end"]],
            among(statutes, part["statutes"]),
            among(near_misses, part["statutes"]),
        )
        for number, part in enumerate(parts, 1)
    ]
    of_issues = {label for part in parts for label in part["statutes"]}
    if issues and (others := [statute for statute in statutes if statute["label"] not in of_issues]):
        issues.append(Issue(0, "", others, []))
    return issues
