"""One provision's counterparts on demand. The web process only asks; a worker answers from the indexes."""

from dataclasses import dataclass

from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.errors import Conflict, InvalidInput, NotFound
from lexweave.jobs.kinds import Outcome
from lexweave.jobs.launching import JobSpec, ask
from lexweave.jobs.models import Job, Queue
from lexweave.jobs.monitor import JobMonitor
from lexweave.retrieval.answering import with_small_ones_built
from lexweave.retrieval.asking import not_ready
from lexweave.retrieval.documents import read_documents
from lexweave.retrieval.indexes import warm_index
from lexweave.statutes.models import Jurisdiction, Provision

KIND = "nearest"


@dataclass(frozen=True)
class NearMatch:
    provision: Provision
    score: float


@dataclass(frozen=True)
class Nearest:
    other: Jurisdiction
    # Best first.
    matches: list[NearMatch]
    # Whether the first is near enough to be called a counterpart.
    found: bool
    uses_meaning: bool


def nearest_in(provision: Provision, other: Jurisdiction, user: User) -> Nearest:
    """Each jurisdiction is a question of its own, so that nobody's prediction waits behind fifty."""
    if provision.repealed or provision.past:
        raise InvalidInput(gettext("Counterparts are only found for the latest law in force."))
    if not provision.text:
        raise InvalidInput(gettext("This provision has no text of its own to match."))
    if other.pk == provision.jurisdiction_id:
        raise InvalidInput(gettext("Counterparts need at least two different jurisdictions."))
    answer = ask(JobSpec(KIND, "Find counterparts", {"provision": provision.pk, "other": other.pk}, Queue.SERVE), user)
    if answer["unready"]:
        raise not_ready(list(Jurisdiction.objects.filter(pk__in=answer["unready"])))
    # An import may have landed while the worker answered.
    if not Provision.objects.in_force().filter(pk=provision.pk, since=provision.since_id).exists():
        raise wording_changed()
    in_force = Provision.objects.in_force().outline().select_related("jurisdiction", "edition")
    matched = in_force.in_bulk([pk for pk, _ in answer["matches"]])
    if not Jurisdiction.objects.filter(pk=other.pk, revision=answer["revision"]).exists():
        raise not_ready([other])
    matches = [NearMatch(matched[pk], score) for pk, score in answer["matches"] if pk in matched]
    found = answer["found"] and answer["matches"][0][0] in matched
    return Nearest(other, matches, found, answer["uses_meaning"])


def wording_changed() -> Conflict:
    return Conflict(gettext("This provision has changed since it was shown. Reload the page."))


def run_job(job: Job, monitor: JobMonitor) -> Outcome:
    from lexweave.ml.retrieval.counterparts import counterparts_of

    pk = job.params["provision"]
    home = Jurisdiction.objects.filter(provisions=pk).first()
    other = Jurisdiction.objects.filter(pk=job.params["other"]).first()
    if home is None or other is None:
        raise NotFound(gettext("Some of these provisions were deleted with their jurisdiction."))
    indexes = {
        state.jurisdiction.pk: index
        for state in with_small_ones_built([home.pk, other.pk])
        if state.current and (index := warm_index(state.current))
    }
    if unready := sorted({home.pk, other.pk} - indexes.keys()):
        return Outcome({"unready": unready})
    result = counterparts_of(pk, indexes[home.pk], indexes[other.pk], read_documents)
    matches = [[key, round(score, 4)] for key, score in result.matches]
    answer = {"matches": matches, "found": result.found, "uses_meaning": result.uses_meaning}
    return Outcome({**answer, "unready": [], "revision": other.revision})
