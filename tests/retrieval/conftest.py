import dataclasses
from types import SimpleNamespace

import numpy as np
import pytest

from lexweave.ml.retrieval.meaning import Meaning, TokenSets
from lexweave.retrieval import building, indexes


@pytest.fixture(autouse=True)
def _own_copies(settings, tmp_path):
    settings.HOME = tmp_path
    indexes._warm.clear()


@pytest.fixture
def encoder(monkeypatch):
    """Stands in for a pretrained one. `builds` says for each build if it had meaning, and its earlier index too."""
    monkeypatch.setenv("LEXWEAVE_ENCODER", "invented")
    encoder = SimpleNamespace(loads=True, builds=[])
    build_index = building.build_index

    def build(documents, with_meaning, earlier, monitor):
        encoder.builds.append((with_meaning, earlier is not None and earlier.vectors is not None))
        index = build_index(documents, False, None, monitor)
        if not (with_meaning and encoder.loads):
            return index
        tokens = TokenSets.of([np.zeros(1, int)] * len(documents))
        vectors = np.eye(len(documents), 8, dtype=np.float32)
        meaning = Meaning(index.keys, vectors, tokens, tokens, np.zeros(8), vectors)
        return dataclasses.replace(index, meaning=meaning, encoder="invented")

    monkeypatch.setattr(building, "build_index", build)
    return encoder
