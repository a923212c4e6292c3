"""Taking a case back: its facts are deleted, and the versions that learnt from them are marked."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.jobs.batches import write_in_batches
from lexweave.jobs.models import Job
from lexweave.pages.locks import Lock, lock
from lexweave.pages.revisions import require_unchanged
from lexweave.prediction import comparing, profiling, training
from lexweave.prediction.cases import cases_with_facts, fresh_case, shown_of
from lexweave.prediction.lineage import learnt_from
from lexweave.prediction.models import SHARED_KEY, Case, Dataset, Query, Trial, Version, Withdrawal
from lexweave.prediction.versions import version_name


@dataclass(frozen=True)
class Consequences:
    # The case, and the copies of it that go too.
    cases: list[Case]
    # Other people's cases with the same facts. They stay.
    twins: list[Case]
    versions: list[Version]
    # They go on, or start again, without the case.
    unfinished_jobs: int

    def as_row(self) -> dict[str, Any]:
        return {
            "cases": [_case_name(case) for case in self.cases],
            "same_facts_kept": [_case_name(case) for case in self.twins],
            "learnt_by": [version_name(version) for version in self.versions],
            "unfinished_jobs": self.unfinished_jobs,
            "advice": advice(self.versions),
        }


def may_withdraw(user: User, case: Case) -> bool:
    return user.is_admin or case.added_by_id == user.pk


def require_right_to_withdraw(user: User, case: Case) -> None:
    if not may_withdraw(user, case):
        raise PermissionDenied(gettext("A case can be withdrawn by an admin, or by the analyst who shared it."))


def consequences_of_withdrawing(case: Case) -> Consequences:
    copies, twins = _copies_and_twins(case, cases_with_facts(case.fact))
    return _consequences(copies, twins, learnt_from(copies, Version.objects.all()))


def withdraw_case(case: Case, user: User | None, seen: str | None = None) -> Consequences:
    """`user` is None for a command."""
    if user:
        require_right_to_withdraw(user, case)
    # What takes long is done before the lock.
    same_facts, versions = cases_with_facts(case.fact), list(Version.objects.all())
    learners = learnt_from(_copies_and_twins(case, same_facts)[0], versions)
    with transaction.atomic():
        # All of them, since a copy may be moved at this moment.
        lock(Lock.DATASET, *Dataset.objects.values_list("pk", flat=True))
        lock(Lock.MODEL)
        case = fresh_case(case)
        require_unchanged(seen, shown_of(case))
        copies, twins = _copies_and_twins(case, same_facts)
        stored = set(Version.objects.all())
        for copy in copies:
            unchecked = stored.difference(versions) if copy in learners else stored
            learners[copy] = [*stored.intersection(learners.get(copy, [])), *learnt_from([copy], unchecked)[copy]]
            withdrawal = Withdrawal.objects.create(key=copy.key, dataset_name=copy.dataset.name, withdrawn_by=user)
            withdrawal.versions.set(learners[copy])
            copy.dataset.note_change()
        Case.objects.filter(pk__in=[copy.pk for copy in copies]).delete()
    for copy in copies:
        _remove_traces(copy, learners[copy])
    return _consequences(copies, twins, learners)


def advice(versions: Collection[Version]) -> str:
    if not versions:
        return gettext("No stored model version learnt from these facts.")
    return gettext(
        "A model keeps words and phrases of the cases that it learnt from. To be rid of them, an admin trains a new "
        "version, lets it serve, and deletes these versions."
    )


def withdrawals() -> QuerySet[Withdrawal]:
    return Withdrawal.objects.select_related("withdrawn_by").prefetch_related("versions__model")


def withdrawal_row(withdrawal: Withdrawal) -> dict[str, Any]:
    return {
        "id": withdrawal.key,
        "dataset": withdrawal.dataset_name,
        "withdrawn_at": withdrawal.withdrawn_at.isoformat(),
        "withdrawn_by": withdrawal.withdrawn_by and withdrawal.withdrawn_by.username,
        "learnt_by": [version_name(version) for version in withdrawal.versions.all()],
    }


def _copies_and_twins(case: Case, same_facts: QuerySet[Case]) -> tuple[list[Case], list[Case]]:
    """A copy was shared by the same person, or is a shared case that was exported and imported again."""
    copies, twins = [case], []
    for other in same_facts.exclude(pk=case.pk).select_related("dataset"):
        is_same_sharer = case.added_by_id is not None and other.added_by_id == case.added_by_id
        if is_same_sharer or (other.key == case.key and SHARED_KEY.fullmatch(case.key)):
            copies.append(other)
        else:
            twins.append(other)
    return copies, twins


def _consequences(copies: list[Case], twins: list[Case], learners: dict[Case, list[Version]]) -> Consequences:
    versions = Version.objects.filter(pk__in={version.pk for copy in copies for version in learners[copy]})
    jobs = Job.objects.unfinished().filter(kind__in=[training.KIND, comparing.KIND])
    return Consequences(
        copies,
        twins,
        list(versions.select_related("model").order_by("model__name", "number")),
        jobs.filter(params__dataset__in=[copy.dataset_id for copy in copies]).count(),
    )


def _remove_traces(case: Case, versions: Sequence[Version]) -> None:
    """None of these has the facts, but each has the case's id with something that was worked out from them."""

    def forget_in_answers(pks: Sequence[int]) -> None:
        lock(Lock.MODEL)
        for pk, answer in Query.objects.filter(pk__in=pks).values_list("pk", "answer"):
            kept = [similar for similar in answer["similar_cases"] if similar["id"] != case.key]
            Query.objects.filter(pk=pk).update(answer={**answer, "similar_cases": kept})

    answers = Query.objects.filter(version__in=versions).values_list("pk", "answer__similar_cases")
    naming = [pk for pk, similar in answers.iterator() if any(row["id"] == case.key for row in similar or [])]
    write_in_batches(naming, forget_in_answers)
    profiling.forget_profiles(case.dataset)
    trials = Trial.objects.filter(comparison__dataset=case.dataset, scores__isnull=False)
    for pk in list(trials.values_list("pk", flat=True)):
        comparing.forget_outcome(pk, case.key)


def _case_name(case: Case) -> dict[str, str]:
    return {"dataset": case.dataset.name, "id": case.key}
