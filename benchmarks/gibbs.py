"""The LDA sampler beside tomotopy's, on the family codes, with one thread each and the same priors."""

import time
from collections.abc import Callable

import numpy as np
import tomotopy

from benchmarks.common import code_rows, report
from lexweave.ml.text.reduction import reduced_bags
from lexweave.ml.topics.corpus import Corpus, tally
from lexweave.ml.topics.lda import GibbsLda, polya

SWEEPS, ALPHA, BETA = 200, 0.1, 0.01


def processor_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def compare(corpus: Corpus, topics: int) -> None:
    sampler = GibbsLda(corpus, topics, ALPHA, BETA, seed=0)
    sampler.sweep()
    ours = processor_seconds(lambda: [sampler.sweep() for _ in range(SWEEPS)])

    peer = tomotopy.LDAModel(k=topics, alpha=ALPHA, eta=BETA, seed=0)
    peer.optim_interval = 0
    for words in np.split(corpus.words, corpus.starts[1:-1]):
        if len(words):
            peer.add_doc(list(map(str, words)))
    peer.train(1, workers=1)
    theirs = processor_seconds(lambda: peer.train(SWEEPS, workers=1))
    # Both likelihoods come from one formula.
    assigned = np.concatenate([document.topics for document in peer.docs]).astype(int)
    words = np.concatenate([document.words for document in peer.docs]).astype(int)
    likelihood = polya(tally(corpus.documents, assigned, (len(corpus.starts) - 1, topics)), ALPHA)
    likelihood += polya(tally(assigned, words, (topics, corpus.vocabulary)), BETA)
    tokens = len(corpus.words)
    report(
        topics=topics,
        tokens=tokens,
        million_tokens_a_second=[round(SWEEPS * tokens / seconds / 1e6, 1) for seconds in (ours, theirs)],
        times_as_fast=theirs / ours,
        likelihood_per_token=[round(value / tokens, 4) for value in (sampler.log_likelihood(), likelihood)],
        tomotopy=f"{tomotopy.__version__} {tomotopy.isa}",
    )


if __name__ == "__main__":
    rows = [row for row in code_rows("family") if row["text"]]
    bags = reduced_bags([row["text"] for row in rows], [row["jurisdiction"] for row in rows], None, 0.5)
    for count in (20, 100):
        compare(Corpus.of(bags.counts), count)
