"""How long `auto` takes to train: beside LibMultiLabel, and on as many cases as Feng et al. had.

python -m benchmarks.training [peer] [scale]
"""

import random
import resource
import sys
from collections.abc import Iterator
from typing import Any

from scipy import sparse

from benchmarks.common import case_rows, empty_site, examples, report, timed, written
from lexweave.ml.predictors.base import Prediction, TrainingData, score
from lexweave.ml.predictors.labels import LabelSpace
from lexweave.ml.predictors.registry import PREDICTORS
from lexweave.ml.predictors.trained import TrainedModel
from lexweave.ml.text.tfidf import WordTfidf

PAPERS_CASES = 82_756


def beside_the_peer() -> None:
    from libmultilabel import linear

    train, valid, test = (examples("cn-criminal", split) for split in ("train", "valid", "test"))
    seconds, model = timed(lambda: TrainedModel.train("auto", PREDICTORS.create("auto"), TrainingData(train, valid)))
    report(model="auto", seconds=seconds, f1_micro=model.evaluate(test)[0]["f1_micro"])

    # The peer is given its vectors for nothing: only its training is timed.
    tfidf, vectors = WordTfidf.learn([case.fact for case in train])
    statutes = LabelSpace.learn(case.statutes for case in train)
    cited = sparse.csr_matrix(statutes.matrix(case.statutes for case in train), dtype=float)
    seconds, peer = timed(
        lambda: linear.train_cost_sensitive(cited, sparse.csr_matrix(vectors, dtype=float), verbose=False)
    )
    margins = peer.predict_values(sparse.csr_matrix(tfidf.transform([case.fact for case in test])))
    predictions = [Prediction(statutes.chosen(row, 0), []) for row in margins]
    report(model="LibMultiLabel, cost-sensitive", seconds=seconds, f1_micro=score(test, predictions)["f1_micro"])


def resampled(count: int) -> Iterator[dict[str, Any]]:
    """Each loses a tenth of its clauses, gains two of other cases and has some characters changed."""
    cases, draw = case_rows("cn-criminal", "train"), random.Random(0)
    clauses = [clause for case in cases for clause in case["fact"].split("，") if clause]
    for number in range(count):
        case = draw.choice(cases)
        kept = [clause for clause in case["fact"].split("，") if draw.random() > 0.1] + draw.sample(clauses, 2)
        fact = "".join(draw.choice(draw.choice(clauses)) if draw.random() < 0.02 else c for c in "，".join(kept))
        yield {**case, "id": number, "fact": fact}


def at_scale() -> None:
    with empty_site() as site:
        path = written(site, list(resampled(PAPERS_CASES)))
        importing, _ = timed(lambda: site.run("import", "cases", path, "--dataset", "large"))
        training, _ = timed(lambda: site.run("train", "large", "--name", "large"))
        report(
            cases=PAPERS_CASES,
            import_seconds=importing,
            train_seconds=training,
            peak_gb=resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20,
            model_mb=sum(file.stat().st_size for file in (site.home / "files" / "models").iterdir()) / 2**20,
        )


if __name__ == "__main__":
    parts = {"peer": beside_the_peer, "scale": at_scale}
    for name in sys.argv[1:] or parts:
        parts[name]()
