"""A page's rows in the order in which they are read: down each column, between the rows that span them."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from lexweave.formats.codes.pdf.pages import Row, rows_of, words_of

FEWEST_ROWS = 4
NARROWEST_COLUMN = 9  # times the size of the type


class Block(NamedTuple):
    rows: list[Row]
    # Which column it is, from 0, and of how many.
    column: int
    columns: int


def blocks_of(rows: Sequence[Row], size: float) -> list[Block]:
    if not rows:
        return []
    left, right = min(row.left for row in rows), max(row.right for row in rows)
    for count in (4, 3, 2):
        width = (right - left) / count
        if width < NARROWEST_COLUMN * size:
            continue
        gutters = [_gutter(rows, left + index * width, 0.2 * width) for index in range(1, count)]
        blocks = _split(rows, gutters)
        if _are_columns(blocks, [left, *gutters, right], size):
            return blocks
    return [Block(list(rows), 0, 1)]


def clear_positions(rows: Sequence[Row], start: float, end: float) -> list[float]:
    """The positions in a range that the fewest rows cross."""
    step = max(1.0, (end - start) / 200)
    positions = [start + index * step for index in range(int((end - start) / step) + 1)]
    changes = [0] * (len(positions) + 1)
    for row in rows:
        for left, right in row.stretches:
            changes[bisect_right(positions, left)] += 1
            changes[bisect_right(positions, right)] -= 1
    crossings = list(accumulate(changes[:-1]))
    fewest = min(crossings)
    return [x for x, count in zip(positions, crossings, strict=True) if count == fewest]


def _gutter(rows: Sequence[Row], middle: float, reach: float) -> float:
    return min(clear_positions(rows, middle - reach, middle + reach), key=lambda x: abs(x - middle))


def _split(rows: Sequence[Row], gutters: Sequence[float]) -> list[Block]:
    blocks: list[Block] = []
    for spans, band in groupby(rows, lambda row: any(map(row.crosses, gutters))):
        band_rows = list(band)
        # A lone row with a gap in its middle is a heading, such as a title with its date, or a loose line.
        is_lone = len(band_rows) < FEWEST_ROWS and sum(row.right > gutters[0] for row in band_rows) < 2
        if spans or is_lone:
            if not blocks or blocks[-1].columns > 1:
                blocks.append(Block([], 0, 1))
            blocks[-1].rows.extend(band_rows)
            continue
        columns = defaultdict(list)
        for word in words_of(band_rows):
            columns[bisect_right(gutters, word.left)].append(word)
        blocks += [Block(rows_of(columns[index], rows[0].page), index, len(gutters) + 1) for index in sorted(columns)]
    return blocks


def _are_columns(blocks: Sequence[Block], edges: Sequence[float], size: float) -> bool:
    """And neither wide spaces that happen to lie above each other, nor a table, which is read across."""
    columns: list[list[Row]] = [[] for _ in edges[1:]]
    for block in blocks:
        if block.columns > 1:
            columns[block.column] += block.rows
    if not all(columns) or not any(block.columns > 1 and len(block.rows) >= FEWEST_ROWS for block in blocks):
        return False
    spanning = sum(len(block.rows) for block in blocks if block.columns == 1)
    aligned = min(max(Counter(round(row.left) for row in rows).values()) for rows in columns[1:])
    if aligned < (3 if len(columns[0]) > spanning else 6) and len(columns[0]) < max(10, 4 * spanning):
        return False
    widths = [right - left for left, right in pairwise(edges)]
    full = min(
        sum(row.right - row.left > 0.68 * width and row.widest_gap < 3 * size for row in rows) / len(rows)
        for rows, width in zip(columns, widths, strict=True)
    )
    # A file draws one column after the other, and a table row by row.
    drawn = sorted((row.words[0].order, index) for index, rows in enumerate(columns) for row in rows)
    changes = sum(before[1] != after[1] for before, after in pairwise(drawn))
    return full >= (0.1 if changes < max(len(columns), 0.15 * len(drawn)) else 0.45)


def measure_columns(pages: Sequence[Sequence[Block]]) -> None:
    """Gives each row the edges of its column. A page of short or indented lines takes them from pages like it."""
    alike: defaultdict[tuple[int, int, int], list[Row]] = defaultdict(list)
    for blocks in pages:
        for block in blocks:
            alike[block.rows[0].page % 2, block.column, block.columns] += block.rows
    usual = {kind: _edges(rows) for kind, rows in alike.items()}
    for blocks in pages:
        for block in blocks:
            left, right = usual[block.rows[0].page % 2, block.column, block.columns]
            block_left, block_right = _edges(block.rows)
            is_justified = sum(abs(row.right - block_right) < 1.5 for row in block.rows) >= 4
            if is_justified or block_right > right:
                left, right = min(block_left, left + block_right - right), block_right
            for row in block.rows:
                row.column = (min(left, block_left), right)


def _edges(rows: Sequence[Row]) -> tuple[float, float]:
    """Without the few rows that stick out."""
    outliers = len(rows) // 25
    return sorted(row.left for row in rows)[outliers], sorted(row.right for row in rows)[-1 - outliers]
