"""What the reading of each provision came to: its tags, or none if it is not relevant."""

from collections import defaultdict

from lexweave.annotation.gold.results import Finished, TagsByProvision
from lexweave.annotation.models import Project, Vocabulary


def outcomes_of(project: Project) -> TagsByProvision:
    """The gold, and where that leaves it open, the tags of the readers if at least half of them gave any.

    A screening serves each provision to one reader, who need not be the one whose tags are the gold. And readers who
    cannot agree on a tag may still agree that the provision is relevant. Neither find may count as a negative.
    """
    finished = Finished(project)
    if project.vocabulary == Vocabulary.SHARED:
        settled = {provision: tags for provision, tags in finished.gold().items() if tags}
    else:
        settled = finished.tags.get(project.gold_annotator.username, {}) if project.gold_annotator else {}
    readings: dict[int, list[list[str]]] = defaultdict(list)
    for judgments in finished.tags.values():
        for provision, tags in judgments.items():
            if provision not in settled:
                readings[provision].append(tags)
    pooled = {provision: _pooled(given) for provision, given in readings.items()}
    return pooled | settled | finished.adjudicated


def _pooled(given: list[list[str]]) -> list[str]:
    is_relevant = 2 * sum(map(bool, given)) >= len(given)
    return sorted({tag for tags in given for tag in tags}) if is_relevant else []
