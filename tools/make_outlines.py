"""Makes the maps' outlines from the Census Bureau's and Natural Earth's boundaries, which are in the public domain.

npm pack us-atlas@3.0.1 world-atlas@2.0.2
python tools/make_outlines.py us-atlas-3.0.1.tgz world-atlas-2.0.2.tgz
"""

import gzip
import json
import sys
import tarfile
from pathlib import Path

import numpy as np
import pycountry

TARGET = Path(__file__).parents[1] / "lexweave/surveys/maps/outlines.json.gz"
# How far a simplified border may stray, in degrees.
STATE_TOLERANCE, COUNTRY_TOLERANCE = 0.03, 0.04
# In square degrees. A jurisdiction keeps its largest island, however small.
SMALLEST_ISLAND = 0.03


def simplified(points, tolerance):
    """Douglas and Peucker's method. It keeps an arc's ends, so neighbours still share their border."""
    if len(points) < 3:
        return points
    chord, offsets = points[-1] - points[0], points - points[0]
    if length := np.hypot(*chord):
        distances = np.abs(chord[0] * offsets[:, 1] - chord[1] * offsets[:, 0]) / length
    else:
        distances = np.hypot(*offsets.T)
    farthest = int(distances.argmax())
    if distances[farthest] <= tolerance:
        return points[[0, -1]]
    return np.vstack([simplified(points[: farthest + 1], tolerance)[:-1], simplified(points[farthest:], tolerance)])


def area(ring):
    x, y = ring.T
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 * np.cos(np.radians(y.mean()))


def label_point(ring):
    """The point inside that is farthest from the border, and that distance in degrees."""
    stretch = np.array([np.cos(np.radians(ring[:, 1].mean())), 1])
    starts = ring * stretch
    edges = np.roll(starts, -1, axis=0) - starts
    axes = np.linspace(starts.min(axis=0), starts.max(axis=0), 40).T
    points = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 1, 2)
    offsets = points - starts
    with np.errstate(all="ignore"):
        along = np.nan_to_num((offsets * edges).sum(axis=2) / (edges**2).sum(axis=1)).clip(0, 1)
        level = offsets[..., 1] / edges[:, 1]
        is_above = offsets[..., 1] > 0
        crossings = (is_above != np.roll(is_above, -1, axis=1)) & (level * edges[:, 0] > offsets[..., 0])
    room = np.linalg.norm(offsets - along[..., None] * edges, axis=2).min(axis=1) * (crossings.sum(axis=1) % 2)
    # In an oblong many points have the same room, and the middle one looks best.
    off_centre = np.linalg.norm(points[:, 0] - points.mean(axis=(0, 1)), axis=1)
    best = (room - 0.1 * off_centre).argmax()
    return (points[best, 0] / stretch).round(2).tolist(), round(float(room[best]), 2)


def outlines(package, file, layer, tolerance):
    """Each geometry of a TopoJSON layer, with its rings as steps in hundredths of a degree, the largest first."""
    with tarfile.open(package) as archive:
        topology = json.load(archive.extractfile(f"package/{file}"))
    scale, shift = topology["transform"]["scale"], topology["transform"]["translate"]
    arcs = [np.cumsum(arc, axis=0) * scale + shift for arc in topology["arcs"]]
    for geometry in topology["objects"][layer]["geometries"]:
        polygons = [geometry["arcs"]] if geometry["type"] == "Polygon" else geometry["arcs"]
        rings = []
        for indexes in (ring for polygon in polygons for ring in polygon):
            parts = [simplified(arcs[max(index, ~index)], tolerance)[:: 1 if index >= 0 else -1] for index in indexes]
            ring = np.vstack([part[:-1] for part in parts])
            # Russia, Fiji and the Aleutians go on past the 180th meridian.
            ring[:, 0] = np.unwrap(ring[:, 0], period=360)
            rings.append(ring)
        largest, *others = sorted(rings, key=area, reverse=True)
        kept = [largest, *(ring for ring in others if area(ring) >= SMALLEST_ISLAND)]
        centre, room = label_point(largest)
        steps = [np.diff((ring * 100).round().astype(int), axis=0, prepend=0).ravel().tolist() for ring in kept]
        yield geometry, {"centre": centre, "room": room, "rings": steps}


def main(us_atlas, world_atlas):
    codes = {state.name: state.code for state in pycountry.subdivisions.get(country_code="US")}
    states = {
        codes[geometry["properties"]["name"]]: outline
        for geometry, outline in outlines(us_atlas, "states-10m.json", "states", STATE_TOLERANCE)
        # The territories after Wyoming's number are drawn as tiles.
        if int(geometry["id"]) <= 56
    }
    countries = {}
    for geometry, outline in outlines(world_atlas, "countries-50m.json", "countries", COUNTRY_TOLERANCE):
        country = pycountry.countries.get(numeric=geometry.get("id", ""))
        # Land without a code of its own is only background.
        is_coded = country and country.alpha_2 not in countries
        countries[country.alpha_2 if is_coded else geometry["properties"]["name"]] = outline
    del countries["AQ"]
    content = json.dumps({"states": states, "countries": countries}, separators=(",", ":"), sort_keys=True)
    TARGET.write_bytes(gzip.compress(content.encode(), mtime=0))


if __name__ == "__main__":
    main(*sys.argv[1:])
