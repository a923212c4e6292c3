"""A figure as a PNG. It uses only the fonts that are installed with Lexweave, so it is the same on every machine."""

from functools import cache
from importlib.resources import files
from xml.etree.ElementTree import fromstring

import resvg_py
from django.utils.translation import gettext

from lexweave.errors import InvalidInput

# 2,280 pixels across, which is 300 to the inch on a journal's full page.
ZOOM = 3
TALLEST = 6000
FONT_FILES = [
    str(files("font_source_sans_pro") / "files/SourceSansPro-Regular.ttf"),
    str(files("font_source_sans_pro") / "files/SourceSansPro-Bold.ttf"),
    str(files("noto_cjk_sans_otc") / "NotoSansCJK-Regular.ttc"),
]


def png_of(svg: str) -> bytes:
    figure = fromstring(svg)
    letters = {letter for element in figure.iterfind(".//{*}text") for letter in "".join(element.itertext())}
    if missing := sorted(letter for letter in letters if ord(letter) not in _drawable()):
        message = gettext("The fonts for PNG lack these characters: {letters}. Download the SVG instead.")
        raise InvalidInput(message.format(letters=" ".join(missing[:10])))
    if int(figure.attrib["height"]) > TALLEST:
        raise InvalidInput(gettext("This figure is too long for a PNG. Download the SVG instead."))
    return resvg_py.svg_to_bytes(svg, zoom=ZOOM, skip_system_fonts=True, font_files=FONT_FILES)


@cache
def _drawable() -> frozenset[int]:
    from fontTools.ttLib import TTFont

    points: set[int] = set()
    for file in FONT_FILES:
        with TTFont(file, fontNumber=0, lazy=True) as font:
            points.update(font.getBestCmap())
    return frozenset(points)
