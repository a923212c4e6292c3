"""How far coders agree, on their codings as they were before reconciliation."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from itertools import combinations
from typing import Any, NamedTuple

from lexweave.accounts.models import User
from lexweave.surveys.coding.codings import Coded
from lexweave.surveys.coding.periods import CodedPeriod, overlaps
from lexweave.surveys.coding.work import Work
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


def report(survey: Survey) -> dict[str, Any]:
    compared = comparisons(survey)
    return {"overall": scores(compared), "pairs": by_pair(compared), "questions": by_question(compared)}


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
    work = Work(survey, independent=True)
    compared = []
    for cell in work.coded_cells:
        for (a, ones), (b, others) in combinations(work.coded(cell).items(), 2):
            for one, other in _side_by_side(ones, others):
                day = min(one.until or date.max, other.until or date.max)
                if not (work.is_ruled_out(cell, a, day) or work.is_ruled_out(cell, b, day)):
                    compared.append(Comparison(a, b, cell.question, category(one.step), category(other.step)))
    return compared


def category(coding: Coding) -> Category:
    return frozenset(coding.mapped_answer or ())


def _side_by_side(ones: Coded, others: Coded) -> list[tuple[CodedPeriod, CodedPeriod]]:
    """The periods that share days. Where none do, the two still coded the same cell, and their last are compared."""
    shared = [(one, other) for one in ones.answered for other in others.answered if overlaps(one, other)]
    if not shared and ones.coding and others.coding:
        return [(ones.answered[-1], others.answered[-1])]
    return shared
