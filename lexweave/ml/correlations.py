"""The four relations between statutes of Feng et al. §1, read from how courts cite them together."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from scipy.special import bdtr, bdtrc

INCLUSIVE_CONFIDENCE = 0.95
MIN_TOGETHER = 3
SIGNIFICANCE = 0.01
# Also the least by which complementary statutes must exceed chance, since in a large data set anything is significant.
MIN_LIFT = 1.25
RELATIONS = ("inclusive", "complementary", "exclusive", "neutral")


@dataclass(frozen=True)
class Partner:
    label: str
    relation: str
    # Cases that cite both, and those as a share of all cases.
    together: int
    support: float
    # The share of the statute's cases that cite the partner; the share of the partner's that cite the statute.
    confidence: float
    reverse_confidence: float
    # The share of all cases that cite the partner, which is what the confidence would be by chance.
    base_rate: float


def partners_of(statute: str, citations: Sequence[Collection[str]]) -> list[Partner]:
    """By relation, then by strength. A pair never seen together is left out if chance alone would explain that."""
    cited = Counter(label for case in citations for label in set(case))
    beside = Counter(label for case in citations if statute in case for label in set(case))
    cited_count = beside.pop(statute, 0)
    partners = []
    for label, count in cited.items():
        together, base_rate = beside[label], count / len(citations)
        if cited_count and label != statute and (relation := _relation(together, cited_count, base_rate)):
            partners.append(
                Partner(
                    label,
                    relation,
                    together,
                    together / len(citations),
                    together / cited_count,
                    together / count,
                    base_rate,
                )
            )
    return sorted(partners, key=lambda p: (RELATIONS.index(p.relation), -p.confidence, -p.base_rate, p.label))


def _relation(together: int, statute_count: int, base_rate: float) -> str | None:
    """Chance is a binomial draw of the partner, at its base rate, in each of the statute's own cases."""
    if together == 0:
        return "exclusive" if bdtr(0, statute_count, base_rate) < SIGNIFICANCE else None
    beyond_chance = together >= MIN_TOGETHER and bdtrc(together - 1, statute_count, base_rate) < SIGNIFICANCE
    if together >= INCLUSIVE_CONFIDENCE * statute_count and (beyond_chance or together >= 20):
        return "inclusive"
    return "complementary" if beyond_chance and together >= MIN_LIFT * statute_count * base_rate else "neutral"
