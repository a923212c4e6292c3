"""Whether the best match is good, or only the best of a poor lot."""

from lexweave.ml.retrieval.ranking import Ranking


def fits_well(ranking: Ranking) -> bool:
    return bool(ranking.located and ranking.signals["words"][0] * ranking.query.known_share > 0.25)
