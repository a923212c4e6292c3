"""Where a code defines the terms that a passage uses."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from lexweave.ml.evidence.base import Found, Section
from lexweave.ml.text.passages import Span
from lexweave.ml.text.terms import spaced_terms

_DEFINITION = re.compile(
    r"[\"“]([^\"“”\n]{2,60})[\"”],? (?:shall )?(?:means?|includes?)\b[^\n]{0,600}"
    r"|所称([^，。\n]{2,20})，?(?:是指|包括)[^\n]{0,300}"
)


class Definitions:
    def __init__(self, sections: Iterable[Section], positions: Mapping[int, int] | None = None) -> None:
        """Where `sections` are only some of their codes, `positions` has the place of each in its code."""
        # By jurisdiction and term. A section comes with its place in the order of the code.
        self._defined: dict[int, dict[str, list[tuple[int, Section, Span]]]] = defaultdict(lambda: defaultdict(list))
        self._order = {}
        for index, section in enumerate(sections):
            position = positions[section.pk] if positions else index
            self._order[section.pk] = position
            for found in _DEFINITION.finditer(section.text):
                self._defined[section.place][spaced_terms(found[1] or found[2])].append(
                    (position, section, found.span())
                )

    def behind(self, found: Found, question: str, reach: int = 60) -> list[Found]:
        """Of terms that both the question and the deciding words use, the longest first.

        A definition holds for its own chapter, so it is sought within `reach` sections, and the nearest is taken.
        """
        position, texts = (
            self._order[found.section.pk],
            [f" {spaced_terms(words)} " for words in (found.quote, question)],
        )
        defined, behind = self._defined[found.section.place], []
        for term in sorted(
            (candidate for candidate in defined if all(f" {candidate} " in text for text in texts)),
            key=len,
            reverse=True,
        ):
            place, section, span = min(defined[term], key=lambda span: abs(span[0] - position))
            if abs(place - position) <= reach:
                behind.append(Found(section, span, span))
        return behind
