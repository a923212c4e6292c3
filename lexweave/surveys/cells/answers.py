"""What counts as an answer to a question of each kind, and whether a question applies at all."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from django.utils.translation import gettext

from lexweave.errors import InvalidInput
from lexweave.formats.surveys import MAX_TEXT_ANSWER_LENGTH
from lexweave.formats.typed import read_date, read_number
from lexweave.surveys.models import Question


def checked_answer(question: Question, given: Sequence[str | int]) -> list[str]:
    """As it is stored. `given` has options' ids or words, or else the one value as it was typed. It makes no query."""
    if question.has_options:
        return _chosen_options(question, given)
    if any(isinstance(value, int) for value in given):
        raise InvalidInput(gettext("This question has no options. Give its answer in writing."))
    values = [text for value in given if (text := str(value).strip())]
    if not values:
        raise InvalidInput(gettext("Give an answer, or say that the code is silent."))
    if len(values) > 1:
        raise InvalidInput(gettext("This question takes one answer."))
    return [checked_value(question.kind, question.unit, values[0])]


def checked_value(kind: str, unit: str, typed: str) -> str:
    if kind == "number":
        return read_number(typed, unit)
    if kind == "date":
        return read_date(typed).isoformat()
    if len(text := " ".join(typed.replace("\0", "").split())) > MAX_TEXT_ANSWER_LENGTH:
        raise InvalidInput(gettext("An answer has at most {limit:,} characters.").format(limit=MAX_TEXT_ANSWER_LENGTH))
    return text


def typed_answer(question: Question, answer: Sequence[str]) -> int | float | date | str | list[str] | None:
    """A choice is the list of its options. Any other kind is None without an answer."""
    if question.has_options:
        return list(answer)
    if not answer:
        return None
    if question.kind == "number":
        return float(answer[0]) if "." in answer[0] else int(answer[0])
    return date.fromisoformat(answer[0]) if question.kind == "date" else answer[0]


def exported_answer(question: Question, answer: Sequence[str]) -> list[object] | None:
    """As a JSON file has it: a list, in which a number is a number. None without an answer."""
    if not answer:
        return None
    return [typed_answer(question, answer)] if question.kind == "number" else list(answer)


def applies(question: Question, answers: Mapping[int, Sequence[str]]) -> bool | None:
    """None while a parent is unanswered.

    `answers` has one jurisdiction's decided answers by question, and an empty one where the code is silent. It makes
    no query if the questions come from `with_parents`.
    """
    parent = question.parent
    if parent is None:
        return True
    if not (parent_applies := applies(parent, answers)):
        return parent_applies
    if parent.pk not in answers:
        return None
    return not set(question.applies_after).isdisjoint(parent.ids_of(answers[parent.pk]))


def with_parents(questions: Iterable[Question]) -> list[Question]:
    """The same questions, with all their ancestors loaded in at most one query."""
    listed = list(questions)
    known = {question.pk: question for question in listed}
    if surveys := {question.survey_id for question in listed if question.parent_id not in (None, *known)}:
        known = Question.objects.filter(survey__in=surveys).in_bulk() | known
    for question in known.values():
        if question.parent_id in known:
            question.parent = known[question.parent_id]
    return listed


def ancestors(question: Question) -> list[Question]:
    """Its parent first."""
    return [question.parent, *ancestors(question.parent)] if question.parent else []


def _chosen_options(question: Question, given: Sequence[str | int]) -> list[str]:
    """As the question spells and orders them."""
    by_words = {option.casefold(): option for option in question.options}
    chosen = set()
    for value in given:
        option = question.options_by_id.get(value) if isinstance(value, int) else by_words.get(value.strip().casefold())
        if option is None:
            raise InvalidInput(
                gettext("{unknown!r} is not one of the options: {options}.").format(
                    unknown=value, options="; ".join(question.options)
                )
            )
        chosen.add(option)
    if not chosen:
        raise InvalidInput(gettext("Choose an answer, or say that the code is silent."))
    if len(chosen) > 1 and question.kind != "multi":
        raise InvalidInput(gettext("This question takes one answer."))
    if len(chosen) > 1 and (alone := [option for option in question.exclusive_options if option in chosen]):
        raise InvalidInput(gettext("{option!r} cannot be chosen together with another option.").format(option=alone[0]))
    return [option for option in question.options if option in chosen]
