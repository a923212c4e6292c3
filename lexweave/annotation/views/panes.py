"""What the tagging screen shows of one provision, and of the stretch that the browser holds ahead."""

from copy import copy
from dataclasses import asdict
from typing import Any, NamedTuple

from django.http import HttpRequest, QueryDict
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.text import Truncator

from lexweave.accounts.access import user_of
from lexweave.annotation.judging.judgment_states import JudgmentState, history, judgments_on, states_of
from lexweave.annotation.judging.rereading import first_unread_amendment
from lexweave.annotation.judging.suggestions import is_suggested_untagged, suggestions_shown
from lexweave.annotation.models import Project
from lexweave.annotation.tags.vocabulary import nested, tags_offered
from lexweave.annotation.team.assignments import share_of
from lexweave.annotation.team.progress import next_unread
from lexweave.statutes.amendments import difference
from lexweave.statutes.laws_meant import LawsMeant
from lexweave.statutes.models import Provision
from lexweave.statutes.reading import pane_context, provision_or_404

SUGGESTIONS_SHOWN = 3
REVISIONS_SHOWN = 50
# In characters. A stretch of long chapters ends early, so that it arrives in time on a slow network.
LONGEST_STRETCH = 300_000


class Neighbours(NamedTuple):
    previous: Provision | None = None
    next: Provision | None = None
    next_unread: Provision | None = None


class Panes:
    """In the order of the code. A subclass with routes of its own can give another order, and other suggestions."""

    resume_route = "resume-tagging"
    page_route = "tag"
    judgment_route = "judgment"

    def __init__(self, request: HttpRequest, project: Project) -> None:
        self.request = request
        self.project = project
        self.user = user_of(request)
        self.share = share_of(project, self.user)
        self._laws = LawsMeant()
        self._unread_after: dict[int, Provision | None] = {}

    def vocabulary(self) -> list[dict[str, Any]]:
        return [
            {
                "id": tag.pk,
                "name": tag.name,
                "definition": tag.definition,
                "examples": tag.examples,
                "inCodebook": tag.in_codebook,
                "under": [parent.name for parent in above],
            }
            for tag, above in nested(tags_offered(self.project, self.user))
        ]

    def stretch(self, first_pk: int | None, count: int, only_unread: bool = False) -> list[dict[str, Any]]:
        panes: dict[int, dict[str, Any]] = {}
        pk = first_pk
        length = 0
        while pk and pk not in panes and len(panes) < count and length < LONGEST_STRETCH:
            # A long chapter's pager links to the address of the request.
            request = copy(self.request)
            request.path = reverse(self.page_route, args=[self.project.pk, pk])
            request.GET = QueryDict()
            context = self.context(provision_or_404(pk), request)
            html = render_to_string("annotation/pane.html", context, request)
            panes[pk] = {"html": html, "editor": context["editor"]}
            length += len(html)
            pk = context["editor"]["nextUnread" if only_unread else "next"]
        return list(panes.values())

    def context(self, provision: Provision, request: HttpRequest | None = None) -> dict[str, Any]:
        """For annotation/pane.html. Its `editor` is what the page's script needs to know."""
        project, user = self.project, self.user
        context = pane_context(request or self.request, provision, project.selection, self._laws)
        above = [ancestor for ancestor in context["ancestors"] if ancestor in project.selection]
        below = list(context["page"] or [])
        judged = states_of(project, user, [node.pk for node in (provision, *above, *below)])
        for node in below:
            node.labels = judged[node.pk].tags
        revisions = list(history(project, user, provision)[:REVISIONS_SHOWN]) if judged[provision.pk].revision else []
        amendment = first_unread_amendment(provision, revisions[0].wording_since_id) if revisions else None
        others = [] if project.blind else judgments_on(project, provision)
        previous, following, unread = self.neighbours(provision, context)
        suggestions = self.suggestions(provision.pk)
        return context | {
            "previous": previous,
            "next": following,
            "project": project,
            "jurisdiction": provision.jurisdiction,
            "links": reverse(self.resume_route, args=[project.pk]),
            "outside": [ancestor for ancestor in context["ancestors"] if ancestor not in above],
            "history": revisions,
            "edits": amendment and amendment.before and difference(amendment.before, provision),
            "unassigned": provision not in self.share,
            "others": [(judgment.annotator, state) for judgment, state in others if judgment.annotator != user],
            "editor": {
                **self._judgment(provision, judged[provision.pk]),
                "user": user.pk,
                "page": reverse(self.page_route, args=[project.pk, provision.pk]),
                "title": f"{provision.jurisdiction} {provision}",
                "designation": provision.designation or Truncator(provision.title).chars(30),
                "shortTitle": Truncator(provision.title).chars(60),
                "wording": provision.since_id,
                "amended": bool(amendment),
                "isToRead": provision in self.share and not provision.repealed,
                "next": following and following.pk,
                "nextUnread": unread and unread.pk,
                "above": [self._judgment(ancestor, judged[ancestor.pk]) for ancestor in above],
                "suggestions": suggestions,
                "suggestsNothing": not suggestions and is_suggested_untagged(project, provision.pk),
            },
        }

    def neighbours(self, provision: Provision, pane: dict[str, Any]) -> Neighbours:
        return Neighbours(pane["previous"], pane["next"], self._next_unread(provision, pane["next"]))

    def _next_unread(self, provision: Provision, following: Provision | None) -> Provision | None:
        """Looking for it may pass over a whole code, and finished neighbours all lead to the same one."""
        if provision.pk in self._unread_after:
            unread = self._unread_after[provision.pk]
        else:
            unread = next_unread(self.project, self.user, after=provision)
        if following and following != unread:
            self._unread_after[following.pk] = unread
        return unread

    def _judgment(self, provision: Provision, state: JudgmentState) -> dict[str, Any]:
        return {
            "provision": provision.pk,
            "url": reverse(self.judgment_route, args=[self.project.pk, provision.pk]),
            "title": Truncator(provision.title).chars(50),
            "standing": asdict(state),
        }

    def suggestions(self, provision_pk: int) -> list[dict[str, Any]]:
        shown = suggestions_shown(self.project).filter(provision=provision_pk)
        suggested = shown.values_list("tag", "tag__name", "score")
        return [{"id": pk, "name": name, "score": score} for pk, name, score in suggested[:SUGGESTIONS_SHOWN]]
