"""One question's answers as an SVG that stands alone: title, map, legend, and beneath them the source and date."""

from collections import Counter
from collections.abc import Iterator

from django.utils.translation import gettext

from lexweave.surveys.maps import geography, tiles
from lexweave.surveys.maps.canvas import MARGIN, MUTED, RULE, WARNING, WIDTH, Canvas, add
from lexweave.surveys.maps.data import MapData, Style
from lexweave.surveys.maps.legend import draw_legend
from lexweave.surveys.maps.marks import Marks
from lexweave.surveys.maps.placing import Placing, placing_of
from lexweave.surveys.maps.states import TERRITORIES, TILES


def draw(data: MapData, style: Style = Style.TILES) -> str:
    placing, is_tiled = placing_of(data.answers), style == Style.TILES
    canvas = titled(data, _date_line(data))
    marks = Marks(canvas, data, tiles.WORDS_ROOM if is_tiled else geography.WORDS_ROOM, 2 if is_tiled else 1)
    if placing.on_map:
        (tiles.draw_tiles if is_tiled else geography.draw_geography)(marks, placing)
        canvas.y += 8
    draw_legend(marks, with_names=not (placing.on_map and placing.is_of_states))
    if placing.on_map and placing.off_map:
        canvas.y += 8
        listed = "; ".join(f"{answer.name} ({marks.said(answer)})" for answer in placing.off_map)
        canvas.write(gettext("Counted, but not on the map: {jurisdictions}.").format(jurisdictions=listed), 12)
    rule(canvas)
    for answer in data.answers:
        if answer.warning:
            canvas.write(f"! {answer.name}: {answer.warning}", 11, WARNING)
    canvas.write(" ".join(_reading_notes(data, placing)), 11, MUTED)
    for note in data.notes:
        canvas.write(note, 11, MUTED)
    if placing.on_map and not is_tiled:
        canvas.write(_credit(placing), 11, MUTED)
    canvas.write(f"{source_line(data)} {_date_line(data)}.", 11, MUTED)
    return canvas.finished()


def titled(data: MapData, subtitle: str) -> Canvas:
    canvas = Canvas(f"{data.question} {data.option} {subtitle}")
    canvas.write(data.question, 19 if len(data.question) < 160 else 15, weight="bold")
    canvas.y += 2
    canvas.write(data.option, 15, weight="bold")
    canvas.write(f"{subtitle} ({data.unit})" if data.unit else subtitle, 13, MUTED)
    canvas.y += 12
    return canvas


def rule(canvas: Canvas) -> None:
    canvas.y += 12
    add(canvas.root, "line", x1=MARGIN, x2=WIDTH - MARGIN, y1=canvas.y, y2=canvas.y, stroke=RULE)
    canvas.y += 6


def source_line(data: MapData) -> str:
    return gettext("Source: {source}.").format(source=data.source)


def _date_line(data: MapData) -> str:
    if data.as_of:
        return gettext("Law in force on {day}").format(day=data.as_of)
    decided = [answer for answer in data.answers if answer.state in ("confirmed", "silent")]
    if decided and all(answer.is_undated for answer in decided):
        return gettext("Undated answers")
    ends = sorted({answer.until for answer in decided if answer.until and not answer.is_approximate})
    if not ends:
        return gettext("Latest answers")
    if len(ends) == 1 and all(answer.until for answer in decided):
        return gettext("Latest answers, valid through {day}").format(day=ends[0])
    return gettext("Latest answers, some valid only through {day}").format(day=ends[0])


def _reading_notes(data: MapData, placing: Placing) -> Iterator[str]:
    counts = Counter(answer.state for answer in data.answers)
    yield gettext("Jurisdictions: {count}, with {confirmed} confirmed.").format(
        count=len(data.answers), confirmed=counts["confirmed"] + counts["silent"]
    )
    if placing.on_map and placing.is_of_states and TILES.keys() - placing.on_map.keys() - set(TERRITORIES):
        yield gettext("Pale states without an answer are not in the study.")
    if data.as_of and any(answer.is_approximate and not answer.is_undated for answer in data.answers):
        yield gettext("Some changes are dated only by an edition, and not to the day.")
    if data.as_of and any(answer.is_undated for answer in data.answers):
        yield gettext("* The answer is undated, and may not have held on this day.")


def _credit(placing: Placing) -> str:
    if placing.is_of_states:
        return gettext("Outlines: US Census Bureau. Alaska and Hawaii are not to scale.")
    return gettext("Outlines: Natural Earth, on an equal-area projection. Borders imply no position on any dispute.")
