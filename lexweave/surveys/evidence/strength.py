"""Whether a search's first hit is good enough to be ticked for the reviewer."""

from collections.abc import Sequence

from lexweave.ml.evidence.base import Found
from lexweave.ml.evidence.corpus import terms_of

# In standard deviations of all passages' scores. docs/surveys.md says how often such a hit is right.
LEAST_LEAD = 1.5


def is_strong(scored: Sequence[tuple[Found, float]], key_term: str) -> bool:
    """It must name what the question is about, and stand clear of the next best section.

    A high score alone says little, since some section is the best even in a code that is silent.
    """
    best, score = scored[0]
    next_best = scored[1][1] if len(scored) > 1 else 0
    return score - next_best >= LEAST_LEAD and key_term in terms_of(f"{best.section.heading} {best.quote}")
