"""Sentence embeddings, kept in the database by their content, so that any worker encodes a text only once."""

from collections.abc import Collection, Mapping
from functools import partial

from django.core.cache import caches

from lexweave.alignment.models import Embedding
from lexweave.jobs.batches import write_in_batches
from lexweave.ml.text.encoder import VectorCache
from lexweave.statutes.lookup import chunks


class StoredVectors(VectorCache):
    def get(self, keys: Collection[str]) -> dict[str, bytes]:
        rows = (row for chunk in chunks(keys) for row in Embedding.objects.filter(pk__in=chunk).values_list())
        return {key: bytes(vector) for key, vector in rows}

    def put(self, vectors: Mapping[str, bytes]) -> None:
        # In order, so that two workers who store the same texts cannot wait for each other.
        rows = [Embedding(key, vector) for key, vector in sorted(vectors.items())]
        write_in_batches(rows, partial(Embedding.objects.bulk_create, ignore_conflicts=True))

    def recall(self, key: str) -> bytes | None:
        return caches["vectors"].get(key)

    def remember(self, key: str, content: bytes) -> None:
        caches["vectors"].set(key, content)
