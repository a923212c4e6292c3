"""Where an index of stems has the words that begin with some letters."""

from functools import lru_cache
from itertools import product

from lexweave.ml.text.terms import stems_of

# What the stemmer takes off a word, from the inside out.
_INNERMOST = "al ance ence er ic able ible ant ement ment ent ism ate ity ous ive ize ion e l y"
_DERIVING = """
    tion tional ation ational ative ator ize izer ization alize alism ality ally al ical icate icity ency ancy ity ivity
    ility ability ibility ably ibly ly lly ful fully fulness lessly ness iness ogy ogist ication icator
"""
_INFLECTING = "s es ies ed ied ing edly ingly ings"


def _endings() -> frozenset[str]:
    layers = (["", *layer.split()] for layer in (_INNERMOST, _DERIVING, _INFLECTING))
    endings = set()
    for inner, deriving, inflecting in product(*layers):
        # A final e or y goes before another ending: "-ive" and "-ity" make "-ivity".
        for base in (inner + deriving, inner.rstrip("ey") + deriving):
            endings |= {base + inflecting, base.rstrip("ey") + inflecting}
    return frozenset(endings)


@lru_cache(maxsize=1)
def _completions() -> dict[str, set[str]]:
    """For the first letters of any ending, the ways in which it can go on."""
    completions: dict[str, set[str]] = {}
    for ending in _endings():
        for length in range(1, len(ending) + 1):
            completions.setdefault(ending[:length], set()).add(ending[length:])
    return completions


@lru_cache(maxsize=1000)
def shortened_stems(prefix: str) -> tuple[str, ...]:
    """The stems that do not begin with the prefix although their words do, as "regul" for "regulat".

    They are found by completing the prefix with every ending that may have begun within it. A few belong to no word.
    """
    tails = {"", *_INFLECTING.split()}
    for start in range(1, len(prefix)):
        tails |= _completions().get(prefix[start:], set())
    stems = stems_of([prefix + tail for tail in tails])
    return tuple(sorted({stem for stem in stems if not stem.startswith(prefix)}))
