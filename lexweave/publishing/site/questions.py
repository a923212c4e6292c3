"""A question's pages: one for the study's day, and one for each earlier or later day that a reader can step to."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from lexweave.publishing.content import Question
from lexweave.publishing.site.rendering import File, rendered
from lexweave.publishing.site.study import Study
from lexweave.surveys.maps.adoption import Adoption
from lexweave.surveys.maps.data import MapData, Style, change_days
from lexweave.surveys.maps.drawing import draw
from lexweave.surveys.maps.placing import placing_of

# The pages for other days are shared out among the questions, which keeps a large study's site within bounds.
DATED_PAGES = 1200
FEWEST_DAYS = 6
MOST_DAYS = 60


def question_files(study: Study, question: Question) -> Iterator[File]:
    name, history = study.question_files[question.key], study.history(question)
    changes = change_days(history)
    days = sorted({*_stepped(changes, study), study.day})
    pages = {day: f"{name}.html" if day == study.day else f"{name}-{day}.html" for day in days}
    for index, day in enumerate(days):
        data = study.map_data(question, day, history)
        figures = {f"maps/{name}-{day}.svg": draw(data)}
        context = {
            "question": question,
            "day": day,
            "pages": pages,
            "main_page": pages[study.day],
            "earlier": pages[days[index - 1]] if index else "",
            "later": pages[days[index + 1]] if index + 1 < len(days) else "",
            "skips_changes": not set(changes) <= set(days),
            "figure": draw(study.map_data(question, day, history, links=True)),
            "figure_file": f"maps/{name}-{day}.svg",
            "rows": [
                (study.period_on(question, jurisdiction, day), study.link(question, jurisdiction))
                for jurisdiction in study.jurisdictions
            ],
        }
        if day == study.day:
            other_maps = dict(_other_maps(data, name))
            figures |= dict(other_maps.values())
            adoption = Adoption(data, study.day)
            if chart := adoption.chart():
                figures[f"maps/{name}-adoption.svg"] = chart
            context |= {
                "other_maps": {label: path for label, (path, _) in other_maps.items()},
                "adoption": adoption,
                "chart": chart,
                "chart_file": f"maps/{name}-adoption.svg",
            }
        yield rendered(study, f"questions/{pages[day]}", "question", **context)
        yield from ((path, svg.encode()) for path, svg in figures.items())


def _other_maps(data: MapData, name: str) -> Iterator[tuple[str, tuple[str, str]]]:
    """Each one's label, with its path and its drawing."""
    if placing_of(data.answers).on_map:
        yield "The same on a geographic map", (f"maps/{name}-geography.svg", draw(data, Style.GEOGRAPHY))
    if data.kind == "multi":
        for number, option in enumerate(data.options, 1):
            yield f"Only: {option}", (f"maps/{name}-option-{number}.svg", draw(replace(data, option=option)))


def _stepped(changes: list[date], study: Study) -> list[date]:
    """Every day of a change or, if those are too many, the last of each year, and then an even choice of those."""
    most = min(max(DATED_PAGES // len(study.content.questions), FEWEST_DAYS), MOST_DAYS)
    if len(changes) > most:
        changes = sorted({changes[0], *{day.year: day for day in changes}.values()})
    if len(changes) > most:
        changes = [changes[step * (len(changes) - 1) // (most - 1)] for step in range(most)]
    return changes
