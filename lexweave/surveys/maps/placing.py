"""Which map a study gets, and where on it each jurisdiction goes."""

from collections.abc import Sequence
from typing import NamedTuple

from lexweave.surveys.maps.data import Answer
from lexweave.surveys.maps.outlines import outlines
from lexweave.surveys.maps.states import TERRITORIES, states_among


class Placing(NamedTuple):
    is_of_states: bool
    # By postal code or by country code. Of two jurisdictions in one place, the first is on the map.
    on_map: dict[str, Answer]
    off_map: list[Answer]


def placing_of(answers: Sequence[Answer]) -> Placing:
    states = states_of(answers)
    countries = {answer.place: answer for answer in reversed(answers) if answer.place in outlines("countries")}
    is_of_states = len(states) >= len(countries)
    on_map = states if is_of_states else countries
    if len(on_map) < min(2, len(answers)):
        on_map = {}
    placed = {answer.key for answer in on_map.values()}
    return Placing(is_of_states, on_map, [answer for answer in answers if answer.key not in placed])


def states_of(answers: Sequence[Answer]) -> dict[str, Answer]:
    """By postal code. The key stands in for a missing place."""
    by_spelling: dict[str, Answer] = {}
    for answer in answers:
        by_spelling.setdefault(_spelling(answer), answer)
    return {code: by_spelling[spelling] for code, spelling in states_among(list(by_spelling)).items()}


def _spelling(answer: Answer) -> str:
    """The place CO is Colombia, whatever its company. ISO 3166 has both PR and US-PR."""
    if answer.place in TERRITORIES:
        return f"US-{answer.place}"
    if answer.place[:2] in ("", "US"):
        return answer.place or answer.key
    return f"abroad {answer.place}"
