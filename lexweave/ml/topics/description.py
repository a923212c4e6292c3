"""A topic's words (Hynes, Table 4.2), and how well they hang together."""

import numpy as np
from gensim.corpora import Dictionary
from gensim.matutils import Sparse2Corpus
from gensim.models import CoherenceModel

from lexweave.ml.aligners.base import Topic
from lexweave.ml.text.reduction import Bags

WORDS_PER_TOPIC = 15


def describe_topics(by_word: np.ndarray, bags: Bags) -> list[Topic]:
    """`by_word` is words × topics. The largest topic comes first, and one with fewer than two words is left out."""
    ranked = [
        np.argsort(-column, kind="stable")[: min(WORDS_PER_TOPIC, np.count_nonzero(column))] for column in by_word.T
    ]
    topics = [
        ranked[index].tolist() for index in np.argsort(-by_word.sum(axis=0), kind="stable") if len(ranked[index]) > 1
    ]
    if not topics:
        return []
    dictionary = Dictionary()
    dictionary.token2id = {word: column for column, word in enumerate(bags.words)}
    # Coherence looks only at the topics' own words, and walking the others would be most of its time.
    relevant = bags.counts.multiply(np.isin(np.arange(len(bags.words)), np.concatenate(topics))).tocsr()
    relevant.eliminate_zeros()
    words = [[bags.words[column] for column in topic] for topic in topics]
    corpus = Sparse2Corpus(relevant, documents_columns=False)
    model = CoherenceModel(topics=words, corpus=corpus, dictionary=dictionary, coherence="u_mass", topn=WORDS_PER_TOPIC)
    return [
        Topic(topic_words, float(coherence))
        for topic_words, coherence in zip(words, model.get_coherence_per_topic(), strict=True)
    ]
