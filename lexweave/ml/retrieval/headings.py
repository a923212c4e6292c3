"""The whole encoder reads only headings and queries, which are a twentieth of a code's words."""

from collections.abc import Sequence

import numpy as np

from lexweave.ml.retrieval.documents import CONTEXT_SEPARATOR, Document
from lexweave.ml.text.encoder import load_encoder, unit_vectors

BATCH = 32
# In characters: of a heading, of the opening that stands in for a missing one, and of a query.
LONGEST_HEADING = 120
OPENING = 80
LONGEST_QUERY = 500


def heading_line(document: Document) -> str:
    """With the heading above it, since "Definitions" or "Penalties" alone has no subject."""
    above = document.context.rpartition(CONTEXT_SEPARATOR)[2]
    return f"{above[:LONGEST_HEADING]}. {document.heading[:LONGEST_HEADING] or document.text[:OPENING]}"


def encoded(name: str, texts: Sequence[str]) -> np.ndarray:
    """Rows of unit length, in half precision."""
    readable = [text[:LONGEST_QUERY].encode(errors="replace").decode() for text in texts]
    order = np.argsort([len(text) for text in readable])
    vectors = unit_vectors(load_encoder(name), [readable[row] for row in order], BATCH)
    return vectors[np.argsort(order)].astype(np.float16)
