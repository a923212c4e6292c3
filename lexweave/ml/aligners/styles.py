"""Taking the drafters' styles out of vectors, so that more of what remains is the subject.

A section and its nearest ones in other jurisdictions are mostly on one subject. The directions in which they differ all
the same, such as "libel" against "petition" or "husband" against "spouse", are therefore damped. This is within-class
covariance normalisation, with shrinkage, and with near pairs in place of labelled classes.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lexweave.ml.aligners.base import Unit
from lexweave.ml.aligners.features import Features
from lexweave.ml.aligners.latent import sampled_rows, unit_rows

# Fewer sections show no style. Every pair is compared, so of more it learns from a sample.
FEWEST_COMPARED, MOST_COMPARED = 50, 4000
NEAREST = 3
# A direction's variance is measured against the mean of this many largest.
WIDEST_DIRECTIONS = 20
# Where the codes are copies of each other, one odd section would otherwise wipe out a difference of subjects.
MOST_RELATIVE = 2


def without_styles(features: Features, units: Sequence[Unit], damping: float, seed: int) -> Features:
    """With other vectors for sections and paragraphs, which are still of unit length or zero."""
    sample = sampled_rows(features.vectors, MOST_COMPARED, seed)
    jurisdictions = np.array([units[unit].jurisdiction for unit in sample])
    count = len(set(jurisdictions))
    if not damping or count <= 2 or len(sample) < FEWEST_COMPARED:
        return features
    # Among few jurisdictions a section's nearest are often on other subjects, whose differences must stay.
    damping *= (count - 2) / count
    differences = _differences(features.vectors[sample], jurisdictions)
    if not differences.any():
        return features
    variances, directions = np.linalg.eigh(differences.T @ differences)
    relative = (variances / variances[-WIDEST_DIRECTIONS:].mean()).clip(0, MOST_RELATIVE)
    damped = (directions / np.sqrt(1 + damping * relative)).astype(np.float32)
    return replace(
        features,
        vectors=unit_rows(features.vectors @ damped),
        paragraph_vectors=unit_rows(features.paragraph_vectors @ damped),
    )


def _differences(vectors: np.ndarray, jurisdictions: np.ndarray) -> np.ndarray:
    """A row for each section with each of its nearest in other jurisdictions."""
    is_foreign = jurisdictions[:, None] != jurisdictions
    nearest = np.argpartition(np.where(is_foreign, -vectors @ vectors.T, np.inf), NEAREST, axis=1)[:, :NEAREST]
    sections, ranks = np.nonzero(np.take_along_axis(is_foreign, nearest, axis=1))
    return vectors[sections] - vectors[nearest[sections, ranks]]
