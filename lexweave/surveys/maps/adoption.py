"""How many jurisdictions had each answer over the years. Only confirmed answers with a date are history."""

from collections.abc import Sequence
from datetime import date
from itertools import accumulate, cycle
from typing import NamedTuple

from django.utils.translation import gettext

from lexweave.pages.templatetags.figures import round_ticks
from lexweave.surveys.maps.canvas import INK, MARGIN, MUTED, WIDTH, Canvas, add, text, width_of
from lexweave.surveys.maps.data import DAY, Answer, MapData
from lexweave.surveys.maps.drawing import rule, source_line, titled
from lexweave.surveys.maps.marks import SILENT
from lexweave.surveys.maps.palettes import DISTINCT, ink_on
from lexweave.surveys.maps.scales import letter, scale_of

LEFT = MARGIN + 24
RIGHT = WIDTH - MARGIN - 120
HEIGHT = 230
MOST_YEARS_LISTED = 60


class Series(NamedTuple):
    label: str
    colour: str
    periods: list[Answer]

    def counts(self, days: Sequence[date]) -> list[int]:
        return [sum(period.holds_on(day) for period in self.periods) for day in days]


class Adoption:
    """An answer without an end is followed to `today`."""

    def __init__(self, data: MapData, today: date) -> None:
        self.data = data
        dated = [answer for answer in data.history if answer.effective and answer.state in ("confirmed", "silent")]
        confirmed = [answer for answer in dated if answer.state == "confirmed" and answer.values]
        # A jurisdiction may have several options at once, so those cannot be stacked.
        self.is_stacked = data.kind != "multi" or bool(data.option)
        if self.is_stacked:
            scale = scale_of(data)
            self.series = [
                Series(label, colour, [answer for answer in confirmed if scale.index_of(answer.values) == index])
                for index, (label, colour) in enumerate(scale.categories)
            ]
            if silent := [answer for answer in dated if answer.state == "silent"]:
                self.series.append(Series(gettext("The code is silent"), SILENT, silent))
        else:
            self.series = [
                Series(option, colour, [answer for answer in confirmed if option in answer.values])
                for option, colour in zip(data.options, cycle(DISTINCT))
            ]
        self.uses_letters = any(width_of(series.label, 11.5) > 86 for series in self.series)
        starts = {answer.effective for answer in dated if answer.effective}
        ends = {answer.until or date.max for answer in dated}
        # Files write "no end" as a day in the year 9999.
        self.last_day = max([*starts, *(min(end, today) for end in ends)], default=today)
        self.days = sorted(starts | {end + DAY for end in ends if end < self.last_day})

    def by_year(self) -> list[tuple[date, list[int]]]:
        """The counts at the end of each year, and on the last day."""
        if not self.days:
            return []
        first = max(self.days[0].year, self.last_day.year - MOST_YEARS_LISTED)
        days = [*(date(year, 12, 31) for year in range(first, self.last_day.year)), self.last_day]
        columns = [series.counts(days) for series in self.series]
        return [(day, [column[row] for column in columns]) for row, day in enumerate(days)]

    def chart(self) -> str:
        """Empty if there is no history to draw."""
        if not self.days or self.days[0] == self.last_day:
            return ""
        subtitle = gettext("Jurisdictions with each answer, {first} to {last}")
        canvas = titled(self.data, subtitle.format(first=self.days[0], last=self.last_day))
        counts = [series.counts(self.days) for series in self.series]
        tops = counts
        if self.is_stacked:
            tops = list(accumulate(counts, lambda below, above: [a + b for a, b in zip(below, above, strict=True)]))
        self._plot(canvas, counts, tops)
        for index, series in enumerate(self.series):
            top = canvas.y + 4
            add(canvas.root, "rect", x=MARGIN, y=top, width=22, height=15, rx=2, fill=series.colour)
            if self.uses_letters:
                centred = {"text_anchor": "middle", "font_weight": "bold"}
                text(canvas.root, letter(index), MARGIN + 11, top + 11.5, 11, ink_on(series.colour), **centred)
            canvas.y = top - 1
            canvas.write(series.label, 12.5, x=MARGIN + 30)
        rule(canvas)
        canvas.write(gettext("A jurisdiction is counted only on the days that a confirmed answer covers."), 11, MUTED)
        if any(answer.is_approximate and not answer.is_undated for answer in self.data.history):
            canvas.write(gettext("Some changes are dated only by an edition, and not to the day."), 11, MUTED)
        if undated := {answer.key for answer in self.data.history if answer.is_undated}:
            note = gettext("Jurisdictions whose undated answers are left out: {count}.")
            canvas.write(note.format(count=len(undated)), 11, MUTED)
        canvas.write(source_line(self.data), 11, MUTED)
        return canvas.finished()

    def _x(self, day: date) -> float:
        # The last day has a width too, so that a change on it shows.
        return LEFT + (RIGHT - LEFT - 3) * ((day - self.days[0]) / (self.last_day - self.days[0]))

    def _plot(self, canvas: Canvas, counts: list[list[int]], tops: list[list[int]]) -> None:
        highest = max(5, *(count for top in tops for count in top), 0)
        bottom, unit = canvas.y + 6 + HEIGHT, HEIGHT / highest
        edges = [*map(self._x, self.days[1:]), RIGHT]
        for series, top in reversed(list(zip(self.series, tops, strict=True))):
            steps = "".join(f"V{bottom - count * unit:.1f}H{x:.1f}" for count, x in zip(top, edges, strict=True))
            if self.is_stacked:
                add(canvas.root, "path", d=f"M{LEFT},{bottom:.1f}{steps}V{bottom:.1f}Z", fill=series.colour)
            else:
                path = f"M{LEFT},{bottom - top[0] * unit:.1f}{steps}"
                add(canvas.root, "path", d=path, fill="none", stroke=series.colour, stroke_width=2.4)
        for tick in (tick for tick in round_ticks(max(highest - 1, 5)) if tick <= highest):
            y = bottom - tick * unit
            add(canvas.root, "line", x1=LEFT, x2=RIGHT, y1=y, y2=y, stroke="#999", stroke_opacity=0.4)
            text(canvas.root, f"{tick:g}", LEFT - 6, y + 4, 11, MUTED, text_anchor="end")
        self._time_axis(canvas, bottom)
        # Each series is named at its end, the lowest first, and moved up from the one beneath.
        levels = [top[-1] - (count[-1] / 2 if self.is_stacked else 0) for count, top in zip(counts, tops, strict=True)]
        order = sorted((index for index, count in enumerate(counts) if count[-1]), key=levels.__getitem__)
        pitch, y = min(13, HEIGHT / max(len(order), 1)), bottom + 13
        for rank, index in enumerate(order):
            y = max(min(bottom - levels[index] * unit, y - pitch), bottom - HEIGHT + pitch * (len(order) - rank - 1))
            name = letter(index) if self.uses_letters else self.series[index].label
            text(canvas.root, f"{name}: {counts[index][-1]}", RIGHT + 6, y + 4, 11.5, INK, font_weight="bold")
        canvas.y = bottom + 28

    def _time_axis(self, canvas: Canvas, bottom: float) -> None:
        first, last = self.days[0], self.last_day
        step = next(step for step in (1, 2, 5, 10, 20, 50, 100, 1000) if (last.year - first.year) / step <= 12)
        years = [date(year, 1, 1) for year in range(first.year, last.year + 1) if year % step == 0]
        ticks = {day: str(day.year) for day in years if day >= first}
        if len(ticks) < 2:
            ticks = {first: str(first), last: str(last)}
        add(canvas.root, "line", x1=LEFT, x2=RIGHT, y1=bottom, y2=bottom, stroke=INK)
        for day, label in ticks.items():
            x = self._x(day)
            add(canvas.root, "line", x1=x, x2=x, y1=bottom, y2=bottom + 4, stroke=INK)
            text(canvas.root, label, x, bottom + 17, 11, MUTED, text_anchor="middle")
