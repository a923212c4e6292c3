"""Maps of true shapes. A jurisdiction that is too small for its answer gets a tag beside it."""

from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element

import numpy as np

from lexweave.surveys.maps.canvas import INNER_WIDTH, MARGIN, MUTED, add, text, width_of
from lexweave.surveys.maps.data import Answer
from lexweave.surveys.maps.marks import OUTSIDE, TILE_TEXT, Marks
from lexweave.surveys.maps.outlines import (
    Outline,
    Projection,
    azimuthal,
    degrees_from,
    equal_earth,
    middle_of,
    outlines,
)
from lexweave.surveys.maps.placing import Placing
from lexweave.surveys.maps.states import TERRITORIES

WORDS_ROOM, TAG_HEIGHT = 34, 17
US_HEIGHT = 440
TALLEST = 520
PADDING = 26
# Their tags stand in a column off the Atlantic coast.
SMALL_STATES = ("VT", "NH", "MA", "RI", "CT", "NJ", "DE", "MD", "DC")
# Beyond this many, tags would hide the map. Small countries are then dots, and the legend names them.
MOST_TAGS = 45


class View:
    """A projection, scaled and moved so that `points` fill a box of left, top, width and height."""

    def __init__(self, project: Projection, points: Sequence[np.ndarray], box: Sequence[float]) -> None:
        flat = np.vstack([project(part) for part in points])
        # Even the smallest country is shown with some surroundings.
        self.span = np.maximum(np.ptp(flat, axis=0), 0.05)
        self.project, self.zoom = project, float((box[2:] / self.span).min())
        self.shift = box[:2] + np.divide(box[2:], 2) - (flat.min(axis=0) + flat.max(axis=0)) / 2 * self.zoom

    def pixels(self, points: np.ndarray) -> np.ndarray:
        return self.project(points) * self.zoom + self.shift

    def centre(self, outline: Outline) -> tuple[float, float]:
        x, y = self.pixels(outline.centre)[0].tolist()
        return x, y

    def room(self, outline: Outline) -> float:
        return float(np.radians(outline.room) * self.zoom)

    def path(self, outline: Outline) -> str:
        """Without the rings that are out of sight, and the points that would not show."""
        parts = []
        for ring in map(self.pixels, outline.rings):
            if (ring.max(axis=0) < 0).any() or (ring.min(axis=0) > (INNER_WIDTH, TALLEST)).any():
                continue
            ring = ring[np.diff(ring.round(), axis=0, prepend=np.inf).any(axis=1)]
            if len(ring) > 2:
                parts.append("M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in ring.tolist()) + "Z")
        return "".join(parts)


def draw_geography(marks: Marks, placing: Placing) -> None:
    # An inner `svg` crops what it holds.
    frame = add(marks.canvas.root, "svg", x=MARGIN, y=marks.canvas.y, width=INNER_WIDTH, stroke_linejoin="round")
    height = (_states if placing.is_of_states else _countries)(frame, marks, placing.on_map)
    frame.set("height", str(height))
    marks.canvas.y += height


def _states(frame: Element, marks: Marks, answers: Mapping[str, Answer]) -> int:
    shapes = {code.removeprefix("US-"): outline for code, outline in outlines("states").items()}
    joined = [outline.mainland for code, outline in shapes.items() if code not in ("AK", "HI")]
    views = dict.fromkeys(shapes, View(azimuthal(np.array([[-96, 38]])), joined, (2, 2, 650, 410)))
    for code, box in (("AK", (14, 322, 150, 114)), ("HI", (170, 372, 86, 60))):
        views[code] = View(azimuthal(shapes[code].centre), shapes[code].rings, box)
    _land(frame, marks, shapes, views, answers)
    for code in sorted(answers.keys() - {"HI", *SMALL_STATES, *TERRITORIES}):
        marks.label(marks.group(frame, answers[code]), code, answers[code], *views[code].centre(shapes[code]), 11)
    for code in (code for code in SMALL_STATES if code in answers):
        x, y = views[code].centre(shapes[code])
        tag = (INNER_WIDTH - 34, 92 + 21 * SMALL_STATES.index(code))
        _leader(frame, (x, y), (tag[0] - 32, tag[1]))
        _tag(frame, marks, code, answers[code], tag, 64)
    if "HI" in answers:
        _tag(frame, marks, "HI", answers["HI"], (196, 424))
    for row, code in enumerate(code for code in reversed(TERRITORIES) if code in answers):
        _tag(frame, marks, code, answers[code], (INNER_WIDTH - 34, US_HEIGHT - 16 - 21 * row), 64)
    return US_HEIGHT


def _countries(frame: Element, marks: Marks, answers: Mapping[str, Answer]) -> int:
    shapes = outlines("countries")
    studied = [shapes[code] for code in answers]
    if (middle := middle_of(studied)) is None:
        project: Projection = equal_earth
    else:
        project = azimuthal(middle)
        # The far side of the globe would be smeared around the edge.
        shapes = {code: shape for code, shape in shapes.items() if degrees_from(middle, shape.centre)[0] < 110}
    points, width = [outline.mainland for outline in studied], INNER_WIDTH - 2 * PADDING
    view = View(project, points, (PADDING, PADDING, width, TALLEST - 2 * PADDING))
    height = max(round(view.span[1] * view.zoom) + 2 * PADDING, 220)
    view = View(project, points, (PADDING, PADDING, width, height - 2 * PADDING))
    _land(frame, marks, shapes, dict.fromkeys(shapes, view), answers)
    small = sorted(code for code in answers if view.room(shapes[code]) < 12)
    taken = [view.centre(shapes[code]) for code in answers if code not in small]
    for code in sorted(answers.keys() - small):
        marks.label(marks.group(frame, answers[code]), code, answers[code], *view.centre(shapes[code]), 11)
    tags = {}
    for code in small:
        x, y = centre = view.centre(shapes[code])
        if len(small) <= MOST_TAGS:
            tags[code] = _free_spot(centre, taken, height)
            taken.append(tags[code])
            _leader(frame, centre, tags[code])
        elif view.room(shapes[code]) < 1.2:
            paint = {"stroke": "#fff", "stroke_width": 0.6} | marks.look_of(answers[code]).paint
            add(marks.group(frame, answers[code]), "circle", "", cx=x, cy=y, r=2.6, **paint)
    for code, spot in tags.items():
        _tag(frame, marks, code, answers[code], spot)
    return height


def _land(
    frame: Element,
    marks: Marks,
    shapes: Mapping[str, Outline],
    views: Mapping[str, View],
    answers: Mapping[str, Answer],
) -> None:
    def layer(code: str) -> int:
        """A dashed or dotted border goes above its neighbours' white ones."""
        return 1 + ("stroke" in marks.look_of(answers[code]).paint) if code in answers else 0

    for code in sorted(shapes, key=layer):
        if not (path := views[code].path(shapes[code])):
            continue
        paint: dict[str, object] = {"fill": OUTSIDE, "fill_rule": "evenodd", "stroke": "#fff", "stroke_width": 0.8}
        if code in answers:
            add(marks.group(frame, answers[code]), "path", "", d=path, **paint | marks.look_of(answers[code]).paint)
        else:
            add(frame, "path", "", d=path, **paint)


def _free_spot(centre: tuple[float, float], taken: list[tuple[float, float]], height: int) -> tuple[float, float]:
    """The nearest point at which a tag covers no other label."""
    offsets = np.mgrid[-160:161:4, -160:161:4].reshape(2, -1).T
    spots = offsets[np.hypot(*offsets.T).argsort(kind="stable")] + centre
    is_free = ((spots > (28, 10)) & (spots < (INNER_WIDTH - 28, height - 10))).all(axis=1)
    for other in taken:
        is_free &= (np.abs(spots - other) > (46, TAG_HEIGHT + 4)).any(axis=1)
    x, y = spots[is_free.argmax()].tolist()
    return x, y


def _leader(frame: Element, start: tuple[float, float], end: tuple[float, float]) -> None:
    add(frame, "line", x1=start[0], y1=start[1], x2=end[0], y2=end[1], stroke=MUTED, stroke_width=0.6)
    add(frame, "circle", cx=start[0], cy=start[1], r=1.6, fill=MUTED, stroke="#fff", stroke_width=0.6)


def _tag(
    frame: Element, marks: Marks, code: str, answer: Answer, centre: tuple[float, float], width: float = 0
) -> None:
    words = ": ".join([code, *marks.lines_of(answer)])
    look = marks.look_of(answer)
    (x, y) = centre
    width = max(width, width_of(words, TILE_TEXT) + 8)
    tag = marks.group(frame, answer)
    box = {"x": x - width / 2, "y": y - TAG_HEIGHT / 2, "width": width, "height": TAG_HEIGHT, "rx": 3}
    add(tag, "rect", "", **box, **{"stroke": "#fff"} | look.paint)
    text(tag, words, x, y + 3.7, TILE_TEXT, look.ink, text_anchor="middle", font_weight="bold")
