"""How a question's old options map to its new ones, and what that does to the answers."""

from collections import Counter
from collections.abc import Mapping, Sequence

from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.errors import InvalidInput
from lexweave.surveys.history import new_step, record
from lexweave.surveys.models import Action, Cause, Cell, Question

# By the words of each old option, those of the new one. None reopens its answers.
OptionMap = dict[str, str | None]


def answer_counts(cells: Sequence[Cell]) -> Counter[str]:
    return Counter(option for cell in cells for option in cell.answer)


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
        if new and unchanged[old] is None and sources[new] == 1:
            ids.setdefault(new, old_ids[old])
    for option in options:
        if option not in ids:
            question.last_option_id += 1
            ids[option] = question.last_option_id
    question.options = list(options)
    question.option_ids = [ids[option] for option in options]


def mapped_answer(
    answer: Sequence[str], mapping: OptionMap, options: Sequence[str], is_multi: bool
) -> list[str] | None:
    """None if the new question cannot say it."""
    targets = {mapping.get(option) for option in answer}
    if None in targets or (len(targets) > 1 and not is_multi):
        return None
    return [option for option in options if option in targets]


def map_answers(question: Question, cells: Sequence[Cell], mapping: OptionMap, editor: User | None) -> None:
    """The reviewer's decision is left as it is, and a step in the editor's name follows it."""
    steps = []
    unmapped = []
    for cell in cells:
        answer = mapped_answer(cell.answer, mapping, question.options, question.asked.is_multi)
        if answer is None or cell.latest is None:
            unmapped.append(cell)
            continue
        proposed = {
            method: [mapping.get(option) or option for option in options]
            for method, options in cell.latest.proposed.items()
        }
        fields = {"answer": answer, "proposed": proposed, "original": cell.decision}
        steps.append(new_step(cell, Action.MAPPED, cause=Cause.EDIT, made_by=editor, **fields))
    record(steps)
    reopen_answers(unmapped, editor)


def reopen_answers(cells: Sequence[Cell], editor: User | None) -> None:
    note = "The question was changed."
    record([new_step(cell, Action.REOPENED, note=note, cause=Cause.EDIT, made_by=editor) for cell in cells])


def _words(option: str) -> str:
    return " ".join(option.split()).casefold()
