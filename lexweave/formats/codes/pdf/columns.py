"""A page's rows in the order in which they are read: down each column, between the rows that span them."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from lexweave.formats.codes.pdf.pages import Row, rows_of, words_of

FEWEST_ROWS = 4


class Block(NamedTuple):
    rows: list[Row]
    # Which column it is, from 0, and of how many.
    column: int
    columns: int


def blocks_of(rows: Sequence[Row], size: float) -> list[Block]:
    if not rows:
        return []
    left, right = min(row.left for row in rows), max(row.right for row in rows)
    for count in (2, 3, 4):
        width = (right - left) / count
        if width < 9 * size:
            break
        gutters = [_gutter(rows, left + index * width, 0.15 * width, size) for index in range(1, count)]
        blocks = _split(rows, gutters, size)
        # The middle gutter of four columns halves the page too, but then the halves have gaps in their rows.
        if _are_columns(blocks, [left, *gutters, right], size):
            return blocks
    return [Block(list(rows), 0, 1)]


def crosses(row: Row, x: float, size: float) -> bool:
    """A gap counts only if it is wider than the space between two words."""
    return any(word.left < x + 0.3 * size and word.right > x - 0.3 * size for word in row.words)


def clear_positions(rows: Sequence[Row], start: float, end: float, size: float) -> list[float]:
    """The positions in a range that the fewest rows cross."""
    step = max(1.0, (end - start) / 200)
    crossings = [0] * (int((end - start) / step) + 1)
    for row in rows:
        crossed: set[int] = set()
        for word in row.words:
            if word.right > start - size and word.left < end + size:
                first, last = (word.left - 0.3 * size - start) / step, (word.right + 0.3 * size - start) / step
                crossed.update(range(max(0, int(first // 1) + 1), min(len(crossings), int(last // 1) + 1)))
        for index in crossed:
            crossings[index] += 1
    fewest = min(crossings)
    return [start + index * step for index, count in enumerate(crossings) if count == fewest]


def _gutter(rows: Sequence[Row], middle: float, reach: float, size: float) -> float:
    return min(clear_positions(rows, middle - reach, middle + reach, size), key=lambda x: abs(x - middle))


def _split(rows: Sequence[Row], gutters: Sequence[float], size: float) -> list[Block]:
    blocks: list[Block] = []
    for spans, band in groupby(rows, lambda row: any(crosses(row, gutter, size) for gutter in gutters)):
        band_rows = list(band)
        # A lone row with a gap in its middle is a heading, such as a title with its date.
        if spans or len(band_rows) == 1:
            if not blocks or blocks[-1].columns > 1:
                blocks.append(Block([], 0, 1))
            blocks[-1].rows.extend(band_rows)
            continue
        columns = defaultdict(list)
        for word in words_of(band_rows):
            columns[sum(word.left > gutter for gutter in gutters)].append(word)
        blocks += [Block(rows_of(columns[index], rows[0].page), index, len(gutters) + 1) for index in sorted(columns)]
    return blocks


def _are_columns(blocks: Sequence[Block], edges: Sequence[float], size: float) -> bool:
    """Columns are filled with running text. The cells of a table, which is read across, mostly are not."""
    filled = []
    for index, (left, right) in enumerate(pairwise(edges)):
        rows = [row for block in blocks if block.columns > 1 and block.column == index for row in block.rows]
        full = [row for row in rows if row.right - row.left > 0.68 * (right - left) and not _has_gap(row, size)]
        if len(full) < 0.3 * len(rows):
            return False
        filled.append(len(full))
    return filled[0] >= FEWEST_ROWS - 1 and filled[1] >= 1 and sum(filled) > FEWEST_ROWS and _is_banded(blocks)


def _is_banded(blocks: Sequence[Block]) -> bool:
    return any(block.columns > 1 and len(block.rows) >= FEWEST_ROWS for block in blocks)


def _has_gap(row: Row, size: float) -> bool:
    return any(word.left - before.right > 3 * size for before, word in pairwise(row.words))


def measure_columns(pages: Sequence[Sequence[Block]]) -> None:
    """Gives each row the edges of its column. A page of short or indented lines takes them from pages like it."""
    alike = defaultdict(list)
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
