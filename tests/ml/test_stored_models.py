"""Files of each released format version, trained on the invented sample. They are never made again."""

import json
from pathlib import Path

import pytest

from lexweave.ml.predictors.trained import TrainedModel
from lexweave.prediction.law import provide_law
from tests.prediction.test_law import DOG, load

STORED = Path(__file__).with_name("stored")
FACT = "The wife seeks a divorce for adultery, and custody of the child."


@pytest.mark.parametrize(("file", "scores"), json.loads((STORED / "answers.json").read_text()).items())
def test_a_stored_model_answers_as_it_did(file, scores):
    (prediction,) = TrainedModel.load((STORED / file).read_bytes()).predictor.predict([FACT])
    assert {statute.label: statute.score for statute in prediction.statutes} == pytest.approx(scores, abs=0.01)


def test_a_stored_model_that_searches_the_law_answers_as_it_did(db):
    load()
    model = TrainedModel.load((STORED / "auto-law-2.zip").read_bytes())
    provide_law(model.predictor)
    (prediction,) = model.predictor.predict([DOG])
    assert dict(prediction.statutes) == pytest.approx({"Civil Code:3": 0.779, "Civil Code:1": 0.277}, abs=0.01)
    assert "Civil Code:3" in prediction.unseen
