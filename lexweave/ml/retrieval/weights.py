"""How much each sign of relevance counts. docs/methods.md says what these were chosen on."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Weights:
    # BM25F: a term in the heading or in the headings above counts as this many in the text.
    heading: float
    context: float
    # BM25's b, for the text.
    length_damping: float
    # Below 1, a query's rarest term cannot outweigh all the others.
    rarity_power: float
    # The rest are beside a weight of 1 for the terms themselves.
    pairs: float
    # For standing in a chapter, or a law, that holds other good matches.
    chapter: float
    # For the logarithm of a provision's length, and of the number of laws that cite its law.
    length: float
    citations: float
    # For tokens near the query's: anywhere in the provision, and in its heading or the headings above.
    near_tokens: float
    near_heading_tokens: float
    # For the cosine of the query's vector and the provision's.
    cosine: float
    # For the same by the whole encoder, which reads only the heading. Chinese articles have none.
    heading_cosine: float
    # A query fits well if its best score for words, times its number of terms to this power, reaches `least_fit`.
    fit_power: float
    least_fit: float


ENGLISH = Weights(
    heading=3,
    context=3,
    length_damping=0.5,
    rarity_power=0.6,
    pairs=0.2,
    chapter=0.05,
    length=0.03,
    citations=0,
    near_tokens=0.75,
    near_heading_tokens=0.5,
    cosine=0.2,
    heading_cosine=0.6,
    fit_power=0.3,
    least_fit=0.72,
)
CHINESE = Weights(
    heading=3,
    context=0.5,
    length_damping=0.7,
    rarity_power=1,
    pairs=0.8,
    chapter=0.05,
    length=0,
    citations=0.09,
    near_tokens=1.2,
    near_heading_tokens=0,
    cosine=0.8,
    heading_cosine=0,
    fit_power=0.5,
    least_fit=1.0,
)


def weights_for(is_chinese: bool) -> Weights:
    return CHINESE if is_chinese else ENGLISH
