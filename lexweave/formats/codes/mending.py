"""Applying corrections to the readers' trees, before those become rows."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from lexweave.formats.codes.accounting import words_in
from lexweave.formats.codes.corrections import Action, Correction, Outcome, Target, designation_of, opening_of
from lexweave.formats.codes.documents import UNITS, Document, Findings, Node
from lexweave.formats.codes.markdown import Line
from lexweave.formats.codes.nesting import Nesting
from lexweave.formats.codes.splitting import page_of, split_off

LEFT_OUT = "left out by an admin"

# Gives those of a jurisdiction's code, the oldest first.
CorrectionsOf = Callable[[str, str], Sequence[Correction]]
PagedLines = Mapping[str, Sequence[Line]]


class Mender:
    """It notes what became of each correction that it was given."""

    def __init__(self, corrections_of: CorrectionsOf = lambda jurisdiction, code: (), has_marks: bool = False) -> None:
        self.corrections_of = corrections_of
        self.has_marks = has_marks
        # An admin sees the result before it is stored, and can still correct it.
        self.is_previewed = False
        # The shape of each mark's line.
        self.shapes: dict[Correction, str] = {}
        # By the name of each file that has pages.
        self.paged_lines: dict[str, Sequence[Line]] = {}
        self.outcomes: dict[tuple[str, str, Correction], Outcome] = {}

    def note(self, jurisdiction: str, code: str, correction: Correction, outcome: Outcome) -> None:
        """To have applied in one file or edition is enough."""
        if self.outcomes.get((jurisdiction, code, correction)) != Outcome.APPLIED:
            self.outcomes[jurisdiction, code, correction] = outcome

    def mend(self, jurisdiction: str, code: str, documents: Sequence[Document], findings: Findings) -> None:
        """The documents are those of one edition."""
        for correction in self.corrections_of(jurisdiction, code):
            if correction.action == Action.MARK:
                self.note(jurisdiction, code, correction, Outcome.NOT_FOUND)
            else:
                self.note(jurisdiction, code, correction, _apply(correction, documents, findings, self.paged_lines))


def _apply(correction: Correction, documents: Sequence[Document], findings: Findings, lines: PagedLines) -> Outcome:
    target, trees = correction.target, [Nesting(document) for document in documents]
    for earlier, later in pairwise(trees):
        later.follows = earlier
    found = [(tree, node) for tree in trees for node in tree.nodes if _is_meant(target, node, tree)]
    if not found:
        tops = {designation_of(node.level, node.number) for tree in trees for node in tree.nodes if node.number}
        return Outcome.NOT_FOUND if tops.issuperset(target.within[:2]) else Outcome.ELSEWHERE
    # Several files may name one chapter, and they make one row. Two sections with other words would be two.
    if len({tuple(node.lines) for _, node in found if any(node.lines)}) > 1:
        return Outcome.NOT_FOUND
    applied = [_change(correction, tree, node, findings, lines) for tree, node in found]
    for tree in {tree for tree, _ in found}:
        tree.store()
    return Outcome.APPLIED if any(applied) else Outcome.NOT_FOUND


def _is_meant(target: Target, node: Node, tree: Nesting) -> bool:
    if (node.level.strip(), node.number.strip()) != (target.level, target.number):
        return False
    within = tuple(designation_of(above.level, above.number) for above in tree.ancestors(node) if above.number)
    if within != target.within or words_in(node.heading) != words_in(target.heading):
        return False
    return target.opening is None or target.opening == opening_of("\n".join(filter(None, node.lines)))


def _change(correction: Correction, tree: Nesting, node: Node, findings: Findings, lines: PagedLines) -> bool:
    """Returns whether it could be done."""
    match correction.action:
        case Action.SPLIT:
            return _split(correction, tree, node, findings, lines.get(node.file, ()))
        case Action.JOIN:
            return _join(tree, node)
        case Action.LEAVE_OUT:
            return _leave_out(correction, tree, node, findings)
    tree.give_level(node, correction.level)
    return True


def _split(correction: Correction, tree: Nesting, node: Node, findings: Findings, lines: Sequence[Line]) -> bool:
    if (second := split_off(node, correction, findings)) is None:
        return False
    second.file, second.page = node.file, page_of(correction.line, lines, node.page)
    tree.insert_after(node, second)
    tree.give_level(second, correction.level or (node.level if node.level in UNITS else "section"))
    return True


def _join(tree: Nesting, node: Node) -> bool:
    if (before := tree.text_before(node)) is None:
        return False
    designation = f"{node.number}." if node.level == "section" else designation_of(node.level, node.number)
    opening = " ".join(filter(None, [designation if node.number else "", node.heading]))
    lines = [line for line in node.lines if line]
    if opening and lines and not node.heading:
        opening = f"{opening} {lines.pop(0).lstrip()}"
    before.lines += [opening, *lines]
    before.history += node.history
    tree.dissolve(node)
    return True


def _leave_out(correction: Correction, tree: Nesting, node: Node, findings: Findings) -> bool:
    if not correction.line:
        for part in tree.remove(node):
            findings.words.leave_out(LEFT_OUT, " ".join([part.heading, *part.lines, *part.history]))
        return True
    lines, unwanted = "\n".join(node.lines).split("\n"), correction.line.split()
    gone_lines = [line for line in lines if line.split() == unwanted]
    node.lines = [line for line in lines if line.split() != unwanted]
    for line in gone_lines:
        findings.words.leave_out(LEFT_OUT, line)
    return bool(gone_lines)
