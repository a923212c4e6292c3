"""What a project teaches the ranker, and the ranking that follows. It is for workers and commands."""

from dataclasses import dataclass, field

from django.utils.translation import gettext

from lexweave.annotation.gold.results import TagsByProvision, gold_tags
from lexweave.annotation.models import Project, Vocabulary
from lexweave.annotation.tags.tag_references import successor
from lexweave.errors import InvalidInput
from lexweave.ml.screening.ranking import Ranked, rank
from lexweave.retrieval.documents import read_documents
from lexweave.retrieval.indexes import index_of
from lexweave.screening.models import Guidance, Screening
from lexweave.screening.outcomes import outcomes_of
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
    screening = Screening.objects.filter(project=project).first()
    if screening is None:
        # Free vocabularies have no gold until someone's tags are chosen, but all of them show what is relevant.
        has_chosen_gold = project.vocabulary == Vocabulary.FREE and project.gold_annotator
        return Lessons(gold_tags(project) if has_chosen_gold else outcomes_of(project), definitions)
    examples = [example["text"] for example in screening.examples]
    guidance = Guidance.objects.filter(screening=screening).first()
    # Without a guide, the definition is that of a tag, where it may have been improved since.
    if guidance and screening.definition:
        examples.append(screening.definition)
    guided = _guided(project, guidance) if guidance else {}
    return Lessons(guided | outcomes_of(project), definitions, examples)


def _guided(project: Project, guidance: Guidance) -> TagsByProvision:
    """In today's tags. What the guide says of the project's own provisions is left out, so that they are read."""
    names = {tag.pk: current.name for tag in project.tags.all() if not (current := successor(tag)).retired}
    covered = set(project.selection.provisions().values_list("pk", flat=True))
    return {
        provision: sorted({names[tag] for tag in tags if tag in names})
        for provision, tags in guidance.judged
        if provision not in covered
    }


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
