"""Questions that apply only after certain answers of a parent."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace

from django.utils.translation import gettext

from lexweave.errors import Conflict, InvalidInput
from lexweave.formats.questions import QuestionRow, among
from lexweave.surveys.cells.answers import with_parents
from lexweave.surveys.mapping import OptionMap
from lexweave.surveys.models import Question, Survey

# A survey's questions, by their ids without case.
Scheme = dict[str, QuestionRow]


def scheme_of(questions: Iterable[Question]) -> Scheme:
    return {question.key.casefold(): question.row for question in with_parents(questions)}


def lineage(row: QuestionRow, scheme: Scheme) -> list[QuestionRow]:
    """The row, its parent, and so on. It refuses a parent that is missing, and a circle."""
    rows = [row]
    while name := rows[-1].parent:
        ids = [listed.id for listed in rows]
        if name.casefold() in map(str.casefold, ids):
            circle = " → ".join([*ids, name])
            raise InvalidInput(gettext("A question cannot depend on itself: {circle}.").format(circle=circle))
        if name.casefold() not in scheme:
            raise InvalidInput(gettext("There is no question {id!r} to be the parent.").format(id=name))
        rows.append(scheme[name.casefold()])
    return rows


def linked(row: QuestionRow, scheme: Scheme) -> QuestionRow:
    """With its parent and that one's options spelled as in `scheme`."""
    if not row.parent:
        return row
    parent = lineage(row, scheme)[1]
    if not parent.options:
        raise InvalidInput(gettext("Only a question with options can be a parent, not {id!r}.").format(id=parent.id))
    return replace(row, parent=parent.id, applies_after=among(row.applies_after, parent.options))


def give_parent(question: Question, row: QuestionRow) -> None:
    if not row.parent:
        question.parent = None
        question.applies_after = []
        return
    questions = list(question.survey.questions.all())
    # Under the id that it has now, which is the one that its descendants name.
    row = linked(replace(row, id=question.key or row.id), scheme_of(questions))
    parent = next(other for other in questions if other.key == row.parent)
    if parent.retired and not question.retired:
        raise Conflict(gettext("The parent {id!r} is retired. Restore it first.").format(id=parent.key))
    question.parent = parent
    question.applies_after = parent.ids_of(row.applies_after)


def carried_options(child: str, options: Iterable[str], mapping: OptionMap, new: Collection[str]) -> list[str]:
    """The answers after which a child applies once its parent has the `new` options. It must be left with one."""
    targets = {mapping.get(option) for option in options}
    if carried := [option for option in new if option in targets]:
        return carried
    raise Conflict(
        gettext(
            "The question {child!r} applies only after {options}, which this one would no longer have. "
            "Map that to a new option, or change {child!r} first."
        ).format(child=child, options="; ".join(map(repr, options)))
    )


def follow_parent(
    parent: Question, old_options: Mapping[int, str], mapping: OptionMap, restated: Collection[str]
) -> None:
    """`parent` has its new options already."""
    if old_options == parent.options_by_id and all(old == new for old, new in mapping.items()):
        return
    for child in parent.children.exclude(key__in=restated):
        before = [old_options[id] for id in child.applies_after if id in old_options]
        child.applies_after = parent.ids_of(carried_options(child.key, before, mapping, parent.options))
        child.save(update_fields=["applies_after"])


def descendants(question: Question) -> list[Question]:
    return list(_beneath(question.pk, _children_in(question.survey)))


def put_in_order(survey: Survey) -> None:
    """Each question is followed by its children. Otherwise they stand in the order in which they were added."""
    moved = []
    for position, question in enumerate(_beneath(None, _children_in(survey))):
        if question.position != position:
            question.position = position
            moved.append(question)
    Question.objects.bulk_update(moved, ["position"])


def _children_in(survey: Survey) -> dict[int | None, list[Question]]:
    children = defaultdict(list)
    for question in survey.questions.order_by("pk"):
        children[question.parent_id].append(question)
    return children


def _beneath(parent_pk: int | None, children: Mapping[int | None, list[Question]]) -> Iterator[Question]:
    for child in children.get(parent_pk, []):
        yield child
        yield from _beneath(child.pk, children)
