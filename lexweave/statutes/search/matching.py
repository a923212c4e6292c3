"""A query against the words of one provision. This is the same on every database, and it also marks the snippets."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from lexweave.ml.text.terms import spaced_terms, spaced_words
from lexweave.statutes.search.query import Condition, Connector, Near, Phrase, Query, Unit, is_prefix, phrases_in
from lexweave.statutes.search.units import unit_ends


class Occurrence(NamedTuple):
    # Positions of terms. The end is that of the term after it.
    start: int
    end: int
    phrase: Phrase


class Sought:
    """What a query's phrases begin with, so that a text is gone through once for all of them."""

    def __init__(self, query: Query) -> None:
        firsts = {phrase[0] for phrase in phrases_in(query)}
        self.stems = {term for term in firsts if not is_prefix(term)}
        self.prefixes = tuple(term[:-1] for term in firsts if is_prefix(term))


class Text:
    """A heading or a text. Neither a phrase nor a connector reaches from one into the other."""

    def __init__(self, text: str, sought: Sought) -> None:
        self.text = text
        self._sought = sought
        self._unit_starts: dict[Unit, list[int]] = {}

    @cached_property
    def stems(self) -> list[str]:
        return spaced_terms(self.text).split()

    @cached_property
    def words(self) -> list[str]:
        return spaced_words(self.text).split()

    def terms_before(self, offsets: Sequence[int]) -> list[int]:
        stretches = (self.text[start:end] for start, end in pairwise([0, *offsets]))
        return list(accumulate(len(spaced_terms(stretch).split()) for stretch in stretches))

    def occurrences(self, condition: Phrase | Near) -> list[Occurrence]:
        """Of a `Near`, only those that are part of a whole chain."""
        if not isinstance(condition, Near):
            return self._of_phrase(condition)
        found = [sorted(hit for phrase in operand for hit in self._of_phrase(phrase)) for operand in condition.operands]
        links = list(enumerate(condition.connectors))
        for index, connector in links:
            found[index + 1] = self._joined(found[index + 1], found[index], connector, others_lead=True)
        for index, connector in reversed(links):
            found[index] = self._joined(found[index], found[index + 1], connector, others_lead=False)
        return [hit for hits in found for hit in hits]

    @cached_property
    def _starts(self) -> dict[str, list[int]]:
        stems, prefixes = self._sought.stems, self._sought.prefixes
        starts = defaultdict(list)
        if stems:
            for position in [position for position, stem in enumerate(self.stems) if stem in stems]:
                starts[self.stems[position]].append(position)
        if prefixes:
            positions = [position for position, word in enumerate(self.words) if word.startswith(prefixes)]
            for prefix in prefixes:
                starts[f"{prefix}*"] = [position for position in positions if self.words[position].startswith(prefix)]
        return starts

    def _of_phrase(self, phrase: Phrase) -> list[Occurrence]:
        starts = self._starts[phrase[0]]
        for offset, term in enumerate(phrase[1:], start=1):
            starts = [start for start in starts if self._has(start + offset, term)]
        return [Occurrence(start, start + len(phrase), phrase) for start in starts]

    def _has(self, position: int, term: str) -> bool:
        if is_prefix(term):
            return position < len(self.words) and self.words[position].startswith(term[:-1])
        return position < len(self.stems) and self.stems[position] == term

    def _joined(
        self, hits: list[Occurrence], others: list[Occurrence], connector: Connector, others_lead: bool
    ) -> list[Occurrence]:
        """Those of `hits` that have one of `others` beside them. `others_lead` if those were typed first."""
        if not (hits and others):
            return []
        firsts, lasts = [other.start for other in others], sorted(other.end - 1 for other in others)
        may_precede = others_lead or not connector.is_ordered
        may_follow = not (others_lead and connector.is_ordered)
        joined = []
        for hit in hits:
            low, high = self._reach(hit, connector.within)
            is_preceded = may_precede and bisect_left(lasts, low) < bisect_left(lasts, hit.start)
            if is_preceded or (may_follow and bisect_left(firsts, hit.end) < bisect_left(firsts, high)):
                joined.append(hit)
        return joined

    def _reach(self, hit: Occurrence, within: int | Unit) -> tuple[int, int]:
        """The first position that is near it, and the first beyond."""
        if isinstance(within, int):
            return hit.start - within, hit.end + within
        if within not in self._unit_starts:
            self._unit_starts[within] = [0, *self.terms_before([*unit_ends(self.text, within), len(self.text)])]
        starts = self._unit_starts[within]
        following = min(bisect_left(starts, hit.end), len(starts) - 1)
        return starts[bisect_right(starts, hit.start) - 1], starts[following]


def holds(condition: Condition, texts: Sequence[Text]) -> bool:
    if not isinstance(condition, Query):
        return any(text.occurrences(condition) for text in texts)

    def any_holds(alternatives: Iterable[Condition]) -> bool:
        return any(holds(alternative, texts) for alternative in alternatives)

    return all(map(any_holds, condition.wanted)) and not any_holds(condition.unwanted)


def wanted_in(condition: Condition, text: Text) -> set[Occurrence]:
    if not isinstance(condition, Query):
        return set(text.occurrences(condition))
    return {hit for alternatives in condition.wanted for wanted in alternatives for hit in wanted_in(wanted, text)}
