"""The indexes, as the status page lists them."""

from dataclasses import dataclass

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy

from lexweave.retrieval.states import IndexState, awaiting_meaning, index_states
from lexweave.statutes.models import Jurisdiction


class Readiness(TextChoices):
    READY = "ready", gettext_lazy("Words and meaning")
    ADDING_MEANING = "adding meaning", gettext_lazy("Words; meaning is to follow")
    NO_ENCODER = "no encoder", gettext_lazy("Words alone, as the encoder could not be loaded")
    WORDS = "words", gettext_lazy("Words alone")
    PENDING = "pending", gettext_lazy("To be built, by a job or by the first query")


@dataclass(frozen=True)
class IndexOverview:
    jurisdiction: Jurisdiction
    state: Readiness
    # None until the index is built.
    provisions: int | None
    bytes: int


def index_overview() -> list[IndexOverview]:
    states = index_states()
    awaiting = {state.jurisdiction for state in awaiting_meaning(states)}
    return [
        IndexOverview(
            state.jurisdiction,
            _readiness(state, state.jurisdiction in awaiting),
            state.current.provisions if state.current else None,
            sum(stored.bytes for stored in state.stored),
        )
        for state in states
    ]


def _readiness(state: IndexState, awaits_meaning: bool) -> Readiness:
    if not state.current:
        return Readiness.PENDING
    if awaits_meaning:
        return Readiness.ADDING_MEANING
    if state.has_encoder_failed:
        return Readiness.NO_ENCODER
    return Readiness.READY if state.current.has_meaning else Readiness.WORDS
