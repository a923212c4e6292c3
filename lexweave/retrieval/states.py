"""Whether each jurisdiction's index is up to date. Pages may ask this, since it opens no index."""

import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Max

from lexweave.ml.retrieval.index import FORMAT
from lexweave.ml.text.encoder import BY_LANGUAGE
from lexweave.retrieval.models import StoredIndex
from lexweave.statutes.models import HeadingCorrection, Jurisdiction

# Higher apps add functions that name jurisdictions for which no job is to fetch an encoder.
KEPT_TO_WORDS: list[Callable[[], Collection[int]]] = []


class Stamp(NamedTuple):
    """Names a state of a jurisdiction's law. Both numbers only rise, in the transaction that changes the law."""

    revision: int
    # The primary key of the latest correction to one of its headings, or 0.
    correction: int


@dataclass(frozen=True)
class IndexState:
    jurisdiction: Jurisdiction
    stamp: Stamp
    # The one with meaning comes first.
    stored: list[StoredIndex]

    @property
    def current(self) -> StoredIndex | None:
        return next((stored for stored in self.stored if stamp_of(stored) == self.stamp), None)

    @property
    def lacks_meaning(self) -> bool:
        """Whether the site has chosen an encoder, and the current index has none of its vectors."""
        current, encoder = self.current, site_encoder()
        if not encoder or (current and not current.provisions):
            return False
        return not (current and current.has_meaning and current.encoder_tried == encoder)

    @property
    def has_encoder_failed(self) -> bool:
        current = self.current
        return current is not None and self.lacks_meaning and current.encoder_tried == site_encoder()


def site_encoder() -> str:
    """Empty where the site runs on words alone."""
    return os.environ.get("LEXWEAVE_ENCODER", BY_LANGUAGE)


def stamp_of(stored: StoredIndex) -> Stamp:
    return Stamp(stored.revision, stored.correction)


def index_states(pks: Collection[int] | None = None) -> list[IndexState]:
    """Of these jurisdictions, or of all. One that has been deleted is left out."""
    jurisdictions = list(Jurisdiction.objects.all() if pks is None else Jurisdiction.objects.filter(pk__in=pks))
    # Corrections are few. Given a jurisdiction to look for, SQLite would go through all of its provisions.
    corrections = HeadingCorrection.objects.order_by().values_list("provision__jurisdiction")
    latest = dict(corrections.annotate(Max("pk")))
    stored = list(StoredIndex.objects.filter(jurisdiction__in=jurisdictions, format=FORMAT).order_by("-has_meaning"))
    return [
        IndexState(
            jurisdiction,
            Stamp(jurisdiction.revision, latest.get(jurisdiction.pk, 0)),
            [index for index in stored if index.jurisdiction_id == jurisdiction.pk],
        )
        for jurisdiction in jurisdictions
    ]


def awaiting_meaning(states: Sequence[IndexState]) -> list[IndexState]:
    """Those to which a job is going to add it."""
    lacking = [state for state in states if state.lacks_meaning and not state.has_encoder_failed]
    exempt = kept_to_words() if lacking else set()
    return [state for state in lacking if state.jurisdiction.pk not in exempt]


def kept_to_words() -> set[int]:
    """None once an encoder is in use, because a single code without meaning keeps a query over all codes to words."""
    if StoredIndex.objects.filter(has_meaning=True).exists():
        return set()
    return {pk for named in KEPT_TO_WORDS for pk in named()}


def by_size(states: Sequence[IndexState]) -> list[tuple[int, IndexState]]:
    """With the number of its provisions, the smallest first."""
    wanted = Jurisdiction.objects.filter(pk__in=[state.jurisdiction.pk for state in states])
    sizes = dict(wanted.with_sizes().values_list("pk", "size"))  # type: ignore[misc]
    return sorted(((sizes.get(state.jurisdiction.pk) or 0, state) for state in states), key=lambda pair: pair[0])
