"""The sections that are searched for a question."""

import math
from collections import Counter
from collections.abc import Mapping

from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext

from lexweave.annotation.models import Suggestion, Tagging
from lexweave.errors import InvalidInput
from lexweave.ml.evidence.base import Asked
from lexweave.ml.evidence.corpus import content_words
from lexweave.ml.text.terms import spaced_terms
from lexweave.screening.pools import finds_of
from lexweave.statutes.models import Jurisdiction, Provision, ProvisionQuerySet
from lexweave.statutes.search.engines import SearchScope, engine
from lexweave.statutes.search.query import MAX_TERMS, Query
from lexweave.surveys.models import Survey

# Encoding more would take a CPU too long, so the search index first picks some from each jurisdiction.
READ_WHOLE, SHORTLISTED = 15_000, 150
OPTION_WEIGHT = 0.5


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
        self._within: dict[Jurisdiction, ProvisionQuerySet] = {}
        for place in survey.selection.jurisdictions:
            sections = survey.selection.within(place.key).provisions().in_force().exclude(text="")
            self._within[place] = sections.filter(_under_tags(place, [tag.pk for tag in tags])) if tags else sections
        self._all = {place: list(own.values_list("pk", flat=True)) for place, own in self._within.items()}
        if survey.screening:
            finds = finds_of(survey.screening)
            self._all = {jurisdiction: [pk for pk in pks if pk in finds] for jurisdiction, pks in self._all.items()}
            if not any(self._all.values()):
                message = gettext("{screening} has found none of these provisions.")
                raise InvalidInput(message.format(screening=survey.screening))

    def sections_for(self, asked: Asked) -> list[int]:
        if sum(map(len, self._all.values())) <= READ_WHOLE:
            return [pk for own in self._all.values() for pk in own]
        weights = {
            phrase: weight
            for text, weight in [(" ".join(asked.options), OPTION_WEIGHT), (asked.core, 1)]
            for word in content_words(text)[:MAX_TERMS]
            if (phrase := tuple(spaced_terms(word).split()))
        }
        return [pk for place in self._all for pk in self._shortlist(place, weights)]

    def _shortlist(self, place: Jurisdiction, weights: Mapping[tuple[str, ...], float]) -> list[int]:
        """Each word is sought alone and weighed here, since PostgreSQL's ranking does not know which are rare."""
        if len(own := set(self._all[place])) <= SHORTLISTED:
            return self._all[place]
        totals: Counter[int] = Counter()
        for phrase, weight in weights.items():
            scores = engine().matches(Query([[phrase]], []), SearchScope([place.pk], [], None), 10**6)
            if scores := {pk: score for pk, score in scores.items() if pk in own}:
                unit = weight * math.log1p(len(own) / len(scores)) / (max(scores.values()) or 1)
                totals.update({pk: score * unit for pk, score in scores.items()})
        return [pk for pk, _ in totals.most_common(SHORTLISTED)]


def _under_tags(place: Jurisdiction, tags: list[int]) -> Q:
    """Anyone's tags and those that a guided run suggests, on the section or on anything above it."""
    given = Tagging.objects.filter(tag__in=tags).values("judgment__provision")
    suggested = Suggestion.objects.filter(tag__in=tags).values("provision")
    tagged = Provision.objects.filter(Q(pk__in=given) | Q(pk__in=suggested), jurisdiction=place)
    return Q(Exists(tagged.filter(position__lte=OuterRef("position"), last__gte=OuterRef("position"))))
