"""The sections that are searched for a question."""

from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext

from lexweave.annotation.models import Suggestion, Tagging
from lexweave.errors import InvalidInput
from lexweave.screening.pools import finds_of
from lexweave.statutes.models import Jurisdiction, Provision
from lexweave.surveys.models import Survey

# So many sections, such as a title from each of some codes, are encoded once and serve every question. Of more, the
# retrieval engine picks a few for each question.
READ_WHOLE, READ_WHOLE_OF_ONE = 10_000, 2_500


class Scope:
    def __init__(self, survey: Survey) -> None:
        tags = list(survey.tags.all())
        if gone := next((tag for tag in tags if tag.retired), None):
            raise InvalidInput(
                gettext("The tag {gone} was deleted or merged. Choose another in the survey's settings.").format(
                    gone=gone
                )
            )
        if survey.only_finds and not survey.screening:
            raise InvalidInput(
                gettext("The survey's screening was deleted. Choose another, or none, in the survey's settings.")
            )
        # By jurisdiction, the primary keys. One of which no such law is loaded is left out.
        self.sections: dict[Jurisdiction, list[int]] = {}
        finds = finds_of(survey.screening) if survey.screening else None
        for jurisdiction in survey.selection.jurisdictions:
            sections = survey.selection.within(jurisdiction.key).provisions().in_force().exclude(text="")
            if tags:
                sections = sections.filter(_under_tags(jurisdiction, [tag.pk for tag in tags]))
            if pks := [pk for pk in sections.values_list("pk", flat=True) if finds is None or pk in finds]:
                self.sections[jurisdiction] = pks
        if survey.screening and not self.sections:
            message = gettext("{screening} has found none of these provisions.")
            raise InvalidInput(message.format(screening=survey.screening))
        # The jurisdictions of which all the loaded law is searched.
        self.whole: set[Jurisdiction] = set()
        if not (tags or survey.screening):
            self.whole = {part.jurisdiction for part in survey.selection.parts if part.root is None}

    @property
    def is_read_whole(self) -> bool:
        sizes = [len(pks) for pks in self.sections.values()]
        return sum(sizes) <= READ_WHOLE and max(sizes, default=0) <= READ_WHOLE_OF_ONE


def _under_tags(jurisdiction: Jurisdiction, tags: list[int]) -> Q:
    """Anyone's tags and those that a guided run suggests, on the section or on anything above it."""
    given = Tagging.objects.filter(tag__in=tags).values("judgment__provision")
    suggested = Suggestion.objects.filter(tag__in=tags).values("provision")
    tagged = Provision.objects.filter(Q(pk__in=given) | Q(pk__in=suggested), jurisdiction=jurisdiction)
    return Q(Exists(tagged.filter(position__lte=OuterRef("position"), last__gte=OuterRef("position"))))
