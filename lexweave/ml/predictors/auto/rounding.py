"""The two large arrays of a model of many cases, at about a byte a number, for its file."""

import numpy as np
from scipy import sparse

from lexweave.ml.archive import State

# Steps for each multiple of a case's least weight. Most n-grams occur once in a case, and so are at step 0.
STEPS, HIGHEST_STEP = 32, 255
SIGNED_LEVELS = 127
# A gap of this size or more between two cases of an n-gram is stored apart, in four bytes.
WIDE_GAP = 255


def pack_index(index: sparse.csr_array, idf: np.ndarray) -> State:
    """`index` is n-grams × cases. A weight is its n-gram's `idf`, times a scale of its case, times its repetition."""
    index.sort_indices()
    repetitions = index.data / idf.repeat(np.diff(index.indptr))
    scales = np.ones(index.shape[1], np.float32)
    np.minimum.at(scales, index.indices, repetitions)
    repetitions /= scales[index.indices]
    steps = (STEPS * (repetitions - 1)).round().clip(max=HIGHEST_STEP).astype(np.uint8)
    gaps = np.diff(index.indices, prepend=np.int32(0))
    # The gap to the first case of the next n-gram is negative.
    is_wide = (gaps < 0) | (gaps >= WIDE_GAP)
    return {
        "shape": index.shape,
        "starts": index.indptr,
        "scales": scales,
        "is_repeated": np.packbits(steps > 0),
        "steps": steps[steps > 0],
        "gaps": np.where(is_wide, WIDE_GAP, gaps).astype(np.uint8),
        "wide_gaps": gaps[is_wide].astype(np.int32),
    }


def unpack_index(packed: State, idf: np.ndarray) -> sparse.csr_array:
    gaps = packed["gaps"].astype(np.int32)
    gaps[gaps == WIDE_GAP] = packed["wide_gaps"]
    cases = gaps.cumsum(out=gaps)
    weights = idf.repeat(np.diff(packed["starts"]))
    weights[np.unpackbits(packed["is_repeated"], count=len(weights)) > 0] *= 1 + packed["steps"] / np.float32(STEPS)
    index = sparse.csr_array((weights, cases, packed["starts"]), shape=tuple(packed["shape"]))
    # SciPy trusts these numbers, so those of a damaged file would end the process.
    index.check_format(full_check=True)
    index.data *= packed["scales"][index.indices]
    return index


def pack_coefficients(coefficients: np.ndarray) -> State:
    """`coefficients` is cases × labels. Most are near zero, so their square roots are rounded."""
    largest = np.abs(coefficients).max(axis=0, initial=1e-9)
    roots = np.sqrt(np.abs(coefficients) / largest)
    levels = np.copysign(roots * SIGNED_LEVELS, coefficients).round().astype(np.int8)
    packed = {"levels": levels, "largest": largest, "offsets": np.zeros_like(largest)}
    # Every score holds the sum of its label's coefficients, in which the errors of rounding would add up.
    errors = coefficients - unpack_coefficients(packed)
    return packed | {"offsets": errors.mean(axis=0, dtype=np.float64).astype(np.float32)}


def unpack_coefficients(packed: State) -> np.ndarray:
    roots = packed["levels"] / np.float32(SIGNED_LEVELS)
    return roots * np.abs(roots) * packed["largest"] + packed["offsets"]
