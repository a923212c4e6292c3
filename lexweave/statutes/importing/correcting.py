"""Correcting a preview. Its files are read again, and the new preview takes its place once that has succeeded."""

import textwrap

from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.errors import InvalidInput
from lexweave.formats.codes.accounting import words_in
from lexweave.formats.codes.corrections import Action, Correction, Target, designation_of, opening_of
from lexweave.formats.codes.splitting import starts_of
from lexweave.jobs.launching import JobSpec, launch
from lexweave.jobs.models import Job
from lexweave.statutes.importing.kept_corrections import APPLIED, PENDING, Pending, authored
from lexweave.statutes.importing.preview_tree import FoundNode, PreviewTree
from lexweave.statutes.importing.previewing import CORRECTS, KIND, MUST_APPLY
from lexweave.statutes.models import Preview

MOST_CORRECTIONS = 500
MAX_WORDS_LENGTH = 2000
# A split goes by the opening of its line, so that an amendment further on does not undo it.
LINE_OPENING = 60


def correct(
    preview: Preview,
    user: User,
    action: str,
    node: int,
    line: int | None = None,
    words: str = "",
    level: str = "",
    number: str = "",
    heading: str = "",
) -> Job:
    """`line` is the index of one of the node's lines. `words` stand in for it, and may begin in the middle of one."""
    tree = PreviewTree(preview)
    found = tree.node(node)
    if not found.is_correctable:
        raise InvalidInput(gettext("Rows state their own tree. Correct them in their file."))
    if len(preview.params[APPLIED]) >= MOST_CORRECTIONS:
        raise InvalidInput(gettext("An import can have at most {most} corrections.").format(most=MOST_CORRECTIONS))
    if line is not None and not 0 <= line < len(found.lines):
        raise InvalidInput(gettext("This provision has no line {line}.").format(line=line))
    target, level = _target(tree, found), level.casefold()
    chosen = " ".join((words or ("" if line is None else found.lines[line])).split())
    if action == Action.MARK and not chosen and not found.number:
        chosen = found.heading
    if action in (Action.SPLIT, Action.MARK) and not chosen:
        raise InvalidInput(gettext("Choose a line first."))
    match Action(action):
        case Action.LEVEL if level in ("", found.level):
            raise InvalidInput(gettext("Give it another level."))
        case Action.LEVEL:
            correction = Correction(Action.LEVEL, target, level=level)
        case Action.SPLIT:
            correction = Correction(Action.SPLIT, target, _distinctive(chosen, found), level, number, heading)
        case Action.JOIN:
            correction = Correction(Action.JOIN, target)
        case Action.LEAVE_OUT:
            correction = Correction(Action.LEAVE_OUT, target, chosen)
        case Action.MARK:
            correction = Correction(Action.MARK, line=chosen)
    if any(
        made["code"] == found.code and Correction.from_json(made["content"]) == correction
        for made in preview.params[APPLIED]
    ):
        raise InvalidInput(gettext("The preview has this correction already."))
    pending = preview.params[PENDING]
    added = authored(correction, found.jurisdiction, found.code, user)
    return _read_with(preview, pending | {"added": [*pending["added"], added]}, user, must_apply=True)


def take_back_in(preview: Preview, user: User, correction: int) -> Job:
    """`correction` is its index among the preview's. One that is kept stays so until the preview is imported."""
    applied = preview.params.get(APPLIED, [])
    if not 0 <= correction < len(applied):
        raise InvalidInput(gettext("The preview has no correction {index}.").format(index=correction))
    made, pending = applied[correction], preview.params[PENDING]
    changed = Pending(
        added=[added for added in pending["added"] if added != made],
        taken_back=[*pending["taken_back"], [made["pk"], user.pk]] if made["pk"] else pending["taken_back"],
    )
    return _read_with(preview, changed, user, must_apply=False)


def _read_with(preview: Preview, pending: Pending, user: User, must_apply: bool) -> Job:
    return launch(
        JobSpec(KIND, f"Read: {preview}", {CORRECTS: preview.pk, PENDING: pending, MUST_APPLY: must_apply}), user
    )


def _target(tree: PreviewTree, node: FoundNode) -> Target:
    def names(named: FoundNode) -> tuple[object, ...]:
        return named.code, named.edition, named.level, words_in(named.heading), _within(tree, named)

    has_namesake = any(
        other.number == node.number and other.level == node.level and other is not node and names(other) == names(node)
        for other in tree.nodes
    )
    opening = opening_of(node.text) if has_namesake or not node.heading else None
    return Target(node.level, node.number, node.heading, opening, _within(tree, node))


def _within(tree: PreviewTree, node: FoundNode) -> tuple[str, ...]:
    return tuple(designation_of(above.level, above.number) for above in tree.ancestors(node) if above.number)


def _distinctive(words: str, node: FoundNode) -> str:
    for opening in (textwrap.wrap(words, LINE_OPENING, break_on_hyphens=False)[0], words):
        if len(starts_of(opening, node.text)) == 1:
            return opening
    raise InvalidInput(gettext("These words must stand in the provision's text exactly once."))
