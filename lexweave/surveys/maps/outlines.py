"""The outlines that `tools/make_outlines.py` made, and equal-area projections of them."""

import gzip
import json
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

# From longitudes and latitudes to a plane in which y runs south, and a unit of area is a steradian.
Projection = Callable[[np.ndarray], np.ndarray]
# Farther than this from their middle, in degrees, countries need a map of the world.
WIDEST_REGION = 62
# The edge of a world map with this middle runs through the Bering Strait.
WORLD_MERIDIAN = 11


class Outline(NamedTuple):
    # The largest first.
    rings: list[np.ndarray]
    # Where a label goes, and how many degrees it has to each side.
    centre: np.ndarray
    room: float

    @property
    def mainland(self) -> np.ndarray:
        """The points that a map must show. A map of France need not reach to French Guiana."""
        spans = [np.ptp(ring, axis=0).prod() for ring in self.rings]
        large = [ring for ring, span in zip(self.rings, spans, strict=True) if span >= spans[0] / 20]
        return np.vstack([ring for ring in large if degrees_from(self.centre, ring).min() < 40])


@cache
def outlines(layer: str) -> dict[str, Outline]:
    """Of the "states" or the "countries", by ISO 3166 code."""
    stored = json.loads(gzip.decompress(Path(__file__).with_name("outlines.json.gz").read_bytes()))
    return {
        code: Outline(
            [np.reshape(steps, (-1, 2)).cumsum(axis=0) / 100 for steps in outline["rings"]],
            np.array([outline["centre"]]),
            outline["room"],
        )
        for code, outline in stored[layer].items()
    }


def degrees_from(centre: np.ndarray, points: np.ndarray) -> np.ndarray:
    return np.degrees(np.arccos((_on_sphere(points) @ _on_sphere(centre)[0]).clip(-1, 1)))


def middle_of(chosen: Sequence[Outline]) -> np.ndarray | None:
    """None if they lie too far apart for a map of one region."""
    centres = np.vstack([outline.centre for outline in chosen])
    x, y, z = _on_sphere(centres).mean(axis=0)
    middle = np.degrees([[np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))]])
    return middle if degrees_from(middle, centres).max() <= WIDEST_REGION else None


def azimuthal(middle: np.ndarray) -> Projection:
    """Lambert's azimuthal equal-area projection."""
    middle_longitude, middle_latitude = np.radians(middle[0])

    def project(points: np.ndarray) -> np.ndarray:
        longitude, latitude = np.radians(points).T
        towards = np.cos(latitude) * np.cos(longitude - middle_longitude)
        stretch = np.sqrt(2 / (1 + np.sin(middle_latitude) * np.sin(latitude) + np.cos(middle_latitude) * towards))
        east = np.cos(latitude) * np.sin(longitude - middle_longitude)
        north = np.cos(middle_latitude) * np.sin(latitude) - np.sin(middle_latitude) * towards
        return np.column_stack([stretch * east, -stretch * north])

    return project


def equal_earth(points: np.ndarray) -> np.ndarray:
    """Šavrič, Patterson and Jenny's projection. The points are one ring, which stays on one side of the map."""
    longitude = points[:, 0] - WORLD_MERIDIAN
    longitude = np.radians(longitude - 360 * np.round(longitude.mean() / 360))
    angle = np.arcsin(np.sqrt(3) / 2 * np.sin(np.radians(points[:, 1])))
    height = np.polynomial.Polynomial([0, 1.340264, 0, -0.081106, 0, 0, 0, 0.000893, 0, 0.003796])
    return np.column_stack([2 / np.sqrt(3) * longitude * np.cos(angle) / height.deriv()(angle), -height(angle)])


def _on_sphere(points: np.ndarray) -> np.ndarray:
    longitude, latitude = np.radians(points).T
    across = np.cos(latitude)
    return np.column_stack([across * np.cos(longitude), across * np.sin(longitude), np.sin(latitude)])
