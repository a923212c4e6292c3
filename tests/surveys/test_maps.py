import io
from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from PIL import Image

from lexweave.errors import InvalidInput
from lexweave.surveys.cells.deciding import decide
from lexweave.surveys.maps.adoption import Adoption
from lexweave.surveys.maps.data import Answer, MapData, Style, without_overlaps
from lexweave.surveys.maps.drawing import draw
from lexweave.surveys.maps.outlines import azimuthal, equal_earth, outlines
from lexweave.surveys.maps.png import png_of
from lexweave.surveys.maps.states import TILES
from lexweave.surveys.models import Question
from tests.surveys.conftest import cell
from tests.surveys.figures import fills_of, tiles_of, words_of

STATES = [f"US-{code}" for code in TILES]


def answer(place, *values, state="confirmed", **fields):
    return Answer(place, place, place, state, values, **fields)


def study(answers, kind="single", options=("Yes", "No"), **fields):
    return MapData("Is it allowed?", kind, options, answers, "A study", **fields)


def lightness(colour):
    return sum(bytes.fromhex(colour[1:]))


@pytest.mark.parametrize("style", Style)
def test_every_state_and_territory_shows_its_answer(style):
    tiles = tiles_of(draw(study([answer(place, "Yes") for place in STATES]), style))
    assert {f"{code} {words}".replace(":", "").strip() for code, words in tiles.items()} == {
        f"{code} Yes" for code in TILES
    }


@pytest.mark.parametrize("style", Style)
def test_the_states_of_a_cell_differ_in_paint_and_words_and_only_the_confirmed_count(style):
    answers = [
        answer("US-UT", "Yes"),
        answer("US-TX", "Yes", state="proposed"),
        answer("US-CO", state="silent"),
        answer("US-NM", state="not-applicable"),
        answer("US-AZ", state="unanswered"),
    ]
    svg = draw(study(answers), style)
    assert tiles_of(svg) == {"UT": "Yes", "TX": "Yes?", "CO": "silent", "NM": "n/a", "AZ": "–"}
    assert len({fills_of(svg)[place] for place in ("US-UT", "US-TX", "US-CO", "US-NM")}) == 4
    assert "1 Yes 0 No 1 The code is silent 1 Not applicable 1 Proposed, not checked (?) 1 Unanswered" in words_of(svg)


@pytest.mark.parametrize(
    ("kind", "options", "rising"),
    [
        ("single", ["Less than 6 months", "6 months", "1 year"], ["Less than 6 months", "6 months", "1 year"]),
        ("single", ["18", "16", "9"], ["9", "16", "18"]),
        ("single", ["三十日", "六个月", "一年"], ["三十日", "六个月", "一年"]),
        ("number", [], ["-1", "9", "10.5", "100"]),
        ("date", [], ["1999-12-31", "2004-01-01", "2021-07-01"]),
    ],
)
def test_greater_answers_are_darker(kind, options, rising):
    fills = fills_of(draw(study(list(map(answer, STATES, rising)), kind, options)))
    shades = [lightness(fills[place]) for place in STATES[: len(rising)]]
    assert shades == sorted(set(shades), reverse=True)


def test_many_numbers_fall_into_ranges_that_stay_the_same_on_every_day():
    history = [answer(place, str(number)) for number, place in enumerate(STATES[:20], 1)]
    svg = draw(study(history[:2], "number", [], unit="days", history=history))
    assert "2 1 – 4 days 0 5 – 8 days" in words_of(svg)


def test_options_too_long_for_a_tile_go_by_letters():
    options = ["Allowed only with the consent of a parent", "Allowed only with the consent of a court"]
    svg = draw(study(list(map(answer, ["US-UT", "US-VT"], options)), options=options))
    assert tiles_of(svg) == {"UT": "A", "VT": "B"}
    assert f"B 1 {options[1]}" in words_of(svg)


def test_a_multiple_choice_is_shown_whole_or_by_option():
    data = study([answer("US-UT", "x", "z"), answer("US-VT", "z")], "multi", ["x", "y", "z"])
    assert tiles_of(draw(data)) == {"UT": "A C", "VT": "C"}
    assert "A 1 x B 0 y C 2 z" in words_of(draw(data))
    assert tiles_of(draw(replace(data, option="x"))) == {"UT": "Yes", "VT": "No"}
    assert "1 Options that apply: 2 1 z" in words_of(draw(replace(data, exclusive=["z"])))
    with pytest.raises(InvalidInput):
        draw(replace(data, option="w"))


@pytest.mark.parametrize("style", Style)
def test_what_fits_no_map_is_listed_with_its_answer(style):
    twin = Answer("ke-2", "Kenya again", "KE", "confirmed", ["No"])
    svg = draw(study([answer("KE", "Yes"), answer("MU", "No"), twin, answer("CA-ON", "Yes")]), style)
    assert set(fills_of(svg)) == {"KE", "MU"}
    assert "not on the map: Kenya again (No); CA-ON (Yes)." in words_of(svg)


@pytest.mark.parametrize("places", [["MC"], ["FJ", "WS", "NZ"], ["RU", "US", "BR", "AU"], None])
@pytest.mark.parametrize("style", Style)
def test_any_set_of_countries_is_drawn_whole(places, style):
    places = places or [code for code in outlines("countries") if len(code) == 2]
    svg = draw(study([answer(place, "Yes") for place in places]), style)
    assert set(fills_of(svg)) == set(places)
    assert "nan" not in svg


@pytest.mark.parametrize("project", [equal_earth, azimuthal(np.array([[20, 10]]))])
@pytest.mark.parametrize("latitude", [0, 60])
def test_the_projections_keep_areas(project, latitude):
    x, y = project(np.array([[30, latitude], [31, latitude], [31, latitude + 1], [30, latitude + 1]])).T
    on_sphere = np.radians(1) * np.diff(np.sin(np.radians([latitude, latitude + 1])))[0]
    assert abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 == pytest.approx(on_sphere, rel=0.001)


def test_adoption_counts_each_jurisdiction_once_and_only_dated_confirmed_answers():
    utah = [
        answer("US-UT", "No", effective=date(2015, 3, 1), until=date(2016, 12, 31)),
        answer("US-UT", "Yes", effective=date(2016, 12, 31), until=date.max),
    ]
    guess = answer("US-TX", "Yes", state="proposed", effective=date(2010, 1, 1))
    history = [*without_overlaps(utah), answer("US-VT", "Yes"), guess]
    adoption = Adoption(study([], history=history), date(2017, 5, 1))
    assert [(day.year, counts) for day, counts in adoption.by_year()] == [
        (2015, [0, 1]),
        (2016, [1, 0]),
        (2017, [1, 0]),
    ]
    assert Adoption(study([], history=history[2:]), date(2017, 5, 1)).chart() == ""


def test_a_png_draws_chinese_and_refuses_letters_that_its_fonts_lack():
    data = study([answer("north", "Yes")])
    first, second = (png_of(draw(replace(data, question=f"Ł{word}"))) for word in ("离婚", "结婚"))
    # Missing letters would be the same boxes in both.
    assert first != second
    assert Image.open(io.BytesIO(first)).width == 2280
    with pytest.raises(InvalidInput, match="ق"):
        png_of(draw(replace(data, question="ق")))


def test_a_figure_has_a_day_and_bad_choices_are_refused(survey, analyst):
    question = Question.objects.get(key="residence")
    url = f"{survey}questions/{question.pk}/figure/"
    assert analyst.api("get", url, {"chart": "adoption"}).status_code == 404
    for option, year in (("1 year or more", 2010), ("6 months", 2015)):
        decide(cell("residence", "us-ut"), analyst.user, "confirmed", [option], searched=[], effective=date(year, 1, 1))
    days = ("2009-12-31", "2014-12-31", "2015-01-01")
    shown = [tiles_of(analyst.api("get", url, {"as_of": day}).getvalue())["UT"] for day in days]
    assert shown[1:] == ["1 year or more", "6 months"]
    assert shown[0] == "–" or shown[0].endswith("?")
    assert "as_of=2010-01-01" in analyst.get(question.get_absolute_url(), {"as_of": "2015-01-01"}).text
    report = analyst.get(f"/{survey}report/", {"as_of": "2012-01-01", "style": "geography"}).text
    assert "from 2010-01-01 through 2014-12-31" in report
    assert "The code has no such law." in report
    chart = analyst.api("get", url, {"chart": "adoption", "file_type": "png"})
    assert (chart["Content-Type"], chart.getvalue()[1:4]) == ("image/png", b"PNG")
    for query in ({"as_of": "soon"}, {"style": "globe"}, {"file_type": "gif"}, {"option": "6 months"}):
        assert analyst.api("get", url, query).status_code == 400
