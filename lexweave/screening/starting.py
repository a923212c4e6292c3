"""Starting a screening: in a project of its own, or on one that exists."""

from collections.abc import Collection, Sequence

from django.db import transaction
from django.utils.translation import gettext

from lexweave.accounts.models import User, name_key
from lexweave.annotation.gold.results import TagsByProvision, gold_tags
from lexweave.annotation.models import Project, Tag
from lexweave.annotation.tags.codebook import add_tag
from lexweave.annotation.team.locking import locked
from lexweave.annotation.team.projects import save_project
from lexweave.errors import Conflict, InvalidInput
from lexweave.ml.screening.stopping import RECALL
from lexweave.screening.models import Guidance, Screening
from lexweave.screening.pools import pools_of, to_screen
from lexweave.screening.reranking import request_ranking
from lexweave.statutes.citing import citations_in_text
from lexweave.statutes.selection import Selection

MAX_DEFINITION_LENGTH = 10_000
MAX_EXAMPLES = 50
MAX_EXAMPLE_LENGTH = 20_000
TARGET_RECALLS = (0.8, 0.9, 0.95)


def start_screening(
    user: User,
    name: str,
    selection: Selection,
    definition: str = "",
    citations: Sequence[str] = (),
    texts: Sequence[str] = (),
    guide: Project | None = None,
    guide_tags: Sequence[str] = (),
    members: Collection[User] = (),
    target_recall: float = RECALL,
) -> Screening:
    """Opens a project for it. Neither the examples nor the guide's tags become judgments."""
    examples = _examples(citations, texts, selection)
    if guide_tags and not guide:
        raise InvalidInput(gettext("Choose the project that has these tags."))
    if not (definition.strip() or examples or guide):
        raise InvalidInput(gettext("Give a definition, an example or a project to learn from."))
    if not to_screen(selection).exists():
        raise InvalidInput(gettext("None of the chosen provisions is in force and has text."))
    taught = _gold_elsewhere(guide, guide_tags, selection) if guide else {}
    with transaction.atomic():
        project = Project(name=name, guidelines=definition, blind=False, open_to_all=not members)
        save_project(project, selection, members)
        screening = Screening.objects.create(
            project=project, definition=definition, examples=examples, target_recall=target_recall, started_by=user
        )
        if guide:
            _adopt(screening, guide, taught)
        else:
            add_tag(project, project.name, definition=definition)
    request_ranking(pools_of(screening)[0])
    return screening


def screen_project(user: User, project: Project, target_recall: float = RECALL) -> Screening:
    """Its settings, codebook and assignments stay as they are."""
    if not project.selection.parts:
        raise InvalidInput(gettext("This project covers no provisions yet. An admin can choose some in its settings."))
    with locked(project):
        if Screening.objects.filter(project=project).exists():
            raise Conflict(gettext("{project} is being screened already.").format(project=project))
        screening = Screening.objects.create(project=project, target_recall=target_recall, started_by=user)
    request_ranking(pools_of(screening)[0])
    return screening


def _examples(citations: Sequence[str], texts: Sequence[str], selection: Selection) -> list[dict[str, str]]:
    too_many = InvalidInput(gettext("Give at most {most} examples.").format(most=MAX_EXAMPLES))
    if len(citations) + len(texts) > MAX_EXAMPLES:
        raise too_many
    if any(len(text) > MAX_EXAMPLE_LENGTH for text in [*citations, *texts]):
        raise InvalidInput(gettext("An example may have at most {most:,} characters.").format(most=MAX_EXAMPLE_LENGTH))
    examples = [example for citation in citations for example in _cited(citation, selection)]
    if len(examples) + len(texts) > MAX_EXAMPLES:
        raise too_many
    return examples + [{"citation": "", "text": text} for text in texts]


def _cited(citation: str, selection: Selection) -> list[dict[str, str]]:
    """A bare number is sought in the chosen codes. A citation that names its law may be of any loaded one."""
    for jurisdictions in (selection.jurisdictions, []):
        resolved = citations_in_text(citation, jurisdictions)
        examples = [
            {"citation": cited.citation, "text": f"{cited.provision.heading}\n{cited.provision.text}".strip()}
            for cited in resolved
            if cited.provision and cited.provision.text
        ]
        if examples and len(examples) == len(resolved):
            return examples
    message = gettext("“{citation}” does not name one loaded provision that has text. Correct it, or paste its words.")
    raise InvalidInput(message.format(citation=citation))


def _gold_elsewhere(guide: Project, tag_names: Sequence[str], selection: Selection) -> TagsByProvision:
    """What the guide says of the provisions to be screened is left out, so that they are read like any other."""
    known = set(guide.tags.live().values_list("key", flat=True))
    if unknown := [name for name in tag_names if name_key(name) not in known]:
        raise InvalidInput(gettext("{project} has no tag {name!r}.").format(project=guide, name=unknown[0]))
    wanted = set(map(name_key, tag_names)) or known
    to_read = set(selection.provisions().values_list("pk", flat=True))
    gold = {
        provision: [tag for tag in tags if name_key(tag) in wanted]
        for provision, tags in gold_tags(guide).items()
        if provision not in to_read
    }
    if not any(gold.values()):
        message = gettext("{project} has no such tags outside the chosen codes, so there is nothing to learn from it.")
        raise InvalidInput(message.format(project=guide))
    return gold


def _adopt(screening: Screening, guide: Project, gold: TagsByProvision) -> None:
    """Copies the tags that it uses. Those that a blind guide hides from its annotators all become one new tag."""
    project = screening.project
    public = guide.tags.live().filter(in_codebook=True) if guide.blind else guide.tags.live()
    originals = {tag.key: tag for tag in public.order_by("in_codebook")}
    copies: dict[str, Tag] = {}
    ids = {}
    for name in sorted({tag for tags in gold.values() for tag in tags}):
        original = originals.get(name_key(name)) or Tag(name=project.name, definition=screening.definition)
        key = name_key(original.name)
        if key not in copies:
            copies[key] = add_tag(project, original.name, definition=original.definition, examples=original.examples)
        ids[name] = copies[key].pk
    judged = [[provision, sorted({ids[tag] for tag in tags})] for provision, tags in gold.items()]
    Guidance.objects.create(screening=screening, project_name=guide.name, judged=judged)
