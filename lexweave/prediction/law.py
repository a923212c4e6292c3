"""This site's law, for a model that searches it while it is trained and while it answers."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from lexweave.errors import NotFound, Unavailable
from lexweave.ml.monitor import SILENT, Monitor
from lexweave.ml.predictors.base import Predictor
from lexweave.ml.predictors.law import LawWanted, LoadedLaw
from lexweave.ml.retrieval.index import CodeIndex
from lexweave.prediction.law_labels import Spelling, provisions_meant
from lexweave.retrieval.answering import with_small_ones_built
from lexweave.retrieval.indexes import index_of, warm_index
from lexweave.retrieval.outdated import OutdatedIndex, outdated_index, read_unchanged
from lexweave.retrieval.states import index_states
from lexweave.statutes.labels import Cited, resolve_labels
from lexweave.statutes.models import Code, Jurisdiction


class SiteLaw(LoadedLaw):
    def __init__(
        self, wanted: LawWanted, cited: Mapping[str, Cited], may_wait: bool = True, monitor: Monitor = SILENT
    ) -> None:
        """`cited` has those of the wanted labels that resolve. Without `may_wait`, no large index is built."""
        self.wanted = wanted
        self._may_wait = may_wait
        self._monitor = monitor
        self._cited = {label: cited[label] for label in wanted.labels if label in cited}
        self.provisions = {label: found.provision.pk for label, found in self._cited.items()}
        self._outdated: list[OutdatedIndex] = []
        # The state of the site's law that it was made for.
        self.stamp: object = None

    @cached_property
    def indexes(self) -> Sequence[CodeIndex]:
        indexes = []
        if self._may_wait:
            for jurisdiction in self._jurisdictions():
                # It was deleted just now, or an import keeps changing it.
                with suppress(NotFound, Unavailable):
                    indexes.append(index_of(jurisdiction, self._monitor))
            return indexes
        for state in with_small_ones_built([jurisdiction.pk for jurisdiction in self._jurisdictions()]):
            if state.current and (index := warm_index(state.current)):
                indexes.append(index)
            elif earlier := outdated_index(state):
                indexes.append(earlier.index)
                self._outdated.append(earlier)
        return indexes

    def texts_of(self, keys: Collection[int]) -> dict[int, str]:
        return {key: f"{read.heading}\n{read.text}" for key, read in read_unchanged(self._outdated, list(keys)).items()}

    def labels_of(self, keys: Collection[int]) -> dict[int, str]:
        if self._outdated:
            keys = read_unchanged(self._outdated, list(keys)).keys()
        return self._spelling.labels_of(keys) if keys else {}

    def keys_of(self, labels: Collection[str]) -> dict[str, int]:
        return provisions_meant(labels)

    @cached_property
    def _spelling(self) -> Spelling:
        return Spelling(self._cited)

    def _jurisdictions(self) -> list[Jurisdiction]:
        loaded = list(Jurisdiction.objects.filter(key__in=self.wanted.jurisdictions))
        if len(loaded) == len(self.wanted.jurisdictions) or self.wanted.is_chosen:
            return loaded
        # Another site may have the same law under another key.
        return list(dict.fromkeys([*loaded, *_jurisdictions_of(self._cited)]))


def law_for_training(
    labels: Sequence[str], cited: Mapping[str, Cited], chosen: Sequence[str], monitor: Monitor
) -> SiteLaw | None:
    """The jurisdictions with the `chosen` keys, or else those in which the labels resolve."""
    keys = list(chosen) or [jurisdiction.key for jurisdiction in _jurisdictions_of(cited)]
    return SiteLaw(LawWanted(keys, bool(chosen), list(labels)), cited, monitor=monitor) if keys else None


def provide_law(predictor: Predictor, may_wait: bool = True, monitor: Monitor = SILENT) -> None:
    """A warm model keeps what it has until a law, its name or its index changes: labels may then mean other law."""
    if (wanted := predictor.law_wanted) is None:
        return
    stamp = _stamp_of_site()
    if not isinstance(predictor.law, SiteLaw) or predictor.law.stamp != stamp:
        predictor.law = SiteLaw(wanted, resolve_labels(wanted.labels), may_wait, monitor)
        predictor.law.stamp = stamp


def _stamp_of_site() -> object:
    indexes = [
        (state.jurisdiction.pk, state.jurisdiction.key, state.stamp, [stored.name for stored in state.stored])
        for state in index_states()
    ]
    named = Code.objects.exclude(citation_form="", other_names=[]).order_by("pk")
    return indexes, list(named.values_list("pk", "citation_form", "other_names"))


def _jurisdictions_of(cited: Mapping[str, Cited]) -> list[Jurisdiction]:
    return list(Jurisdiction.objects.filter(pk__in={found.provision.jurisdiction_id for found in cited.values()}))
