"""Colours that stay apart for colour-blind readers, and the ink that is readable on each."""

import numpy as np

YES, NO = "#1d5f96", "#f2cf9b"
DISTINCT = (
    "#1d5f96",
    "#eda63a",
    "#6cc0ae",
    "#a8325e",
    "#a9cbee",
    "#5d4694",
    "#ece28a",
    "#7a4a22",
    "#1c6b4f",
    "#f0b1c2",
)
# For the options without an amount, such as "No minimum", beside those with one.
BESIDE_ORDERED = ("#f2cf9b", "#b4531f", "#f0b1c2", "#7a4a22", "#a8325e")
# Each is darker than the last, so the order survives printing in grey.
_RAMP = ("#dbeeb2", "#9fd6b9", "#62b6c4", "#2b7cb0", "#1f4e8c", "#152a5a")


def ordered(count: int) -> list[str]:
    if count == 1:
        return [YES]
    stops = np.array([_channels(colour) for colour in _RAMP])
    steps = np.linspace(0 if count > 3 else 0.6, len(_RAMP) - (1 if count > 3 else 2), count)
    channels = [np.interp(steps, range(len(_RAMP)), stops[:, channel]).round() for channel in range(3)]
    return ["#" + bytes(map(int, colour)).hex() for colour in zip(*channels, strict=True)]


def ink_on(colour: str) -> str:
    """White or black, whichever has the greater contrast as WCAG defines it."""
    linear = ((np.array(_channels(colour)) / 255 + 0.055) / 1.055) ** 2.4
    return "#fff" if linear @ (0.2126, 0.7152, 0.0722) < 0.18 else "#000"


def _channels(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:]))
