"""Reading a text with the lines that an admin has marked as section headings, and all that are like them."""

from collections.abc import Sequence

from lexweave.formats.codes.assembly import assemble
from lexweave.formats.codes.candidates import shape_of
from lexweave.formats.codes.corrections import Action, Correction, Outcome
from lexweave.formats.codes.documents import Findings
from lexweave.formats.codes.markdown import Line
from lexweave.formats.codes.mending import Mender
from lexweave.formats.codes.prose import read_prose
from lexweave.formats.codes.reader import Lines


def marked_shapes(mender: Mender, name: str, content: Lines, jurisdiction: str, code: str) -> set[str]:
    """Without a `code`, the file's title says whose marks count, and a mark may in turn change that title."""
    if not mender.has_marks:
        return set()
    present = set(map(shape_of, content.lines))
    shapes, tried = set[str](), set[str]()
    while (named := code or _code_in(name, content, shapes)) not in tried:
        tried.add(named)
        marks = [mark for mark in mender.corrections_of(jurisdiction, named) if mark.action == Action.MARK]
        for mark in marks:
            # The marked line may have been repealed since, or its edition may be set in another type.
            shape = mark.shape if mark.shape in present - {""} else _shape_of_marked(mark, content.lines)
            mender.note(jurisdiction, named, mark, Outcome.APPLIED if shape else Outcome.NOT_FOUND)
            if shape:
                shapes.add(shape)
                mender.shapes[mark] = shape
        if not marks:
            break
    return shapes


def _code_in(name: str, content: Lines, shapes: set[str]) -> str:
    prose = read_prose(name, content.lines, Findings(), content.title, section_shapes=shapes)
    return next(assemble([prose])).code


def _shape_of_marked(mark: Correction, lines: Sequence[Line]) -> str:
    """A preview shows paragraphs, and one of those may be several lines of the file."""
    marked = mark.line.split()
    openings = [line for line in lines if (words := line.text.split()) and words == marked[: len(words)]]
    return shape_of(max(openings, key=lambda line: len(line.text))) if openings else ""
