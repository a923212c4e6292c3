"""A match as people read it: the provision, its citation, and the deciding passage among its neighbours."""

from dataclasses import dataclass
from functools import cached_property

from lexweave.ml.retrieval.documents import Match
from lexweave.ml.text.subsections import Subsection, subsections
from lexweave.ml.text.tokens import is_chinese
from lexweave.statutes.models import Provision
from lexweave.statutes.proper_citations import ProperCitation
from lexweave.statutes.templatetags.law import fragment

# Characters on each side of the passage, and of the passage itself. Chinese says as much in a third of them.
CONTEXT, LONGEST_PASSAGE = 120, 750


@dataclass
class Hit:
    provision: Provision
    match: Match
    citation: ProperCitation

    @property
    def passage(self) -> str:
        start, end = self.match.passage
        return self.provision.text[start:end]

    @cached_property
    def subsection(self) -> Subsection | None:
        """The innermost one that holds the whole passage."""
        start = self.match.passage[0] + len(self.passage) - len(self.passage.lstrip())
        end = start + len(self.passage.strip())
        around = [found for found in subsections(self.provision.text) if found.start <= start and end <= found.end]
        return around[-1] if around else None

    @property
    def pinpoint(self) -> str:
        return self.subsection.path if self.subsection else ""

    @property
    def pinpointed_citation(self) -> str:
        return self.citation.pinpointed(self.pinpoint)

    @property
    def url(self) -> str:
        return self.provision.get_absolute_url() + fragment(self.subsection.keys if self.subsection else ())

    @property
    def headings_above(self) -> list[str]:
        """The code's name comes first, unless its top node has it already."""
        ancestors, code = self.provision.ancestors(), self.provision.code.name
        titles = [ancestor.title for ancestor in ancestors]
        return titles if not code or (ancestors and ancestors[0].heading == code) else [code, *titles]

    @cached_property
    def excerpt(self) -> tuple[str, str, str]:
        """The words before the passage, the passage, and the words after it."""
        text, (start, end) = self.provision.text, self.match.passage
        scale = 3 if is_chinese(text) else 1
        if end - start > LONGEST_PASSAGE // scale:
            end = _word_boundary(text, start + LONGEST_PASSAGE // scale)
            last = end
        else:
            last = _word_boundary(text, end + CONTEXT // scale)
        first = min(start, _word_boundary(text, start - CONTEXT // scale))
        before = ("… " if first > 0 else "") + text[first:start]
        after = text[end:last] + (" …" if last < len(text) else "")
        return before, text[start:end], after


def _word_boundary(text: str, offset: int) -> int:
    """The next one, if it is near."""
    if offset <= 0:
        return 0
    space = text.find(" ", offset, offset + 20)
    return space if space >= 0 else min(offset, len(text))
