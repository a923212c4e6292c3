"""ASReview's simulation with its default model, for `benchmarks.screening`. It runs in ASReview's own environment.

It reads a JSON object from standard input, and prints the rows in the order in which they were read.
"""

import json
import sys

import asreview
import numpy as np
import pandas as pd
from asreview.models.models import get_ai_config
from asreview.models.stoppers import NLabeled


def main() -> None:
    task = json.load(sys.stdin)
    # It cannot start from a query, so the definition is given as a relevant record, beside one irrelevant provision.
    records = pd.DataFrame([*task["records"], ["", task["definition"]]], columns=["title", "abstract"])
    labels = np.array([*task["labels"], True], int)
    definition_row = len(labels) - 1
    irrelevant_row = int(np.random.default_rng(0).choice(np.flatnonzero(labels == 0)))
    cycle = asreview.ActiveLearningCycle.from_meta(get_ai_config()["value"])
    cycle.n_query = task["batch"]
    simulation = asreview.Simulate(records, labels, cycle, stopper=NLabeled(task["budget"] + 2), print_progress=False)
    simulation.label([definition_row, irrelevant_row])
    simulation.review()
    print(json.dumps(simulation._results["record_id"].tolist()[2:]))


if __name__ == "__main__":
    main()
