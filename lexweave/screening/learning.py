"""What a project teaches the ranker, and the ranking that follows. It is for workers and commands."""

from dataclasses import dataclass, field

from django.utils.translation import gettext

from lexweave.annotation.models import Project
from lexweave.annotation.results import TagsByProvision, gold_tags
from lexweave.errors import InvalidInput
from lexweave.ml.screening.ranking import Ranked, rank
from lexweave.retrieval.documents import read_documents
from lexweave.retrieval.indexes import index_of
from lexweave.statutes.lookup import chunks
from lexweave.statutes.models import Jurisdiction, Provision


@dataclass(frozen=True)
class Lessons:
    # An empty list means that the provision was read and is not relevant. An unread one is absent.
    judged: TagsByProvision
    # By the name of a tag.
    definitions: dict[str, str]
    examples: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Ranking:
    provisions: list[Ranked]
    # The fingerprint of the encoder. It is empty on words alone.
    encoder: str


def lessons_of(project: Project) -> Lessons:
    shared = project.tags.live().filter(owner=None)
    definitions = {tag.name: f"{tag.definition}\n{tag.examples}".strip() for tag in shared}
    return Lessons(gold_tags(project), definitions)


def rank_unread(project: Project, lessons: Lessons, jurisdiction: Jurisdiction, limit: int | None = None) -> Ranking:
    """The provisions that nobody has finished in the project, the likeliest first."""
    if not (lessons.definitions or lessons.examples or any(lessons.judged.values())):
        message = gettext("{project} has nothing to learn from. Add a tag to its codebook, or tag a provision.")
        raise InvalidInput(message.format(project=project))
    index = index_of(jurisdiction)
    indexes = [index_of(judged_in) for judged_in in _jurisdictions_of(lessons.judged)]
    # Someone whose tags are not the gold may have finished some.
    finished = set(project.judgments.filter(finished=True).values_list("provision", flat=True))
    wanted = len(index.keys) if limit is None else limit + len(finished - lessons.judged.keys())
    ranked = rank([index], lessons.judged, lessons.definitions, indexes, read_documents, wanted, lessons.examples)
    return Ranking([entry for entry in ranked if entry.key not in finished][:limit], index.encoder)


def _jurisdictions_of(judged: TagsByProvision) -> list[Jurisdiction]:
    jurisdictions = Provision.objects.values_list("jurisdiction", flat=True).distinct()
    pks = {pk for chunk in chunks(judged) for pk in jurisdictions.filter(pk__in=chunk)}
    return list(Jurisdiction.objects.filter(pk__in=pks))
