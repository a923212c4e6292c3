"""Reading a figure as its viewer does."""

from lxml import etree


def parsed(svg):
    return etree.fromstring(svg) if isinstance(svg, str | bytes) else svg


def tiles_of(svg):
    """The words on each jurisdiction's tile, by the first of its lines."""
    groups = (title.getparent() for title in parsed(svg).iter("{*}title"))
    lines = (["".join(line.itertext()) for line in group.iter("{*}text")] for group in groups)
    return {tile[0]: " ".join(tile[1:]) for tile in lines if tile}


def fills_of(svg):
    """By the jurisdiction's name."""
    shapes = ((title.text, title.getnext()) for title in parsed(svg).iter("{*}title"))
    return {name.split(":")[0]: shape.get("fill") for name, shape in shapes if not shape.tag.endswith("text")}


def words_of(svg):
    return " ".join("".join(line.itertext()) for line in parsed(svg).iter("{*}text"))
