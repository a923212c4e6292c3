"""Numbers and their pictures. Charts are SVG drawn on the server, so they need no script and they print."""

import math
import unicodedata
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from django import template
from django.utils.translation import gettext

register = template.Library()

PLOT_LEFT = 48
PLOT_RIGHT = 408
PLOT_TOP = 12
PLOT_BOTTOM = 172


@register.filter
def score(value: object) -> str:
    return f"{value:.3f}" if isinstance(value, int | float) else gettext("undefined")


@register.filter
def percent(value: float, decimals: int = 0) -> str:
    return f"{value:.{decimals}%}"


@register.filter
def shortened(name: str, length: int) -> str:
    """Cuts out the middle, since the end of a statute's label is its number."""
    return name if len(name) <= length else f"{name[: length // 3]}…{name[length // 3 + 1 - length :]}"


@register.filter
def fitted(text: str, width: int) -> str:
    """Cut to the width of so many Latin letters, for a drawing, whose text cannot wrap."""
    widths = accumulate(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)
    fitting = sum(total <= width for total in widths)
    return text if fitting == len(text) else f"{text[: fitting - 1]}…"


@register.inclusion_tag("figures/bar.html")
def bar(value: object, whole: float = 1) -> dict[str, str]:
    """A bar beside a number; the number itself carries the meaning."""
    share = value / whole if isinstance(value, int | float) and whole else 0
    return {"width": f"{100 * min(max(share, 0), 1):.1f}"}


@register.inclusion_tag("figures/curve.html")
def curve(points: Sequence[tuple[int, float]], title: str) -> dict[str, Any]:
    """One value by epoch, on an axis that starts at zero."""
    first, last = points[0][0], points[-1][0]
    ticks = round_ticks(max(value for _, value in points) or 1)
    top = ticks[-1]

    def place(step: int, value: float) -> tuple[str, str]:
        x = PLOT_LEFT + (PLOT_RIGHT - PLOT_LEFT) * (step - first) / max(last - first, 1)
        return f"{x:.1f}", f"{PLOT_BOTTOM - (PLOT_BOTTOM - PLOT_TOP) * value / top:.1f}"

    return {
        "title": title,
        "dots": [(*place(step, value), step, value) for step, value in points],
        "ticks": [(place(first, tick)[1], f"{tick:g}") for tick in ticks],
        "first": first,
        "last": last,
        "latest": points[-1][1],
    }


def round_ticks(highest: float) -> list[float]:
    magnitude = 10 ** math.floor(math.log10(highest / 5))
    step = next(factor * magnitude for factor in (1, 2, 5, 10) if 5 * factor * magnitude >= highest)
    return [step * count for count in range(math.ceil(highest / step) + 1)]
