"""From text files to documents. Those of one code read on from each other, as a chapter's files do."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime

from lexweave.formats.chinese_enactments import commencement
from lexweave.formats.citations import law_name
from lexweave.formats.codes.documents import Document, Node
from lexweave.formats.codes.files import natural_order
from lexweave.formats.codes.outline import Outline
from lexweave.formats.codes.prose import Prose
from lexweave.ml.text.tokens import is_chinese

_DATED = re.compile(r"(?<![\d-])((?:19|20)\d\d-[01]\d-[0-3]\d)(?![\d-])|((?:19|20)\d\d)年")
_EDITION_IN_TITLE = re.compile(r"\s*[(（]([^()（）]{0,30}(?:19|20)\d\d[^()（）]{0,30})[)）]$")
_CURRENT = re.compile(r"\W*(?:(?:this \w+|text) is )?current (?:as of|through|to):? (\w+ \d\d?, \d{4})", re.IGNORECASE)
# A commencement clause is among a law's last paragraphs.
CLOSING_PIECES = 12


def edition_in_name(source: str) -> str:
    dated = _DATED.search(posixpath.basename(source))
    return dated[1] or dated[2] if dated else ""


def assemble(files: Sequence[Prose]) -> Iterator[Document]:
    laws: dict[tuple[str, str], list[Prose]] = defaultdict(list)
    for file in files:
        name, stated = _EDITION_IN_TITLE.sub("", file.title), _EDITION_IN_TITLE.search(file.title)
        edition = edition_in_name(file.source) or (stated[1] if stated else "")
        laws[law_name(name) if is_chinese(name) else name, edition].append(file)
    for (code, edition), law_rows in laws.items():
        # The books of China's Civil Code come as files whose names say nothing of their order.
        firsts = {file.source: next((h.number for h in file.headings if h.level == "条"), "") for file in law_rows}
        law_rows.sort(key=lambda file: natural_order(firsts[file.source]))
        whole, outline = Node("code", heading=_EDITION_IN_TITLE.sub("", law_rows[0].title)), Outline()
        for file in law_rows:
            _read_on(file, whole, outline)
        nodes = whole.children = outline.nodes
        if not code and (whole.lines or whole.history):
            nodes = [Node("preamble", lines=whole.lines, history=whole.history), *nodes]
        source, day = sources_named([file.source for file in law_rows]), _stated_day(law_rows)
        yield Document(source, [whole] if code else nodes, "", code, edition, effective=day)


def _opening(file: Prose) -> Iterator[str]:
    """The paragraphs before its first numbered heading."""
    for piece in file.pieces:
        if isinstance(piece, str):
            yield piece
        elif piece.number:
            return


def _stated_day(files: Sequence[Prose]) -> str:
    opening = [line for file in files for line in _opening(file)]
    for current in filter(None, map(_CURRENT.match, opening)):
        with suppress(ValueError):
            return datetime.strptime(current[1], "%B %d, %Y").date().isoformat()
    closing = [piece for piece in files[-1].pieces[-CLOSING_PIECES:] if isinstance(piece, str)]
    day = commencement(opening, closing)
    return day.isoformat() if day else ""


def sources_named(sources: Sequence[str]) -> str:
    tops = list(dict.fromkeys(source.split("/")[0] for source in sources))
    return sources[0] if len(sources) == 1 else tops[0] + (f" and {len(tops) - 1:,} more" if tops[1:] else "")


def _read_on(file: Prose, whole: Node, outline: Outline) -> None:
    node = whole
    whole.history += file.notes
    for piece in file.pieces:
        if isinstance(piece, str):
            node.lines.append(piece)
        else:
            node = outline.open(piece)
            node.file = file.source
