"""How a question's old options, or the values that it was answered with, map to its new ones."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress

from django.utils.translation import gettext

from lexweave.errors import InvalidInput
from lexweave.formats.questions import QuestionRow
from lexweave.formats.typed import is_same_unit
from lexweave.surveys.cells.answers import checked_value
from lexweave.surveys.models import Question

# By the words of each old option, those of the new one. None reopens its answers.
OptionMap = dict[str, str | None]


def by_words(old: Sequence[str], new: Sequence[str]) -> OptionMap:
    """An option whose words are unchanged maps to itself, wherever it now stands, and no other maps to anything."""
    spelled = {_words(option): option for option in new}
    return {option: spelled.get(_words(option)) for option in old}


def option_map(old: Sequence[str], new: Sequence[str], stated: Mapping[str, str | None] | None) -> OptionMap:
    """`stated` is what the editor said, and overrules the words.

    Without it, "means the same" can be read in only one way if a single option was reworded and nothing else changed.
    """
    mapping = by_words(old, new)
    if stated is None:
        gone = [option for option, target in mapping.items() if target is None]
        fresh = [option for option in new if option not in mapping.values()]
        if len(gone) == len(fresh) == 1 and [target or fresh[0] for target in mapping.values()] == list(new):
            mapping[gone[0]] = fresh[0]
        return mapping
    for source, target in stated.items():
        mapping[named(source, old)] = named(target, new) if target else None
    return mapping


def named(words: str, options: Sequence[str]) -> str:
    if words in options:
        return words
    if option := by_words([words], options)[words]:
        return option
    raise InvalidInput(
        gettext("{unknown!r} is not one of the options: {options}.").format(unknown=words, options="; ".join(options))
    )


def give_options(question: Question, options: Sequence[str], mapping: OptionMap) -> None:
    """An id stays with its words, or else goes to the one option that they were mapped to."""
    old_ids = dict(zip(question.options or [], question.option_ids, strict=True))
    unchanged = by_words(list(old_ids), options)
    ids = {new: old_ids[old] for old, new in unchanged.items() if new}
    sources = Counter(mapping.values())
    for old, new in mapping.items():
        if new and old in old_ids and unchanged[old] is None and sources[new] == 1:
            ids.setdefault(new, old_ids[old])
    for option in options:
        if option not in ids:
            question.last_option_id += 1
            ids[option] = question.last_option_id
    question.options = list(options)
    question.option_ids = [ids[option] for option in options]


def value_map(old: Sequence[str], question: Question, row: QuestionRow) -> OptionMap:
    """For a question that is to have no options. A number stays itself only while its unit does."""
    mapping: OptionMap = dict.fromkeys(old)
    if not (question.unit and row.kind == "number") or is_same_unit(question.unit, row.unit):
        for value in old:
            with suppress(InvalidInput):
                mapping[value] = checked_value(row.kind, row.unit, value)
    for source, target in (row.mapping or {}).items():
        mapping[named(source, old)] = checked_value(row.kind, row.unit, target) if target else None
    return mapping


def mapped_answer(answer: Sequence[str], mapping: OptionMap, row: QuestionRow) -> list[str] | None:
    """None if the new question cannot say it."""
    targets = {mapping.get(option) for option in answer}
    if None in targets or (len(targets) > 1 and (row.kind != "multi" or not targets.isdisjoint(row.exclusive))):
        return None
    return [target for target in row.options or targets if target and target in targets]


def _words(option: str) -> str:
    return " ".join(option.split()).casefold()
