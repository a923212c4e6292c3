"""The workbench's panes, in the order of a screening."""

from collections.abc import Collection, Sequence
from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property

from lexweave.annotation.tags.vocabulary import tags_offered
from lexweave.annotation.views.panes import LONGEST_STRETCH, SUGGESTIONS_SHOWN, Neighbours, Panes
from lexweave.screening.models import Pool
from lexweave.screening.reranking import request_ranking
from lexweave.screening.serving import Offer
from lexweave.statutes.models import Provision


class ScreeningPanes(Panes):
    resume_route = "resume-screening"
    page_route = "screen"
    judgment_route = "screening-judgment"

    def __init__(self, request: HttpRequest, pool: Pool) -> None:
        super().__init__(request, pool.screening.project)
        self.pool = pool

    def neighbours(self, provision: Provision, pane: dict[str, Any]) -> Neighbours:
        """The queue says what comes next."""
        return Neighbours()

    def suggestions(self, provision_pk: int) -> list[dict[str, Any]]:
        if not self.project.shows_suggestions or provision_pk not in self._ranked:
            return []
        score, names = self._ranked[provision_pk]
        offered = [name for name in names if name in self._tag_ids][:SUGGESTIONS_SHOWN]
        return [{"id": self._tag_ids[name], "name": name, "score": score} for name in offered]

    def context(self, provision: Provision, request: HttpRequest | None = None) -> dict[str, Any]:
        context = super().context(provision, request)
        held = self.pool.servings.filter(annotator=self.user, provision=provision, held_until__gt=timezone.now())
        context["editor"]["savedWith"] = {"served": held.exists()}
        return context

    def queue(self, offers: Sequence[Offer], held: Collection[int], most_panes: int) -> dict[str, Any]:
        """The order, and the first panes of it that the browser does not hold yet."""
        # First, so that the worker ranks while the panes are drawn.
        ranking = request_ranking(self.pool)
        pks = [offer.provision for offer in offers]
        wordings = dict(Provision.objects.filter(pk__in=pks).values_list("pk", "since"))
        panes: list[dict[str, Any]] = []
        for pk in [pk for pk in pks if pk not in held][:most_panes]:
            if sum(len(pane["html"]) for pane in panes) < LONGEST_STRETCH:
                panes += self.stretch(pk, 1)
        order = [
            {
                "provision": offer.provision,
                "page": reverse(self.page_route, args=[self.project.pk, offer.provision]),
                "draw": offer.draw,
                "wording": wordings.get(offer.provision),
                "suggestions": self.suggestions(offer.provision),
            }
            for offer in offers
        ]
        return {
            "user": self.user.pk,
            "ranking": ranking,
            "order": order,
            "panes": panes,
            "vocabulary": self.vocabulary(),
        }

    @cached_property
    def _ranked(self) -> dict[int, tuple[float, list[str]]]:
        return {provision: (score, tags) for provision, _, score, tags in self.pool.ranking}

    @cached_property
    def _tag_ids(self) -> dict[str, int]:
        """The ranker also learns tags that a blind project hides from this annotator."""
        return dict(tags_offered(self.project, self.user).values_list("name", "pk"))
