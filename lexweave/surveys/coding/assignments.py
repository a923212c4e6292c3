"""Who codes which jurisdictions, and what they may see."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db.models import QuerySet
from django.utils.translation import gettext

from lexweave.accounts.models import User
from lexweave.errors import InvalidInput
from lexweave.pages.revisions import Shown, require_unchanged
from lexweave.statutes.models import Jurisdiction
from lexweave.surveys.cells.history import changing
from lexweave.surveys.coding.dealing import deal
from lexweave.surveys.editing import current_survey
from lexweave.surveys.models import Assignment, Coding, CodingPlan, Survey

MAX_CODERS = 50


def assigned(user: User, survey: Survey) -> list[Jurisdiction]:
    """In the survey's order."""
    pks = set(survey.assignments.filter(coder=user).values_list("jurisdiction", flat=True))
    return [jurisdiction for jurisdiction in survey.selection.jurisdictions if jurisdiction.pk in pks]


def surveys_coded_by(user: User) -> QuerySet[Survey]:
    return Survey.objects.filter(pk__in=Assignment.objects.filter(coder=user).values("survey"))


def may_see_proposals(user: User, survey: Survey) -> bool:
    return not (plan_of(survey).hide_proposals and survey.assignments.filter(coder=user).exists())


def plan_of(survey: Survey) -> CodingPlan:
    return CodingPlan.objects.filter(survey=survey).first() or CodingPlan(survey_id=survey.pk)


def assignments_of(survey: Survey) -> list[Assignment]:
    """Those of a jurisdiction that the survey has left out come back with it."""
    assignments = survey.assignments.filter(jurisdiction__in=survey.selection.jurisdictions)
    return list(assignments.select_related("jurisdiction", "coder").order_by("jurisdiction__key", "coder__key"))


def assignments_shown(survey: Survey) -> Shown:
    return {
        gettext("Assignments"): [f"{row.jurisdiction} ({row.coder})" for row in assignments_of(survey)],
        gettext("Hide proposals from coders"): plan_of(survey).hide_proposals,
    }


def deal_jurisdictions(
    survey: Survey,
    coders: Collection[User],
    percent_twice: int,
    seed: int = 0,
    hide_proposals: bool | None = None,
    seen: str | None = None,
) -> None:
    """It replaces all assignments, but those of these coders that they have begun."""
    coder_pks = [coder.pk for coder in sorted(set(coders), key=lambda coder: coder.key)]
    if not 0 <= percent_twice <= 100:
        raise InvalidInput(gettext("The share that is coded twice is between 0 and 100 percent."))
    if not 1 <= len(coder_pks) <= MAX_CODERS:
        raise InvalidInput(gettext("Choose 1 to {most} coders.").format(most=MAX_CODERS))
    if percent_twice and len(coder_pks) < 2:
        raise InvalidInput(gettext("Coding twice takes at least two coders."))
    with changing(survey.pk):
        survey = current_survey(survey.pk)
        begun = defaultdict(set)
        codings = Coding.objects.filter(cell__question__survey=survey).order_by()
        for jurisdiction_pk, coder_pk in codings.values_list("cell__jurisdiction", "coder").distinct():
            begun[jurisdiction_pk].add(coder_pk)
        jurisdiction_pks = [jurisdiction.pk for jurisdiction in survey.selection.jurisdictions]
        dealt = deal(jurisdiction_pks, coder_pks, percent_twice, seed, begun)
        pairs = [(jurisdiction, coder) for jurisdiction, team in dealt.items() for coder in team]
        set_assignments(survey, pairs, hide_proposals, seen)
        CodingPlan.objects.filter(survey=survey).update(percent_twice=percent_twice, seed=seed)


def set_assignments(
    survey: Survey, pairs: Iterable[tuple[int, int]], hide_proposals: bool | None = None, seen: str | None = None
) -> None:
    """Each pair has the primary keys of a jurisdiction and a coder. Codings and drafts stay, whoever loses one."""
    with changing(survey.pk):
        survey = current_survey(survey.pk)
        require_unchanged(seen, assignments_shown(survey))
        wanted = set(pairs)
        if {pk for pk, _ in wanted} - {jurisdiction.pk for jurisdiction in survey.selection.jurisdictions}:
            raise InvalidInput(gettext("Only the survey's own jurisdictions can be assigned."))
        stored = {(row.jurisdiction_id, row.coder_id): row.pk for row in assignments_of(survey)}
        added = sorted(wanted - set(stored))
        if {pk for _, pk in added} - set(User.objects.filter(is_active=True).values_list("pk", flat=True)):
            raise InvalidInput(gettext("Only active users can be given work."))
        survey.assignments.filter(pk__in=[pk for pair, pk in stored.items() if pair not in wanted]).delete()
        Assignment.objects.bulk_create(
            Assignment(survey=survey, jurisdiction_id=jurisdiction, coder_id=coder) for jurisdiction, coder in added
        )
        plan = plan_of(survey)
        if hide_proposals is not None:
            plan.hide_proposals = hide_proposals
        plan.save()
