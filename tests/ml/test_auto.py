import numpy as np
import pytest
from scipy import sparse
from sklearn.preprocessing import normalize

from lexweave.ml.monitor import SILENT
from lexweave.ml.predictors.auto import from_cases
from lexweave.ml.predictors.auto.ridge import solve_by_descent, solve_exactly
from lexweave.ml.predictors.auto.rounding import pack_coefficients, pack_index, unpack_coefficients, unpack_index
from lexweave.ml.predictors.base import score
from lexweave.ml.predictors.trained import TrainedModel
from lexweave.ml.text.ngrams import NgramTfidf
from tests.ml.test_predictors import DATA, FACTS, TEST, create, dumped, trained


def test_descent_approaches_the_exact_solution():
    vectors = normalize(sparse.random_array((80, 300), density=0.05, format="csr", dtype=np.float32, rng=0))
    targets = sparse.random_array((80, 40), density=0.1, format="csr", dtype=np.float32, rng=1).sign()
    exact = solve_exactly((vectors @ vectors.T).toarray(), targets, 0.5)
    assert solve_by_descent(vectors, targets, 0.5, 0, SILENT) == pytest.approx(exact, abs=0.1)
    assert solve_by_descent(vectors, targets, 0.5, 0, SILENT, exact) == pytest.approx(exact, abs=1e-4)


def test_the_path_for_large_data_sets_is_as_accurate(monkeypatch):
    monkeypatch.setattr(from_cases, "EXACT_CASES", 10)
    monkeypatch.setattr(from_cases, "solve_exactly", None)
    fitted = create("auto").fit(DATA)
    assert score(TEST, fitted.predict(FACTS))["f1_micro"] > 0.9
    assert TrainedModel.load(dumped("auto", fitted)).predictor.predict(FACTS) == fitted.predict(FACTS)


def test_rounding_for_the_file_hardly_moves_a_score():
    tfidf, vectors = NgramTfidf.learn([*FACTS, *[""] * 300, *FACTS])
    index = vectors.T.tocsr()
    assert abs(unpack_index(pack_index(index, tfidf.idf), tfidf.idf) - index).max() < 0.002
    coefficients = np.random.default_rng(0).standard_t(3, (20_000, 3)).astype(np.float32) / 100
    rounded = unpack_coefficients(pack_coefficients(coefficients))
    assert rounded == pytest.approx(coefficients, abs=0.005)
    assert rounded.sum(axis=0) == pytest.approx(coefficients.sum(axis=0), abs=0.001)


def test_scores_add_up_to_about_the_number_of_statutes_cited():
    said = sum(s.score for p in trained("auto").predict(FACTS) for s in p.statutes + p.near_misses)
    assert said == pytest.approx(sum(len(case.statutes) for case in TEST), rel=0.1)
