"""A name for each cluster: a phrase that most of its members have, that few others do, and that says what they say."""

import heapq
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from lexweave.errors import InvalidInput
from lexweave.ml.aligners.base import Cluster, Unit
from lexweave.ml.aligners.features import Features
from lexweave.ml.aligners.latent import unit_rows, weighted
from lexweave.ml.aligners.paragraphs import Paragraphs
from lexweave.ml.monitor import SILENT, Monitor
from lexweave.ml.text.encoder import NO_CACHE, VectorCache, embed
from lexweave.ml.text.reduction import is_content_word, stems_of
from lexweave.ml.text.tokens import word_spans

# The most typical members, whose words are the candidates.
TYPICAL = 12
# In words: a whole clause of a heading, a part of one, and a phrase of a text.
LONGEST_CLAUSE = 8
LONGEST_PART = 5
LONGEST_IN_TEXT = 3
READ_CHARACTERS = 400
# What a member counts for if only its text has the phrase, and not its heading.
IN_TEXT = 0.5
# Drafters chose their headings as names, so a phrase gains by being one, the more so in several jurisdictions.
IN_HEADING = 1.3
WHOLE_CLAUSE = 1.25
FURTHER_JURISDICTION = 0.2
FURTHER_WORD = 0.2
# For each further word of a phrase that only one member has.
UNSHARED_WORD = 0.95
SALIENCE_POWER = 0.35
# For words that are cut out of a longer term, such as "secondary health" out of "secondary health insurance".
CUT_SHORT = 0.3
# The encoder reads this many of a cluster's best phrases, and a phrase's score is multiplied by e to the power of this
# weight times its cosine with the cluster.
SHORTLIST = 12
MEANING_WEIGHT = 3
# The weight of what the whole run is about, by which "child support" is a better name than "income".
FIELD_WEIGHT = 2
# A run of words with one of these is a sentence, and no name.
_OF_SENTENCES = {"is", "are", "was", "be", "has", "have", "may", "shall", "must", "that", "which", "who", "if", "when"}
_BETWEEN_CLAUSES = re.compile(r"[;:.,—–()\[\]“”\"\n；：。，（）《》、]|\s-+\s|--")


class _Phrase(NamedTuple):
    spelling: str
    # Its content words.
    words: tuple[str, ...]
    bonus: float
    # Empty unless it stands in a heading.
    jurisdiction: str


class _Offer(NamedTuple):
    cluster: int
    spelling: str
    # Of its words. Two spellings with the same are one name.
    columns: frozenset[int]
    score: float


def names_of(
    clusters: Sequence[Cluster],
    units: Sequence[Unit],
    features: Features,
    monitor: Monitor = SILENT,
    cache: VectorCache = NO_CACHE,
) -> list[str]:
    """No two are the same. One is empty if its members have no phrase that is not taken."""
    holders = _Holders(features)
    offers = [
        offer
        for number, cluster in enumerate(clusters)
        for offer in heapq.nlargest(SHORTLIST, _offers(number, cluster, units, holders), key=attrgetter("score"))
    ]
    offers = _weighed_by_meaning(offers, clusters, features, monitor, cache)
    names, taken = [""] * len(clusters), set()
    for offer in sorted(offers, key=lambda offer: -offer.score):
        if not names[offer.cluster] and offer.columns not in taken:
            names[offer.cluster] = offer.spelling[:1].upper() + offer.spelling[1:]
            taken.add(offer.columns)
    return names


def _weighed_by_meaning(
    offers: list[_Offer], clusters: Sequence[Cluster], features: Features, monitor: Monitor, cache: VectorCache
) -> list[_Offer]:
    """Counts favour a bare word, such as "separate". The encoder knows that "separate maintenance" says more."""
    if not features.encoder:
        return offers
    try:
        embedded = embed(features.encoder, [offer.spelling for offer in offers], monitor, cache)
    except InvalidInput as error:
        # The run had its provisions' vectors from the cache, and is worth more than better names.
        monitor.log(str(error))
        return offers
    if embedded is None:
        return offers
    rows = [_paragraphs_on_subject(cluster, features.paragraphs) for cluster in clusters]
    meanings = unit_rows(np.array([features.paragraph_meaning[each].sum(axis=0) for each in rows]))
    meanings = unit_rows(meanings + FIELD_WEIGHT * features.space.text_mean)
    phrases = embedded.vectors.astype(np.float32)
    fits = (phrases * meanings[[offer.cluster for offer in offers]]).sum(axis=1)
    factors = np.exp(MEANING_WEIGHT * fits).tolist()
    return [offer._replace(score=offer.score * factor) for offer, factor in zip(offers, factors, strict=True)]


def _paragraphs_on_subject(cluster: Cluster, paragraphs: Paragraphs) -> np.ndarray:
    """Those of each member's passage, or all of a member that has none."""
    members = np.array([member.unit for member in cluster.members])
    rows, starts = paragraphs.within(members)
    spans = np.array([cluster.passages.get(unit, (0, np.inf)) for unit in members.tolist()])
    spans = spans.repeat(np.diff(starts, append=len(rows)), axis=0)
    return rows[(paragraphs.spans[rows, 0] >= spans[:, 0]) & (paragraphs.spans[rows, 1] <= spans[:, 1])]


class _Holders:
    """Which headings and which paragraphs have a word."""

    def __init__(self, features: Features) -> None:
        self.columns = {stem: column for column, stem in enumerate(stems_of(features.space.words))}
        self._headings, self._paragraphs = features.heading_counts.tocsc(), features.paragraph_counts.tocsc()
        self._owners, self.units = features.paragraphs.owners, len(features.vectors)
        self._features, self._weights = features, weighted(features.paragraph_counts, features.space.idf)

    def salience(self, cluster: Cluster) -> np.ndarray:
        """For each word, its weight in what the members say on the subject, as a share of the weightiest word's."""
        rows = _paragraphs_on_subject(cluster, self._features.paragraphs)
        totals = self._weights[rows].sum(axis=0)
        # A title has words in its heading that no text has.
        return (totals / totals.max(initial=1e-6)).clip(0.1)

    def weights(self, columns: frozenset[int]) -> np.ndarray:
        """For each unit, how far it counts as having all these words."""
        weights = np.zeros(self.units, np.float32)
        for counts, weight in ((self._paragraphs, IN_TEXT), (self._headings, 1)):
            rows = sorted(
                (counts.indices[counts.indptr[column] : counts.indptr[column + 1]] for column in columns), key=len
            )
            having = rows[0]
            for further in rows[1:]:
                having = having[np.isin(having, further, kind="table")]
            weights[having if counts is self._headings else self._owners[having]] = weight
        return weights


def _offers(number: int, cluster: Cluster, units: Sequence[Unit], holders: _Holders) -> Iterator[_Offer]:
    phrases = defaultdict(list)
    for phrase in _phrases_of(cluster, units):
        columns = frozenset(holders.columns.get(stem, -1) for stem in stems_of(phrase.words))
        if -1 not in columns:
            phrases[columns].append(phrase)
    members, typicality = (np.array(column) for column in zip(*cluster.members, strict=True))
    salience = holders.salience(cluster)
    for columns, found in phrases.items():
        if len(found) == 1 and not found[0].jurisdiction and len(members) > 1:
            continue
        weights = holders.weights(columns)
        coverage = weights[members] @ typicality**2 / max(typicality @ typicality, 1e-6)
        # Squared, so that the many provisions which only mention a subject count for little against its name.
        precision = (weights[members] ** 2).sum() / (weights @ weights + 1)
        best = max(found, key=lambda phrase: (phrase.bonus, not phrase.spelling.isupper(), -len(phrase.spelling)))
        jurisdictions = len({phrase.jurisdiction for phrase in found} - {""})
        bonus = best.bonus * (1 + FURTHER_JURISDICTION * min(max(jurisdictions - 1, 0), 3))
        bonus *= (
            (1 + FURTHER_WORD) ** min(len(columns) - 1, 2) if len(found) > 1 else UNSHARED_WORD ** (len(columns) - 1)
        )
        bonus *= salience[list(columns)].max() ** SALIENCE_POWER
        spelling = best.spelling.lower() if best.spelling.isupper() else best.spelling
        yield _Offer(number, spelling, columns, float(coverage * np.sqrt(precision) * bonus))


def _phrases_of(cluster: Cluster, units: Sequence[Unit]) -> Iterator[_Phrase]:
    for index, _ in sorted(cluster.members, key=lambda member: -member.score)[:TYPICAL]:
        unit, passage = units[index], cluster.passages.get(index)
        for spelling, words, bonus in _runs(unit.heading[:READ_CHARACTERS], LONGEST_PART, LONGEST_CLAUSE):
            yield _Phrase(spelling, words, IN_HEADING * bonus, unit.jurisdiction)
        if passage or not unit.heading:
            text = unit.text[slice(*passage)] if passage else unit.text
            for spelling, words, bonus in dict.fromkeys(_runs(text[:READ_CHARACTERS], LONGEST_IN_TEXT, 0)):
                yield _Phrase(spelling, words, min(bonus, 1), "")


def _runs(text: str, longest: int, longest_whole: int) -> Iterator[tuple[str, tuple[str, ...], float]]:
    """The runs of words within a clause that begin and end with a content word, and how well each stands alone."""
    for clause in _BETWEEN_CLAUSES.split(text):
        spans = list(word_spans(clause))
        words = [clause[start:end].lower() for start, end in spans]
        content = [position for position, word in enumerate(words) if is_content_word(word)]
        for rank, first in enumerate(content):
            for last in content[rank:]:
                if last - first >= max(longest, longest_whole) or not _OF_SENTENCES.isdisjoint(words[first:last]):
                    break
                is_whole = first == content[0] and last == content[-1]
                if is_whole or last - first < longest:
                    inside = tuple(words[position] for position in content if first <= position <= last)
                    # The "s" is that of "Hansen's disease".
                    is_cut = last + 1 in content or words[last + 1 : last + 2] == ["s"]
                    bonus = WHOLE_CLAUSE if is_whole else CUT_SHORT if is_cut else 1
                    yield " ".join(clause[spans[first][0] : spans[last][1]].split()), inside, bonus
