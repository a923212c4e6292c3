"""Which cases have the words of a search, and which have them best.

The database looks for each phrase in every case's line of terms. That takes time in proportion to the text, but it is
the same on both databases, costs an import little, and leaves nothing behind of a case that is withdrawn.
"""

from collections.abc import Sequence
from functools import reduce
from operator import and_, or_

from django.db.models import Q, Value
from django.db.models.functions import Length, Replace, StrIndex
from django.db.models.lookups import GreaterThan

from lexweave.ml.text.prefixes import shortened_stems
from lexweave.ml.text.term_lines import phrase_in_line
from lexweave.prediction.indexing import END_OF_NAME
from lexweave.prediction.models import Case, CaseTerms
from lexweave.statutes.lookup import chunks
from lexweave.statutes.search.matching import Sought, Text, holds
from lexweave.statutes.search.query import Condition, Near, Phrase, Query, is_prefix, phrases_in

MOST_PHRASES_RANKED = 8
# Prefixes and connectors need the facts themselves. This keeps such a search to a second or two.
MOST_CHARACTERS_READ = 4_000_000
LINE = "terms__line"


def offered_by(condition: Condition) -> Q:
    """Exact for phrases of whole words. For prefixes and connectors, it lets through all that may match."""
    if isinstance(condition, tuple):
        return _has(phrase_in_line(condition)) if _is_exact(condition) else reduce(and_, map(_has_term, condition))
    groups = condition.operands if isinstance(condition, Near) else condition.wanted
    offered = reduce(and_, (reduce(or_, map(offered_by, alternatives)) for alternatives in groups))
    unwanted = () if isinstance(condition, Near) else condition.unwanted
    return reduce(and_, (~offered_by(phrase) for phrase in unwanted if _is_exact(phrase)), offered)


def _is_exact(condition: Condition) -> bool:
    return isinstance(condition, tuple) and not any(map(is_prefix, condition))


def _has_term(term: str) -> Q:
    if not is_prefix(term):
        return _has(phrase_in_line([term]))
    shortened = (_has(phrase_in_line([stem])) for stem in shortened_stems(term[:-1]))
    return reduce(or_, shortened, _has(_written((term,))))


def _has(text: str) -> Q:
    # SQLite's LIKE is several times slower, as it ignores letter case.
    return Q(GreaterThan(StrIndex(LINE, Value(text)), 0))


def _written(phrase: Phrase) -> str:
    line = phrase_in_line([term.removesuffix("*") for term in phrase])
    return line.rstrip() if is_prefix(phrase[-1]) else line


def read_through(query: Query, candidates: Sequence[int]) -> tuple[list[int], bool]:
    """Those that match, and whether all were read."""
    sought, characters = Sought(query), 0
    matching: list[int] = []
    for chunk in chunks(candidates, 50):
        if characters > MOST_CHARACTERS_READ:
            return matching, False
        rows = {pk: texts for pk, *texts in Case.objects.filter(pk__in=chunk).values_list("pk", "fact", "name", "key")}
        characters += sum(len(texts[0]) for texts in rows.values())
        matching += [pk for pk in chunk if pk in rows and holds(query, [Text(text, sought) for text in rows[pk]])]
    return matching, True


def best_first(query: Query, pks: Sequence[int]) -> list[int]:
    """Each phrase scores as in BM25, without its rarity, and scores more than any facts can if it is in the name."""
    phrases = dict.fromkeys(_written(phrase) for phrase in phrases_in(Query(query.wanted, [])))
    wanted = list(phrases)[:MOST_PHRASES_RANKED]
    columns = [Length("line"), StrIndex("line", Value(END_OF_NAME))]
    for text in wanted:
        columns += [StrIndex("line", Value(text)), Length(Replace("line", Value(text), Value("")))]
    rows = [row for chunk in chunks(pks) for row in CaseTerms.objects.filter(pk__in=chunk).values_list("pk", *columns)]
    usual_length = sum(row[1] for row in rows) / max(len(rows), 1)
    scores = dict.fromkeys(pks, 0.0)
    for pk, length, end_of_name, *found in rows:
        for text, first, rest in zip(wanted, found[::2], found[1::2], strict=True):
            count = (length - rest) / len(text)
            scores[pk] += count / (count + 0.3 + 0.9 * length / usual_length) + (0 < first < end_of_name)
    return sorted(pks, key=lambda pk: -scores[pk])
