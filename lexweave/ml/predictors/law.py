"""The loaded law, as a predictor sees it. The site provides it, since no model's file holds any law."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from lexweave.ml.retrieval.index import CodeIndex


class LawWanted(NamedTuple):
    """What a model consults. It means the same on any site."""

    # Their keys.
    jurisdictions: list[str]
    # Whether an admin chose them. Otherwise they are those that the training cases cite.
    is_chosen: bool
    # Those that the training cases cite, the commonest first.
    labels: list[str]


class LoadedLaw(ABC):
    wanted: LawWanted
    # The key in the indexes of the provision that each wanted label means, where it is loaded.
    provisions: Mapping[str, int]

    @property
    @abstractmethod
    def indexes(self) -> Sequence[CodeIndex]:
        """Fewer than the wanted jurisdictions if some are missing. The first use may have to build them."""

    @abstractmethod
    def texts_of(self, keys: Collection[int]) -> dict[int, str]:
        """The heading and the text. It leaves out what has changed since it was indexed."""

    @abstractmethod
    def labels_of(self, keys: Collection[int]) -> dict[int, str]:
        """Spelt as the cases spell theirs. It leaves out what is repealed, and what no label means unambiguously."""

    @abstractmethod
    def keys_of(self, labels: Collection[str]) -> dict[str, int]:
        """The reverse of `labels_of`."""
