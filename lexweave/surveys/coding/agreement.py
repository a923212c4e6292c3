"""How far coders agree, on their codings as they were before reconciliation."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from lexweave.accounts.models import User
from lexweave.surveys.coding.periods import CodedPeriod, coded_periods, overlaps
from lexweave.surveys.models import Coding, Question, Survey

# An answer's options, or its one value. Silence is the empty set.
Category = frozenset[str]


class Comparison(NamedTuple):
    """What two coders answered for one cell, on days that both coded."""

    a: User
    b: User
    question: Question
    first: Category
    second: Category


def pair_rows(survey: Survey) -> list[dict[str, Any]]:
    return by_pair(comparisons(survey))


def question_rows(survey: Survey) -> list[dict[str, Any]]:
    return by_question(comparisons(survey))


def by_pair(compared: Sequence[Comparison]) -> list[dict[str, Any]]:
    groups = defaultdict(list)
    for comparison in compared:
        groups[comparison.a.username, comparison.b.username].append(comparison)
    return [{"a": a, "b": b, **scores(groups[a, b])} for a, b in sorted(groups)]


def by_question(compared: Sequence[Comparison]) -> list[dict[str, Any]]:
    groups = defaultdict(list)
    for comparison in compared:
        groups[comparison.question].append(comparison)
    questions = sorted(groups, key=lambda question: question.pk)
    return [{"question": question.key, "text": question.text, **scores(groups[question])} for question in questions]


def scores(compared: Sequence[Comparison]) -> dict[str, Any]:
    """Cohen's kappa is undefined where chance alone gives full agreement: both gave one answer throughout."""
    cells = len(compared)
    agreed = sum(comparison.first == comparison.second for comparison in compared)
    firsts = Counter(comparison.first for comparison in compared)
    seconds = Counter(comparison.second for comparison in compared)
    by_chance = sum(count * seconds[category] for category, count in firsts.items())
    return {
        "cells": cells,
        "divergence": (cells - agreed) / cells if cells else None,
        "kappa": (agreed * cells - by_chance) / (cells**2 - by_chance) if by_chance < cells**2 else None,
    }


def comparisons(survey: Survey) -> list[Comparison]:
    questions = survey.questions.filter(retired=False).in_bulk()
    codings = Coding.objects.filter(
        cell__question__in=list(questions),
        cell__jurisdiction__in=survey.selection.jurisdictions,
        after_reconciliation=False,
    )
    steps: dict[tuple[int, int], dict[User, list[Coding]]] = defaultdict(lambda: defaultdict(list))
    for step in codings.select_related("cell", "coder"):
        steps[step.cell.question_id, step.cell.jurisdiction_id][step.coder].append(step)
    return [
        Comparison(a, b, questions[question], first, second)
        for (question, _), by_coder in steps.items()
        for a, b in combinations(sorted(by_coder, key=str), 2)
        for first, second in _side_by_side(coded_periods(by_coder[a]), coded_periods(by_coder[b]))
    ]


def _side_by_side(ones: Sequence[CodedPeriod], others: Sequence[CodedPeriod]) -> Iterator[tuple[Category, Category]]:
    for one in ones:
        for other in others:
            if one.step.is_answered and other.step.is_answered and overlaps(one, other):
                yield frozenset(one.step.mapped_answer or ()), frozenset(other.step.mapped_answer or ())
