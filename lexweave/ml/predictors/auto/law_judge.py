"""The second judge: from what the cases and the law say of a candidate to the probability that it applies.

It starts from a general estimate. A linear correction departs from that as far as the cases warrant, and with enough
cases small networks join in. Last, each candidate is weighed against its rivals.
"""

import warnings
from dataclasses import asdict, dataclass, field
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from lexweave.ml.archive import State
from lexweave.ml.monitor import Monitor

FOLDS = 4
# The precision of the Gaussian prior on each weight of the correction, for features of unit variance.
PRIOR_STRENGTH = 30.0
HIDDEN = 32
EPOCHS = 20
BATCH = 512
# Networks need so many right candidates, and as many wrong ones.
MIN_EXAMPLES = 200
NETWORK_SHARES = (0.0, 0.5, 1.0)


@dataclass(frozen=True)
class LawJudge:
    # Weights and then a bias. None until something is learnt.
    correction: np.ndarray | None = None
    # Each is two layers of weights and two of biases, with the scaling of the features folded into the first.
    networks: list[list[np.ndarray]] = field(default_factory=list)
    network_share: float = 0.0
    # Like `correction`, for what `_among_rivals` gives.
    rivalry: np.ndarray | None = None

    @classmethod
    def learn(
        cls, features: np.ndarray, cited: np.ndarray, cases: np.ndarray, groups: np.ndarray, seed: int, monitor: Monitor
    ) -> tuple[Self, np.ndarray]:
        """Each candidate has the number of its case and group. Also returns what judges said that had not seen it."""
        has_networks = min(cited.sum(), (~cited).sum()) >= MIN_EXAMPLES
        linear = np.zeros(len(cited))
        deep = np.zeros(len(cited))
        networks = []
        for fold in range(FOLDS):
            monitor.progress(fold / FOLDS, "Learning to weigh the law against the cases")
            held = groups % FOLDS == fold
            linear[held] = _corrected(features[held], _correction(features[~held], cited[~held]))
            if has_networks:
                networks.append(_network(features[~held], cited[~held], seed + fold))
                deep[held] = _forward(features[held], networks[-1])
        mixes = {share: share * deep + (1 - share) * linear for share in (NETWORK_SHARES if networks else (0.0,))}
        share = min(mixes, key=lambda share: _log_loss(mixes[share], cited))
        among_rivals = _among_rivals(mixes[share], cases)
        judge = cls(_correction(features, cited), networks if share else [], share, _correction(among_rivals, cited))
        return judge, expit(_corrected(among_rivals, judge.rivalry))

    def probabilities(self, features: np.ndarray) -> np.ndarray:
        """For the candidates of one text."""
        log_odds = _corrected(features, self.correction)
        if self.networks:
            deep = np.mean([_forward(features, network) for network in self.networks], axis=0)
            log_odds = self.network_share * deep + (1 - self.network_share) * log_odds
        return expit(_corrected(_among_rivals(log_odds, np.zeros(len(log_odds), int)), self.rivalry))

    def state(self) -> State:
        return asdict(self)


def _among_rivals(log_odds: np.ndarray, cases: np.ndarray) -> np.ndarray:
    """The log odds, and the logarithm of each candidate's share of the probabilities of its case."""
    probabilities = expit(log_odds) + 1e-9
    return np.column_stack([log_odds, np.log(probabilities / np.bincount(cases, probabilities)[cases])])


def _correction(features: np.ndarray, cited: np.ndarray) -> np.ndarray | None:
    """Logistic regression with the general estimate as an offset, which scikit-learn's does not take."""
    if not len(cited):
        return None
    mean, spread = _scaling(features)
    scaled = np.column_stack([(features - mean) / spread, np.ones(len(cited))])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds = features[:, 0] + scaled @ weights
        value = _log_loss(log_odds, cited) + PRIOR_STRENGTH * weights @ weights / 2
        return value, (expit(log_odds) - cited) @ scaled + PRIOR_STRENGTH * weights

    *weights, bias = minimize(loss, np.zeros(scaled.shape[1]), jac=True, method="L-BFGS-B", tol=1e-5).x
    return np.append(weights / spread, bias - mean / spread @ weights)


def _corrected(features: np.ndarray, correction: np.ndarray | None) -> np.ndarray:
    general = features[:, 0].astype(float)
    return general if correction is None else general + features @ correction[:-1] + correction[-1]


def _network(features: np.ndarray, cited: np.ndarray, seed: int) -> list[np.ndarray]:
    mean, spread = _scaling(features)
    batch = min(BATCH, len(cited))
    network = MLPClassifier(
        (HIDDEN,), alpha=0.1, batch_size=batch, learning_rate_init=0.004, max_iter=EPOCHS, random_state=seed
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit((features - mean) / spread, cited)
    (first, second), (first_bias, second_bias) = network.coefs_, network.intercepts_
    return [first / spread[:, None], first_bias - mean / spread @ first, second, second_bias]


def _forward(features: np.ndarray, network: list[np.ndarray]) -> np.ndarray:
    first, first_bias, second, second_bias = network
    return (np.maximum(features @ first + first_bias, 0) @ second + second_bias)[:, 0]


def _scaling(features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    # A feature that hardly varied in training must not swamp the others when it does vary.
    return features.mean(axis=0), features.std(axis=0).clip(0.05)


def _log_loss(log_odds: np.ndarray, cited: np.ndarray) -> float:
    return float((np.logaddexp(0, log_odds) - cited * log_odds).sum())
