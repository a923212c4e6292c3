"""The curve of finds, as the coordinates of an SVG."""

from dataclasses import dataclass

from lexweave.pages.templatetags.figures import PLOT_BOTTOM, PLOT_LEFT, PLOT_RIGHT, PLOT_TOP, round_ticks

# With fewer, the ticks would be fractions.
SHORTEST_AXIS = 5


@dataclass(frozen=True)
class Chart:
    points: str
    # Pairs of a coordinate and its label.
    read_ticks: list[tuple[str, int]]
    found_ticks: list[tuple[str, int]]


def curve_of_finds(found_so_far: list[int]) -> Chart:
    """`found_so_far` has a count after each reading. The line has a step at each find."""
    read_ticks = [round(tick) for tick in round_ticks(max(len(found_so_far), SHORTEST_AXIS))]
    found_ticks = [round(tick) for tick in round_ticks(max([*found_so_far, SHORTEST_AXIS]))]

    def x(read: int) -> str:
        return f"{PLOT_LEFT + (PLOT_RIGHT - PLOT_LEFT) * read / read_ticks[-1]:.1f}"

    def y(found: int) -> str:
        return f"{PLOT_BOTTOM - (PLOT_BOTTOM - PLOT_TOP) * found / found_ticks[-1]:.1f}"

    corners = [(0, 0)]
    for read, found in enumerate(found_so_far, 1):
        if found > (before := corners[-1][1]):
            corners += [(read, before), (read, found)]
    corners.append((len(found_so_far), corners[-1][1]))
    return Chart(
        " ".join(f"{x(read)},{y(found)}" for read, found in corners),
        [(x(tick), tick) for tick in read_ticks],
        [(y(tick), tick) for tick in found_ticks],
    )
