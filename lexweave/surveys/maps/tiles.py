"""Maps on which every jurisdiction is a tile of the same size, with its answer on it."""

import numpy as np

from lexweave.surveys.maps.canvas import INNER_WIDTH, MARGIN, add, shortened, text, width_of
from lexweave.surveys.maps.marks import OUTSIDE, Marks
from lexweave.surveys.maps.outlines import azimuthal, equal_earth, middle_of, outlines
from lexweave.surveys.maps.placing import Placing
from lexweave.surveys.maps.states import TERRITORIES, TILES

# From one tile to the next. A grid with more columns than fit is scaled down as a whole.
PITCH_X = 65
PITCH_Y = 56
GAP = 4
WORDS_ROOM = PITCH_X - GAP - 5


def draw_tiles(marks: Marks, placing: Placing) -> None:
    canvas = marks.canvas
    if placing.is_of_states:
        grid = {code: cell for code, cell in TILES.items() if code in placing.on_map or code not in TERRITORIES}
    else:
        grid = country_grid(sorted(placing.on_map))
    columns, rows = (max(axis) + 1 for axis in zip(*grid.values(), strict=True))
    width = columns * PITCH_X - GAP
    zoom = min(INNER_WIDTH / width, 1.3)
    left = MARGIN + (INNER_WIDTH - width * zoom) / 2
    board = add(canvas.root, "g", transform=f"translate({left:.1f} {canvas.y:.1f}) scale({zoom:.3f})")
    for code, (column, row) in grid.items():
        box = {"x": column * PITCH_X, "y": row * PITCH_Y, "width": PITCH_X - GAP, "height": PITCH_Y - GAP, "rx": 3}
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        if (answer := placing.on_map.get(code)) is None:
            add(board, "rect", "", **box, fill=OUTSIDE)
            text(board, code, x, y + 4, 11, "#686c73", text_anchor="middle")
            continue
        tile = marks.group(board, answer)
        add(tile, "rect", "", **box, **marks.look_of(answer).paint)
        if placing.is_of_states:
            marks.label(tile, code, answer, x, y, 14)
        else:
            # Few readers know the countries' codes.
            size = 11 if width_of(answer.name, 11) < WORDS_ROOM else 9
            marks.label(tile, shortened(answer.name, WORDS_ROOM, size), answer, x, y, size)
    canvas.y += rows * PITCH_Y * zoom


def country_grid(codes: list[str]) -> dict[str, tuple[int, int]]:
    """Column and row by country. All together move as little as they can from where they lie."""
    from scipy.optimize import linear_sum_assignment

    chosen = [outlines("countries")[code] for code in codes]
    middle = middle_of(chosen)
    project = equal_earth if middle is None else azimuthal(middle)
    points = np.vstack([project(outline.centre) for outline in chosen])
    spans = np.ptp(points, axis=0) + 0.01
    cells = 1.9 * len(codes)
    columns = int(np.clip(round(np.sqrt(cells * spans[0] / spans[1])), np.sqrt(cells), max(11, np.sqrt(cells) * 1.1)))
    shape = np.array([columns, int(np.ceil(cells / columns))])
    # Ranks spread a crowded corner out, and the true distances keep the seas.
    ranks = points.argsort(axis=0).argsort(axis=0) / max(len(codes) - 1, 1)
    wanted = (ranks + (points - points.min(axis=0)) / spans) / 2 * (shape - 1)
    free = np.array(list(np.ndindex(*shape)))
    taken = free[linear_sum_assignment(((wanted[:, None] - free) ** 2).sum(axis=2))[1]]
    # Empty columns and rows are closed up.
    closed = [np.unique(axis, return_inverse=True)[1].tolist() for axis in taken.T]
    return dict(zip(codes, zip(*closed, strict=True), strict=True))
