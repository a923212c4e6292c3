"""Asking a worker, for the page and the endpoint. The query is kept only until it is answered."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import pydantic
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.errors import InvalidInput, Unavailable
from lexweave.jobs.launching import JobSpec, ask
from lexweave.jobs.models import Queue, Worker
from lexweave.ml.retrieval.documents import Match
from lexweave.ml.retrieval.finding import LONGEST_QUERY
from lexweave.retrieval.answering import KIND, Reply
from lexweave.retrieval.hits import Hit
from lexweave.retrieval.states import awaiting_meaning, index_states
from lexweave.statutes.models import Jurisdiction, Provision
from lexweave.statutes.numbered import load_ancestors
from lexweave.statutes.proper_citations import citations_of
from lexweave.statutes.selection import Part, Selection

DEFAULT_LIMIT, MAX_LIMIT = 10, 100
_REPLY = pydantic.TypeAdapter(Reply)


@dataclass(frozen=True)
class IssueFound:
    text: str
    span: tuple[int, int]
    hits: list[Hit]
    fits_well: bool


@dataclass(frozen=True)
class Answer:
    hits: list[Hit]
    issues: list[IssueFound]
    fits_well: bool
    uses_meaning: bool
    # Their indexes are being built.
    not_searched: list[Jurisdiction]
    # Searched without the provisions that are new or amended since their index was built.
    outdated: list[Jurisdiction]
    # These were searched on words, and a job is adding meaning.
    awaiting_meaning: list[Jurisdiction]


def find_law(
    query: str,
    user: User,
    jurisdictions: Collection[Jurisdiction] = (),
    subtrees: Collection[Provision] = (),
    limit: int = DEFAULT_LIMIT,
) -> Answer:
    """In the latest law of these jurisdictions and subtrees or, given neither, of all jurisdictions."""
    _check(query)
    selection = _selection(jurisdictions, subtrees)
    params = {
        "query": query,
        "whole": [part.jurisdiction.pk for part in selection.parts if not part.root],
        "subtrees": [part.root.pk for part in selection.parts if part.root],
        "limit": limit,
    }
    reply = _REPLY.validate_python(ask(JobSpec(KIND, "Find", params, Queue.SERVE), user))
    finding = reply.finding
    provisions = _provisions([*finding.matches, *(match for issue in finding.issues for match in issue.matches)])
    # Read after the provisions. If an import has come between, their words may not be those that matched.
    states = index_states([jurisdiction.pk for jurisdiction in selection.jurisdictions])
    searched = [state for state in states if reply.searched.get(state.jurisdiction.pk) == state.stamp]
    searched_pks = {state.jurisdiction.pk for state in searched}
    not_searched = [state.jurisdiction for state in states if state.jurisdiction.pk not in searched_pks]
    if not_searched and not searched:
        raise not_ready(not_searched)
    shown = {provision.pk: provision for provision in provisions if provision.jurisdiction_id in searched_pks}
    citations = citations_of(shown.values(), [above for node in shown.values() for above in node.ancestors()])

    def hits(matches: Sequence[Match]) -> list[Hit]:
        return [Hit(shown[match.key], match, citations[match.key]) for match in matches if match.key in shown]

    issues = [
        IssueFound(query[slice(*issue.span)], issue.span, hits(issue.matches), issue.fits_well)
        for issue in finding.issues
    ]
    return Answer(
        hits(finding.matches),
        issues,
        finding.fits_well,
        finding.uses_meaning,
        not_searched,
        outdated=[state.jurisdiction for state in searched if state.jurisdiction.pk in reply.outdated],
        awaiting_meaning=[state.jurisdiction for state in awaiting_meaning(searched) if state.current],
    )


def _check(query: str) -> None:
    if not query.strip():
        raise InvalidInput(gettext("Write a question, a description or some facts."))
    if len(query) > LONGEST_QUERY:
        message = gettext("This has {length:,} characters, and Find reads at most {limit:,}. Ask in parts.")
        raise InvalidInput(message.format(length=len(query), limit=LONGEST_QUERY))


def _selection(jurisdictions: Collection[Jurisdiction], subtrees: Collection[Provision]) -> Selection:
    if jurisdictions or subtrees:
        return Selection.of(jurisdictions, subtrees)
    everything = Selection(map(Part, Jurisdiction.objects.all()))
    if not everything.parts:
        raise InvalidInput(gettext("No code is loaded yet."))
    return everything


def _provisions(matches: Sequence[Match]) -> list[Provision]:
    wanted = Provision.objects.filter(pk__in={match.key for match in matches})
    provisions = list(wanted.captioned().select_related("jurisdiction", "code", "edition"))
    load_ancestors(provisions, None)
    return provisions


def not_ready(jurisdictions: Sequence[Jurisdiction]) -> Unavailable:
    if Queue.WORK in Worker.objects.live_queues():
        message = gettext("{names}: the index is being built. Ask again in a minute.")
    else:
        message = gettext(
            "{names}: no worker is alive to build the index. An admin can start one with `lexweave worker`."
        )
    return Unavailable(message.format(names=", ".join(map(str, jurisdictions))))
