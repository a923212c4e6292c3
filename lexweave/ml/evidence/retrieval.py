"""The sections of each jurisdiction that bear on a question, best first. docs/methods.md explains the steps."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

import numpy as np
from scipy.special import softmax
from sklearn.preprocessing import normalize

from lexweave.ml.evidence.base import Asked, Found, Section, Settled
from lexweave.ml.evidence.corpus import Corpus, Picked, content_words, terms_of
from lexweave.ml.evidence.highlights import deciding_span
from lexweave.ml.evidence.models import Reranker
from lexweave.ml.monitor import SILENT
from lexweave.ml.text.encoder import VectorCache, embed

# Each weighs a score that is standardised over all passages, where that of the passage's meaning weighs 1.
WORDS = 0.3
OPTION_WORDS = 0.5
HEADING = 0.3
DEFINITION_WORDS = 0.5
# In a shortlist: for naming the question's subject, for the whole section's score, and against being about nothing but
# the subject, since such a passage is near to every question on it.
ON_SUBJECT = 1.5
WHOLE_SECTION = 0.5
ONLY_SUBJECT = 0.6
LIKE_IN_MEANING = 0.5
LIKE_IN_WORDS = 0.4
LIKE_IN_HEADING = 0.2
RERANKED, RERANKER_WEIGHT = 16, 0.25
SEEDS_PER_PLACE = 3
# The evidence of n confirmed cells takes a share of n / (n + this) from the passages that were merely found.
CONFIRMED_HALFWAY = 2
# What fewer other jurisdictions have in common counts for less. A confirmed one counts twice.
ENOUGH_OTHERS = 4
# Of the jurisdictions, whose best passage has the question's key term.
USUAL_SHARE = 1 / 3
SHOWN, RUNNERS_UP = 5, 30


class Search:
    """One question. `settled` is by jurisdiction."""

    def __init__(
        self,
        corpus: Corpus,
        asked: Asked,
        settled: Mapping[int, Settled],
        reranker: Reranker | None,
        cache: VectorCache,
    ) -> None:
        self.corpus = corpus
        self.asked = asked
        self.reranker = reranker
        self._wanted = corpus.wanted_terms(asked.core) + OPTION_WORDS * corpus.wanted_terms(" ".join(asked.options))
        if asked.definition:
            self._wanted = np.maximum(self._wanted, DEFINITION_WORDS * corpus.wanted_terms(asked.definition))
        direct = self._direct(cache)
        self._seeds, self._weights = self._choose_seeds(direct, settled)
        others = len(np.unique(corpus.place)) - 1 + len(settled)
        self._scores = direct + min(others / ENOUGH_OTHERS, 1) * self._like_seeds()
        self._shared = self._weights @ corpus.tfidf[self._seeds]
        self._sought = normalize([self._wanted * corpus.idf, self._shared]).sum(axis=0)

    @cached_property
    def key_term(self) -> str:
        """The term of the question that weighs most in what was found for it everywhere."""
        weights = self.corpus.wanted_terms(self.asked.core) * self._shared * self.corpus.idf
        return self.corpus.terms[weights.argmax()] if weights.any() else ""

    def has_key_term(self, section: Section) -> bool:
        """Anywhere in it, and only if codes commonly use that word for the thing."""
        return self._is_key_term_usual and self.key_term in terms_of(f"{section.heading} {section.text}")

    def lacks_key_term(self, evidence: Sequence[Found]) -> bool:
        """Only if codes commonly use that word for the thing. Otherwise this one may just put it in other words."""
        texts = (f"{found.headed_passage} {found.quote}" for found in evidence)
        return self._is_key_term_usual and not any(self.key_term in terms_of(text) for text in texts)

    @cached_property
    def _is_key_term_usual(self) -> bool:
        corpus = self.corpus
        best = [_best(self._scores, corpus.place == jurisdiction, 1)[0] for jurisdiction in np.unique(corpus.place)]
        using = sum(self.key_term in terms_of(f"{corpus.section(row).heading} {corpus.text(row)}") for row in best)
        return using >= USUAL_SHARE * len(best)

    def shared_words(self, count: int) -> list[str]:
        """Those that weigh most in what was found everywhere, as the law spells them."""
        corpus = self.corpus
        words = content_words(" ".join(corpus.text(row) for row in self._seeds))
        spellings = {" ".join(terms_of(word)): word for word in reversed(words) if not word.isdigit()}
        weightiest = corpus.terms[np.argsort(-self._shared, kind="stable")]
        return [spellings[term] for term in weightiest if term in spellings][:count]

    def relevance(self, sentences: Sequence[str]) -> np.ndarray:
        return self.corpus.tfidf_of(sentences) @ self._sought

    def within(self, place: int) -> list[Found]:
        return [found for found, _ in self.scored(place)]

    def scored(self, place: int) -> list[tuple[Found, float]]:
        """Each with its score, in standard deviations of all passages' scores."""
        corpus = self.corpus
        rows = _best(self._scores, corpus.place == place, RERANKED)
        scores = self._scores[rows]
        if self.reranker and len(rows):
            texts = [". ".join(filter(None, [corpus.section(row).heading, corpus.text(row)])) for row in rows]
            scores = scores + RERANKER_WEIGHT * self.reranker.logits(self.asked.core, texts)
        # A section's passages add up, but only those near its best count for much.
        totals, best = np.full(len(corpus.sections), -np.inf), {}
        np.logaddexp.at(totals, corpus.owner[rows], scores)
        for row in rows[np.argsort(scores, kind="stable")]:
            best[corpus.owner[row]] = row
        ranked = sorted(best, key=lambda section: (-totals[section], section))[:SHOWN]
        return [(self.found(best[section]), float(totals[section] / (self._scores.std() or 1))) for section in ranked]

    def runners_up(self, place: int, pks: Collection[int]) -> list[Found]:
        """Those of these sections that have one of the jurisdiction's better passages, the best first."""
        best: dict[int, int] = {}
        for row in _best(self._scores, self.corpus.place == place, RUNNERS_UP):
            best.setdefault(self.corpus.section(row).pk, row)
        return [self.found(row) for pk, row in best.items() if pk in pks]

    def _direct(self, cache: VectorCache) -> np.ndarray:
        """How near each passage is to the question itself."""
        corpus, core = self.corpus, self.asked.core
        scores = WORDS * _standard(corpus.bm25 @ self._wanted)
        queries = [core, *(f"{core} {option}" for option in self.asked.options or [self.asked.unit])]
        if self.asked.definition:
            queries.append(f"{core} {self.asked.definition}")
        if embedded := embed(corpus.encoder, queries, SILENT, cache):
            plain, with_options = embedded.vectors[0].astype("f4"), embedded.vectors[1:].astype("f4")
            headings = np.where(corpus.is_headed, corpus.heading_meaning @ plain, corpus.meaning @ plain)
            scores += _standard((corpus.meaning @ with_options.T).max(axis=1)) + HEADING * _standard(headings)
        return scores + self._in_shortlist(corpus.picked, cache) if corpus.picked else scores

    def _in_shortlist(self, picked: Picked, cache: VectorCache) -> np.ndarray:
        corpus = self.corpus
        pks = [corpus.sections[position].pk for position in corpus.owner]
        lowest = min(picked.scores.values(), default=0)
        scores = WHOLE_SECTION * _standard(np.array([picked.scores.get(pk, lowest) for pk in pks]))
        scores += ON_SUBJECT * np.array([pk in picked.on_subject for pk in pks])
        if picked.subject and (embedded := embed(corpus.encoder, [picked.subject], SILENT, cache)):
            scores -= ONLY_SUBJECT * _standard(corpus.meaning @ embedded.vectors[0].astype("f4"))
        return scores

    def _choose_seeds(self, direct: np.ndarray, settled: Mapping[int, Settled]) -> tuple[np.ndarray, np.ndarray]:
        """The passages whose counterparts are sought elsewhere, and the weight of each."""
        corpus = self.corpus
        confirmed = [
            rows
            for cell in settled.values()
            if (
                rows := [
                    row
                    for evidence in cell.evidence
                    for row in corpus.rows_within(evidence.section.pk, evidence.deciding)
                ]
            )
        ]
        jurisdictions = np.setdiff1d(corpus.place, list(settled))
        found = [
            row
            for jurisdiction in jurisdictions
            for row in _best(direct, corpus.place == jurisdiction, SEEDS_PER_PLACE)
        ]
        weights = [1 / len(rows) for rows in confirmed for _ in rows]
        weights += list(CONFIRMED_HALFWAY * softmax(direct[found])) if found else []
        return np.array([*(row for rows in confirmed for row in rows), *found], int), np.array(weights, "f4")

    def _like_seeds(self) -> np.ndarray:
        """How near each passage is to the seeds of the other jurisdictions."""
        corpus, seeds = self.corpus, self._seeds
        shares = (corpus.place[:, None] != corpus.place[seeds]) * self._weights
        shares /= shares.sum(axis=1, keepdims=True) + 1e-30

        def like(likeness: np.ndarray) -> np.ndarray:
            return _standard((likeness * shares).sum(axis=1))

        scores = LIKE_IN_WORDS * like((corpus.tfidf @ corpus.tfidf[seeds].T).toarray())
        if corpus.encoder:
            meaning, headings = _centred(corpus.meaning), _centred(corpus.heading_meaning)
            in_meaning = like(meaning @ meaning[seeds].T)
            in_heading = np.where(corpus.is_headed, like(headings @ headings[seeds].T), in_meaning)
            scores += LIKE_IN_MEANING * in_meaning + LIKE_IN_HEADING * in_heading
        return scores

    def found(self, row: int) -> Found:
        section, passage = self.corpus.section(row), self.corpus.spans[row]
        return Found(section, passage, deciding_span(section.text, passage, self.relevance, self.asked.is_multi))


def _best(scores: np.ndarray, among: np.ndarray, count: int) -> np.ndarray:
    rows = np.flatnonzero(among)
    return rows[np.argsort(-scores[rows], kind="stable")[:count]]


def _standard(scores: np.ndarray) -> np.ndarray:
    return (scores - scores.mean()) / (scores.std() or 1)


def _centred(vectors: np.ndarray) -> np.ndarray:
    """Without what all of them share, which is only that they are law. Rows of zeros stay so."""
    present = vectors.any(axis=1, keepdims=True)
    return normalize((vectors - vectors.sum(axis=0) / max(present.sum(), 1)) * present)
